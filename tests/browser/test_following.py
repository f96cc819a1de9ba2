"""Listening along: the lines, the table and the address all follow the tape."""

import re

import pytest
from playwright.sync_api import expect

from archive.pages import game_pages
from tests.browser.conftest import FORGETS_EARLY_SEEKS, PHONE
from tests.browser.test_listening import AUDIO, TIME, playing_at
from tests.tones import ffmpeg

HEADER = "Rules: dirty-dora\nPlayers: Mom, Dad\nAudio: long.wav\n"
GAME = f"""{HEADER}
@0:01 Hand 1
@0:02 Mom: draw, discard 2C
@0:03-0:04 Mom: "Your turn."
@0:20 Dad: draw, discard 3C
@0:20 Dad: "There you go."
@0:30-0:40 Private
@0:45 Mom: draw, discard 4C
Score: 10, 20
@1:00 Hand 2
@1:01 Dad: draw, discard 5C
@1:10 Mom: "Nearly done."
@1:20 Mom: draw, discard 6C
"""
LINES = "".join(f'@{at // 60}:{at % 60:02} Dad: "Line {at}, which goes on for a while."\n' for at in range(1, 110))


@pytest.fixture(scope="session")
def _long_tape():
    return ffmpeg("-f", "lavfi", "-i", "sine=440:d=120:r=8000", "-f", "wav", "pipe:1")


@pytest.fixture(autouse=True)
def long_tape(write, _long_tape):
    write("audio/long.wav", _long_tape)


def tape_slider(page):
    return page.get_by_role("slider", name="Place on the tape")


def play(page):
    page.get_by_role("button", name="Play the tape").click()


def is_clear_of_the_player(page, line):
    box = line.bounding_box()
    return box["y"] >= 0 and box["y"] + box["height"] <= page.locator(".player").bounding_box()["y"]


@pytest.mark.parametrize("size", [PHONE, {"width": 1200, "height": 700}], ids=["phone", "laptop"])
@pytest.mark.parametrize("kind", ["games", "stories"])
def test_what_is_heard_stays_in_view_until_the_reader_scrolls(kind, size, page, visit, home):
    page.set_viewport_size(size)
    visit("games/talk.html", talk=f"Audio: long.wav\n@0:01-1:55 Story: Long\n{LINES}")
    page.goto(next(home.glob(f"site/{kind}/talk*.html")).as_uri())
    heard, catch_up = page.locator(".speech.heard"), page.get_by_role("button", name="Catch up")
    tape_slider(page).fill("60")
    play(page)
    expect(heard).to_contain_text("Line 62,")
    assert is_clear_of_the_player(page, heard) and catch_up.is_hidden()
    page.mouse.move(150, 200)
    page.mouse.wheel(0, -3000)
    expect(heard).to_contain_text("Line 64,")
    expect(heard).not_to_be_in_viewport()
    catch_up.click()
    expect(heard).to_be_in_viewport()
    expect(catch_up).to_be_hidden()


def test_the_tape_opens_its_hand_and_a_phone_shows_speech_above_the_table(page, visit):
    page.set_viewport_size(PHONE)
    visit("games/game.html", game=GAME)
    page.locator("#h2 summary").click()
    tape_slider(page).fill("69")
    play(page)
    speaking, felt = page.locator("#h2 .speaking"), page.locator("#h2 .felt")
    expect(speaking).to_contain_text("Nearly done.")
    assert is_clear_of_the_player(page, speaking) and speaking.bounding_box()["y"] < felt.bounding_box()["y"]
    expect(felt).to_be_in_viewport()


def test_the_table_never_runs_backwards(page, visit):
    visit("games/game.html#h1", game=GAME)
    board = page.locator("#h1 .board")
    board.evaluate("""(board) => {
      window.shown = [];
      new MutationObserver(() => shown.push(Number(board.dataset.frame))).observe(board, { attributes: true });
    }""")
    play(page)
    page.wait_for_function(f"{TIME} > 4.6")
    shown = page.evaluate("shown")
    assert shown == sorted(shown) and shown[-1] > 0
    expect(board).to_contain_text("Mom discards 2♣")


def test_a_click_on_the_words_plays_them_and_lines_that_share_a_time_both_light(page, visit):
    visit("games/game.html", game=GAME)
    page.get_by_text("There you go.").click()
    playing_at(page, 20)
    expect(page.locator(".heard")).to_contain_text(["discards 3♣", "There you go."])


def test_play_starts_at_the_turn_that_was_opened(page, visit):
    visit("games/game.html#h1-t3", game=GAME)
    play(page)
    expect(page.locator(".clock")).to_contain_text("0:46 /")


def test_a_link_keeps_its_time_in_a_browser_that_forgets_an_early_seek(page, visit):
    page.add_init_script(FORGETS_EARLY_SEEKS)
    visit("games/game.html#h1-t3", game=GAME)
    play(page)
    playing_at(page, 45)


def test_a_tap_anywhere_on_the_wave_goes_there_and_the_keys_go_on_from_it(page, visit):
    visit("games/game.html", game=GAME)
    reel = page.locator(".reel")
    reel.tap(position={"x": reel.bounding_box()["width"] * 3 / 4, "y": 5})
    expect(page.locator(".clock")).to_contain_text("1:30 /")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".clock")).to_contain_text("1:31 /")


