"""The pages of rules, and their pads."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_figures import sheet


@pytest.mark.parametrize("paper", ["A4", "Letter"])
@pytest.mark.parametrize(("rules", "hands", "players"), [("dirty-dora", 1, 2), ("hillbilly", 36, 8)])
def test_a_pad_has_room_for_the_familys_games_on_one_sheet(rules, hands, players, paper, page, visit):
    header = f"Rules: {rules}\nHouse: ace = wrap, decks = 4\nPlayers: {', '.join('ABCDEFGH'[:players])}\n"
    visit("rules.html", game=sheet(*[", ".join(["5"] * players)] * hands, header=header))
    page.locator(".tile .name").click()
    page.get_by_role("link", name="A blank score pad").click()
    expect(page.locator(".blank-pad")).to_contain_text("House rules: ace = wrap, decks = 4")
    assert page.locator("tbody tr").count() > hands and page.locator("th.name").count() >= players
    assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 1


def test_equal_house_rules_are_one_page_and_version_1s_address_leads_to_it(page, visit):
    one, other = (
        sheet("5, 5", header=f"Rules: hillbilly\nHouse: {house}\nPlayers: A, B\n")
        for house in ("ace = wrap, target = 2000", "target = 2000, ace = wrap")
    )
    visit("rules.html", one=one, other=other)
    expect(page.locator(".tile .about")).to_have_text(["With ace = wrap, target = 2000 · 2 games"])
    visit("rules/hillbilly.285e9559.html")
    expect(page.locator(".lead")).to_have_text("With the house rules ace = wrap, target = 2000")


def test_an_archive_with_no_games_offers_its_rules_and_pad(page, visit, write):
    write("rummy.toml", 'default-rules = "dirty-dora"')
    visit("index.html")
    page.get_by_role("link", name="the rules, with a pad to print").click()
    page.get_by_role("link", name="Dirty Dora").click()
    page.get_by_role("link", name="A blank score pad").click()
    expect(page.locator(".blank-pad h1")).to_have_text("Dirty Dora")


@pytest.mark.parametrize("root", ["file"], indirect=True)
@pytest.mark.parametrize(("rules", "group"), [("hillbilly", 1), ("school-night", 0)])
def test_the_rules_explain_their_words_and_show_spreads_as_cards(rules, group, page, root):
    page.goto(f"{root}rules/{rules}.html")
    expect(page.locator(".glossary dt")).to_contain_text(["Stock", "Pile", "Spread", "Lay off", "Float"])
    corner = page.locator(".examples").nth(group).locator("figure", has_text="turns the corner")
    expect(corner.locator(".card-face")).to_contain_text(["K♣", "A♣", "2♣"])
