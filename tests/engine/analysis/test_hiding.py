import pytest

from archive.catalogue.analyses import analyse_game
from benchmarks._game_trials import careless_game, claims, false_moments, with_less_written
from benchmarks._transcriptions import replayed
from engine.rules import BUILT_IN


@pytest.mark.parametrize("name", BUILT_IN)
def test_hiding_cards_adds_no_false_moment_and_every_could_have_is_legal(name, cache):
    legal, said = [], 0
    for seed in range(3):
        text = careless_game(BUILT_IN[name], 2 + seed, seed)
        full = replayed(text)
        truth = analyse_game(full, cache)
        legal += claims(full, full)
        for vague in with_less_written(text, seed):
            game = replayed(vague)
            analysis = analyse_game(game, cache)
            assert game.valid
            assert false_moments(truth, analysis) == []
            legal += claims(game, full)
            said += len(analysis.moments)
    assert len(legal) > 10 and all(legal)
    assert said > 100


def test_a_lay_off_that_would_leave_only_the_card_just_taken_is_not_claimed(cache):
    text = careless_game(BUILT_IN["rummy-500"], 4, 29)
    truth = analyse_game(replayed(text), cache)
    for vague in with_less_written(text, 29):
        assert false_moments(truth, analyse_game(replayed(vague), cache)) == []
