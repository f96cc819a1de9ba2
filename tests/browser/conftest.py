"""The system's own Chromium, and one site to look at: the sample, with some games that are hard to show."""

import os
import shutil
import threading

import pytest
from click.testing import CliRunner
from playwright.sync_api import sync_playwright
from werkzeug.exceptions import NotFound
from werkzeug.utils import send_from_directory

from archive.cli import main
from archive.cli.server import address_of, local_server
from engine.players.simulation import simulate
from engine.rules import BUILT_IN, with_option

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
OUR_OWN = ("file:", "data:", "http://127.0.0.1:")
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
    assert "Published 15 records" in built.stdout
    return folder


@pytest.fixture(scope="session", params=["file", "http"])
def root(request, archive):
    """The site's address: on disk, or under a sub-path of a host."""
    if request.param == "file":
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
def page(browser):
    """A test fails if its page logs an error, opens an alert, or asks for anything that is not there or not ours."""
    faults = []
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
