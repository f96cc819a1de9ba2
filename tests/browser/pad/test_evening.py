"""The pad as it is used at the table."""

import json
import re

import pytest
from playwright.sync_api import expect

from archive import Archive
from archive.pages import score_pad
from tests.browser.conftest import assert_accessible, eventually
from tests.browser.pad.conftest import Phone
from tests.unlocking import ANOTHER, PASSPHRASE
from tests.version_2.test_version_2 import HERE as FROZEN

IS_KEPT = """async () =>
    (await Promise.all((await caches.keys()).map(async (name) => (await caches.open(name)).keys())))
    .flat().some(({ url }) => /(pad.index.html|lock.json)$/.test(url))"""


def tonight(home):
    [game] = [game for game in Archive(home).games() if game.path.name != "last.rummy"]
    assert [problem for problem in game.problems if problem.severity != "note"] == []
    return game


def wait_until_kept(page):
    eventually(page, lambda: page.evaluate(IS_KEPT) and page.evaluate("Boolean(navigator.serviceWorker.controller)"))


def looks_right(page):
    assert_accessible(page)
    assert page.evaluate(
        "[document.body, ...document.querySelectorAll('.scrolls')].every((e) => e.scrollWidth <= innerWidth)"
    )


def test_hillbilly_offline_and_sent_home_twice(context, host, rummy, home, downloads):
    (page := context.new_page()).goto(host.root + "games/last.html")
    page.get_by_role("link", name="Score pad").tap()
    phone = Phone(page)
    expect(page.locator(".seats b")).to_have_text(["Mom", "Dad", "Gran", "Aunt Sue"])
    looks_right(page), phone.start(), phone.shows("Mom’s deal")
    phone.taps = 0
    phone.tap("Gran"), phone.figures(*(figures := ("120", "0", "2015", "45")))
    assert phone.taps == len("".join(figures)) + 4 + 1
    phone.totals_are(120, 0, 2015, 45), phone.shows("needs 2,985"), phone.shows("Dad’s deal"), looks_right(page)
    phone.tap("Menu"), looks_right(page)
    assert "Imported 1 game" in rummy("import", phone.send(downloads)).stdout
    rummy("note", tonight(home).path, "--hand", "1", "The year of the ice storm")

    phone.tap("Mom", "Cards"), looks_right(page)
    phone.tap("7", "ace,", "ace,", "seven,", "Next", "None", "joker,")
    wait_until_kept(page), host.stop(), context.set_offline(True), page.reload()
    phone.shows("Dad was caught withJoker (200)"), looks_right(page)
    phone.tap("king,", "Next", "None", "seven,", "four,", "four,", "Next", "Points"), phone.figures("15", "10+5")
    phone.totals_are(655, 0, 2015, 60), phone.shows("250 played + 285 from the other hands = 535")
    phone.tap("Gran", "Scores"), phone.figures("5", "5", "2400", "5")
    phone.tap("Gran"), phone.figures("0", "0", "500", "0")
    phone.tap("Sheet"), looks_right(page), phone.tap("Correct hand 1", "Gran, score: 2,015"), looks_right(page)
    phone.figures("2115"), phone.shows("Gran wins!"), phone.shows("Changed since it was sent home"), looks_right(page)
    sent = phone.send(downloads)
    phone.shows("Downloaded: mail the file home")
    assert "Updated: 1 game" in rummy("import", sent).stdout and "Already there" in rummy("import", sent).stdout
    game = tonight(home)
    assert (game.totals, game.winner) == ({"Mom": 660, "Dad": 5, "Gran": 5015, "Aunt Sue": 65}, "Gran")
    assert {"Mom: table A? A? 7?", "> The year of the ice storm"} <= {line.text for line in game.record.lines}
    phone.tap("Play again"), phone.totals_are(0, 0, 0, 0), phone.shows("Mom’s deal")


