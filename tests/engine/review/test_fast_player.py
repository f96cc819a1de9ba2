"""The fast player against the engine: every move is legal, and every score is equal."""

from collections import Counter
from random import Random

import numpy as np
import pytest

from engine.players.simulation import NAMES
from engine.review import rollouts
from engine.review.arrays import NUMBERS, TABLE, logged_moves, rule_arrays, table_arrays
from engine.rules import BUILT_IN, RulesError, with_option
from engine.rules.options import OPTIONS
from engine.table.deal import opening, shuffle_and_deal
from engine.table.moves import Discard, Draw
from engine.table.pack import pack_for
from engine.table.play import play
from engine.table.position import Phase
from engine.table.scoring import final_scores

NUMBERS_TRIED = {
    "decks": [1, 4], "jokers": [0, 1, 4], "deal": [1, 3, 15], "wild": ["2", "A", "Q"], "set-max": [3, 4, 16],
    "naturals": [0, 1, 2, 3], "out-bonus": [25], "joker": [0, 25], "wild-card": [20], "low-ace": [1],
    "table-joker": [30], "first-spread": [30, 120], "A": [1], "QS": [40], "AH": [75],
}  # fmt: skip
# These say who has won a game, and nothing of how a hand goes.
OF_THE_GAME = ("target", "win", "hands", "tie")
SETTINGS = [
    (option, str(value))
    for option in dict.fromkeys([*OPTIONS, *NUMBERS_TRIED])
    if option not in OF_THE_GAME
    for value in (*(OPTIONS[option].words if option in OPTIONS else ()), *NUMBERS_TRIED.get(option, ()))
]


def _with_a_careless_discard(position, table, random):
    """The fast player seldom throws a card that plays, and so gives nobody rummy to call."""
    if table["is_over"] or not position.stock or not position.hand.size or random.random() < 0.5:
        return position
    table["stock_size"] -= 1
    table["may_call"] = True
    card = next(card for card in NUMBERS if NUMBERS[card] == table["stock"][table["stock_size"]])
    return play(play(position, Draw(card)), Discard(card))


def follow_a_hand(rules, random, seen):
    players = random.randint(2, 5)
    deal = shuffle_and_deal(rules, players, 0, random)
    position = opening(pack_for(rules, players, deal.wild_rank), NAMES[:players], 0, deal.hands, deal.upcard)
    tables, result = table_arrays(position, np.zeros(3, TABLE)), np.zeros(rollouts.BY_SEAT + 2 * players, np.int32)
    table, stock = tables[0], [NUMBERS[card] for card in deal.stock]
    table["stock"][: len(stock)], table["stock_size"], table["random"] = stock, len(stock), random.getrandbits(60)
    while not table["is_over"] and position.turns < 120:
        rollouts.play_turn(tables, rule_arrays(position.pack, players), result)
        for move in logged_moves(tables, position.pack):
            position = play(position, move)
            seen[type(move).__name__] += 1
        assert position.phase is not Phase.PLAY, "it could not finish a turn"
        if random.random() < 0.2:  # A review starts from the engine's table, so that has to come to the same.
            position = _with_a_careless_discard(position, table, random)
            kept = {name: table[name].copy() for name in ("stock", "stock_size", "random", "clock", "may_call")}
            is_over, tables[0] = table["is_over"], table_arrays(position)[0]
            for name, value in (kept | {"is_over": is_over}).items():
                table[name] = value
    assert result[rollouts.BY_SEAT :][:players].tolist() == final_scores(position)
    assert result[rollouts.OUT] == (-1 if position.out is None else position.out)
    assert position.out is not None or not table["is_over"] or not position.stock
    seen["reshuffle"] += position.reshuffled is not None
    seen["out"] += position.out is not None


def test_every_option_that_affects_a_hand_is_tried():
    assert {option for option, _ in SETTINGS} >= set(OPTIONS) - set(OF_THE_GAME)


@pytest.mark.parametrize("name", BUILT_IN)
def test_each_move_is_legal_and_each_score_equal(name):
    random, seen = Random(name), Counter()
    for setting in SETTINGS * 12:
        rules, calls = BUILT_IN[name], [("call-rummy", "yes")] * (random.random() < 0.3)
        for option, value in (*random.sample(SETTINGS, random.choice([0, 3, 10])), *calls, setting):
            rules = with_option(rules, option, value)
        try:
            follow_a_hand(rules, random, seen)
        except RulesError:
            seen["too few cards"] += 1
        except Exception as error:
            raise AssertionError(rules) from error
    assert min(seen[kind] for kind in ("Take", "Meld", "Lay", "Swap", "Call", "EndTurn", "reshuffle")) >= 3, seen
    assert seen["out"] > len(SETTINGS) * 8
