"""An evening at the score pad, at a phone's size."""

from tests.browser.pad import conftest as in_chromium
from tests.browser.pad.test_evening import IS_KEPT, tonight
from tests.platforms.browsers.engines import PHONE
from tests.platforms.browsers.test_lock import unlock
from tests.unlocking import PASSPHRASE

host = in_chromium.host


def score(browser, out, *figures):
    browser.click(out)
    for figure in figures:
        browser.click(*figure), browser.click_on(".next")


def wait_until_kept(browser):
    browser.until(lambda: browser.value(f"({IS_KEPT})()") and browser.value("!!navigator.serviceWorker.controller"))


def test_an_evening_outlasts_a_reload_and_the_host_and_goes_home(browser, host, rummy, home):
    browser.resize(*PHONE), browser.go(host.root + "games/last.html")
    browser.click("Score pad", "Hillbilly Rummy", "Start the game")
    score(browser, "Gran", "120", "0", "2015", "45")
    browser.click("Mom", "Cards", "7", "ace,", "ace,", "seven,", "Next", "None", "joker,")
    browser.reload(), browser.shows("Joker (200)")
    wait_until_kept(browser), host.stop(), browser.reload()
    browser.click("king,", "Next", "None", "seven,", "four,", "four,", "Next", "None", "None")
    browser.click("Menu", "Add a note"), browser.type("Gran’s lucky night"), browser.click("Add the note")
    browser.click("Gran", "Scores"), browser.type("5\n5\n2400\n5\n")
    score(browser, "Gran", "0", "0", "600", "0")
    browser.shows("Gran wins!"), browser.click("Undo", "Redo")
    browser.shows("645 | 5 | 5,015 | 50", ".total")
    sent = browser.download("Send home")
    assert rummy("check", sent).exit_code == 0 and "Imported 1 game" in rummy("import", sent).stdout
    game = tonight(home)
    assert (game.totals, game.winner) == ({"Mom": 645, "Dad": 5, "Gran": 5015, "Aunt Sue": 50}, "Gran")
    assert "> Gran’s lucky night" in game.path.read_text("utf-8")


def test_a_locked_pad_opens_with_the_host_gone(browser, host, rummy, monkeypatch):
    monkeypatch.setenv("RUMMY_PASSPHRASE", PASSPHRASE), rummy("build", "--lock")
    browser.resize(*PHONE), browser.go(host.root + "pad/index.html"), unlock(browser)
    browser.click("Hillbilly Rummy", "Start the game"), score(browser, "Mom", "50", "5", "5", "5")
    wait_until_kept(browser), host.stop(), browser.reload()
    score(browser, "Dad", "5", "20", "0", "5")
    browser.shows("55 | 25 | 5 | 10", ".total")


def test_alone_it_works_from_a_folder(browser, rummy, home):
    assert rummy("pad").exit_code == 0
    browser.go((home / "pad/index.html").as_uri())
    browser.fill("A player’s name", "Ann, Bob"), browser.click("Rummy 500", "Start the game")
    browser.click("Ann", "Cards", "low ace,", "two,", "three,", "Next", "None", "ace,", "Done"), browser.reload()
    browser.shows("6 | −15", ".total")
