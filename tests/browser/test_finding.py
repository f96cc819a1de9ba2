"""Finding one night among three hundred, on a phone, from a host and from disk."""

import re

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from archive.cli import main
from engine.players.simulation import simulate
from engine.rules import BUILT_IN
from tests.browser.conftest import PHONE, served

SETTINGS = """
[people]
"Opal" = ["Gran", "Mom (until 1999)"]
"June" = ["Mom (from 2000)"]
"""
SPECIAL = {
    "ray-played": ("1992-07-04", "The cabin", "Ray, Walt"),
    "rays-cabin": ("1992-08-15", "Ray's cabin", "Opal, Walt"),
    "lake": ("1990-12-24", "The lake house", "Gran, Walt"),
    "creek": ("2005-03-09", "Mill Creek", "Mom, Theo"),
}


@pytest.fixture(scope="session")
def lifetime(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lifetime")
    (folder / "rummy.toml").write_text(SETTINGS)
    usual = {f"night-{n}": (f"{1960 + n % 25}-01-{1 + n // 25:02}", "Home", "Mom, Walt") for n in range(295)}
    for name, (date, place, players) in (usual | SPECIAL).items():
        header = f"Title: {name}\n" * (name in usual) + f"Date: {date}\nPlace: {place}\nPlayers: {players}\n"
        (folder / f"{name}.rummy").write_text(f"{header}Rules: hillbilly\nHand 1\nScore: 100, 50\n")
    (folder / "replay.rummy").write_text(simulate(BUILT_IN["dirty-dora"], 2, 1), "utf-8")
    built = CliRunner().invoke(main, ["build", str(folder), "-o", str(folder / "site")], catch_exceptions=False)
    assert "Published 300 records" in built.stdout
    return folder


@pytest.fixture(scope="session", params=["file", "http"])
def site(request, lifetime):
    yield from served(lifetime, request.param)


@pytest.fixture(autouse=True)
def phone(page):
    page.set_viewport_size(PHONE)


def games_in(page, listing):
    links = page.locator(f"{listing} a[href^='games/']").evaluate_all("(all) => all.map((link) => link.pathname)")
    return [re.search(r"([^/]+)\.html", link)[1] for link in links]


def test_the_filters_come_first_and_know_places_and_every_name(page, site):
    page.goto(site + "games.html")
    for choice in page.locator("#filters select").all():
        expect(choice).to_be_in_viewport(ratio=1)
    for query, found in (
        ({"place": "The lake house"}, ["lake"]),
        ({"player": "Gran", "year": "1992"}, ["rays-cabin"]),
        ({"player": "Mom", "year": "2005"}, ["creek"]),
        ({"player": "June"}, ["creek"]),
    ):
        page.goto(site + "games.html")
        for name, value in query.items():
            page.locator(f"select[name={name}]").select_option(value)
        expect(page.locator("#matches")).to_have_text("1 game")
        assert games_in(page, "#filtered") == found


def test_a_persons_page_gives_her_other_names(page, site):
    page.goto(site + "people/opal.html")
    expect(page.locator(".heading")).to_contain_text("Also known as Gran and Mom (until 1999).")


DATES = ["1990-12-24", "12/24/1990", "24/12/90", "24.12.1990", "Dec 24, 1990", "24th of December 1990", "dec '90"]
SEARCHES = {
    "creke": ["creek"],
    "Wlat lake": ["lake"],
    "lakehouse": ["lake"],
    "xmas 1990": ["lake"],
    "Opal 1990": ["lake"],
    "Gran 1992": ["rays-cabin"],
    "June creek": ["creek"],
    "Ray 1992 cabin": ["ray-played", "rays-cabin"],
    "Ray's cabin": ["rays-cabin", "ray-played"],
    **{date: ["lake"] for date in DATES},
}


def test_search_forgives(page, site):
    page.goto(site + "search.html?q=walt")
    expect(page.locator("#matches")).to_contain_text("found")
    found = {}
    for query in SEARCHES:
        page.get_by_role("searchbox").fill(query)
        found[query] = games_in(page, "#found")
    assert found == SEARCHES


def test_search_says_what_it_took_for_a_slip_and_offers_fewer_words(page, site):
    page.goto(site + "search.html?q=creke")
    expect(page.locator("#matches")).to_contain_text("Nothing has “creke”, so these have “creek”.")
    page.get_by_role("searchbox").fill("lake xylophone")
    expect(page.locator("#matches")).to_have_text("Nothing was found. Try lake.")
    page.locator("#matches a").click()
    expect(page.locator("#matches")).to_have_text("1 found.")


@pytest.mark.parametrize(
    ("address", "listing"), [("games.html?place=Home", "#filtered"), ("search.html?q=home", "#found")]
)
def test_a_list_reaches_its_end_and_back_returns_to_the_same_row(address, listing, page, site):
    page.goto(site + address)
    expect(page.locator("#matches")).to_contain_text("295")
    more = page.get_by_role("button", name="Show more")
    while more.is_visible():
        more.click()
    assert len(set(games_in(page, listing))) == 295
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    row = page.locator(f"{listing} a[href^='games/']").nth(200)
    row.click()
    expect(page.locator(".sheet")).to_be_visible()
    page.go_back()
    expect(row).to_be_in_viewport()


@pytest.mark.parametrize("site", ["http"], indirect=True)
@pytest.mark.parametrize(
    ("address", "data", "result"),
    [
        ("search.html?q=lake", "data/search.js", "#found li"),
        ("games.html?year=1990", "data/games.js", "#filtered li"),
        ("games/replay.html#h1", "games/replay.1.js", "#h1 .board"),
    ],
)
def test_a_data_file_that_fails_says_so_and_is_tried_again(address, data, result, page, site, faults):
    page.route(site + data, lambda route: route.abort())
    page.goto(site + address)
    expect(page.get_by_role("alert").first).to_contain_text("could not be loaded")
    expect(page.get_by_role("alert").first).to_be_in_viewport()
    page.unroute(site + data)
    expect(page.locator(result).first).to_be_visible(timeout=15_000)
    expect(page.get_by_role("alert")).to_have_count(0)
    faults[:] = [fault for fault in faults if "ERR_FAILED" not in fault]
