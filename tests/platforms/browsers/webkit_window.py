"""A bare WebKit window for WebDriver, run by Debian's own Python: `webkit_window.py DOWNLOADS`.

WebKit's MiniBrowser is no narrower than its toolbar, and under WebDriver it browses privately, which hides the console.
"""

import sys
from pathlib import Path

import gi

gi.require_versions({"Gtk": "3.0", "WebKit2": "4.1"})
from gi.repository import Gtk, WebKit2  # noqa: E402


def new_view(_session):
    # As on an iPad, sound starts only from a tap.
    settings = WebKit2.Settings(enable_write_console_messages_to_stdout=True, media_playback_requires_user_gesture=True)
    view = WebKit2.WebView(web_context=context, settings=settings, is_controlled_by_automation=True)
    view.connect("close", Gtk.main_quit)
    view.load_uri("about:blank")
    Gtk.Window(child=view).show_all()
    view.grab_focus()
    return view


def start(_context, session):
    about = WebKit2.ApplicationInfo()
    about.set_name("WebKitGTK")
    about.set_version(WebKit2.get_major_version(), WebKit2.get_minor_version(), WebKit2.get_micro_version())
    session.set_application_info(about)
    session.connect("create-web-view", new_view)


def save(download, name):
    download.set_destination((Path(sys.argv[1]) / name).as_uri())
    return True


context = WebKit2.WebContext.get_default()
context.set_automation_allowed(True)
context.connect("automation-started", start)
context.connect("download-started", lambda _context, download: download.connect("decide-destination", save))
Gtk.main()
