from random import Random

import pytest

from archive.catalogue.analyses import sample_for
from benchmarks._game_trials import calibration
from engine.analysis.chances import chances_from
from engine.analysis.results import Analysis
from engine.analysis.samples import play_sample
from engine.rules import BUILT_IN, with_option
from engine.table.scoring import winners_after_hand

HILLBILLY, DORA = BUILT_IN["hillbilly"], BUILT_IN["dirty-dora"]


def test_level_totals_are_level_chances_and_more_is_never_worse(cache):
    sample = sample_for(HILLBILLY, 4, cache)
    assert chances_from(HILLBILLY, sample, [0] * 4) == [0.25] * 4
    chances = chances_from(HILLBILLY, sample, [1005, 3000, 1000, -200])
    assert chances[1] > chances[0] >= chances[2] > chances[3] > 0
    assert sum(chances) == pytest.approx(1)


def test_a_lead_is_less_safe_where_only_going_out_wins(cache):
    sample = sample_for(DORA, 2, cache)
    by_total = with_option(DORA, "win", "highest")
    assert 0.5 < chances_from(DORA, sample, [650, 430])[0] < 0.75 < chances_from(by_total, sample, [495, 275])[0]


@pytest.mark.parametrize("target", ["1", "100000000"])
def test_any_target_and_any_totals_give_chances(target, cache):
    rules, sample = with_option(DORA, "target", target), sample_for(DORA, 2, cache)
    for totals in ([0, 0], [100, 0], [999_999_999_999, -999_999_999_999], [-(10**12), -(10**12) - 5]):
        chances = chances_from(rules, sample, totals)
        assert 1 > chances[0] >= chances[1] > 0


def test_a_far_target_makes_a_lead_count_for_less(cache):
    sample = sample_for(HILLBILLY, 2, cache)
    targets = ("2000", "5000", "50000", "5000000")
    leader = [chances_from(with_option(HILLBILLY, "target", target), sample, [1000, 0])[0] for target in targets]
    assert leader == sorted(leader, reverse=True)
    assert leader[0] > 0.8 and leader[-1] < 0.55


@pytest.mark.parametrize("rules", [with_option(HILLBILLY, "target", "2000"), DORA], ids=["highest", "going-out"])
def test_chances_are_calibrated(rules, cache):
    """Games are strung together from hands that the shipped sample does not have. The benchmark plays real ones."""
    shipped, random = sample_for(rules, 2, cache), Random(1)
    fresh = play_sample(rules, 2, 300, seed="not the shipped one")
    games = []
    for _ in range(500):
        totals, chances, winner, first = {0: 0, 1: 0}, [], None, random.randrange(2)
        while winner is None:
            pick, first = random.randrange(len(fresh.outs)), 1 - first
            totals = {seat: totals[seat] + fresh.scores[pick][(seat + first) % 2] for seat in totals}
            named = {str(seat): total for seat, total in totals.items()}
            (winner,) = winners_after_hand(rules, named, str((fresh.outs[pick] + first) % 2), 0) or (None,)
            chances.append(dict(zip(named, chances_from(rules, shipped, list(totals.values())), strict=True)))
        games.append((Analysis(chances=tuple(chances)), winner))
    fifths = calibration(games)
    assert len(fifths) == 5
    assert all(abs(said - won) < 0.05 for _, said, won in fifths), fifths


def test_one_entry_for_each_finished_hand(analysed):
    analysis = analysed("""
        Rules: hillbilly
        Players: Mom, Dad
        Hand 4
        Score: 100, 50
        Hand 5
        Total: 4000, 2000
        Hand 6
        Players: Mom, Gran
        Score: Mom 1200, Gran 300
    """)
    assert analysis.chance_hands == (4, 5, 6)
    assert analysis.chances[0] is None
    assert analysis.chances[1]["Mom"] > 0.9 and analysis.chances[1]["Gran"] == 0
    assert analysis.chances[2] == {"Mom": 1, "Dad": 0, "Gran": 0}


def test_a_tally_has_no_chances(analysed):
    analysis = analysed("Rules: hillbilly\nHouse: target = none\nPlayers: A, B\nHand\nScore: 5, 0\nHand\nScore: 0, 50")
    assert analysis.chances == ()
    assert [remark.kind for remark in analysis.moments] == ["lead-change"]
