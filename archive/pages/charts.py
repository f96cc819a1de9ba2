"""The geometry of a line chart. Its labels are HTML, so that they stay readable at any width."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

_GRID_LINES = 5
_MOST_LABELS = 9


class Tick(NamedTuple):
    at: float  # percent of the way across, or down
    label: str


class Chart(NamedTuple):
    paths: dict[str, str]  # for each name, SVG path data in a square of 100
    levels: list[Tick]
    steps: list[Tick]
    goal: Tick | None


def line_chart(
    series: Mapping[str, Sequence[float | None]], labels: Sequence[str], goal: int | None = None, unit: str = ""
) -> Chart | None:
    """A line breaks where a value is unknown. None if there is nothing to draw."""
    values = [value for line in series.values() for value in line if value is not None]
    if len(labels) < 2 or not any(values):
        return None
    highest = 100 if unit == "%" else max(*values, goal or 0, 0)
    step = _round_step((highest - min(*values, 0)) / _GRID_LINES)
    low, high = math.floor(min(*values, 0) / step) * step, math.ceil(highest / step) * step

    def across(index: int) -> float:
        return round(100 * index / (len(labels) - 1), 1)

    def down(value: float) -> float:
        return round(100 * (high - value) / (high - low), 1)

    def path(line: Sequence[float | None]) -> str:
        points = [None if value is None else f"{across(index)} {down(value)}" for index, value in enumerate(line)]
        # A closing `h0` leaves a dot, which is all that a lone value has.
        return "".join(f"M{'L'.join(map(str, run))}h0" for known, run in groupby(points, key=bool) if known)

    every = math.ceil(len(labels) / _MOST_LABELS)
    return Chart(
        paths={name: path(line) for name, line in series.items()},
        levels=[Tick(down(level), f"{level:,}{unit}".replace("-", "−")) for level in range(low, high + 1, step)],
        steps=[Tick(across(index), label) for index, label in enumerate(labels) if index % every == 0],
        goal=Tick(down(goal), f"{goal:,}") if goal else None,
    )


def _round_step(rough: float) -> int:
    power: int = 10 ** max(math.floor(math.log10(max(rough, 1))), 0)
    return next(multiple * power for multiple in (1, 2, 5, 10) if multiple * power >= rough)
