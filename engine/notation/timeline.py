"""Where a record's lines are on its recordings: sides, stretches, stories and talk."""

from __future__ import annotations

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from engine.notation.statements import BLEEP, Audio, Field, HandStart, Line, Note, Photo, Private, Speech, Story

# From one time to another, in seconds. The end may be infinite.
Stretch = tuple[float, float]

# The pace of someone old who is in no hurry.
_SECONDS_A_WORD = 0.5
_LETTERS_A_SECOND = 11
_SYLLABLE_SIGN = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
# How long after its words should have ended a line may still be going on, if nothing else is timed sooner.
_LONGEST_PAUSE = 15


def merged(stretches: Iterable[Stretch]) -> tuple[Stretch, ...]:
    """Return the stretches in order, with those that touch made one."""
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


def without(stretches: Iterable[Stretch], others: Iterable[Stretch]) -> list[Stretch]:
    """Return what is left of the stretches once the others are taken out."""
    return everything_but([*everything_but(stretches), *others])


def touches(stretches: Iterable[Stretch], start: float, end: float | None = None) -> bool:
    """Return whether a moment is inside one of these stretches, or another stretch overlaps one."""
    return any(since <= start < until or start < since < (end or start) for since, until in stretches)


def is_talk(line: Line) -> bool:
    return isinstance(line.says, Speech | Note | Photo)


def is_story_detail(line: Line) -> bool:
    return isinstance(line.says, Field) and line.says.key in ("Told by", "About")


def speaking_time(words: str) -> float:
    """Return how many seconds these words may take to say."""
    count = len(words.split()) + len(_SYLLABLE_SIGN.findall(words)) / 2
    return round(max(count * _SECONDS_A_WORD, len(words) / _LETTERS_A_SECOND) + _SECONDS_A_WORD, 1)


class Side(NamedTuple):
    """One `Audio:` line and the lines that follow it. Lines above the first one are side 0, with no `file`."""

    number: int
    heading: Line | None
    file: str
    lines: Sequence[Line]

    def timed(self) -> Iterator[tuple[Line, float, float | None]]:
        return ((line, *line.time) for line in self.lines if line.time)


def sides_of(lines: Sequence[Line]) -> list[Side]:
    starts = [(index, line.says.file) for index, line in enumerate(lines) if isinstance(line.says, Audio)]
    ends = [index for index, _ in starts] + [len(lines)]
    named = [
        Side(number, lines[start], file, lines[start : ends[number]]) for number, (start, file) in enumerate(starts, 1)
    ]
    return [Side(0, None, "", lines[: ends[0]]), *named]


class Whereabouts:
    """Where on its recording each line of a side is, or may be."""

    def __init__(self, side: Side) -> None:
        # A bleep is somewhere inside the talk above it, so it does not show where that ends.
        timed = [(line, start) for line, start, _ in side.timed() if line.says is not BLEEP]
        self._numbers = [line.number for line, _ in timed]
        self._times = [start for _, start in timed]
        self._starts = sorted(start for line, start in timed if not isinstance(line.says, Private))
        self._headings = {
            kind: sorted(start for line, start in timed if isinstance(line.says, kind)) for kind in (Story, HandStart)
        }

    def window(self, line: Line) -> Stretch:
        """Return the times of the lines around one that has none."""
        at = bisect_left(self._numbers, line.number)
        since = self._times[at - 1] if at else 0.0
        until = self._times[at] if at < len(self._times) else math.inf
        # A line that is listed out of order shows only that the talk may be near it too.
        return (since, until) if since <= until else (until, _first_after(self._starts, since))

    def heard(self, line: Line) -> Stretch:
        """Return where a line is likely to be. Speech with only a start lasts as long as its words take."""
        if line.time is None:
            return self.window(line)
        start, end = line.time
        return start, end or start + (speaking_time(line.says.text) if isinstance(line.says, Speech) else 0)

    def reach(self, line: Line) -> Stretch:
        """Return all that a line may cover. A story or a hand with no end runs until the next one."""
        start, end = self.heard(line)
        if line.time and line.time.end:
            return start, end
        if isinstance(line.says, Story | HandStart):
            return start, _first_after(self._headings[type(line.says)], start)
        if line.time is None:
            return start, end
        next_start = _first_after(self._starts, max(start, end - 0.001))
        if isinstance(line.says, Speech):
            return start, next_start if next_start <= end + _LONGEST_PAUSE else math.ceil(end + (end - start) / 2 + 1)
        return start, start + _LONGEST_PAUSE if next_start == math.inf and not is_talk(line) else next_start


def _first_after(times: Sequence[float], time: float) -> float:
    at = bisect_right(times, time)
    return times[at] if at < len(times) else math.inf
