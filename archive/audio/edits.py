"""What is taken out of a recording before anyone else hears it."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

# From one time to another, in seconds. The end may be infinite.
Stretch = tuple[float, float]


class Edits(NamedTuple):
    """Silence wins where it overlaps a bleep."""

    silences: tuple[Stretch, ...] = ()
    bleeps: tuple[Stretch, ...] = ()


def merged(stretches: Iterable[Stretch]) -> tuple[Stretch, ...]:
    """In order, with those that touch made one."""
    joined: list[Stretch] = []
    for start, end in sorted(stretches):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return tuple(joined)


def everything_but(stretches: Iterable[Stretch]) -> list[Stretch]:
    bounds = [0.0, *(time for stretch in merged(stretches) for time in stretch), math.inf]
    return [(start, end) for start, end in zip(bounds[0::2], bounds[1::2], strict=True) if start < end]


def touches(stretches: Iterable[Stretch], start: float, end: float | None = None) -> bool:
    """Whether a moment is inside one of these stretches, or another stretch overlaps one."""
    return any(since <= start < until or start < since < (end or start) for since, until in stretches)
