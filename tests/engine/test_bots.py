from random import Random

import pytest

from benchmarks._game_trials import bot_wins
from benchmarks._solver_trials import random_rules, small_position
from benchmarks._transcriptions import replayed
from engine import parse, replay
from engine.cards import UNKNOWN
from engine.notation.statements import Field
from engine.players.bots import random_bot, simple_bot
from engine.players.simulation import NAMES, play_hand, simulate, write_game
from engine.rules import BUILT_IN, RulesError, with_option
from engine.table.holding import Holding
from engine.table.play import play
from engine.table.position import Phase
from engine.table.solver import way_out


def test_the_bot_beats_a_random_player():
    results = [bot_wins(rules, seed) for rules in BUILT_IN.values() for seed in range(7)]
    assert sum(results) >= 0.9 * len(results)


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_simulated_game_is_valid_finished_and_repeatable(name):
    text = simulate(BUILT_IN[name], 3, seed=4)
    game = replayed(text)
    assert game.problems == [] and game.winner
    assert simulate(BUILT_IN[name], 3, seed=4) == text


def test_bots_call_rummy_on_a_careless_discard():
    rules = with_option(BUILT_IN["rummy-500"], "call-rummy", "yes")
    hands = [play_hand(rules, NAMES[:3], 0, Random(seed), random_bot) for seed in range(10)]
    texts = [write_game([Field("Rules", rules.name), Field("House", "call-rummy = yes")], [hand]) for hand in hands]
    assert any(": rummy " in text for text in texts)
    assert [problem for text in texts for problem in replayed(text).problems] == []


@pytest.mark.parametrize("bot", [simple_bot, random_bot])
def test_hands_under_random_house_rules_replay(bot):
    for seed in range(20):
        random = Random(seed)
        rules = random_rules(random)
        hand = play_hand(rules, NAMES[:3], 0, random, bot)
        game = replay(parse(write_game([Field("Rules", rules.name)], [hand])), rule_sets={rules.name: rules})
        assert game.valid, (seed, game.problems)


def test_the_bot_goes_out_whenever_it_can():
    positions = [position for position in map(small_position, range(150)) if way_out(position)]
    assert len(positions) > 30
    for position in positions:
        while position.phase is Phase.PLAY:
            position = play(position, simple_bot(position, Random(1)))
        assert position.out == 0


def test_the_bot_does_not_look_at_other_hands():
    def checking(position, random):
        blind = position.copy()
        for seat, hand in enumerate(position.hands):
            blind.set_hand(seat, hand if seat == position.seat else Holding((UNKNOWN,) * hand.size))
        move = simple_bot(position, Random(position.turns))
        assert simple_bot(blind, Random(position.turns)) == move
        return move

    for rules in BUILT_IN.values():
        assert play_hand(rules, NAMES[:3], 0, Random(3), checking).turns


def test_rules_that_cannot_be_dealt_are_refused():
    with pytest.raises(RulesError, match="too small"):
        simulate(with_option(BUILT_IN["dirty-dora"], "deal", "40"), 2, seed=1)
