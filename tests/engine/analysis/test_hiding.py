import pytest

from archive.analysing import analyse_game
from benchmarks._game_trials import careless_game, claims, false_moments, replayed, with_less_written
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
