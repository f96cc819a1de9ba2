from random import Random

import pytest

from benchmarks._transcriptions import misread, misread_twice, with_line
from engine import parse, replay
from engine.players.simulation import simulate
from engine.rules import BUILT_IN

GOOD = """Rules: hillbilly
Players: Mom, Dad, Gran
Hand 1
Dealer: Gran
Mom: dealt 2C 3C 7H
Dad: dealt 3S JK AS 9D
Gran: dealt 4D 9S 9H 10S 5S
Mom: draw 4C, meld 2C 3C 4C, lay 7H=5C, float
Dad: draw 8D, discard 9D
Gran: take 9D, meld 9S 9H 9D, discard 5S
Mom: draw 6S, discard 6S
Score: Mom 390, Dad 0, Gran 15
"""


def mended(text, fix):
    return with_line(text, fix.line, fix.text)


def only_problem(text):
    (problem,) = replay(parse(text)).problems
    return problem


@pytest.mark.parametrize(
    ("right", "slip"),
    [
        ("discard 5S", "discard 5C"),
        ("draw 4C", "draw 4S"),
        ("dealt 3S JK AS 9D", "dealt 3S JK AS 8D"),
        ("Dad: draw 8D", "Gran: draw 8D"),
        ("meld 9S", "lay 9S"),
        ("lay 7H", "meld 7H"),
        ("Mom 390", "Mom 930"),
        ("discard 9D", "discrad 9D"),
        ("Gran: take", "Grna: take"),
    ],
)
def test_the_slip_is_undone_by_one_of_the_repairs(right, slip):
    text = GOOD.replace(right, slip)
    assert GOOD in [mended(text, fix) for fix in only_problem(text).fixes]


@pytest.mark.parametrize(
    ("left_out", "repair"),
    [
        ("draw 8D, ", "Dad: draw, discard 9D"),
        (", discard 5S", "Gran: take 9D, meld 9S 9H 9D, discard ?"),
        ("Dad: draw 8D, discard 9D\n", "Dad: draw, discard ?\nGran: take 9D, meld 9S 9H 9D, discard 5S"),
    ],
)
def test_what_was_left_out_is_put_back_as_unknown(left_out, repair):
    assert repair in [fix.text for fix in only_problem(GOOD.replace(left_out, "")).fixes]


@pytest.mark.parametrize("name", ["hillbilly", "dirty-dora"])
def test_every_repair_mends_the_game_and_most_find_the_true_card(name):
    text, random, found = simulate(BUILT_IN[name], 4, 5), Random(1), []
    for _ in range(15):
        slipped, truth = misread(text, random)
        if problems := replay(parse(slipped)).problems:
            assert all(replay(parse(mended(slipped, fix))).valid for fix in problems[0].fixes)
            found.append(truth[:2] in [fix[:2] for fix in problems[0].fixes[:3]])
    assert sum(found) >= 0.8 * len(found) > 5


TWO_SLIPS = GOOD.replace("draw 4C", "draw 4S").replace("discard 5S", "discard 5C")


def test_a_hand_with_two_slips_gets_a_repair_that_says_another_remains():
    fix = only_problem(TWO_SLIPS).fixes[0]
    assert "draw 4C" in fix.text and "another" in fix.reason and "agrees" not in fix.reason


def test_fix_goes_on_to_the_second_slip(write, rummy):
    path = write("eve.rummy", TWO_SLIPS)
    assert rummy("check", "--fix", input="y\ny\n").exit_code == 0
    assert "draw 4C" in path.read_text() and replay(parse(path.read_text())).valid


def test_a_repair_agrees_with_the_paper_only_where_there_is_one():
    slipped = GOOD.replace("draw 4C", "draw 4S")
    assert "agrees with the paper" in only_problem(slipped).fixes[0].reason
    assert "paper" not in only_problem(slipped.partition("Score")[0]).fixes[0].reason


@pytest.mark.parametrize("name", ["hillbilly", "dirty-dora"])
def test_most_hands_with_two_misread_cards_get_a_true_repair(name):
    text, random, found = simulate(BUILT_IN[name], 3, 6), Random(2), []
    for _ in range(15):
        slipped, halves = misread_twice(text, random)
        if not any(replay(parse(half), advise=False).valid for half in halves):
            found.append(any(mended(slipped, fix) in halves for fix in replay(parse(slipped)).problems[0].fixes[:3]))
    assert sum(found) >= 0.6 * len(found) > 3


def test_an_error_reads_as_place_excerpt_state_and_remedy(write, rummy):
    write("eve.rummy", GOOD.replace("draw 6S, discard 6S", "draw, discard 6C"))
    assert rummy("check").stdout.splitlines()[:7] == [
        "eve.rummy:11:12: error[must-play]: Mom is floating, so the 6♣ just drawn has to be laid off",
        "   11 | Mom: draw, discard 6C",
        "      |            ^^^^^^^^^^",
        "  Wild: sevens and jokers",
        "  On the table: spread 1 (Mom) 2♣ 3♣ 4♣ 7♥=5♣",
        "                spread 2 (Gran) 9♠ 9♥ 9♦",
        "  Was the 6♣ on line 11 the 6♠? The hand then replays, and agrees with the paper.",
    ]
    assert "(sic). If your family allows it: House: forced-play = never" in rummy("check").stdout


def test_a_wrong_score_is_underlined_and_added_up_card_by_card():
    problem = only_problem(GOOD.replace("Gran 15", "Gran 20"))
    assert (problem.column, problem.width) == (29, 2)
    assert problem.details == ("Gran played: 9♠ 5 + 9♥ 5 + 9♦ 5 = 15",)


def test_fix_shows_a_diff_and_writes_only_when_told_to(write, rummy):
    slipped = GOOD.replace("Mom 390", "Mom 930").replace("\n", "\r\n").encode("utf-16")
    path = write("eve.rummy", slipped)
    declined = rummy("check", "--fix", input="n\nn\nn\n")
    assert "12 - Score: Mom 930" in declined.stdout and "12 + Score: Mom 390" in declined.stdout
    assert (declined.exit_code, path.read_bytes()) == (1, slipped)
    assert rummy("check", "--fix", input="y\n").exit_code == 0
    assert path.read_bytes() == GOOD.replace("\n", "\r\n").encode("utf-16")


def test_a_repair_that_names_someone_who_is_not_seated_is_not_offered():
    text = "Rules: dirty-dora\nPlayers: A, B, Carol\nHand 1\nScore: 5, 5, 5\nPlayers: A, B\nHand 2\nCarol draw\n"
    (problem,) = replay(parse(text)).problems
    assert (problem.line, problem.fixes) == (7, ())
