"""A locked site, as a relative meets it, on a host that ignores range requests."""

import re
import threading
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect
from werkzeug.wrappers import Response

from archive.cli.server import address_of, local_server
from archive.pages import lock_pages
from archive.publish import locked_site
from tests.browser.conftest import assert_accessible, eventually
from tests.privacy.conftest import tone
from tests.tones import ffmpeg
from tests.unlocking import ANOTHER, PASSPHRASE, contents

RECORD = """Title: Eve at the farm
Rules: dirty-dora
Players: Mom, Dad
Audio: tape.mp3
@0:01-0:05 Story: The creek
@0:02 Dad: "The creek froze solid."
Hand 1
Score: Mom 0, Dad 20
Hand 2
Score: Mom 5, Dad 10
Hand 3
@0:08 Dad: "Third time lucky."
"""
TIME = "document.querySelector('.player audio').currentTime"
TYPES = {".html": "text/html", ".js": "text/javascript"}


class Host:
    def __init__(self, site):
        self.site, self.asked, self.has_404_page = site, [], False
        self.server = local_server(self.respond)
        self.root = address_of(self.server) + "family/"
        threading.Thread(target=self.server.serve_forever, daemon=True).start()

    def respond(self, request):
        self.asked.append(request.path)
        path, status = self.site / (request.path.removeprefix("/family/").lstrip("/") or "index.html"), 200
        if not path.is_file():
            path, status = self.site / "404.html", 404
        content = path.read_bytes() if status == 200 or self.has_404_page else b"Not found"
        return Response(content, status, mimetype=TYPES.get(path.suffix, "application/octet-stream"))


@pytest.fixture
def host(home, write, rummy, tape, monkeypatch, faults):
    write("eve.rummy", RECORD), monkeypatch.setenv("RUMMY_PASSPHRASE", PASSPHRASE)
    assert rummy("build", "--lock").exit_code == 0
    yield (host := Host(home / "site"))
    host.server.shutdown()
    faults[:] = [fault for fault in faults if "Failed to load resource" not in fault]


@pytest.fixture
def stranger(browser):
    with browser.new_context() as context:
        yield context.new_page()


def unlock(page, passphrase=PASSPHRASE, *, remember=False):
    page.locator("input[type=password]").fill(passphrase)
    page.get_by_label("Remember me").set_checked(remember)
    page.locator("input[type=password]").press("Enter")


@pytest.fixture
def inside(page, host):
    page.goto(host.root), unlock(page)
    expect(page.locator(".brand")).to_be_visible()
    page.goto(host.root + "games/eve.html")
    expect(page.locator("h1")).to_have_text("Eve at the farm")


def stop_the_worker(page):
    session = page.context.new_cdp_session(page)
    session.send("ServiceWorker.enable"), session.send("ServiceWorker.stopAllWorkers")


def test_it_unlocks_and_searches_and_the_host_is_told_of_no_page(page, host):
    page.goto(host.root), unlock(page, ANOTHER)
    expect(page.get_by_role("alert")).to_contain_text("That is not the passphrase")
    assert_accessible(page)
    unlock(page, f" {PASSPHRASE.title()}. ")
    page.get_by_role("link", name="Search").click()
    page.wait_for_url("**/search.html"), page.wait_for_load_state("networkidle")
    stop_the_worker(page)
    page.get_by_role("searchbox").fill("lucky")
    page.locator("main a[href*='games/eve']").first.click()
    expect(page).to_have_url(re.compile("games/eve.html#h3"))
    assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the written record").click()
    assert "Third time lucky" in download.value.path().read_text("utf-8-sig")
    assert {re.sub("[0-9a-f]{32}", "", path[8:]) for path in host.asked} == {
        "",
        "lock.json",
        "lock-worker.js",
        "pieces/.bin",
    }


def test_every_address_of_the_sample_is_served(page, host, rummy, home):
    (home / "eve.rummy").unlink(), (home / "rummy.toml").unlink(missing_ok=True)
    rummy("init", "--sample"), rummy("build")
    page.goto(host.root), unlock(page)
    expect(page.locator(".brand")).to_be_visible()
    sizes = {address: len(content) for address, (content, _) in contents(host.site).items() if address}
    fetched = "(names) => Promise.all(names.map(async (name) => (await (await fetch(name)).arrayBuffer()).byteLength))"
    assert page.evaluate(fetched, list(sizes)) == list(sizes.values())


@pytest.mark.parametrize("copied", ["by the button", "from the address bar"])
def test_a_link_opens_at_its_place_in_a_fresh_browser(page, host, inside, stranger, copied):
    page.goto(host.root + "games/eve.html#h3")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy link").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    link = page.evaluate("navigator.clipboard.readText()")
    host.has_404_page = copied == "from the address bar"
    stranger.goto(page.url if host.has_404_page else link), unlock(stranger)
    for each in stranger, page:
        expect(each).to_have_url(host.root + "games/eve.html#h3")
        expect(each.locator("#h3")).to_be_in_viewport()
        page.goto("about:blank"), page.goto(link)