def test_dirty_dora_in_the_dark_is_won_only_by_going_out(phone, rummy, home, downloads):
    page = phone.page
    page.emulate_media(color_scheme="dark")
    phone.tap("Take Gran off the table", "Take Aunt Sue off the table"), phone.start("Dirty Dora")
    phone.tap("Dad", "Cards", "None", "queen of spades,", "queen of spades,")
    phone.shows("Every queen of spades in the pack has been counted"), looks_right(page)
    phone.tap("joker,", *["two,"] * 3, *["three,"] * 3, "Next", *["king,"] * 4, *["nine,"] * 3, "joker")
    looks_right(page), phone.tap("nine,", "Done")
    phone.totals_are(-110, 75), phone.shows("60 played + 15 for going out = 75")
    phone.tap("Mom", "Scores"), phone.figures("200", "200"), phone.tap("Menu")
    rummy("import", phone.send(downloads))
    for _ in range(2):
        phone.tap("Mom"), phone.figures("200", "200")
    phone.totals_are(490, 675), phone.shows("needs to go out")
    phone.tap("Mom", "2"), page.reload(), phone.figures("0", "-25"), phone.shows("Mom wins!"), looks_right(page)
    rummy("import", phone.send(downloads))
    assert (tonight(home).totals, tonight(home).winner) == ({"Mom": 510, "Dad": 650}, "Mom")


def test_a_tally_for_partners_with_everything_that_can_happen(phone, rummy, home, downloads):
    page = phone.page
    page.get_by_role("radio", name="Any other game").tap(), page.get_by_label("Partners").tap()
    page.get_by_text("How it ends").tap(), page.get_by_label("Number of hands").fill("2")
    page.get_by_label("Who wins").select_option("lowest"), page.reload(), phone.tap("Start the game")
    phone.shows("Hand 1 of 2"), phone.tap("Next"), phone.shows("For no points, tap 0")
    phone.tap("Menu", "Start the clock"), looks_right(page), phone.tap("Start now"), phone.figures("12", "31")
    phone.tap("Menu", "Someone joins or leaves"), page.get_by_label("Someone else").fill("Score"), phone.tap("Add")
    phone.shows("means something else in a record"), looks_right(page)
    page.get_by_label("Someone else").fill("<i Zoë"), phone.tap("Done", "Menu", "Penalty or bonus")
    (
        page.get_by_role("combobox", name="For").select_option("<i Zoë"),
        page.get_by_role("textbox", name="Points").fill("20"),
    )
    looks_right(page), phone.tap("Change the total", "Menu", "Add a note")
    page.get_by_label("What happened?").fill("<b>Zanzibar</b> # no"), page.get_by_label("Private").tap()
    page.reload(), phone.tap("Menu", "Add a note"), looks_right(page), phone.tap("Add the note")
    phone.figures("9", "0", "3"), phone.shows("Mom & Dad win!")
    phone.tap("Undo"), phone.shows("<i Zoë’s score"), phone.tap("Undo", "Redo", "Redo"), phone.totals_are(21, 31, 23)
    phone.tap("Menu", "New game"), phone.shows("has not been sent home"), phone.tap("See it"), looks_right(page)
    phone.tap("Delete"), phone.shows("this is the only copy"), phone.tap("Keep it")
    rummy("import", phone.send(downloads)), phone.shows("Downloaded")
    game = tonight(home)
    assert (game.totals, game.winner) == ({"Mom & Dad": 21, "Gran & Aunt Sue": 31, "<i Zoë": 23}, "Mom & Dad")
    assert re.search(
        r"(?m)^@0:\d\d > <b>Zanzibar</b> ＃ no \(private\)\n@0:00-0:\d\d Private$", game.path.read_text("utf-8")
    )


def test_a_note_after_the_last_hand_starts_no_other(phone, home, rummy, tmp_path_factory):
    phone.start(), phone.tap("Mom"), phone.figures(*"5555"), phone.tap("Menu", "Add a note")
    phone.page.get_by_label("What happened?").fill("Time for bed"), phone.tap("Add the note", "Menu")
    rummy("import", phone.send(tmp_path_factory.mktemp("downloads")))
    (hand,) = tonight(home).hands
    assert "> Time for bed" in [line.text for line in hand.written.lines]


