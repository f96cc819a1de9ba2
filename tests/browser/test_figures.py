"""The site states only what is true, and `rummy stats` agrees with it."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.archive.test_growth import passing_through
from tests.browser.conftest import PHONE, eventually

DORA = "Rules: dirty-dora\nPlayers: Mom, Dad\n"
HILLBILLY = "Rules: hillbilly\nPlayers: Mom, Dad\n"


def sheet(*scores, header=HILLBILLY):
    return header + "".join(f"Hand {number}\nScore: {figures}\n" for number, figures in enumerate(scores, 1))


def plaque(page, title):
    return page.locator(".plaque", has=page.locator(".what", has_text=title)).first


def test_a_score_that_check_rejects_sets_no_record(page, visit, rummy):
    wrong = HILLBILLY + "Hand 1\nWild: Q\nMom: table 5H 6H 7H, caught 2C\nDad: table none\nOut: Dad\nScore: 990, ?\n"
    visit("index.html", wrong=wrong, right=sheet("300, 100"))
    assert rummy("check", "wrong.rummy").exit_code == 1
    expect(plaque(page, "Best hand")).to_contain_text("300 points")
    assert "990" not in rummy("stats").stdout


def test_a_game_with_a_carried_total_is_no_quick_win(page, visit, rummy):
    carried = HILLBILLY + "Total: 4900, 100\nHand 1\nScore: 200, 0\n"
    visit("records.html", carried=carried, whole=sheet(*["1000, 5"] * 5))
    expect(plaque(page, "Quickest win")).to_contain_text("5 hands")
    assert "5 hands" in next(line for line in rummy("stats").stdout.splitlines() if "Quickest win" in line)


def test_tapes_and_unfinished_games_are_counted_alike_everywhere(page, visit, rummy):
    year = "Date: 1990\n"
    tape = year + 'Players: Mom, Dad\nStory: The mule\nDad: "It sat down."\n'
    visit("index.html", tape=tape, won=year + sheet(*["1000, 5"] * 5), unfinished=year + sheet("5, 100"))
    expect(page.locator(".cover")).to_contain_text("2 games and 1 story")
    expect(page.locator(".years")).to_contain_text("2 games")
    expect(page.locator(".tile", has_text="Unfinished")).to_have_count(1)
    for address, words in {
        "years/1990.html": "2 games",
        "people.html": "2 games",
        "rules.html": "2 games",
        "games.html?player=Mom": "2 games",
        "games/unfinished.html": "unfinished",
        "people/mom.html": "2 games (1 unfinished), and 1 win",
    }.items():
        visit(address)
        expect(page.locator("main")).to_contain_text(words)
        expect(page.locator("main")).not_to_contain_text("3 games")
    expect(plaque(page, "Won")).to_contain_text("of 1 with a winner")
    (stats,) = json.loads(rummy("stats", "--json").stdout)["rule_sets"]
    assert stats["games"] == 2


def test_joint_holders_are_all_named(page, visit, rummy):
    names = ["Ann", "Bea", "Cal", "Dot", "Eve"]
    game = sheet(", ".join(["300"] * 5), header=f"Rules: hillbilly\nPlayers: {', '.join(names)}\n")
    visit("records.html", game=game)
    expect(plaque(page, "Best hand").locator("span > a")).to_have_text(names)
    assert all(name in rummy("stats").stdout.partition("Best hand  ")[2] for name in names)


def test_halves_round_one_way_here_and_in_stats(page, visit, rummy):
    visit("people/mom.html", game=sheet("5, 15", "0, 0", "0, 0", "0, 0"))
    expect(plaque(page, "Average hand")).to_contain_text("1.3 points")
    visit("people/dad.html")
    expect(plaque(page, "Average hand")).to_contain_text("3.8 points")
    assert {"1.3", "3.8"} <= set(rummy("stats").stdout.split())


def test_a_take_is_captioned_with_the_card_that_it_names(page, visit):
    visit("games/game.html#h1-m4", game=DORA + "Hand 1\nMom: draw, discard ?\nDad: take 4H, meld 4H 5H 6H\n")
    expect(page.locator("#h1-t2")).to_contain_text("Dad takes 4♥")


@pytest.mark.parametrize(
    ("turns", "is_guess"),
    [
        ("Mom: draw, meld 5H 6H JK, discard 2C", True),
        ("Mom: draw, meld 5H 6H JK=7H, discard 2C", False),
        ("Mom: draw, meld 5H JK 7H, discard 2C", False),
        ("Mom: draw, meld 5H 6H JK, discard 2C\nDad: draw, lay 8H, discard 3C", False),
        ("Mom: draw, meld 4H 5H 6H, meld 7C 7D 7S, discard 2C\nDad: draw, lay 7H, discard 3C", True),
        ("Mom: draw, meld 4H 5H 6H, meld 8C 8D 8S, discard 2C\nDad: draw, lay 7H, discard 3C", False),
    ],
)
def test_what_is_only_preferred_is_marked_as_a_guess(turns, is_guess, page, visit):
    visit("games/game.html#h1", game=f"{DORA}Hand 1\n{turns}\n")
    page.get_by_role("button", name="To the end").click()
    assert ("a guess" in page.locator(".entries").inner_text()) == is_guess
    assert page.locator(".felt [aria-label*='a guess']").count() == is_guess


def test_one_players_view_keeps_the_cards_that_were_taken_in_the_open(page, visit):
    turns = "Mom: draw, discard 4H\nDad: take 4H, discard 9S\nMom: draw, discard 2C\nDad: draw KD, discard 4H\n"
    visit("games/game.html#h1-t2", game=f"{DORA}House: top-take = keep\nHand 1\n{turns}")
    page.get_by_role("combobox", name="Show").select_option(label="what Mom saw")
    face_up = page.locator(".seat[data-seat='1'] [data-zone=hand] [data-card]:not([data-card='?'])")
    expect(face_up).to_have_attribute("data-card", "4H")
    page.get_by_role("button", name="To the end").click()
    expect(face_up).to_have_count(0)


def test_an_error_is_told_at_the_top_and_a_wrong_total_is_marked_on_a_phone(page, visit):
    page.set_viewport_size(PHONE)
    visit("games/game.html", game=sheet(*["100, 50"] * 30) + "Total: 3000, 1505\n")
    expect(page.get_by_text("This record has an error in hand 30")).to_be_in_viewport()
    expect(page.locator(".sheet tbody tr").last.get_by_text("written as total 1,505")).to_be_visible()
    page.get_by_role("link", name="See the line").click()
    expect(page.locator("li.now")).to_contain_text("1505")
    expect(page.locator("li.now")).to_be_in_viewport()


def test_a_sheet_carries_its_totals_from_page_to_page(page, visit):
    visit("games/game.html", game=sheet(*["10, 5"] * 130))
    expect(page.locator(".sheet tfoot tr > *")).to_contain_text(["Carried forward", "1,000", "500"])
    visit("games/game.2.html")
    expect(page.locator(".sheet tbody tr").first.locator("> *")).to_contain_text(["Brought forward", "1,000", "500"])
    expect(page.locator(".sheet tfoot tr > *")).to_contain_text(["Total", "1,300", "650"])


@pytest.mark.parametrize("root", ["file"], indirect=True)
@pytest.mark.parametrize("name", ["2018-grans-eightieth", "crowded"])
def test_five_and_six_players_fit_on_a_small_laptop(name, page, root):
    page.set_viewport_size({"width": 1100, "height": 700})
    page.goto(f"{root}games/{name}.html")
    assert page.locator(".sheet-section .scroll").evaluate("(box) => box.scrollWidth <= box.clientWidth")


@pytest.mark.parametrize("root", ["file"], indirect=True)
def test_the_analyser_names_cards_as_the_turns_do(page, root):
    page.goto(f"{root}games/swaps.html")
    remarks = page.locator(".remark").evaluate_all("(all) => all.map((remark) => remark.innerHTML)")
    assert any('<i class="r">' in remark for remark in remarks)
    assert not any("JK" in remark or "meld" in remark for remark in remarks)


@pytest.mark.parametrize("players", [2, 4, 6])
def test_a_sheet_fits_or_says_that_it_goes_on(page, visit, players):
    names = ["Grandma Wilhelmina", "Bartholomew", "Mary-Elizabeth", "Christopher", "Josephine", "Maximilian"][:players]
    header = f"Rules: hillbilly\nPlayers: {', '.join(names)}\n"
    visit("games/game.html", game=sheet(", ".join(["105"] * players), header=header) + "Dealer: Bartholomew\n")
    hint = "getComputedStyle(document.querySelector('.pad'), '::before').content"
    expect(page.get_by_role("columnheader", name="Checked")).to_be_in_viewport(ratio=0.99)
    assert page.evaluate(hint) == "none"
    page.set_viewport_size(PHONE)
    eventually(page, lambda: "Slide sideways" in page.evaluate(hint))


def test_a_crowd_has_sheets_that_a_laptop_shows_whole(page, visit):
    visit("games/game.html", game=passing_through(30))
    expect(page.locator(".pad")).to_have_count(5)
    expect(page.locator(".pad.is-wide")).to_have_count(0)


def test_a_game_from_the_score_pad_is_not_said_to_be_from_a_paper(page, visit):
    visit("games/game.html", game=(Path(__file__).parents[1] / "version_2/pad-game.txt").read_text("utf-8"))
    expect(page.locator(".how")).to_have_text(["as written", "counted"])


def test_best_scores_are_not_called_records(page, visit):
    visit("index.html", game=sheet("300, 100"))
    expect(page.locator("body")).not_to_contain_text("record", ignore_case=True)
    page.get_by_role("link", name="Bests", exact=True).click()
    expect(page.locator("body")).not_to_contain_text("record", ignore_case=True)
    assert page.url.endswith("/records.html")
