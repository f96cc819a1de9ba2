import html
import re
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

import pytest
from playwright.sync_api import expect

from archive.pages.addresses import game_address
from tests.browser.conftest import MARKUP, assert_accessible

MARKUP_PAGE = game_address("<b>markup.rummy")
ONE_OF_EACH_KIND = [
    "index.html",
    "games.html",
    "games/1990-christmas-eve.html#h2-t2",
    "games/1994-thanksgiving.html",
    "games/crowded.html#h1-t1",
    f"{MARKUP_PAGE}#h1-t2",
    "years/1990.html",
    "people.html",
    "people/walt.html",
    "records.html",
    "stories.html",
    "stories/1990-christmas-eve.the-winter-the-creek-froze*.html",
    "rules.html",
    "rules/hillbilly.html",
    "rules/hillbilly.pad.html",
    "search.html?q=creek",
]


def visit(page, root, archive, address):
    if "*" in address:
        address = next((archive / "site").glob(address)).relative_to(archive / "site").as_posix()
    page.goto(root + address)
    if "#" in address or "?" in address:
        expect(page.locator(".board, #found li").first).to_be_visible()


def every_page(archive):
    pages = (path for path in (archive / "site").rglob("*.html") if b"This page has moved" not in path.read_bytes())
    return sorted(path.relative_to(archive / "site").as_posix() for path in pages)


@pytest.mark.parametrize("root", ["file"], indirect=True)
@pytest.mark.parametrize("address", ONE_OF_EACH_KIND)
def test_no_page_has_an_accessibility_violation(address, page, root, archive):
    visit(page, root, archive, address)
    assert_accessible(page)


def test_every_page_loads_cleanly_and_none_scrolls_sideways_on_a_phone(page, root, archive):
    page.set_viewport_size({"width": 375, "height": 667})
    for address in (*every_page(archive), *ONE_OF_EACH_KIND):
        visit(page, root, archive, address)
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, address


def test_no_link_is_dead(archive):
    pages = {path.as_uri(): path.read_text("utf-8") for path in (archive / "site").rglob("*.html")}
    linking = re.compile(r'(?:href|src)="(.*?)"')
    links = {urljoin(here, html.unescape(link)) for here, text in pages.items() for link in linking.findall(text)}
    found = (archive / "site/data/search.js").read_text()
    links |= {urljoin((archive / "site/search.html").as_uri(), link) for link in re.findall(r'\["(.*?)"', found)}
    assert len(links) > 500
    for address, anchor in map(urldefrag, links):
        assert (archive / unquote(urlsplit(address).path)).is_file() and address.startswith(archive.as_uri()), address
        assert not anchor or address not in pages or f'id="{anchor}"' in pages[address], (address, anchor)


@pytest.mark.parametrize("root", ["http"], indirect=True)
@pytest.mark.parametrize("name", ["1990-christmas-eve", "2020-christmas-eve", "crowded"])
def test_a_games_first_view_is_light(name, page, root, archive):
    asked = []
    page.on("request", lambda request: asked.append(request.url.removeprefix(root)))
    page.goto(f"{root}games/{name}.html#h1", wait_until="networkidle")
    files = [archive / "site" / address for address in asked if not address.startswith(("sound/", "photos/"))]
    assert len(files) > 5 and sum(file.stat().st_size for file in files) < 300_000


def test_search_lands_on_the_moment(page, root):
    page.goto(f"{root}search.html")
    page.get_by_role("searchbox").fill("hatch")
    page.locator("#found a").first.click()
    assert re.search(r"1990-christmas-eve.html#h2-n\d+$", page.url)
    expect(page.locator(":target")).to_contain_text("hatch that card")
    expect(page.locator(":target")).to_be_in_viewport()


def test_the_filters_narrow_the_games(page, root):
    page.goto(f"{root}games.html")
    page.locator("select[name=year]").select_option("2008")
    shown = page.locator("main a[href*='games/']:visible")
    expect(shown).to_have_text(["One more before bed", "Theo learns Dirty Dora"])


def test_markup_stays_text(page, root):
    page.goto(f"{root}{MARKUP_PAGE}#h1-t2")
    expect(page.locator("h1")).to_have_text(MARKUP)
    expect(page.locator(".who b").first).to_have_text("<img src=x onerror=alert(1)")
    page.goto(f"{root}search.html?q=onerror")
    expect(page.locator("#found")).to_contain_text(MARKUP)


def test_without_javascript_the_sheet_the_moves_and_the_talk_can_be_read(browser, root):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(f"{root}games/1990-christmas-eve.html")
        for words in ("450", "and goes out", "I never even got to look"):
            expect(page.get_by_text(words).first).to_be_visible()