def test_a_corrected_name_is_offered_and_whoever_comes_back_has_their_seat(phone, rummy):
    phone.start(), phone.tap("Mom"), phone.figures(*"5555")
    phone.tap("Menu", "Someone joins or leaves", "Take Dad off the table", "Done", "Mom"), phone.figures(*"555")
    phone.tap("Menu", "Someone joins or leaves", "Seat Dad")
    expect(phone.page.locator(".seats b")).to_have_text(["Mom", "Dad", "Gran", "Aunt Sue"])
    assert rummy("rename", "Dad", "Pop", "--yes").exit_code == 0
    rummy("build"), phone.page.reload(), phone.tap("Menu", "New game")
    expect(phone.page.locator(".seats b")).to_have_text(["Mom", "Pop", "Gran", "Aunt Sue"])


def test_two_tabs_and_a_turn_of_the_phone_lose_nothing(phone, context):
    phone.start(), phone.tap("Mom", "1")
    (other := Phone(context.new_page())).page.goto(phone.page.url)
    other.tap("5", "Next", "2"), expect(phone.page.locator(".typed")).to_have_text("2")
    phone.page.set_viewport_size({"width": 640, "height": 360}), phone.figures("0", "0")
    assert max(key.bounding_box()["y"] + 44 for key in phone.page.locator(".digits button").all()) <= 360
    other.page.keyboard.type("35\n"), phone.totals_are(15, 20, 0, 35)


def test_a_failure_to_save_is_told_at_once_and_the_game_can_still_go_home(phone, downloads):
    phone.start(), phone.tap("Mom")
    phone.page.evaluate(
        "() => { window.set = Storage.prototype.setItem; Storage.prototype.setItem = () => { throw 1; }; }"
    )
    phone.tap("5"), expect(phone.page.get_by_role("alert").first).to_contain_text("Not saved!"), looks_right(phone.page)
    phone.figures("0", "5", "5", "5")
    assert "Score: Mom 50, Dad 5" in phone.send(downloads).read_text("utf-8")
    phone.page.evaluate("() => { Storage.prototype.setItem = window.set; }")
    phone.tap("Dad"), expect(phone.page.locator("#alarm")).to_be_empty(), phone.page.reload(), phone.shows("Out: Dad")


def test_it_shares_asks_to_last_stays_awake_and_can_be_installed(context, host):
    (phone := Phone(context.new_page())).page.add_init_script("""window.asked = [];
        navigator.storage.persist = async () => asked.push("last");
        navigator.wakeLock.request = async (kind) => (asked.push(kind), new EventTarget());
        navigator.canShare = () => true;
        navigator.share = async ({ files }) => {
            if (asked.push(files[0].name.slice(10)) === 3) throw new DOMException("", "AbortError");
        };""")
    phone.page.goto(host.root + "pad/")
    phone.start(), phone.tap("Mom"), phone.figures(*"5555"), phone.tap("Menu", "Send home", "Menu")
    phone.shows("Not sent home"), phone.tap("Send home", "Menu"), phone.shows("Sent already")
    assert phone.page.evaluate("asked") == ["last", "screen", *[" Hillbilly Rummy.rummy.txt"] * 2]
    manifest = context.new_cdp_session(phone.page).send("Page.getAppManifest")
    assert manifest["errors"] == [] and json.loads(manifest["data"])["display"] == "standalone"
    assert sum(path.stat().st_size for path in (host.site / "pad").rglob("*.*")) < 150_000


def test_an_update_changes_the_pad_but_not_a_game_that_has_begun(phone, host, rummy, write, monkeypatch):
    phone.start(), phone.tap("Mom", "5"), wait_until_kept(phone.page)
    write("last.rummy", "Rules: hillbilly\nHouse: target = 10\nPlayers: Ann, Bob\nHand 1\nScore: 5 5\n")
    shipped = score_pad.pad_file
    monkeypatch.setattr(score_pad, "pad_file", lambda name: shipped(name).replace(b"Who went out?", b"Who is out?"))
    rummy("build"), phone.page.reload(), host.stop(), phone.page.reload()
    phone.figures("0", "5", "5", "5"), phone.shows("Who is out?"), phone.shows("needs 4,950")
    phone.tap("Menu", "New game", "Seat Ann")


