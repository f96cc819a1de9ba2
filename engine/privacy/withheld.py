"""Which lines of a record are withheld, given its own marks and what is private on its tapes."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from engine.notation.lines import with_mark
from engine.notation.record import Record
from engine.notation.spelling import spell
from engine.notation.statements import Detail, Field, Line, Note, Photo, Private, Speech, Story, TitleLine, Treatment
from engine.notation.timeline import Side, Stretch, Timeline, is_edit, is_talk, merged, near, touches, without
from engine.privacy.marks import Marks, Reason, is_of_the_game, marks_of
from engine.privacy.names import hides_words
from engine.problems import Code, Problem
from engine.wording import counted

_OF_ITS_SOUND = "\nIts sound is silenced only if it is in that stretch; to be sure of it, end the line with (private)"


class Silences(NamedTuple):
    """What is not published of the tape that one side of a record is on."""

    private: tuple[Stretch, ...] = ()
    outside_stories: tuple[Stretch, ...] = ()  # empty unless only its stories are published
    in_doubt: bool = False  # whether any of it might turn out to be private


def own_silences(marks: Marks) -> list[Silences]:
    """Return the silences of each side, as far as the record itself can tell."""
    return [Silences(merged([*stretches, *marks.private[0]])) for stretches in marks.private]


def withheld_lines(record: Record, marks: Marks, tapes: Sequence[Silences]) -> dict[int, Reason]:
    """Return the reason for each line that is withheld. `tapes` has an item for each side."""
    # What is above the first `Audio:` line could be on any of the record's tapes.
    any_tape = tapes[0]._replace(
        private=merged(stretch for tape in tapes for stretch in tape.private),
        in_doubt=any(tape.in_doubt for tape in tapes),
    )
    withheld = {}
    story_is_hidden = False
    for side, tape in zip(record.timeline.sides, [any_tape, *tapes[1:]], strict=True):
        for line, reason in _reasons(side, record.timeline, marks, tape):
            if isinstance(line.says, Story):
                story_is_hidden = reason is not None
            elif isinstance(line.says, Detail) and story_is_hidden:
                reason = reason or Reason.WITH_ABOVE
            if reason:
                withheld[line.number] = reason
    return withheld


def _reasons(side: Side, timeline: Timeline, marks: Marks, tape: Silences) -> Iterator[tuple[Line, Reason | None]]:
    under_private = above_is_hidden = False
    for line in side.lines:
        says = line.says
        if says is None or is_edit(line) or isinstance(says, Treatment):
            continue
        if isinstance(says, Private):
            under_private = above_is_hidden = True
            continue
        is_words = is_talk(line) or isinstance(says, Story)
        under_private = under_private and not line.time and (is_words or isinstance(says, Detail))
        # Talk that follows play has no time, and may be long after the story has ended.
        off_story = tape.outside_stories and (
            (at := timeline.time_of(line)) is None or touches(tape.outside_stories, at)
        )
        reason = marks.lines.get(line.number)
        if reason is None and marks.game and is_of_the_game(line):
            reason = Reason.IN_GAME
        if reason is None and is_words and (line.time or side.heading or isinstance(says, Speech | Story)):
            reason = _by_time(line, timeline, tape)
        if reason is None and off_story and (isinstance(says, Speech) or (line.time and is_talk(line))):
            reason = Reason.OFF_STORY
        if not line.time and line.mark != "public" and reason in (None, Reason.NEAR_STRETCH):
            if under_private and is_words:
                reason = Reason.UNDER_PRIVATE
            elif above_is_hidden and isinstance(says, Note | Photo | Detail):
                reason = Reason.WITH_ABOVE
        if isinstance(says, Story) and reason in (Reason.MARKED, Reason.WISHED, Reason.IN_STORY, Reason.IN_STRETCH):
            under_private = True
        # A note is not about the private note above it, so that one passes on what was above them both.
        if not (isinstance(says, Note | Photo) and not line.time and reason in (Reason.MARKED, Reason.WISHED)):
            above_is_hidden = reason is not None and (is_words or isinstance(line.says, Detail))
        yield line, reason


def _by_time(line: Line, timeline: Timeline, tape: Silences) -> Reason | None:
    start, end = timeline.heard(line)
    if line.time:
        # Speech that runs on into a private stretch would give away its first words. A story may have one inside it.
        if touches(tape.private, start, line.time.end if isinstance(line.says, Speech | Note) else None):
            return Reason.IN_STRETCH
        could_touch = isinstance(line.says, Speech) and touches(tape.private, start, end)
    elif isinstance(line.says, Photo):
        could_touch = touches(tape.private, start)
    else:
        could_touch = any(since <= end and start < until for since, until in near(tape.private, start, end))
    if tape.in_doubt:
        return Reason.TAPE_IN_DOUBT
    return Reason.NEAR_STRETCH if could_touch and line.mark != "public" else None


def public_words(record: Record, marks: Marks) -> set[str] | None:
    """Return the spelling of each line of words that a record would publish. None if it keeps no words back."""
    withheld = withheld_lines(record, marks, own_silences(marks))
    if not withheld and not hides_words(record.lines):
        return None
    return {words for number, words in _words(record) if number not in withheld}


def outside(record: Record, words: Container[str]) -> list[int]:
    """Return the lines of words that are not among these."""
    return [number for number, spelled in _words(record) if spelled not in words]


def _words(record: Record) -> Iterator[tuple[int, str]]:
    for line in record.lines:
        if isinstance(line.says, Speech | Note | Photo | Story | Detail | TitleLine | Field) and not is_of_the_game(
            line
        ):
            yield line.number, spell(line.says)


def doubt_warnings(record: Record, withheld: Mapping[int, Reason]) -> Iterator[Problem]:
    """Yield a warning for each run of talk that is withheld only because nobody has said where it is."""
    talk = (line for line in record.lines if is_talk(line) or isinstance(line.says, Story))
    for reason, lines in groupby(talk, key=lambda line: withheld.get(line.number)):
        first, *others = lines
        if reason is Reason.NEAR_STRETCH:
            lacking = "end" if first.time else "time"
            more = f", with {counted(len(others), 'more line')} below" if others else ""
            lost, sound = ("the photo is", "") if isinstance(first.says, Photo) else ("its words are", _OF_ITS_SOUND)
            yield Problem(
                Code.PRIVACY,
                first.number,
                f"this has no {lacking} and could be in a private stretch, so {lost} withheld{more}",
                "warning",
                remedy="Give it its own stretch, as in @12:41-12:50, or write: "
                f"{with_mark(first.text, 'public').strip()}{sound}",
            )
        elif reason is Reason.IN_STRETCH:
            message = "this is in a private stretch of the tape, so it is withheld although it says (public)"
            yield from (
                line.problem(Code.PRIVACY, message, "warning") for line in (first, *others) if line.mark == "public"
            )


class Uncovered(NamedTuple):
    """What an edit has made public, as a side effect of moving or adding a time."""

    lines: list[Line]
    sound: list[Stretch]


def uncovered(
    before: Record, after: Record, side: int, inserted: Sequence[int], elsewhere: Sequence[Stretch] | None
) -> Uncovered:
    """Return what was withheld on a side before an edit, and no longer is.

    `inserted` has, in order, the old line that each new one went below. `elsewhere` is what other records make private
    there. It is None for someone who is listening, whose times settle what was only in doubt.
    """
    withheld, private = [], []
    for record in (before, after):
        marks = marks_of(record)
        tapes = own_silences(marks)
        private.append(tapes[side].private)
        tapes[side] = Silences(merged([*tapes[side].private, *(elsewhere or ())]))
        withheld.append(withheld_lines(record, marks, tapes))
    settled = (Reason.NEAR_STRETCH, Reason.WITH_ABOVE) if elsewhere is None else ()
    numbers = (old + bisect_left(inserted, old) for old, reason in withheld[0].items() if reason not in settled)
    sound = without(*private)
    if elsewhere is None:
        timeline = before.timeline
        guesses = [timeline.window(line) for line in before.lines if not line.time and line.number in withheld[0]]
        timed = [timeline.reach(line) for line in before.lines if line.time and line.number in withheld[0]]
        sound = without(sound, without(guesses, timed))
    return Uncovered([after.lines[number - 1] for number in numbers if number not in withheld[1]], sound)
