"""The app, as `rummy open` starts it."""

from urllib.parse import urljoin

import pytest

from tests.browser.conftest import Running
from tests.platforms.browsers.engines import Keys
from tests.tones import Heard, make_tape

# How many of the waveform's pixels are drawn on. It is in a shadow tree.
INKED = """const canvas = document.querySelector("#waveform > div").shadowRoot.querySelector("canvas");
const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
return data.filter((level, at) => at % 4 === 3 && level).length;"""


@pytest.fixture
def opened(home, browser):
    browser.go((running := Running())("open", "--no-browser", "--port", "0"))
    yield
    running.kill()


def drop(browser, path):
    browser.find("#files").send_keys(str(path))
    browser.shows("This has not been added yet")


def test_a_sheet_and_a_typed_game_reach_the_site(browser, opened, home, tmp_path_factory):
    (sheet := tmp_path_factory.mktemp("desktop") / "1990.csv").write_text("Date,Mom,Dad\n3/4/1990,245,585\n")
    browser.fill("The family’s name", "Miller"), browser.click("Start the archive")
    drop(browser, sheet), browser.click("It is March", "Answer")
    browser.shows("Mom 245, Dad 585"), browser.click("Add 1 game", "Type in a game")
    browser.fill("Title", "Typed up"), browser.click("Type its plays")
    browser.click_on(".cm-content"), browser.type(Keys.END, holding=Keys.CONTROL)
    browser.type("Mom: dealt 2C ... 7H\nDad: dealt 5D ...\nMom: draw, meld 2C 3D 7H, discard KD, out\n")
    browser.shows("1 to mend", "#verdict"), browser.click("2C 3C 7H")
    browser.shows("Nothing is wrong", "#verdict"), browser.find("#table .card")
    (record,) = home.rglob("*typed-up.rummy")
    browser.until(record.read_text, lambda text: "Dad: dealt 5D ...\nMom: draw, meld 2C 3C 7H, discard KD" in text)
    browser.click("Score grid"), browser.click("Mom, hand 2"), browser.type("45\n15\n")
    browser.until(record.read_text, lambda text: "Score: Mom 45, Dad 15" in text)

    browser.click("Shelf"), browser.shows("Typed up", "#records")
    browser.click("Publish", "Build the site"), browser.shows("The site is up to date")
    browser.go(urljoin(browser.value("location.href"), "/preview/games.html"))
    browser.shows("Typed up"), browser.shows("585")


def test_a_tape_is_added_heard_marked_and_published(browser, opened, home, speaker, tmp_path_factory):
    browser.fill("The family’s name", "Miller"), browser.click("Start the archive")
    drop(browser, make_tape(tmp_path_factory.mktemp("desktop") / "side a.mp3"))
    browser.fill("Title", "On the porch"), browser.click("Add the tape")
    browser.shows("Press Space", "#status")
    browser.until(lambda: browser.run(INKED), lambda pixels: pixels > 10_000)
    browser.type(Keys.ARROW_RIGHT + " ")
    browser.until(speaker.played, lambda played: played[:2] == [5, 6])
    browser.type(" ")

    for second, key in (1, "s"), (9, "s"):
        browser.drag("#waveform", ((second + 0.5) / 12, 0.4)), browser.shows(f"0:0{second} of", "#clock")
        browser.type(key), browser.shows(f"0:0{second}.", "#status")
    browser.find("#stretch[open]"), browser.type("The loan\n")
    browser.shows("Story: The loan", "#marks")
    browser.drag("#waveform", (4 / 12, 0.4), (5 / 12, 0.4), (6 / 12, 0.4))
    browser.click("Private: silent", "Save"), browser.shows("Private", "#marks")

    browser.click("Publish", "Build the site"), browser.shows("The site is up to date")
    whole = max(map(Heard, home.glob("site/sound/*")), key=lambda heard: heard.seconds)
    assert whole.is_silent(4.1, 5.9) and not whole.is_silent(3, 3.5) and not whole.is_silent(6.5, 7)
    browser.click("Send one story or game", "Make one file to send")
    assert "The loan" in browser.download("Save ").read_text("utf-8")
