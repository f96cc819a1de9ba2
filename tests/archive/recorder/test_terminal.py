"""The recorder on a real pseudo-terminal."""

import json
import re
import signal
from random import Random

import pexpect
import pytest

from engine.notation.spelling import spell_move
from engine.players.simulation import play_game
from engine.rules import BUILT_IN
from engine.table.deal import hand_size
from engine.table.scoring import Count, caught_seats, played_by
from tests.archive.recorder.conftest import play_of

PLAYERS = ("Ada", "Ben", "Cal")
# Sent as each prompt opens, once the terminal has been made ready for keys.
PROMPT_OPENS = "\x1b[?2004h"


def at_prompt(child, prompt):
    child.expect_exact(PROMPT_OPENS)
    child.expect_exact(prompt)


def type_in(child, *steps):
    for prompt, entry in steps:
        at_prompt(child, prompt)
        child.send(entry + "\r")


def codes(cards):
    return " ".join(card.code.lower() for card in cards) or "0"


def pad_steps(rules, hand):
    end, count = hand.end, Count(hand.end)
    if rules.wild_varies:
        yield "Wild rank:", hand.deal.hands[(hand.dealer + 1) % 3][-1].code[:-1].lower()
    yield "Who went out?", PLAYERS[end.out][0].lower()
    for seat, player in enumerate(PLAYERS):
        values = [end.pack.table_value(p.card, p.stands_for, p.below_two) for p in played_by(end, seat)]
        yield f"{player} played:", "+".join(map(str, values)) if seat and values else str(count.table(seat))
        if any(seat in caught_seats(rules, other, end.out, 3) for other in range(3)):
            yield f"{player} was caught with:", codes(end.hands[seat].cards)


def turn_steps(rules, hand):
    """As an onlooker would log it, who sees no card until it is played."""
    order = [(hand.dealer + offset) % 3 for offset in (1, 2, 3)]
    if rules.deal == "turn-up":
        yield from ((f"{PLAYERS[seat]}'s face-up card:", codes(hand.deal.hands[seat][:1])) for seat in order)
        first = hand.deal.hands[order[0]]
        yield "Wild rank:", codes(first[hand_size(rules, 3, first[0]) - 1 :])
        yield "start the pile:", hand.deal.upcard.code if hand.deal.upcard else "none"
    for turn in hand.turns:
        text = ", ".join(filter(None, map(spell_move, turn.moves))).lower()
        yield f"{turn.player}>", re.sub(r"^draw \w+, (discard )?", "", text).replace("meld", "m")
    for seat, player in enumerate(PLAYERS):
        if hand.end.hands[seat].size:
            yield f"{player} was caught with:", codes(hand.end.hands[seat].cards)


@pytest.mark.parametrize(("name", "seed"), [("hillbilly", 1), ("dirty-dora", 1)])
def test_a_whole_game_with_undo_a_kill_and_a_resume(terminal, rummy, home, name, seed):
    rules = BUILT_IN[name]
    hands = list(play_game(rules, PLAYERS, Random(seed)))
    first, logged, *rest = hands
    opening, turns = list(pad_steps(rules, first)), list(turn_steps(rules, logged))
    after = [step for hand in rest for step in pad_steps(rules, hand)]
    half = len(turns) // 2
    assert turns[half][0].endswith(">")

    child = terminal()
    type_in(child, ("Which game?", name), ("Who is playing?", ", ".join(PLAYERS)))
    type_in(child, ("Who deals?", PLAYERS[first.dealer]), *opening[:-1], (opening[-1][0], "995"))
    type_in(child, ("", "undo"), opening[-1], ("", "turns"), *turns[:half])
    type_in(child, (turns[half][0], "?"), ("", "undo"), (turns[half][0], "m 2c 9h kd"))
    child.expect_exact("✗")
    at_prompt(child, turns[half][0])
    child.kill(signal.SIGKILL)
    child.wait()

    (path,) = home.glob("*.rummy")
    assert rummy("check", path).exit_code == 0
    child = terminal(path.name)
    type_in(child, (turns[half][0], "undo"), *turns[half - 1 :], ("", "pad"), *after)
    child.expect(r"(Ada|Ben|Cal) wins with")
    winner = child.match[1]
    type_in(child, ("Game over>", "quit"))
    child.expect(pexpect.EOF)
    assert child.wait() == 0
    (game,) = json.loads(rummy("check", "--json", path).stdout)["games"]
    assert (game["winner"], game["problems"]) == (winner, [])
    assert [list(hand["scores"].values()) for hand in game["hands"]] == [hand.scores for hand in hands]


def test_tab_completes_a_move_and_ctrl_c_loses_nothing(terminal, game):
    child = terminal(game.stem, "--rules", "dirty-dora", "--players", "Dad,Mom", "--turns")
    type_in(child, ("Who deals?", "d"), ("Mom>", "kd"))
    at_prompt(child, "Dad>")
    child.send("ta\t")
    child.expect("ke.{1,12}KD")
    child.send("\r")
    at_prompt(child, "Dad>")
    child.send("half typed\x03")
    child.expect_exact("To carry on: rummy record game.rummy")
    assert child.wait() == 0
    assert play_of(game)[-2:] == ["Mom: draw, discard KD", "Dad: take KD"]


def test_a_second_recorder_is_turned_away_until_the_first_has_gone(terminal, game):
    first = terminal(game, "--rules", "hillbilly", "--players", "Dad,Mom")
    type_in(first, ("Who deals?", "d"))
    at_prompt(first, "Wild rank:")
    second = terminal(game)
    second.expect_exact("another 'rummy record' is keeping game.rummy")
    assert second.wait() == 1
    first.kill(signal.SIGKILL)
    first.wait()
    at_prompt(terminal(game), "Wild rank:")


def test_a_full_disk_is_reported_and_the_entry_can_be_made_again(terminal, game):
    resource = pytest.importorskip("resource")
    if not hasattr(resource, "prlimit"):
        pytest.skip("only Linux can change another process's limits")
    child = terminal(game, "--rules", "hillbilly", "--players", "Dad,Mom")
    type_in(child, ("Who deals?", "d"))
    at_prompt(child, "Wild rank:")
    before, usual = game.read_bytes(), resource.prlimit(child.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(child.pid, resource.RLIMIT_FSIZE, (len(before) + 3, usual[1]))
    child.send("7\r")
    child.expect_exact("could not be saved")
    at_prompt(child, "Wild rank:")
    assert game.read_bytes() == before
    resource.prlimit(child.pid, resource.RLIMIT_FSIZE, usual)
    child.send("9\r")
    at_prompt(child, "Who went out?")
    assert game.read_bytes() == before + b"Wild: 9\n"
