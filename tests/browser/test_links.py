"""An address says what is on screen, and leads back to it."""

import re

import pytest
from playwright.sync_api import expect

from archive.pages import game_pages
from tests.browser.conftest import PHONE

HEADER = "Rules: dirty-dora\nPlayers: Mom, Dad\nHand 1\nMom: draw, discard 2C\nDad: draw, discard 3C\n"
LATER = 'Mom: draw, discard 7D\n> A note.\nDad: draw, discard 8D\nDad: "Your go."\n'
LONG_FLOAT = "games/2003-the-long-float.html"


@pytest.mark.parametrize("size", [PHONE, {"width": 1200, "height": 700}], ids=["phone", "laptop"])
@pytest.mark.parametrize("between", ["", "Gap\n", "Mom: take 9S\n"], ids=["whole", "gap", "error"])
def test_every_line_has_a_link_that_opens_at_it(between, size, page, visit):
    page.set_viewport_size(size)
    visit("games/game.html", game=HEADER + between + LATER)
    lines = page.eval_on_selector_all(".entries li", "(all) => all.map((li) => [li.id, li.firstChild.hash])")
    assert len(lines) >= 6 and all(link == f"#{anchor}" for anchor, link in lines)
    for anchor, link in lines:
        visit(f"games/game.html{link}")
        expect(page.locator(".said")).to_be_attached()
        expect(page.locator("li.now")).to_have_id(anchor)
        line = page.locator(f"#{anchor}")
        if card := re.search(r"discards (\S+)", line.inner_text()):
            expect(page.locator(".said")).to_contain_text(card[1])
            expect(page.locator(".said")).to_be_in_viewport()
        else:
            expect(line).to_be_in_viewport()


def test_a_link_from_before_a_game_grew_turns_to_its_page(page, visit, monkeypatch):
    monkeypatch.setattr(game_pages, "_MOST_BYTES_OF_HANDS", 100)
    visit("games/game.html#h2-t1", game=HEADER + "Score: 5, 5\nHand 2\nDad: draw, discard 9H\n")
    expect(page.locator("#h2 .said")).to_contain_text("Dad discards 9♥")


def test_the_address_follows_auto_play_and_can_be_copied(page, visit):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    visit("games/game.html#h1", game=HEADER + LATER)
    page.get_by_role("button", name="Play the hand").click()
    expect(page).to_have_url(re.compile("#h1-m1$"))
    expect(page).to_have_url(re.compile("#h1-t1$"))
    page.get_by_role("button", name="To the end").click()
    page.get_by_role("button", name="Copy link").click()
    expect(page.get_by_role("button", name="Copied")).to_be_in_viewport()
    assert page.evaluate("navigator.clipboard.readText()").endswith("games/game.html#h1-t4")


def test_a_link_is_followed_though_the_address_was_about_to_be_written(page, visit):
    page.context.grant_permissions(["clipboard-write"])
    visit("games/game.html#h1-t2", game=HEADER + LATER)
    # Copying writes the address at once, as its timer may, before the page has been told of the new one.
    page.get_by_role("button", name="Copy link").evaluate("button => { location.hash = '#h1-t4'; button.click(); }")
    expect(page.locator("li.now")).to_have_id("h1-t4")
    expect(page).to_have_url(re.compile("#h1-t4$"))


def test_with_no_clipboard_the_link_is_shown(page, visit):
    page.add_init_script("delete Navigator.prototype.clipboard; window.prompt = (_, link) => { window.shown = link; }")
    visit("games/game.html#h1-t2", game=HEADER)
    page.get_by_role("button", name="Copy link").click()
    assert page.evaluate("shown") == page.url


def test_back_returns_to_the_same_move(page, root):
    page.goto(root + LONG_FLOAT)
    page.get_by_role("link", name="Watch the replay").click()
    board = page.locator(".board").first
    board.get_by_role("slider").fill("9")
    page.locator(".masthead").get_by_role("link", name="People").click()
    page.go_back()
    expect(board).to_have_attribute("data-frame", "9")
    expect(board.locator(".said")).to_be_in_viewport()


def test_copy_link_lies_over_no_words_on_a_phone(page, visit):
    page.set_viewport_size(PHONE)
    visit("games/game.html", game=HEADER + "> A note.\n" * 40)
    expect(page.get_by_role("button", name="Copy link")).to_be_attached()
    expect(page.get_by_role("button", name="Copy link")).not_to_be_in_viewport()
    visit("games/game.html#h1-n30")
    expect(page.get_by_role("button", name="Copy link")).to_be_in_viewport()
    bar, line = page.locator(".dock").bounding_box(), page.locator("li.now").bounding_box()
    assert bar["width"] == PHONE["width"] and line["y"] + line["height"] <= bar["y"]
