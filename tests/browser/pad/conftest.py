"""A phone 360 pixels wide, worked by touch, and a host that can go away."""

import threading

import pytest
from playwright.sync_api import expect
from werkzeug.wrappers import Response

from archive.cli.server import address_of, local_server

TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".json": "application/json"}
LAST_GAME = "Date: 2020\nRules: hillbilly\nPlayers: Mom, Dad, Gran, Aunt Sue\nHand 1\nScore: 5 5 5 5\n"
KEY_NAMES = {"-": "Minus", "+": "Plus"}


class PadHost:
    def __init__(self, site):
        self.site, self.is_emptied = site, False
        self.server = local_server(self.respond)
        self.root = address_of(self.server) + "family/"
        threading.Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()

    def respond(self, request):
        path = self.site / request.path.removeprefix("/family/").lstrip("/")
        path = path / "index.html" if path.is_dir() else path
        if self.is_emptied or not path.is_file():
            return Response("Not found", 404)
        return Response(path.read_bytes(), mimetype=TYPES.get(path.suffix, "application/octet-stream"))

    def stop(self):
        """Connections that are already open get nothing either."""
        self.is_emptied = True
        self.server.shutdown(), self.server.server_close()


class Phone:
    def __init__(self, page):
        self.page, self.taps = page, 0

    def tap(self, *names):
        """A name that ends in a comma is the start of a card's."""
        for name in names:
            screen = self.page.locator("dialog[open], body:not(:has(dialog[open]))")
            is_start = name.endswith(",") or name == "Send home"
            screen.get_by_role("button", name=KEY_NAMES.get(name, name), exact=not is_start).first.tap()
            self.taps += 1

    def figures(self, *typed):
        for figure in typed:
            self.tap(*figure)
            self.page.locator(".next").tap()
            self.taps += 1

    def start(self, game="Hillbilly Rummy"):
        self.page.get_by_role("radio", name=game).first.tap()
        self.tap("Start the game")

    def totals_are(self, *totals):
        expect(self.page.locator(".board .total")).to_have_text([f"{n:,}".replace("-", "−") for n in totals])

    def shows(self, words):
        expect(self.page.locator("body")).to_contain_text(words)

    def send(self, folder):
        with self.page.expect_download() as download:
            self.tap("Send home")
        download.value.save_as(path := folder / f"{len(list(folder.iterdir()))} {download.value.suggested_filename}")
        return path


@pytest.fixture
def host(home, write, rummy):
    write("rummy.toml", ""), write("last.rummy", LAST_GAME)
    assert rummy("build").exit_code == 0
    yield (host := PadHost(home / "site"))
    host.stop()


@pytest.fixture
def context(browser, faults):
    with browser.new_context(viewport={"width": 360, "height": 640}, has_touch=True, is_mobile=True) as context:
        context.set_default_timeout(15_000)
        context.on("weberror", lambda error: faults.append(str(error.error)))
        yield context
    assert faults == []


@pytest.fixture
def phone(context, host):
    (page := context.new_page()).goto(host.root + "pad/index.html")
    return Phone(page)


@pytest.fixture
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")
