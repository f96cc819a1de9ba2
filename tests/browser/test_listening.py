import pytest
from playwright.sync_api import expect

from archive.audio import reels

AUDIO = "document.querySelector('.player audio')"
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


@pytest.fixture
def creek(page, root):
    page.goto(f"{root}stories.html")
    page.get_by_role("link", name="The winter the creek froze").first.click()
    return page.locator(".player audio")


def test_a_story_plays_as_one_sound_with_its_words_following(page, creek):
    page.get_by_role("link", name="Listen").click()
    playing_at(page, 0)
    source = creek.get_attribute("src")
    page.evaluate(f"{TIME} = 30")
    expect(page.locator(".heard")).to_contain_text("Where was I?")
    page.evaluate(f"{TIME} = 48.5")
    expect(page.get_by_role("button", name="Play the tape")).to_be_visible()
    assert creek.get_attribute("src") == source


def test_as_it_was_taped_a_story_keeps_its_next_part_after_a_rewind_and_stops_at_its_end(page, creek):
    page.get_by_role("link", name="as it was taped").click()
    expect(page.locator(".clock")).to_contain_text("0:31 /")
    first_side = creek.get_attribute("src")
    page.get_by_role("slider").fill("28")
    page.evaluate(f"{TIME} = 61")
    expect(page.locator(".heard")).to_contain_text("Where was I?")
    assert creek.get_attribute("src") != first_side
    page.locator("li", has_text="And who won?").locator("a.cue").click()
    page.wait_for_function(f"{TIME} > 20.4 && {TIME} < 23")
    expect(page.get_by_role("button", name="Play the tape")).to_be_visible()


def test_a_tape_in_several_files_plays_and_seeks_as_one(page, home, write, rummy, tape, monkeypatch):
    monkeypatch.setattr(reels, "_MOST_BYTES", 30_000)
    write("talk.rummy", 'Audio: tape.mp3\n@0:02 Dad: "Early."\n@0:05.5 Dad: "Later."\n@0:10 Dad: "Last."\n')
    rummy("build")
    page.goto((home / "site/games/talk.html").as_uri())
    audio = page.locator(".player audio")
    page.get_by_role("link", name="Play from 0:10").click()
    expect(page.locator(".clock")).to_have_text("0:11 / 0:12")
    page.get_by_role("link", name="Play from 0:02").click()
    first = audio.get_attribute("src")
    expect(page.locator(".heard")).to_contain_text("Later.", timeout=15_000)
    assert audio.get_attribute("src") != first and not page.evaluate(f"{AUDIO}.paused")
