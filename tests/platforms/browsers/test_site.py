"""The site from a host and from a folder, and a file that was shared."""

from io import BytesIO

import pytest
from PIL import Image, ImageStat

from archive.audio import reels
from archive.pages import game_pages
from tests.browser.conftest import served
from tests.platforms.browsers.conftest import TONES
from tests.platforms.browsers.engines import LAPTOP, PHONE, Keys
from tests.platforms.browsers.speaker import make_long_tape


@pytest.fixture(params=["file", "http"])
def root(request, archive):
    yield from served(archive, request.param)


def test_a_script_error_is_noticed_and_sound_needs_a_tap(browser, home, write, tape):
    script = "new Audio('audio/tape.mp3').play().catch((error) => document.body.append(error.name)); missing();"
    browser.go(write("page.html", f"<body><script>{script}</script>").as_uri())
    browser.shows("NotAllowedError")
    browser.until(browser.errors, lambda errors: len(errors) == 1 and "missing" in errors[0])
    browser.log.write_text("")


def test_the_tape_plays_from_a_line_and_the_page_follows_it(browser, root, speaker):
    browser.go(f"{root}games/tones.html")
    browser.click("Play from 0:07")
    browser.shows("It ends higher.", ".heard")
    browser.shows("Dad discards 3♣", "#h1 .said")
    browser.until(speaker.played, lambda played: played == [7, 8, 9, 11])
    browser.find("[aria-label='Play the tape']")

    speaker.forget()
    browser.drag(".reel", (0.9, 0.5), (0.35, 0.5))
    browser.shows("Whose deal is it?", ".heard")
    browser.click("Play the tape")
    browser.until(speaker.played, lambda played: played[:2] == [4, 5])
    browser.click("Pause the tape")


def test_a_story_leaves_out_its_skip_and_as_taped_stops_at_its_end(browser, root, speaker):
    browser.go(f"{root}stories.html")
    browser.click("The scale", "Listen")
    browser.shows("It ends higher.", ".heard")
    browser.until(speaker.played, lambda played: played == [1, 2, 6, 7, 8])
    browser.find("[aria-label='Play the tape']")
    speaker.forget()
    browser.click_on("[aria-label='Which tape'] :last-child"), browser.shows("0:01 / 0:12", ".clock")
    # Asked to load, seek and play all at once, WebKitGTK's sound now and then stands still.
    browser.until(lambda: browser.run("return arguments[0].readyState > 2", browser.find(".player audio")))
    browser.click("Play the tape")
    browser.until(speaker.played, lambda played: 8 in played)
    browser.find("[aria-label='Play the tape']")
    assert speaker.played() == [1, 2, 3, 4, 5, 6, 7, 8]


def test_one_tap_plays_a_tape_that_is_in_several_files(browser, speaker, home, write, rummy, tape, monkeypatch):
    monkeypatch.setattr(reels, "_MOST_BYTES", 30_000)
    write("talk.rummy", 'Audio: tape.mp3\n@0:02 Dad: "Early."\n'), rummy("build")
    assert len(list(home.glob("site/sound/*"))) > 2
    browser.go((home / "site/games/talk.html").as_uri())
    browser.click("Play from 0:02")
    browser.until(speaker.played, lambda played: played == list(range(2, 12)))


def test_a_long_game_asks_for_one_tap_and_then_plays_on(browser, speaker, home, write, rummy, monkeypatch):
    monkeypatch.setattr(game_pages, "_MOST_BYTES_OF_HANDS", 100)
    make_long_tape(home / "audio/long.wav", 5)
    hands = "".join(f"@0:0{3 * number} Hand {number}\nScore: 10, 20\n" for number in (1, 2, 3))
    write("long.rummy", f"Rules: dirty-dora\nPlayers: Mom, Dad\nAudio: long.wav\n{hands}"), rummy("build")
    browser.go((home / "site/games/long.html").as_uri() + "#h1")
    browser.click("Play the tape")
    browser.shows("needs a tap", ".news"), speaker.forget(), browser.click("Go on listening")
    browser.until(speaker.played, lambda played: {8, 9, 10, 11} <= set(played))
    assert browser.text("summary h3") == "Hand 2"
    browser.click("Catch up with the tape"), browser.shows("Hand 3", "summary h3")


def test_the_replay_steps_and_search_leads_to_its_moment(browser, root):
    browser.go(f"{root}search.html")
    browser.find("#q").send_keys("hatch that crad")
    browser.shows("Are you going to draw, Walter", "#found")
    browser.click_on("#found a")
    browser.shows("hatch that card", "li.now")
    browser.shows("June discards 9♣", "#h2 .said")
    browser.click_on("#h2 [aria-label=Forward]")
    browser.shows("Dad draws", "#h2 .said")
    browser.type(Keys.ARROW_RIGHT)
    browser.shows("Dad spreads", "#h2 .said")
    browser.drag("#h2 .felt", (0.7, 0.1), (0.3, 0.1))
    browser.shows("Dad discards K♠", "#h2 .said")
    browser.until(lambda: browser.value("location.hash"), lambda place: place.startswith("#h2-t2"))
    browser.reload()
    browser.shows("Dad discards K♠", "#h2 .said")


def test_on_a_phone_a_link_to_a_turn_shows_its_table(browser, root):
    browser.resize(*PHONE), browser.go(f"{root}games/1990-christmas-eve.html#h2-t2")
    browser.shows("Dad discards K♠", "#h2 .said")
    browser.until(lambda: browser.box("#h2 .board")["top"], lambda pixels: 0 <= pixels < 100)


def test_the_players_lists_can_be_read(browser, archive):
    browser.go((archive / "site/games/1990-christmas-eve.html").as_uri())

    def ground():
        box, picture = browser.box(".player select"), Image.open(BytesIO(browser.screenshot())).convert("L")
        return ImageStat.Stat(picture.crop([box[side] for side in ("left", "top", "right", "bottom")])).median[0]

    browser.until(ground, lambda brightness: brightness < 100)  # Its words are nearly white.


@pytest.mark.parametrize("size", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_every_page_of_the_sample_opens_and_fits(browser, archive, size):
    browser.resize(*size)
    pages = sorted((archive / "site").rglob("*.html"))
    for page in pages:
        browser.go(page.as_uri())
        browser.run("for (const hand of document.querySelectorAll('details')) hand.open = true")
        assert browser.value("document.documentElement.scrollWidth") <= browser.value("innerWidth") == size[0], page
    assert len(pages) > 40


@pytest.mark.parametrize(("options", "seconds"), [((), [7, 8, 9, 11]), (("--story", "scale"), [7, 8])])
def test_a_shared_file_plays_with_nothing_beside_it(browser, speaker, home, write, rummy, tape, options, seconds):
    write("tones.rummy", TONES.replace("tones.wav", "tape.mp3"))
    assert rummy("share", "tones.rummy", *options, "-o", "it.html").exit_code == 0
    tape.unlink()
    browser.resize(*PHONE), browser.go((home / "it.html").as_uri())
    browser.click_on("li:last-child button" if options else "a.cue[data-start^='7']")
    browser.until(speaker.played, lambda played: played == seconds)
    browser.shows(*(("It ends higher.", ".is-heard") if options else ("Dad discards 3♣", ".said")))