def test_a_game_that_the_first_pad_saved_opens_whole(phone, downloads):
    saved = (FROZEN / "pad-game.json").read_text("utf-8")
    keep = """(saved) => {
        const { id } = JSON.parse(saved);
        localStorage.setItem(`rummy-pad /family/pad/ game ${id}`, saved);
        localStorage.setItem("rummy-pad /family/pad/ current", JSON.stringify(id));
    }"""
    phone.page.evaluate(keep, saved), phone.page.reload(), phone.shows("Dad played"), phone.tap("Undo", "Redo", "Menu")
    expected = (FROZEN / "pad-game.txt").read_text("utf-8")
    assert phone.send(downloads).read_text("utf-8-sig").splitlines()[:-1] == expected.splitlines()[:-1]


def unlock(page, passphrase=PASSPHRASE):
    page.locator("input[type=password]").fill(passphrase), page.locator("input[type=password]").press("Enter")


@pytest.mark.parametrize("gone", ["stopped", "emptied"])
def test_in_a_locked_site_it_asks_and_still_opens_with_the_host_gone(phone, context, host, rummy, monkeypatch, gone):
    phone.start(), phone.tap("Mom", "5"), wait_until_kept(phone.page)
    monkeypatch.setenv("RUMMY_PASSPHRASE", PASSPHRASE), rummy("build", "--lock")
    phone.page.reload(), unlock(phone.page), phone.figures("0"), wait_until_kept(phone.page)
    kept = """async () => (await Promise.all((await caches.keys()).map(async (name) =>
        Promise.all((await (await caches.open(name)).matchAll()).map((each) => each.text()))))).join()"""
    assert "Aunt Sue" not in phone.page.evaluate(kept)
    host.stop() if gone == "stopped" else setattr(host, "is_emptied", True)
    context.new_cdp_session(phone.page).send("Network.clearBrowserCache")
    phone.page.reload(), phone.figures("5"), phone.tap("Menu", "All games", "Sign out")
    phone.page.wait_for_url(lambda url: "pad" not in url), phone.page.close()
    (phone := Phone(context.new_page())).page.goto(host.root + "pad/index.html")
    unlock(phone.page, ANOTHER), phone.shows("That is not the passphrase"), unlock(phone.page)
    phone.figures("5", "5"), phone.totals_are(50, 5, 5, 5)


def test_a_locked_pad_follows_a_new_passphrase_and_the_lock_coming_off(context, host, rummy, monkeypatch):
    monkeypatch.setenv("RUMMY_PASSPHRASE", PASSPHRASE), rummy("build", "--lock")
    (phone := Phone(context.new_page())).page.goto(host.root + "pad/index.html")
    unlock(phone.page), phone.start(), phone.tap("Mom", "5")
    monkeypatch.setenv("RUMMY_PASSPHRASE", ANOTHER), rummy("build", "--lock"), phone.page.reload()
    phone.shows("The passphrase has been changed"), unlock(phone.page, ANOTHER), phone.figures("0")
    rummy("build", "--no-lock"), phone.page.reload(), phone.figures("5", "5", "5"), phone.totals_are(50, 5, 5, 5)
    assert not any("lock" in name for name in phone.page.evaluate("caches.keys()"))


def test_alone_it_works_from_a_folder(context, rummy, home):
    assert rummy("pad").exit_code == 0
    (phone := Phone(context.new_page())).page.goto((home / "pad/index.html").as_uri())
    phone.tap("Start the game"), phone.shows("at least two players")
    phone.page.get_by_label("A player’s name").fill("Ann, Bob"), phone.start("Rummy 500")
    phone.tap("Ann", "Cards", "low ace,", "two,", "three,", "Next", "None", "ace,", "Done"), phone.totals_are(6, -15)
