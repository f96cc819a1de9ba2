"""Analyses a game, keeping the hands that bots have played under the archive's house rules."""

from __future__ import annotations

from functools import lru_cache, partial
from pathlib import Path

from archive.store.caches import digest_of_text, recall, remember
from engine.analysis.game import analyse
from engine.analysis.results import Analysis
from engine.analysis.samples import HANDS_FOR_HOUSE_RULES, Sample, play_sample, rules_of_play, shipped_sample
from engine.checker.results import Replay
from engine.rules import Rules


def analyse_game(game: Replay, cache_folder: Path) -> Analysis:
    """The result does not depend on what is in the cache, nor on whether it can be written."""
    return analyse(game, partial(sample_for, cache_folder=cache_folder))


@lru_cache(maxsize=64)
def sample_for(rules: Rules, players: int, cache_folder: Path) -> Sample:
    if shipped := shipped_sample(rules, players):
        return shipped
    play = rules_of_play(rules, players)
    path = cache_folder / "bot-hands" / digest_of_text(repr(play))
    sample: Sample | None = recall(path)
    if sample is None:
        remember(path, sample := play_sample(play, players, HANDS_FOR_HOUSE_RULES))
    return sample
