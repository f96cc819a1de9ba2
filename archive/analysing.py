"""Analyses a game, with the bots' hands that its chances and luck rest on: shipped, cached, or played now.

`python -m archive.analysing [RULES...]` plays the shipped ones again, which is needed whenever the bot changes.
"""

from __future__ import annotations

import gzip
import hashlib
import json
import sys
import zlib
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path

from archive.errors import ArchiveError
from archive.resources import program_stamp
from archive.saving import write_whole
from engine.analysis.game import analyse
from engine.analysis.results import Analysis
from engine.analysis.sampling import Sample, play_sample, rules_of_play
from engine.replay.results import Replay
from engine.rules import BUILT_IN, Rules

SHIPPED = Path(__file__).parent / "bot_hands"
SHIPPED_HANDS = 1500
CACHED_HANDS = 500


def analyse_game(game: Replay, cache_folder: Path) -> Analysis:
    """The result does not depend on what is in the cache, nor on whether it can be written."""
    return analyse(game, partial(sample_for, cache_folder=cache_folder))


@lru_cache(maxsize=64)
def sample_for(rules: Rules, players: int, cache_folder: Path) -> Sample:
    return _sample_of_play(rules_of_play(rules, players), players, cache_folder)


@lru_cache(maxsize=64)
def _sample_of_play(play: Rules, players: int, cache_folder: Path) -> Sample:
    for name, built_in in BUILT_IN.items():
        if rules_of_play(built_in, players) == play and (shipped := _read(_shipped_path(name, players), name)):
            return shipped
    label = hashlib.sha256(repr(play).encode()).hexdigest()[:16]
    path, stamp = cache_folder / "bot-hands" / f"{label}.json.gz", f"{label} {program_stamp()}"
    if cached := _read(path, stamp):
        return cached
    sample = play_sample(play, players, CACHED_HANDS)
    # Two commands at once write the same bytes, each all at once. A read-only archive just plays again next time.
    with suppress(ArchiveError, OSError):
        _write(path, stamp, sample)
    return sample


def _shipped_path(name: str, players: int) -> Path:
    return SHIPPED / f"{name}-{players}.json.gz"


def _read(path: Path, stamp: str) -> Sample | None:
    """None for a file that is missing, made for something else, or damaged, which gzip's checksum shows."""
    try:
        fields = json.loads(gzip.decompress(path.read_bytes()))
        return Sample(fields["scores"], fields["outs"], fields["weights"]) if fields["stamp"] == stamp else None
    except (OSError, EOFError, zlib.error, ValueError, KeyError, TypeError):
        return None


def _write(path: Path, stamp: str, sample: Sample) -> None:
    fields = {"stamp": stamp, "weights": sample.weights, "outs": sample.outs, "scores": sample.scores}
    write_whole(path, gzip.compress(json.dumps(fields, separators=(",", ":")).encode(), mtime=0), sync=False)


def ship_samples(names: list[str]) -> None:
    if unknown := [name for name in names if name not in BUILT_IN]:
        raise SystemExit(f"{unknown[0]} is not a built-in rule set; they are {', '.join(BUILT_IN)}")
    for name in names or BUILT_IN:
        for players in range(2, BUILT_IN[name].most_players + 1):
            sample = play_sample(rules_of_play(BUILT_IN[name], players), players, SHIPPED_HANDS)
            _write(_shipped_path(name, players), name, sample)
            print(f"{name} for {players}: {len(sample.scores):,} hands", flush=True)


if __name__ == "__main__":
    ship_samples(sys.argv[1:])