def test_the_slider_moves_the_table_before_the_first_play(page, visit):
    visit("games/game.html", game=GAME)
    for time, hand, caption in (("85", 2, "Mom discards 6♣"), ("25", 1, "Dad discards 3♣"), ("1", 1, "are dealt")):
        tape_slider(page).fill(time)
        expect(page.locator(f"#h{hand} .said")).to_contain_text(caption)
        expect(page.locator(f"#h{hand} .said")).to_be_in_viewport()
    assert page.evaluate(f"{AUDIO}.played.length") == 0


def test_a_private_stretch_says_that_it_is_one(page, visit):
    visit("games/game.html", game=GAME)
    tape_slider(page).fill("33")
    expect(page.locator(".news")).to_contain_text("This part is private, until 0:40.")
    expect(page.locator(".heard")).to_have_count(0)
    page.get_by_role("button", name="Go past it").click()
    expect(page.locator(".clock")).to_contain_text("0:40 /")
    expect(page.locator(".news")).not_to_contain_text("private")


def test_a_long_game_carries_on_across_its_pages(page, visit, monkeypatch):
    monkeypatch.setattr(game_pages, "_MOST_BYTES_OF_HANDS", 100)
    visit("games/game.html", game=GAME)
    tape_slider(page).fill("58")
    play(page)
    expect(page).to_have_url(re.compile(r"game\.2\.html"))
    expect(page.locator("#h2 .said")).to_contain_text("Dad discards 5♣")
    assert not page.evaluate(f"{AUDIO}.paused")
    tape_slider(page).fill("21")
    expect(page.locator("#h1 .said")).to_contain_text("Dad discards 3♣")
    expect(page.get_by_role("button", name="Pause the tape")).to_be_visible()


def test_a_page_turns_for_good_where_its_hand_starts_within_a_second(page, visit, monkeypatch):
    monkeypatch.setattr(game_pages, "_MOST_BYTES_OF_HANDS", 100)
    page.add_init_script("Storage.prototype.setItem = () => {}")  # As in Firefox, among the pages of a folder.
    hands = "@0:03 Hand 1\nScore: 10, 20\n@0:06.3 Hand 2\nScore: 10, 20\n"
    visit("games/game.html#at5", game=HEADER + hands)
    pages = []
    page.on("load", lambda: pages.append(page.url))
    play(page)
    expect(page.locator(".clock")).to_contain_text("0:08 /", timeout=15_000)
    assert len(pages) == 1 and "game.2.html" in pages[0]


def test_speed_and_jumps_and_a_locked_phones_buttons(page, visit):
    page.add_init_script("window.actions = {}; MediaSession.prototype.setActionHandler = (a, f) => { actions[a] = f; }")
    visit("games/game.html", game=f"Title: Christmas\n{GAME}")
    page.get_by_role("combobox", name="Speed").select_option("1.5")
    clock = page.locator(".clock")
    for button, time in (("Forward", "0:10"), ("Forward", "0:20"), ("Back", "0:10")):
        page.get_by_role("button", name=f"{button} 10 seconds").click()
        expect(clock).to_contain_text(f"{time} /")
    assert page.evaluate("navigator.mediaSession.metadata.title") == "Christmas"
    page.evaluate("actions.seekto({ seekTime: 80 }); actions.seekbackward({}); actions.play()")
    playing_at(page, 70)
    assert page.evaluate(f"[{AUDIO}.playbackRate, navigator.mediaSession.playbackState]") == [1.5, "playing"]
    page.evaluate("actions.pause()")
    assert page.evaluate(f"{AUDIO}.paused")


def test_a_listener_takes_up_where_she_left_off_unless_a_link_says_where(page, visit):
    visit("games/game.html", game=GAME)
    page.get_by_role("link", name="Play from 1:10").click()
    playing_at(page, 70)
    visit("games/game.html")
    expect(page.locator(".news")).to_contain_text("You left off at 1:1")
    assert page.evaluate(f"{AUDIO}.paused") and page.evaluate("scrollY") == 0
    play(page)
    expect(page.locator(".heard")).to_contain_text("Nearly done.")
    visit("games/game.html#h1-t2")
    expect(page.locator(".clock")).to_contain_text("0:20 /")


def test_the_address_follows_the_tape_as_often_as_safari_allows(page, visit):
    visit("games/talk.html", talk=f"Audio: long.wav\n{LINES}")
    page.get_by_role("link", name="Play from 0:05").click()
    expect(page).to_have_url(re.compile("#h0-n6$"))
    changes, seconds = page.evaluate("""async () => {
      const [replace, start] = [history.replaceState.bind(history), performance.now()];
      const slider = document.querySelector(".reel input");
      let changes = 0;
      history.replaceState = (...given) => { changes += 1; replace(...given); };
      for (slider.value = 10; slider.value < 100; slider.value++) {
        slider.dispatchEvent(new Event("input"));
        await new Promise((done) => setTimeout(done, 15));
      }
      return [changes, (performance.now() - start) / 1000];
    }""")
    assert 0 < changes <= 1 + seconds * 100 / 30


def test_talk_that_nobody_wrote_down_is_linked_by_its_time(page, visit):
    visit("games/game.html", game=GAME)
    tape_slider(page).fill("115")
    expect(page).to_have_url(re.compile("#at115$"))
    visit("games/game.html#at115")
    expect(page.locator(".clock")).to_contain_text("1:55 /")
