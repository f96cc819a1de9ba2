from random import Random

import pytest

from benchmarks._solver_trials import large_position, small_position, solver_agrees
from benchmarks._transcriptions import replayed
from engine.rules import BUILT_IN
from engine.table import solver
from engine.table.play import play
from engine.table.position import Phase
from engine.table.scoring import Count
from engine.table.solver import best_play, way_out


def after(*lines, house="target = 500"):
    """The table after some turns of Dirty Dora, in which Mom plays first."""
    game = replayed("\n".join(["Rules: dirty-dora", f"House: {house}", "Players: Mom, Dad", "Hand 1", *lines]))
    assert game.valid, game.problems
    return game.hands[0].moves[-1].position


def test_it_agrees_with_brute_force_under_random_house_rules():
    assert [seed for seed in range(200) if not solver_agrees(small_position(seed))] == []


@pytest.mark.parametrize("name", ["hillbilly", "dirty-dora"])
def test_thirty_cards_with_six_wilds_stay_far_inside_the_budget(name, monkeypatch):
    monkeypatch.setattr(solver, "_BUDGET", solver._BUDGET // 5)
    for seed in range(5):
        end = start = large_position(Random(seed), BUILT_IN[name])
        plan = best_play(start)
        for move in plan.moves:
            end = play(end, move)
        assert end.phase is not Phase.PLAY
        assert Count(end).table(0).exact == plan.points > 0


def test_a_hand_past_the_budget_is_refused(monkeypatch):
    monkeypatch.setattr(solver, "_BUDGET", 5)
    with pytest.raises(solver.TooHard):
        best_play(large_position(Random(1), BUILT_IN["hillbilly"]))


def test_a_joker_is_put_where_it_scores_most():
    plan = best_play(after("Mom: dealt 9S 10S JS JK 2H 4D 6C 8H", "Mom: draw KD"))
    assert plan.points == 5 + 10 + 10 + 30


def test_a_swap_can_open_the_way_out():
    turns = [
        "Mom: dealt 7H 2S 3S 4S 9C 9D 5C 6C",
        "Mom: draw KD, discard KD",
        "Dad: draw, meld 5H 6H JK=7H, discard 2D",
    ]
    assert way_out(after(*turns, "Mom: draw 7C")).end.out == 0
    assert way_out(after(*turns, "Mom: draw 7C", house="swap = no")) is None


def test_the_first_turn_rule_keeps_a_card_back():
    turns = ["Mom: dealt 2S 3S 4S 9C 9D 9H KC KD", "Mom: draw KH"]
    assert way_out(after(*turns)) is None
    assert best_play(after(*turns)).points == 45
    assert best_play(after(*turns, house="first-turn-out = yes")).points == 60


def test_the_last_card_is_kept_from_fitting_where_that_is_the_rule():
    house = "deal = 3, forced-play = last-card, going-out = discard"
    assert way_out(after("Mom: dealt 5H 6H 7H", "Mom: draw 8H", house=house)) is None
    assert way_out(after("Mom: dealt 5H 6H 7H", "Mom: draw 9H", house=house)).end.out == 0
