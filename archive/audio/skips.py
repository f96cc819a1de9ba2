"""Where a story is interrupted by card play, as stretches to skip. Losing story is much worse than keeping play."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from archive.audio.times import Places
from archive.store.session import Insert, Session
from engine.notation.spelling import spell_line
from engine.notation.statements import SKIP, Line, Span, Speech
from engine.notation.timeline import Stretch, Timeline, merged, speaking_time, touches, without
from engine.privacy.marks import is_of_the_game

# The chance that each line of a story's talk is only about the game.
Chances = Callable[[Sequence[Speech]], Sequence[float]]

_SURE_ENOUGH = 0.6
_SURE_ENOUGH_AT_A_TURN = 0.45
# A transcript may leave things out, so a silence in it is cut only if it is short, or has timed play in it.
_LONGEST_PAUSE = 4.0
_LONGEST_TURN = 12.0
_BREATH = 0.25
_SHORTEST_SKIP = 0.6


class Suggestion(NamedTuple):
    story: str
    side: int
    start: float
    end: float
    lines: list[Line]  # what is said and played in it
    before: Line | None
    after: Line | None


def suggested_skips(timeline: Timeline, chances: Chances) -> list[Suggestion]:
    """Return the cuts that a record does not have yet, in order."""

    def time_of(line: Line) -> float:
        return timeline.time_of(line) or 0

    found: dict[tuple[int, float], Suggestion] = {}
    for story in timeline.stories:
        parts = [(part, _speech_in(timeline, part)) for part in story.parts if part.time]
        odds = iter(chances([line.says for _, talk in parts for line in talk if isinstance(line.says, Speech)]))
        for part, talk in parts:
            side, reach = timeline.side_of(part), timeline.reach(part)
            play = [line for line, at, _ in side.timed() if is_of_the_game(line) and touches([reach], at)]
            cuts = _cuts(timeline, {line: next(odds) for line in talk}, play, reach)
            lines = sorted([*talk, *play], key=lambda line: (time_of(line), line.number))
            for start, end in without(cuts, side.skips):
                if end - start >= _SHORTEST_SKIP:
                    within = lines[bisect_left(lines, start, key=time_of) : bisect_left(lines, end, key=time_of)]
                    within = [line for line in within if line.time or timeline.window(line)[1] <= end]
                    first, past = (bisect_left(talk, time, key=time_of) for time in (start, end))
                    before, after = talk[first - 1] if first else None, talk[past] if past < len(talk) else None
                    found[side.number, start] = Suggestion(story.title, side.number, start, end, within, before, after)
    return [found[place] for place in sorted(found)]


def _speech_in(timeline: Timeline, part: Line) -> list[Line]:
    return [line for line in timeline.talk_in(part) if isinstance(line.says, Speech)]


def _cuts(timeline: Timeline, talk: dict[Line, float], play: list[Line], reach: Stretch) -> Iterator[Stretch]:
    turns = [timeline.heard(line) for line in play]
    starts = sorted({line.time.start for line in talk if line.time} | {reach[1]})
    next_starts = dict(pairwise(starts))
    cards, story = list[Stretch](), list[Stretch]()
    replies = Counter[float | None]()  # the seconds of card play with no time, after each time
    for line, chance in talk.items():
        if not line.time and chance >= _SURE_ENOUGH and isinstance(line.says, Speech):
            replies[timeline.time_of(line)] += math.ceil(speaking_time(line.says.text))
    for line, chance in talk.items():
        start, end = timeline.heard(line)
        is_at_a_turn = any(start - 2 <= since <= end + 2 for since, _ in turns)
        is_cards = chance >= (_SURE_ENOUGH_AT_A_TURN if is_at_a_turn else _SURE_ENOUGH)
        if line.time and not line.time.end:  # It has ended by the time that the next line starts.
            next_start, end = next_starts[start], end + replies[start]
            end = next_start if next_start <= end + (_LONGEST_PAUSE if is_cards else end - start) else end
        if not is_cards:
            story.append((start, end) if line.time else (timeline.time_of(line) or start, end))
        elif line.time:
            cards.append((start, end))
    for gap in without([reach], story) if talk else ():
        # Play alone shows a pause in the telling only between two lines of it, since a transcript may stop early.
        is_between = any(end <= gap[0] for _, end in story) and any(gap[1] <= start for start, _ in story)
        is_transcribed = is_between and (gap[1] - gap[0] <= 3 * _LONGEST_TURN or touches(cards, *gap))
        signs = [(each, _LONGEST_PAUSE) for each in cards if touches([gap], *each)]
        signs += [(each, _LONGEST_TURN / 2) for each in turns if is_transcribed and touches([gap], each[0])]
        for start, end in _joined(signs, gap):
            yield math.ceil(round(start * 100, 3)) / 100, math.floor(round(end * 100, 3)) / 100


def _joined(signs: list[tuple[Stretch, float]], gap: Stretch) -> Iterator[Stretch]:
    """Yield runs of play within a gap in the story. Each sign of play has the pause that may stand beside it."""
    for since, until in merged((start - pause / 2, end + pause / 2) for (start, end), pause in signs):
        run = [stretch for stretch, _ in signs if since <= stretch[0] <= until]
        start, end = max(min(run)[0], gap[0]), min(max(end for _, end in run), gap[1])
        # The pause on each side goes too, but for a breath.
        if start - gap[0] <= _LONGEST_PAUSE:
            start = min(start, gap[0] + _BREATH)
        if gap[1] - end <= _LONGEST_PAUSE:
            end = max(end, gap[1] - _BREATH)
        yield start, end


def add_skip(session: Session, skip: Suggestion) -> str:
    """Save a `Skip` line, and return any notice about the file."""
    places = Places(session.record.timeline.sides[skip.side])
    line = spell_line(Line(0, "", SKIP, Span(skip.start, skip.end)))
    return session.apply(Insert(places.below(skip.start - 0.001), [line])).notice
