import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

AUDIO = "document.querySelector('.player audio, #tape')"
TIME = f"{AUDIO}.currentTime"


def playing_at(page, start):
    page.wait_for_function(f"{TIME} > {start + 0.05}")
    assert page.evaluate(f"{AUDIO}.played.start({AUDIO}.played.length - 1)") == pytest.approx(start, abs=0.1)


def test_a_timed_line_plays_from_its_moment_and_the_page_follows_the_tape(page, root):
    page.goto(f"{root}games/1990-christmas-eve.html")
    page.get_by_role("link", name="Play from 1:10").click()
    playing_at(page, 70.4)
    expect(page.locator(".heard")).to_have_count(1)
    page.evaluate(f"{AUDIO}.pause(); {TIME} = 71.6")
    expect(page.locator(".heard")).to_contain_text("Mom draws")
    expect(page.locator("#h2 .said")).to_contain_text("Mom discards 2♦")
    assert page.locator(".wave .hand-mark").count() == 2 and page.locator(".wave .story-mark").count() == 1


def test_a_story_goes_on_to_its_next_part_and_stops_at_its_end(page, root):
    page.goto(f"{root}stories.html")
    page.get_by_role("link", name="The winter the creek froze").first.click()
    page.get_by_role("link", name="Listen").click()
    playing_at(page, 30.9)
    first_side = page.locator(".player audio").get_attribute("src")
    page.evaluate(f"{TIME} = 61")
    expect(page.locator(".heard")).to_contain_text("Where was I?")
    assert page.locator(".player audio").get_attribute("src") != first_side
    page.evaluate(f"{TIME} = 23")
    expect(page.get_by_role("button", name="Play the tape")).to_be_visible()


@pytest.fixture
def running(home):
    """Starts a command that serves a page, and gives the page's address."""
    processes = []

    def start(*arguments):
        command = [sys.executable, "-u", "-m", "archive", *arguments]
        processes.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        return next(found[0] for line in processes[-1].stdout if (found := re.search(r"http://127\S+", line)))

    yield start
    for process in processes:
        process.kill()
        process.communicate()


def test_serve_seeks_and_rebuilds_on_a_change(page, running, write, tape):
    write("talk.rummy", 'Title: Before\nAudio: tape.mp3\n@0:08 Dad: "Here."\n')
    page.goto(running("serve", "--port", "0") + "games/talk.html")
    page.get_by_role("link", name="Play from 0:08").click()
    playing_at(page, 8)
    write("talk.rummy", "Title: After\n")
    for _ in range(100):
        if "After" in page.request.get(page.url).text():
            return
        page.wait_for_timeout(200)
    pytest.fail("the page was not rebuilt")


def test_marking_a_tape_with_single_keys(page, running, write, tape):
    header = "Rules: dirty-dora\nPlayers: Mom, Dad\nAudio: tape.mp3\n"
    record = write("game.rummy", header + "Hand 1\nMom: draw, discard 2C\nDad: draw, discard 3C\n")
    address = running("audio", "mark", "game.rummy", "--no-browser")
    assert page.request.get(re.sub("[^/]+/$", "tape", address)).status == 404
    page.goto(address)
    page.on("dialog", lambda dialog: dialog.accept("The creek"))
    expect(page.locator("#status")).to_contain_text("Press Space")
    page.wait_for_function("document.getElementById('tape').readyState > 0")
    presses = [(1, "Enter"), (2, "Enter"), (3, "s"), (5, "b"), (6, "s"), (7, "p"), (8, "p"), (9, "Enter"), (10, "b")]
    for time, key in presses:
        page.evaluate(f"{TIME} = {time}")
        page.keyboard.press(key)
        expect(page.locator("#status")).to_contain_text(f"0:{time:02}.0")
    page.keyboard.press("u")
    page.get_by_role("button", name="Finish").click()
    expect(page.locator("#status")).to_contain_text("Finished")
    assert record.read_text().removeprefix(header).splitlines() == [
        "@0:01 Hand 1",
        "@0:02 Mom: draw, discard 2C",
        "@0:03-0:06 Story: The creek",
        "@0:03.5-0:05 Bleep",
        "@0:07-0:08 Private",
        "@0:09 Dad: draw, discard 3C",
    ]
