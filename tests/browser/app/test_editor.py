"""The editor helps with typing, and loses none of it."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.app.conftest import type_at_the_end
from tests.browser.conftest import assert_accessible, eventually

HEADER = "Rules: dirty-dora\nPlayers: Mom, Dad\n"
GAME = HEADER + "Hand 1\nMom: draw, discard 9D\n"


@pytest.fixture
def editing(page, opened, write):
    def go(text=GAME, query=""):
        record = write("eve.rummy", text)
        opened(f"/edit?file=eve.rummy{query}")
        expect(page.locator("#verdict")).not_to_have_text("Checking")
        return record

    return go


def binned(home):
    return [path.read_text() for path in home.glob(".bin/*/*.rummy")]


def test_names_and_legal_plays_are_offered_and_the_table_follows_the_cursor(page, editing):
    record = editing()
    for typed, offered in ("D", "Dad"), ("ta", "take"):
        type_at_the_end(page, typed)
        expect(page.get_by_role("option").first).to_contain_text(offered)
        page.keyboard.press("Tab")
    eventually(page, lambda: record.read_text().startswith(GAME + "Dad: take"))
    page.keyboard.press("Escape"), page.keyboard.press("ArrowUp")
    expect(page.locator("#table-heading")).to_have_text("The table after line 4")


def test_a_paper_is_typed_into_the_grid_without_a_pause(page, editing):
    record = editing(HEADER, "&view=grid")
    page.get_by_label("Mom, hand 1", exact=True).focus()
    page.keyboard.type("45\n600+15\n-30\n200\n5\n10\n15\n20\n25\n30\n")
    expect(page.locator("#grid tfoot")).to_have_text("Total60875")
    eventually(page, lambda: "Score: Mom 25, Dad 30" in record.read_text())


def test_keys_play_the_tape_and_stamp_the_line(page, editing, tape):
    record = editing("Audio: tape.mp3\n" + GAME, "&line=5")
    expect(page.locator("#tape [role=status]")).to_have_text("tape.mp3")
    eventually(page, lambda: page.evaluate("document.querySelector('audio').readyState"))
    page.keyboard.press("Control+."), page.keyboard.press("Control+Enter")
    eventually(page, lambda: "@0:05 Mom: draw" in record.read_text())
    page.keyboard.press("Escape")
    eventually(page, lambda: page.evaluate("document.querySelector('audio').currentTime") > 5.1)


def test_an_edit_elsewhere_and_a_second_tab_show_up(page, editing):
    record, other = editing(), page.context.new_page()
    other.goto(page.url)
    type_at_the_end(other, "> From the other tab.\n")
    expect(page.locator(".cm-content")).to_contain_text("From the other tab")
    record.write_text(record.read_text() + "> From Notepad.\n")
    expect(page.locator(".cm-content")).to_contain_text("From Notepad")


@pytest.mark.parametrize(
    ("choice", "kept", "lost"), [("what I typed", "Mine", "Theirs"), ("the other", "Theirs", "Mine")]
)
def test_a_conflict_shows_both_versions_and_loses_neither(page, editing, button, home, choice, kept, lost):
    record, held = editing(), []
    page.route("**/edit/save*", held.append)
    type_at_the_end(page, "> Mine")
    record.write_text(GAME + "> Theirs\n")
    eventually(page, lambda: held)
    page.unroute("**/edit/save*")
    expect(page.locator("#conflict mark")).to_have_text(["> Mine", "> Theirs"])
    assert_accessible(page)
    button(f"Keep {choice}").click()
    expect(page.locator("#saving")).to_have_text("Saved")
    assert (record.read_text(), binned(home)) == (f"{GAME}> {kept}\n", [f"{GAME}> {lost}\n"])


@pytest.mark.parametrize("is_tab_closed", [False, True])
def test_typing_outlives_a_stopped_server(page, running, write, faults, is_tab_closed):
    record = write("eve.rummy", GAME)
    page.goto(running("open", "--no-browser"))
    page.get_by_role("link", name="eve.rummy").first.click()
    expect(page.locator("#verdict")).not_to_have_text("Checking")
    running.kill()
    type_at_the_end(page, "> Typed in the dark.")
    expect(page.locator("#unsaved")).to_contain_text("kept in this browser")
    address, other = page.url, page.context.new_page()
    if is_tab_closed:
        page.close()
    other.goto(running("open", "--no-browser"))
    if is_tab_closed:
        other.goto(address)
    eventually(other, lambda: record.read_text() == GAME + "> Typed in the dark.\n")
    faults[:] = [fault for fault in faults if "Failed to load resource" not in fault]


def test_running_totals_that_were_typed_as_scores_are_noticed_and_taken_as_totals(page, editing, button):
    record = editing(HEADER, "&view=grid")
    page.get_by_label("Mom, hand 1", exact=True).focus()
    page.keyboard.type("45\n15\n60\n85\n100\n90\n")
    expect(page.locator("#other-kind")).to_contain_text("only go up")
    button("Take them as running totals").click()
    expect(page.locator("#grid tfoot")).to_have_text("Total10090")
    eventually(page, lambda: "Total: Mom 60, Dad 85" in record.read_text() and "Score" not in record.read_text())


def test_the_grid_tells_of_hands_and_players_and_the_text_of_lines(page, editing, button):
    editing(HEADER + "Hand 1\nScore: 43, 60\nHand 2\nScore: 20, 30\nTotal: Mom 63, Dad 95\n", "&view=grid")
    expect(page.locator("#problems .repair")).to_contain_text("Should the 95 in hand 2 be 90?")
    expect(page.locator("#problems .line")).to_have_text(["Hand 1", "Hand 2, Dad"])
    expect(page.locator("#problems")).not_to_contain_text(re.compile(r"line \d", re.IGNORECASE))
    expect(page.locator("#verdict")).to_have_text("1 to mend, and 1 to look at")
    button("Hand 2, Dad").click()
    expect(page.get_by_label("Dad, hand 2", exact=True)).to_be_focused()
    button("Show the line in the text").click()
    expect(page.locator("#problems .line")).to_have_text(["Line 4", "Line 7"])
