"""A reviewed game, on the site and in the editor."""

from playwright.sync_api import expect

from tests.browser.conftest import PHONE, assert_accessible
from tests.engine.review.test_verdicts import HOLDS_ACES

DADS_ACES = ".felt .seat[data-seat='0'] .played [data-card^='A']"


def test_the_better_play_is_shown_on_the_table_and_a_puzzle_keeps_its_answer(page, visit, write):
    write("rummy.toml", "review = true"), page.set_viewport_size(PHONE), visit("games/eve.html#h1", eve=HOLDS_ACES)
    expect(page.locator(".felt")).to_be_visible(), page.get_by_role("button", name="Show it on the table").click()
    expect(page.locator(".felt.supposed")).to_be_in_viewport(), expect(page.locator(DADS_ACES)).to_have_count(3)
    assert_accessible(page), page.get_by_role("button", name="Back to what happened").click()
    expect(page.locator(DADS_ACES)).to_have_count(0), expect(page.locator(".supposed")).to_have_count(0)
    page.get_by_role("link", name="What would you have done?").click()
    expect(page.locator(".felt [data-zone=hand] [data-card^='A']")).to_have_count(3)
    assert (
        "one card left" not in page.locator("main").inner_text()
        and "another way" not in page.locator("main").inner_text()
    )
    page.locator("summary", has_text="spreads A").first.click()
    expect(page.get_by_text("I would do the same. June had one card left")).to_be_visible(), assert_accessible(page)


def test_the_editor_is_asked_about_a_turn(page, opened, write):
    write("rummy.toml", ""), write("eve.rummy", HOLDS_ACES), opened("/edit?file=eve.rummy&line=12")
    expect(page.locator("#table-heading")).to_contain_text("line 12")
    page.get_by_role("button", name="Was this a good play?").click()
    page.get_by_role("button", name="Show it on the table").click(timeout=120_000)
    expect(page.locator(DADS_ACES)).to_have_count(3), assert_accessible(page)