def test_a_long_tape_starts_and_seeks_without_being_fetched_whole(page, host, rummy, home, write):
    ffmpeg(*tone(300, 1500, 8000), home / "audio/long.wav")
    write("long.rummy", 'Audio: long.wav\n@0:01 Dad: "Early."\n@22:00 Dad: "Late."\n'), rummy("build")
    pieces = max((paths for _, paths in contents(host.site).values()), key=len)
    page.goto(host.root + "#/games/long.html"), unlock(page)
    for name, time in ("0:01", 1), ("22:00", 1320):
        page.get_by_role("link", name=f"Play from {name}").click()
        eventually(page, lambda time=time: time + 0.2 < page.evaluate(TIME) < time + 30)
        stop_the_worker(page)
    assert (
        len(pieces) > 10 and sum(f"/family/pieces/{path.name}" in host.asked for path in pieces) <= len(pieces) * 2 / 3
    )


@pytest.mark.parametrize("remember", [True, False])
def test_only_a_device_that_remembers_gets_in_again(page, host, remember):
    page.goto(host.root), unlock(page, remember=remember)
    expect(page.locator(".brand")).to_be_visible()
    later = page.context.new_page()
    page.close()
    later.goto(host.root + "games/eve.html")
    expect(later.locator(".brand" if remember else "input[type=password]")).to_be_visible()


def test_signing_out_locks_every_tab_and_going_back_shows_nothing(page, host, inside):
    other = page.context.new_page()
    other.goto(host.root + "stories.html")
    expect(other.locator("main")).to_contain_text("The creek")
    page.get_by_role("button", name="Sign out").click()
    for each in page, other:
        expect(each.locator("input[type=password]")).to_be_visible()
    page.go_back()
    expect(page.locator("input[type=password]")).to_be_visible()


def test_a_changed_passphrase_is_asked_for(page, host, inside, rummy, monkeypatch):
    monkeypatch.setenv("RUMMY_PASSPHRASE", ANOTHER), rummy("build")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("has been changed")
    unlock(page)
    expect(page.get_by_role("alert")).to_contain_text("That is not")
    unlock(page, ANOTHER)
    expect(page.locator("h1")).to_have_text("Eve at the farm")


def test_an_update_shows_at_once_and_so_does_taking_the_lock_off(page, host, inside, rummy, write):
    for title, options in ("Second", ()), ("Third", ("--no-lock",)):
        write("eve.rummy", RECORD.replace("Eve at the farm", title)), rummy("build", *options)
        page.reload()
        expect(page.locator("h1")).to_have_text(title)


@pytest.mark.parametrize("is_uploaded", [True, False])
def test_a_stale_worker_is_replaced_or_is_told_of(page, host, inside, rummy, monkeypatch, is_uploaded):
    old = (host.site / "lock-worker.js").read_bytes()
    for module in lock_pages, locked_site:
        monkeypatch.setattr(module, "worker_version", lambda: "newer")
    rummy("build")
    if not is_uploaded:
        (host.site / "lock-worker.js").write_bytes(old)
    page.reload()
    expect(page.locator("main")).to_contain_text("Third time lucky" if is_uploaded else "part of the old one")


@pytest.mark.parametrize("damaged", ["stories.html", "assets/search.js", "", "lock.json"])
def test_a_damaged_file_gets_a_plain_message(page, host, damaged):
    path = host.site / damaged if damaged == "lock.json" else contents(host.site)[damaged][1][0]
    path.write_bytes(
        path.read_bytes().replace(b"600000", b"600001") if damaged == "lock.json" else path.read_bytes()[:-1]
    )
    page.goto(host.root + ("#/stories.html" if damaged == "stories.html" else "#/search.html")), unlock(page)
    expect(page.get_by_role("alert").first).to_contain_text("missing or damaged")


def test_where_the_lock_cannot_work_it_says_so(page, host, stranger):
    page.goto((host.site / "index.html").as_uri())
    expect(page.get_by_role("alert")).to_contain_text("cannot be opened from a folder")
    stranger.route("**/*", lambda route: route.fulfill(path=host.site / "index.html"))
    stranger.goto("http://family.invalid/")
    expect(stranger.get_by_role("alert")).to_contain_text("starts with https://")


def test_a_page_that_is_gone_says_so_and_a_link_cannot_lead_off_the_site(page, host, inside):
    page.goto(host.root + "games/gone.html")
    expect(page.get_by_role("alert")).to_contain_text("no such page")
    page.goto(host.root + "#/../elsewhere.html")
    expect(page.locator(".brand")).to_be_visible()
    assert urljoin(page.url, ".") == host.root


def test_an_upload_without_its_lock_file_gets_a_plain_message_at_the_top_of_a_host(page, host):
    (host.site / "lock.json").unlink()
    page.goto(address_of(host.server))
    expect(page.get_by_role("alert")).to_contain_text("missing or damaged")
