"""A locked site, on a host that ignores range requests."""

import re

import pytest

from tests.browser.test_lock import Host
from tests.platforms.browsers.speaker import make_long_tape
from tests.unlocking import ANOTHER, PASSPHRASE, contents

RECORD = """Title: Eve at the farm
Audio: long.wav
@0:02 Dad: "Early on."
@3:56 Mom: "Halfway."
@7:41 Dad: "Much later."
"""


@pytest.fixture
def host(home, write, rummy, monkeypatch):
    """Its tape is the twelve tones forty times over, in several pieces."""
    make_long_tape(home / "audio/long.wav", 40)
    write("eve.rummy", RECORD)
    monkeypatch.setenv("RUMMY_PASSPHRASE", PASSPHRASE)
    assert rummy("build", "--lock").exit_code == 0
    assert max(len(pieces) for _, pieces in contents(home / "site").values()) > 3
    yield (host := Host(home / "site"))
    host.server.shutdown()


def unlock(browser, passphrase=PASSPHRASE):
    browser.fill("Type the passphrase", f"{passphrase}\n")


def test_it_unlocks_plays_seeks_reloads_downloads_and_signs_out(browser, host, speaker):
    browser.go(host.root), unlock(browser, ANOTHER)
    browser.shows("That is not the passphrase", "#fault")
    unlock(browser), browser.click("Search")
    browser.find("#q").send_keys("halfway")
    browser.click_on("#found a")
    browser.shows("Eve at the farm", "h1")
    for time, words, seconds in ("7:41", "Much later", [5, 6]), ("0:02", "Early", [2, 3]), ("3:56", "Halfway", [8, 9]):
        speaker.forget(), browser.click(f"Play from {time}")
        browser.until(speaker.played, lambda played, seconds=seconds: seconds in (played[:2], played[1:3]))
        browser.shows(words, ".heard"), browser.click("Pause the tape")
    browser.reload()
    browser.shows("Eve at the farm", "h1")
    assert "Much later." in browser.download("Download the written record").read_text("utf-8-sig")
    asked = {re.sub("[0-9a-f]{32}", "", path.removeprefix("/family/")) for path in host.asked}
    assert asked == {"", "lock.json", "lock-worker.js", "pieces/.bin"}
    browser.click("Sign out"), browser.shows("Type the passphrase")
    browser.go(host.root + "games/eve.html"), browser.shows("Type the passphrase")
    assert "farm" not in browser.text("html")


def test_a_link_opens_at_its_place_and_a_folder_says_why_it_cannot(browser, host):
    browser.go((host.site / "index.html").as_uri())
    browser.shows("cannot be opened from a folder", "#fault")
    browser.go(host.root + "#/games/eve.html%23at461"), unlock(browser)
    browser.shows("Much later.", "li.now"), browser.shows("7:41 / 8:00", ".clock")
