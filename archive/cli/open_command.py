from __future__ import annotations

import os
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

import click

from archive.cli.common import NEW_FOLDER
from archive.errors import ArchiveError
from archive.store.folder import root_of
from archive.store.sites import refuse_inside_site

_PORTS = range(20_000, 30_000)
_SECONDS_TO_TIDY_UP = 10


@click.command("open")
@click.argument("folder", metavar="[ARCHIVE]", type=NEW_FOLDER, default=".")
@click.option("--port", type=click.IntRange(0, 65535), help="0 picks a free one. [default: the archive's usual one]")
@click.option("--no-browser", is_flag=True, help="Only print its address.")
def command(folder: Path, port: int | None, no_browser: bool) -> None:
    """Open the archive in your browser, to do everything there: add, type, mark tapes and publish.

    It runs on this computer only, and needs no internet. In an empty folder it starts an archive.

    \b
    Example:
      rummy open
    """
    refuse_inside_site(folder)
    folder.mkdir(parents=True, exist_ok=True)
    run_app(root_of(folder), port, no_browser, "The archive is open at {}\nPress Close there, or Ctrl-C here, to stop.")


def run_app(
    root: Path, port: int | None, no_browser: bool, greeting: str, marking: Path | None = None, side: int = 0
) -> None:
    """Serve until the user closes it. With a record for `marking`, it opens in the tape room."""
    from archive.app.application import create_app  # Flask and the index take a moment, which --help should not.
    from archive.app.desk import Desk
    from archive.app.wording import link
    from archive.cli.server import address_of, serving

    desk = Desk(root, marking)
    app, server = create_app(desk), None
    if port is None:
        # A browser keeps unsaved typing, and the place on a tape, by port. So each archive has its usual one.
        with suppress(ArchiveError):
            server = serving(app, _PORTS[int(desk.id, 16) % len(_PORTS)])
    server = server or serving(app, port or 0)
    first_page = (
        link("tape", file=marking.relative_to(root).as_posix(), side=side, key=desk.secret)
        if marking
        else link("", key=desk.secret)
    )
    address, before = address_of(server) + first_page, Path.cwd()
    os.chdir(root)  # Messages name files from here.
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        click.echo(greeting.format(address))
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        while not desk.closed.wait(0.2):  # Windows only notices Ctrl-C between waits.
            pass
    except KeyboardInterrupt:
        click.echo()
    finally:
        server.shutdown()
        desk.jobs.stop_all(_SECONDS_TO_TIDY_UP)
        os.chdir(before)
