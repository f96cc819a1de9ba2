"""Where a record's lines are on its recordings: sides, stretches, stories and talk."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, count, takewhile
from typing import NamedTuple

from engine.notation.statements import (
    BLEEP,
    SKIP,
    Audio,
    Detail,
    Field,
    HandStart,
    Line,
    Note,
    Photo,
    Private,
    Speech,
    Story,
    Treatment,
)
from engine.notation.text import fold, is_unspaced

# From one time to another, in seconds. The end may be infinite.
Stretch = tuple[float, float]

# The pace of someone old who is in no hurry.
_SECONDS_A_WORD = 0.5
_LETTERS_A_SECOND = 11
# How long after its words should have ended a line may still be going on, if nothing else is timed sooner.
_LONGEST_PAUSE = 15


UNTITLED = "A story"


def is_untitled(title: str) -> bool:
    return fold(title).strip("?.") in ("", fold(UNTITLED), "untitled")


def numbered_apart(title: str, is_taken: Callable[[str], bool]) -> str:
    return next(name for name in chain([title], (f"{title} ({n})" for n in count(2))) if not is_taken(name))


class Merged(tuple[Stretch, ...]):
    """Stretches that are known to be in order and apart, so that they can be searched by halving."""

    __slots__ = ()


def merged(stretches: Iterable[Stretch]) -> Merged:
    """Return the stretches in order, with those that touch made one."""
    joined: list[Stretch] = []
    for start, end in sorted(stretches):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return Merged(joined)


def near(stretches: Iterable[Stretch], start: float, end: float | None = None) -> Iterable[Stretch]:
    """Return all that could meet a moment or a stretch, and perhaps others. Of `Merged` ones, that is very few."""
    if not isinstance(stretches, Merged):
        return stretches
    last_begun = bisect_right(stretches, (start, math.inf)) - 1
    return stretches[max(last_begun, 0) : bisect_right(stretches, (max(start, end or start), math.inf))]


def everything_but(stretches: Iterable[Stretch]) -> list[Stretch]:
    bounds = [0.0, *(time for stretch in merged(stretches) for time in stretch), math.inf]
    return [(start, end) for start, end in zip(bounds[0::2], bounds[1::2], strict=True) if start < end]


def without(stretches: Iterable[Stretch], others: Iterable[Stretch]) -> list[Stretch]:
    """Return what is left of the stretches once the others are taken out."""
    return everything_but([*everything_but(stretches), *others])


def touches(stretches: Iterable[Stretch], start: float, end: float | None = None) -> bool:
    """Return whether a moment is inside one of these stretches, or another stretch overlaps one."""
    return any(since <= start < until or start < since < (end or start) for since, until in near(stretches, start, end))


def is_talk(line: Line) -> bool:
    return isinstance(line.says, Speech | Note | Photo)


def is_edit(line: Line) -> bool:
    """Return whether a line is a `Bleep` or a `Skip`, which says nothing of where the lines around it are."""
    return line.says is BLEEP or line.says is SKIP


def speaking_time(words: str) -> float:
    """Return how many seconds these words may take to say."""
    count = len(words.split()) + sum(map(is_unspaced, words)) / 2
    return round(max(count * _SECONDS_A_WORD, len(words) / _LETTERS_A_SECOND) + _SECONDS_A_WORD, 1)


class Side(NamedTuple):
    """One `Audio:` line and the lines that follow it. Lines above the first one are side 0, with no `file`."""

    number: int
    heading: Line | None
    file: str
    lines: Sequence[Line]

    def timed(self) -> Iterator[tuple[Line, float, float | None]]:
        return ((line, *line.time) for line in self.lines if line.time)

    @property
    def treatments(self) -> list[Treatment]:
        return [line.says for line in self.lines if isinstance(line.says, Treatment)]

    @property
    def skips(self) -> tuple[Stretch, ...]:
        return merged((start, end) for line, start, end in self.timed() if line.says is SKIP and end)


@dataclass(slots=True)
class Telling:
    """A story, with all of its parts: a title that comes again continues it."""

    title: str  # one with none is called `A story`, and the next `A story (2)`
    parts: list[Line] = field(default_factory=list)  # where each is announced
    details: list[Line] = field(default_factory=list)

    def items(self, key: str) -> list[str]:
        """Return who tells it, or what it is about."""
        details = (line.says for line in self.details if isinstance(line.says, Detail))
        return [item for detail in details if detail.key == key for item in detail.items]


class Timeline:
    """A record's sides and stories, and where on its recording each line is, or may be."""

    def __init__(self, lines: Sequence[Line]) -> None:
        starts = [(index, line.says.file) for index, line in enumerate(lines) if isinstance(line.says, Audio)]
        self._ends = ends = [index for index, _ in starts] + [len(lines)]
        self.sides = [Side(0, None, "", lines[: ends[0]])] + [
            Side(number, lines[at], file, lines[at : ends[number]]) for number, (at, file) in enumerate(starts, 1)
        ]
        self._lines = lines

    def side_of(self, line: Line) -> Side:
        return self.sides[bisect_left(self._ends, line.number)]

    @cached_property
    def stories(self) -> list[Telling]:
        tellings: dict[str, Telling] = {}
        telling = None
        for line in self._lines:
            if isinstance(line.says, Story):
                title = line.says.title
                if is_untitled(title):
                    title = numbered_apart(title or UNTITLED, lambda name: fold(name) in tellings)
                telling = tellings.setdefault(fold(title), Telling(title))
                telling.parts.append(line)
            elif telling and isinstance(line.says, Detail):
                telling.details.append(line)
        return list(tellings.values())

    def story_of(self, line: Line) -> Telling | None:
        """Return the story that a line announces, or is a detail of."""
        return self._stories_by_line.get(line.number)

    def talk_in(self, part: Line) -> list[Line]:
        """Return the talk of one part of a story: that within its times, or if it has none, that just below it."""
        if part.time is None:
            return list(filter(is_talk, takewhile(_keeps_the_time, self._lines[part.number :])))
        talk, (start, end) = self._talk[self.side_of(part).number], self.reach(part)
        return [self._lines[at - 1] for _, at in talk[bisect_left(talk, (start,)) : bisect_left(talk, (end,))]]

    def is_skipped(self, line: Line) -> bool:
        """Return whether talk is left out of its story. In doubt it is kept."""
        skips = self._skips[self.side_of(line).number]
        if line.time is None and isinstance(line.says, Speech):
            window = self.window(line)
            return touches(skips, window[0]) and not without([window], near(skips, *window))
        if line.time and line.time.end and line.time.end > line.time.start:
            start, end = self.heard(line)
            kept = without([(start, end)], near(skips, start, end))
            return sum(until - since for since, until in kept) < (end - start) / 2
        return (time := self.time_of(line)) is not None and touches(skips, time)

    def time_of(self, line: Line) -> float | None:
        """Return a line's start. Untimed talk has that of the line above it, for as long as no play comes between."""
        return self._times.get(line.number)

    def window(self, line: Line) -> Stretch:
        """Return the times of the lines around one that has none."""
        numbers, times, starts, _ = self._clock(line)
        at = bisect_left(numbers, line.number)
        since, until = times[at - 1] if at else 0.0, times[at] if at < len(times) else math.inf
        # A line that is listed out of order shows only that the talk may be near it too.
        return (since, until) if since <= until else (until, _first_after(starts, since))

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
            return start, _first_after(self._clock(line).headings[type(line.says)], start)
        if line.time is None:
            return start, end
        next_start = _first_after(self._clock(line).starts, max(start, end - 0.001))
        if isinstance(line.says, Speech):
            return start, next_start if next_start <= end + _LONGEST_PAUSE else math.ceil(end + (end - start) / 2 + 1)
        return start, start + _LONGEST_PAUSE if next_start == math.inf and not is_talk(line) else next_start

    def _clock(self, line: Line) -> _Clock:
        return self._clocks[max(self.side_of(line).number - 1, 0)]

    @cached_property
    def _stories_by_line(self) -> dict[int, Telling]:
        return {line.number: story for story in self.stories for line in (*story.parts, *story.details)}

    @cached_property
    def _skips(self) -> list[tuple[Stretch, ...]]:
        return [side.skips for side in self.sides]

    @cached_property
    def _clocks(self) -> list[_Clock]:
        """What is above the first `Audio:` line goes with the side that it starts."""
        return [_Clock.of(sides) for sides in (self.sides[:2], *([side] for side in self.sides[2:]))]

    @cached_property
    def _times(self) -> dict[int, float]:
        times, time = {}, None
        for line in self._lines:
            if not is_edit(line):
                time = line.time.start if line.time else time if _keeps_the_time(line) else None
            if time is not None:
                times[line.number] = time
        return times

    @cached_property
    def _talk(self) -> list[list[tuple[float, int]]]:
        numbers = ((line.number for line in side.lines if is_talk(line)) for side in self.sides)
        return [sorted((self._times[at], at) for at in side if at in self._times) for side in numbers]


class _Clock(NamedTuple):
    """The timed lines of one recording."""

    numbers: list[int]
    times: list[float]  # in the order of their lines
    starts: list[float]  # in order of time
    headings: dict[type, list[float]]

    @classmethod
    def of(cls, sides: Sequence[Side]) -> _Clock:
        timed = [(line, start) for side in sides for line, start, _ in side.timed() if not is_edit(line)]
        return cls(
            [line.number for line, _ in timed],
            [start for _, start in timed],
            sorted(start for line, start in timed if not isinstance(line.says, Private)),
            {kind: sorted(at for line, at in timed if isinstance(line.says, kind)) for kind in (Story, HandStart)},
        )


def _keeps_the_time(line: Line) -> bool:
    return is_talk(line) or line.says is SKIP or isinstance(line.says, Detail | Field | Treatment | None)


def _first_after(times: Sequence[float], time: float) -> float:
    at = bisect_right(times, time)
    return times[at] if at < len(times) else math.inf
