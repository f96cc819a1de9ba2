"""The system's own Chromium, and one site to look at: the sample, with some games that are hard to show."""

import os
import re
import shutil
import subprocess
import sys
import threading
from urllib.parse import urljoin

import pytest
from axe_playwright_python.sync_playwright import Axe
from click.testing import CliRunner
from playwright.sync_api import expect, sync_playwright
from werkzeug.exceptions import NotFound
from werkzeug.utils import send_from_directory

from archive.cli import main
from archive.cli.server import address_of, local_server
from engine.players.simulation import simulate
from engine.rules import BUILT_IN, with_option

expect.set_options(timeout=15_000)

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
OUR_OWN = ("file:", "data:", "blob:", "http://127.0.0.1:")
PHONE = {"width": 375, "height": 667}
# As an iPad may: a time that is set before the sound has begun to load is lost.
FORGETS_EARLY_SEEKS = """
const { get, set } = Object.getOwnPropertyDescriptor(HTMLMediaElement.prototype, "currentTime");
Object.defineProperty(HTMLMediaElement.prototype, "currentTime", {
  get, set(time) { if (this.readyState) set.call(this, time); },
});"""
MARKUP = "<img src=x onerror=alert(1)></script><b>&amp;"
MARKUP_GAME = f"""Title: {MARKUP}
Place: {MARKUP}
Source: {MARKUP}
Date: 1999 {MARKUP.replace("1", "")}
Rules: dirty-dora
Players: <img src=x onerror=alert(1), Wolfeschlegelsteinhausenbergerdorff, 小明
Audio: porch-1994.mp3
> {MARKUP}
@0:01-0:05 Story: {MARKUP}
Told by: <i
About: {MARKUP}
@0:02 小明: "{MARKUP}"
Hand 1
<img src=x onerror=alert(1): draw, meld 2C 3C 4C, discard 9D
Wolfeschlegelsteinhausenbergerdorff: draw, lay 5C, discard 9H
小明: draw, meld 2S 9H KD, discard 9S
"""


@pytest.fixture(scope="session")
def browser():
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        (pytest.fail if os.environ.get("RUMMY_NEEDS_BROWSER") else pytest.skip)("the browser tests need Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--autoplay-policy=no-user-gesture-required"])


@pytest.fixture(scope="session")
def archive(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("archive")
    CliRunner().invoke(main, ["init", str(folder), "--sample"], catch_exceptions=False)
    house = "decks = 4, deal = 30"
    crowded = with_option(with_option(BUILT_IN["hillbilly"], "decks", "4"), "deal", "30")
    (folder / "crowded.rummy").write_text(f"House: {house}\n" + simulate(crowded, 6, 1), "utf-8")
    (folder / "swaps.rummy").write_text(simulate(BUILT_IN["dirty-dora"], 3, 3), "utf-8")
    (folder / "<b>markup.rummy").write_text(MARKUP_GAME, "utf-8")
    built = CliRunner().invoke(main, ["build", str(folder), "-o", str(folder / "site")], catch_exceptions=False)
    assert "Published 16 records" in built.stdout
    return folder


@pytest.fixture(scope="session", params=["file", "http"])
def root(request, archive):
    yield from served(archive, request.param)


def served(archive, scheme):
    """Yields the site's address: on disk, or under a sub-path of a host."""
    if scheme == "file":
        yield (archive / "site").as_uri() + "/"
        return

    def respond(asked):
        if not asked.path.startswith("/family/cards/"):
            raise NotFound
        return send_from_directory(archive / "site", asked.path.removeprefix("/family/cards/"), asked.environ)

    server = local_server(respond)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield address_of(server) + "family/cards/"
    server.shutdown()


@pytest.fixture
def faults():
    return []


@pytest.fixture
def page(browser, faults):
    """A test fails if its page logs an error, opens an alert, or asks for anything that is not there or not ours."""
    context = browser.new_context(viewport={"width": 1200, "height": 900}, has_touch=True)
    page = context.new_page()
    page.set_default_timeout(15_000)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("dialog", lambda dialog: dialog.type == "alert" and (faults.append("alert"), dialog.dismiss()))
    page.on("request", lambda asked: asked.url.startswith(OUR_OWN) or faults.append(asked.url))
    yield page
    context.close()
    assert faults == []


@pytest.fixture
def visit(page, home, write, rummy):
    """Writes any records given by name, builds the site, and opens one of its addresses from disk."""

    def go(address, **records):
        for name, text in records.items():
            write(f"{name}.rummy", text)
        if records or not (home / "site").exists():
            assert "withheld" not in rummy("build").stdout
        page.goto("about:blank")
        page.goto(f"{(home / 'site').as_uri()}/{address}")

    return go


class Running:
    """Starts a command that serves pages, and gives the address that it prints."""

    def __init__(self):
        self.processes = []

    def __call__(self, *arguments):
        command = [sys.executable, "-u", "-m", "archive", *arguments]
        self.processes.append(process := subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        return next(found[0] for line in process.stdout if (found := re.search(r"http://127\S+", line)))

    def kill(self):
        while self.processes:
            (process := self.processes.pop()).kill()
            process.communicate()


@pytest.fixture
def running(home, page):
    yield (running := Running())
    page.context.close()  # Or it would log that the server had gone.
    running.kill()


@pytest.fixture
def opened(page, running):
    """Runs `rummy open`, and goes to one of its pages."""

    def go(path="/"):
        page.goto(running("open", "--no-browser", "--port", "0"))
        page.goto(urljoin(page.url, path))

    return go


def assert_accessible(page):
    # Left to itself axe fetches the stylesheets, which a page on disk may not do.
    results = Axe().run(page, options={"preload": False, "resultTypes": ["violations"]})
    assert results.violations_count == 0, results.generate_report()


def eventually(page, is_so):
    for _ in range(150):
        if is_so():
            return
        page.wait_for_timeout(100)
    assert is_so()
