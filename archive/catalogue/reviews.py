"""Reviews a game, keeping each player's part of each hand, so that only what has changed is reviewed again."""

from __future__ import annotations

import os
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from archive.errors import Progress, missing_extra
from archive.store.caches import digest_of_text, recall, remember
from archive.store.resources import program_stamp
from engine.checker.results import Replay
from engine.review.game import gathered, parts_of, review_parts
from engine.review.results import Review, Showing


class Scope(NamedTuple):
    """With no `players` or no `hands`, it is all of them."""

    players: Sequence[str] = ()
    hands: Sequence[int] = ()
    seed: int = 0
    effort: float = 1.0


def can_review() -> bool:
    return find_spec("numba") is not None


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def review_game(game: Replay, cache_folder: Path, progress: Progress, scope: Scope, threads: int = 0) -> Review:
    """The result does not depend on what is in the cache, nor on how many `threads` there are."""
    if not can_review():
        raise missing_extra("A review", "review")
    parts, edition = parts_of(game, scope.players, scope.hands), program_stamp("engine")
    paths = [cache_folder / "reviews" / digest_of_text(part.basis, f"{scope.seed} {scope.effort:g}") for part in parts]
    found: list[Showing | None] = [
        recall(path, edition) or part.unreviewable() for path, part in zip(paths, parts, strict=True)
    ]
    if to_do := [at for at, showing in enumerate(found) if showing is None]:
        label = "Reviewing" + " (the first time takes half a minute more)" * (not paths[0].parent.exists())
        new = [parts[at] for at in to_do]
        with progress(label, sum(len(part.turns) for part in new)) as advance:
            showings = review_parts(new, scope.seed, scope.effort, threads or usable_cores(), advance)
            for at, showing in zip(to_do, showings, strict=True):
                found[at] = showing
                remember(paths[at], showing, edition)
    return gathered(game, parts, [showing or Showing() for showing in found], scope.hands)
