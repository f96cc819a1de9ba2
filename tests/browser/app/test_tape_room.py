"""Marking a tape by keys and by dragging. Each mark lands where it was meant, or the page says that it did not."""

import os
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from tests.browser.app.conftest import TIME, press_at, room_is_ready
from tests.browser.conftest import eventually
from tests.tones import make_tape

HEADER = "Rules: dirty-dora\nPlayers: Mom, Dad\nAudio: tape.mp3\n"
TURNS = "Hand 1\nMom: draw, discard 2C\nDad: draw, discard 3C\n"


@pytest.fixture
def marking(page, running, write, tape):
    """Opens `audio mark` on some lines, and gives a way to read them again."""

    def go(text=TURNS, *options):
        record = write("game.rummy", HEADER + text)
        page.goto(running("audio", "mark", "game.rummy", "--no-browser", *options))
        room_is_ready(page)
        return lambda: record.read_text().removeprefix(HEADER).splitlines()

    return go


def test_marking_a_tape_with_single_keys(page, marking, button, running):
    lines = marking()
    for time, key in (1, "Enter"), (2, "Enter"), (3, "s"), (5, "b"), (6, "s"):
        press_at(page, time, key)
    expect(page.locator("#stretch")).to_be_visible()
    page.keyboard.type("The creek\n")
    expect(page.locator("#stretch")).to_be_hidden()
    for time, key in (7, "p"), (8, "p"), (9, "Enter"), (10, "b"):
        press_at(page, time, key)
    page.keyboard.press("u")
    button("Finish").click()
    expect(page.locator("#status")).to_contain_text("Every mark is saved")
    assert running.processes[0].wait(20) == 0
    assert lines() == [
        "@0:01 Hand 1",
        "@0:02 Mom: draw, discard 2C",
        "@0:03-0:06 Story: The creek",
        "@0:03.5-0:05 Bleep",
        "@0:07-0:08 Private",
        "@0:09 Dad: draw, discard 3C",
    ]


def test_enter_stamps_the_right_turn_after_undo_a_reload_and_hearing_a_line(page, marking, button):
    lines = marking()
    press_at(page, 1, "Enter"), press_at(page, 2, "Enter"), press_at(page, 2, "u", "undone"), press_at(page, 3, "Enter")
    page.reload()
    expect(page.locator("#status")).to_have_text("Press Space to play on from 0:03.")
    button("Hear 0:01").click()
    page.keyboard.press("Space")
    press_at(page, 6, "Enter")
    assert lines() == ["@0:01 Hand 1", "@0:03 Mom: draw, discard 2C", "@0:06 Dad: draw, discard 3C"]


def test_marks_go_on_after_an_edit_elsewhere(page, marking, write):
    lines = marking()
    write("game.rummy", f"{HEADER}> New\n{TURNS}")
    press_at(page, 1, "Enter"), press_at(page, 5, "b")
    assert {"> New", "@0:01 Hand 1", "@0:03.5-0:05 Bleep"} <= set(lines())


def test_finish_tells_of_a_mark_that_was_not_saved(page, marking, button, running, faults):
    marking()
    running.kill()
    press_at(page, 5, "p", "closed")
    button("Finish").click()
    expect(page.locator("#notice")).to_contain_text("“Private from 0:05.0.” was not saved")
    faults[:] = [fault for fault in faults if "Failed to load resource" not in fault]


def test_a_double_tap_on_p_leaves_the_secret_private_and_says_that_it_is_open(page, marking, button):
    lines = marking("")
    press_at(page, 4, "p"), page.keyboard.press("p")
    button("Finish").click()
    expect(page.locator("#notice")).to_contain_text("from 0:04 has no end")
    assert lines() == ["@0:04 Private"]


def test_s_and_p_do_not_close_what_was_written_by_hand(page, marking):
    lines = marking("@0:01 Story: Old\n@0:02 Private\n")
    press_at(page, 5, "s"), press_at(page, 7, "p")
    assert [line[:13] for line in lines()] == ["@0:01 Story: ", "@0:02 Private", "@0:05 Story:", "@0:07 Private"]
    expect(page.locator("#alerts")).to_contain_text("from 0:02 has no end")


