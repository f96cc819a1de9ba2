"""The addresses that version 1 published, and a `templates` folder that was copied from it."""

import json
import shutil
import zipfile

import pytest
from playwright.sync_api import expect

from tests.version_1.test_version_1 import HERE

# Each with the first words that were there.
ADDRESSES = json.loads((HERE / "addresses.json").read_text("utf-8"))
EVE = "games/games-eve_7cd5973c.html"


@pytest.fixture(autouse=True)
def records(home, tape):
    shutil.copytree(HERE / "archive", home, dirs_exist_ok=True)


def test_every_address_opens_at_its_place(page, home, rummy):
    rummy("build")
    for address, words in ADDRESSES.items():
        page.goto(f"{(home / 'site').as_uri()}/{address}")
        place = page.locator(f"#{address.partition('#')[2]}" if words else "h1")
        expect(place).to_be_in_viewport()
        assert all(word in place.text_content() for word in words.split()), address


@pytest.mark.parametrize("ending", [".html", ""], ids=["pages", "everything"])
def test_its_templates_still_build_a_site_that_works(ending, page, home, rummy):
    with zipfile.ZipFile(HERE / "templates.zip") as templates:
        templates.extractall(home / "templates", [name for name in templates.namelist() if name.endswith(ending)])
    result = rummy("build")
    assert "Published 3 records" in result.stdout
    assert ("player.js: warning: this takes the place of a script" in result.stderr) == (not ending)
    site = (home / "site").as_uri()
    page.goto(f"{site}/{EVE}#h4-t2")
    expect(page.locator("#h4 .said")).to_contain_text("Zoë")
    page.goto(f"{site}/search.html?q=float")
    expect(page.locator("#found")).to_contain_text("A short float")
    page.goto(f"{site}/games.html?player=Ada")
    expect(page.locator("#matches")).to_have_text("1 game")