def test_a_stretch_is_dragged_out_moved_named_and_removed(page, marking, button):
    lines = marking("")
    box = page.locator("#waveform").bounding_box()

    def drag(start, end, depth):
        page.mouse.move(box["x"] + box["width"] * start / 12, box["y"] + depth)
        page.mouse.down()
        page.wait_for_timeout(150)  # On a touch screen, anything quicker is a scroll.
        page.mouse.move(box["x"] + box["width"] * end / 12, box["y"] + depth, steps=5)
        page.mouse.up()

    def times():
        return [float(time[2:]) for line in lines() for time in line.split()[0][1:].split("-")]

    drag(2, 4, 55)
    page.get_by_label("Private: silent").check()
    button("Save").click()
    eventually(page, lambda: times() == pytest.approx([2, 4], abs=0.2))
    expect(page.locator("#stretch")).to_be_hidden()
    drag(3, 8, 98)
    eventually(page, lambda: times() == pytest.approx([7, 9], abs=0.2))
    expect(page.locator("#status")).to_contain_text("moved")
    button("Change: Private").click()
    page.locator("#stretch").get_by_label("Title").fill("The money")
    page.keyboard.press("Enter")
    button("Remove: Private The money").click()
    button("Make it public").click()
    eventually(page, lambda: not "".join(lines()))


def test_a_second_tape_does_not_break_the_first_ones_sound(page, marking, home):
    make_tape(home / "audio/b.wav", "-t", 5)
    marking("Audio: b.wav\n", "--tape", "1")
    other = page.context.new_page()
    other.goto(urljoin(page.url, "/tape?file=game.rummy&side=2"))
    room_is_ready(other)
    expect(other.locator("#clock")).to_have_text("0:00 of 0:05")
    page.reload()
    room_is_ready(page)
    page.evaluate(f"{TIME} = 8"), page.keyboard.press("Space")
    eventually(page, lambda: page.evaluate(TIME) > 8.1)


def test_at_double_size_the_lines_have_room(page, marking):
    page.set_viewport_size({"width": 640, "height": 360})
    marking("".join(f'Mom: "Line {number}."\n' for number in range(40)))
    for _ in range(12):
        page.keyboard.press("ArrowDown")
    expect(page.locator("#status")).to_contain_text("Line 1")
    page.locator("#lines li").nth(20).scroll_into_view_if_needed()
    on_top = """(rows) => rows.filter((row) => {
      const { x, y } = row.getBoundingClientRect();
      return row.contains(document.elementFromPoint(x + 9, y + 9));
    }).length"""
    assert page.locator("#lines li").evaluate_all(on_top) >= 5


def test_a_double_click_uncovers_nothing(page, marking, button):
    lines = marking('@0:01-0:02 Skip\n@0:03-0:04 Private\n@0:06 Dad: "Well."\n')

    def double_click(name):
        box = button(name).bounding_box()
        for _ in range(2):
            page.mouse.click(box["x"] + 9, box["y"] + 9)
            page.wait_for_timeout(250)

    double_click("Remove: Skip")
    button("Well.").click()
    double_click("Make it private")
    eventually(page, lambda: lines() == ["@0:03-0:04 Private", '@0:06 Dad: "Well." (private)'])
    expect(page.locator("dialog[open]")).to_have_count(0)


def test_a_whole_story_is_made_private_and_uncovering_it_asks(page, marking, button):
    lines = marking("@0:01-0:04 Story: The hat\n")
    button("Make it private: Story").click()
    eventually(page, lambda: lines() == ["@0:01-0:04 Story: The hat (private)"])
    page.wait_for_timeout(700)
    button("Make it public again: Story").click()
    expect(page.locator("dialog[open]")).to_contain_text("The hat")


def test_transcribe_says_that_its_extra_is_missing_before_it_asks_anything(page, marking, button, write, monkeypatch):
    hiding = write(".python/sitecustomize.py", "import sys\nsys.modules['faster_whisper'] = None\n")
    monkeypatch.setenv("PYTHONPATH", str(hiding.parent), prepend=os.pathsep)
    marking()
    button("Transcribe the tape").click()
    expect(page.get_by_role("dialog")).to_contain_text("not installed")
    expect(page.get_by_role("dialog").locator("pre")).to_contain_text("uv tool install")
    expect(page.get_by_label("How carefully")).to_be_hidden()
