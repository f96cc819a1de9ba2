"""Marking a tape while it plays: stories, private stretches, bleeps, skips and words. Each mark is saved at once.

Only a mark that says so makes anything more public: moving, ending or removing a `Private` or a `Bleep`, or taking
`(private)` off a line. Whatever any other would uncover is marked as private instead.
"""

from __future__ import annotations

import math
import re

from archive.audio.tapes import is_silencing
from archive.audio.times import TAKEN_OUT, Places, keeping_private
from archive.errors import ArchiveError
from archive.store.notes import note_lines, one_line, speech_lines
from archive.store.session import Edit, Insert, MarkPrivate, Replace, Retime, Session, edited
from engine.notation.lines import LineReader
from engine.notation.parsing import parse
from engine.notation.record import obstacles
from engine.notation.spelling import spell_line
from engine.notation.statements import (
    BLEEP,
    SKIP,
    Detail,
    HandStart,
    Line,
    Note,
    Private,
    Span,
    Speech,
    Statement,
    Story,
    Turn,
)
from engine.notation.text import HIDDEN_WORDS
from engine.notation.timeline import Side, Stretch, speaking_time
from engine.notation.times import spell_time
from engine.privacy.names import names_hidden_in

STRETCHES: dict[str, Statement] = {"story": Story(""), "private": Private(""), "bleep": BLEEP, "skip": SKIP}
# A word is over by the time that anyone reacts to it, so a bleep reaches back from the key press.
BLEEP_SECONDS = 1.5
_SHORTEST_STRETCH = 0.1
_SHORTEST_BY_KEYS = 1.0
_AROUND_A_WORD = 0.5
_FASTEST_PACE = 0.4  # as a share of the time that a slow speaker takes
_TITLED = (Story, Private)
_WORD = re.compile(rf"{HIDDEN_WORDS.pattern}|[^\W_]+(?:['’-][^\W_]+)*")


def kind_of_stretch(line: Line) -> str:
    """Return which of the `STRETCHES` a line is, if any."""
    bare = type(line.says)("") if isinstance(line.says, _TITLED) else line.says
    return next((kind for kind, says in STRETCHES.items() if says == bare and line.time), "")


def can_be_stamped(line: Line) -> bool:
    return isinstance(line.says, HandStart | Turn | Speech | Story)


def words_in(line: Line) -> list[re.Match[str]]:
    return list(_WORD.finditer(line.says.text)) if isinstance(line.says, Speech) else []


class Marking:
    """One side of a record. The state is all in the record, so marking can stop and go on at any time."""

    def __init__(self, session: Session, side_number: int, file: str, seconds: float) -> None:
        self.session, self.seconds = session, seconds
        self._number, self._file = side_number, file
        self.told: list[str] = []  # what the marks did besides

    @property
    def side(self) -> Side:
        """Its recording's side, even if an edit elsewhere has given that another number."""
        sides = [side for side in self.session.record.timeline.sides if side.heading and side.file == self._file]
        if not sides:
            raise ArchiveError(f"this record no longer has the recording '{self._file}'")
        return next((side for side in sides if side.number == self._number), sides[0])

    def line(self, number: int, text: str, *, has_changed: bool) -> Line:
        """Return the line that a page showed. If the record `has_changed` since, only its words can tell which."""
        alike = [line for line in self.side.lines if line.text == text and (has_changed or line.number == number)]
        if len(alike) != 1:
            raise ArchiveError("that line had changed since this page showed it, so nothing was marked; try again")
        return alike[0]

    def next_to_stamp(self) -> Line | None:
        """Return the first line with no time below the last play that has one. Stories and talk are timed apart."""
        lines = [line for line in self.side.lines if can_be_stamped(line)]
        play = [line for line in lines if isinstance(line.says, HandStart | Turn)]
        ordered = play or [line for line in lines if isinstance(line.says, Speech)]
        last = max((line.number for line in ordered if line.time), default=0)
        return next((line for line in lines if not line.time and line.number > last), None)

    def undo(self) -> Line | None:
        """Take back the last mark. If that was a stamp, return its line, which is then the next to stamp again."""
        change = self.session.undo()
        pairs = zip(change.before.record.lines, change.after.record.lines, strict=False)
        stamped = (new for old, new in pairs if old.says == new.says and old.time != new.time and not new.time)
        return next(filter(can_be_stamped, stamped), None)

    def stamp(self, line: Line, time: float) -> None:
        if not can_be_stamped(line):
            raise ArchiveError("only a hand, a turn, a story or something said can be stamped")
        end = line.time.end if line.time and line.time.end and line.time.end > time else None
        self._commit(Retime(line.number, Span(self._on_tape(time), end)))

    def add(self, kind: str, start: float, end: float | None, title: str = "") -> Line:
        """Add one of the `STRETCHES`, and return its line. A story or a private one may wait for its end."""
        says, span = Story(one_line(title)) if kind == "story" else STRETCHES[kind], self._span(start, end)
        if span.end is None and not isinstance(says, _TITLED):
            raise ArchiveError(f"a {kind} needs an end")
        if kind == "skip":
            self._tell_if_outside_stories(span.start)
        text = spell_line(Line(0, "", says, span))
        self._commit(self._inserted(span.start, text))
        return next(line for line in self.side.lines if line.text.startswith(text))

    def bleep(self, time: float) -> None:
        end = max(self._on_tape(time), _SHORTEST_STRETCH)
        self.add("bleep", end - BLEEP_SECONDS, end)

    def end(self, line: Line, time: float) -> None:
        """End an open stretch. One that has hardly begun stays open, since that is a key that was pressed twice."""
        if line.time is None or self._on_tape(time) < line.time.start + _SHORTEST_BY_KEYS:
            since = spell_time(line.time.start if line.time else 0)
            raise ArchiveError(f"that stretch began at {since} and is still open; play on to its end, or undo")
        self.move(line, line.time.start, time)

    def move(self, line: Line, start: float, end: float | None) -> None:
        self._commit(Retime(line.number, self._span(start, end)), is_meant=is_silencing(line))

    def remove(self, line: Line) -> None:
        story = self.session.record.timeline.story_of(line) if isinstance(line.says, Story) else None
        others = [part for part in story.parts if part != line] if story else []
        details = [each for each in story.details if self._part_above(each) == line] if story else []
        moved = [Insert(others[0].number, [each.text for each in details])] if others and details else []
        self._commit(
            *(Replace(each.number, TAKEN_OUT) for each in (line, *details)), *moved, is_meant=is_silencing(line)
        )

    def describe(self, line: Line, title: str, tellers: str, topics: str) -> None:
        """Name a private stretch, or give a story its title, tellers and topics, in all of its parts."""
        if isinstance(line.says, Private):
            self._commit(_reworded(line, Private(one_line(title))))
            return
        story = self.session.record.timeline.story_of(line)
        if story is None:
            return
        edits = [_reworded(part, Story(one_line(title))) for part in story.parts if part.says != Story(one_line(title))]
        for says in Detail("Told by", one_line(tellers)), Detail("About", one_line(topics)):
            if says.items != story.items(says.key):
                old = [each for each in story.details if isinstance(each.says, Detail) and each.says.key == says.key]
                edits += (Replace(each.number, TAKEN_OUT) for each in old[bool(says.text) :])
                if says.text:
                    edits.append(
                        _reworded(old[0], says) if old else Insert(line.number, [spell_line(Line(0, "", says))])
                    )
        self._commit(*edits)

    def say(self, speaker: str, words: str, time: float) -> None:
        """Add what is said at a time. With no speaker it is a note."""
        start = self._on_tape(time)
        self._commit(self._inserted(start, f"@{spell_time(start)} {self._talk(speaker, words).text}"))

    def reword(self, line: Line, speaker: str, words: str) -> None:
        talk = self._talk(speaker, words)
        if not isinstance(line.says, Speech | Note) or talk.says is None:
            raise ArchiveError("only talk and notes can be changed here; the rest is in the editor")
        self._commit(_reworded(line._replace(mark=talk.mark or line.mark), talk.says))

    def strike(self, line: Line) -> None:
        """Leave a line out of its story, or put it back."""
        timeline = self.session.record.timeline
        start, end = self._reach_of(line)
        if not timeline.is_skipped(line):
            self.add("skip", start, end)
            return
        edits: list[Edit] = []
        for skip, since, until in self.side.timed():
            if skip.says is SKIP and until and since < end and start < until:
                left = [Span(*part) for part in ((since, start), (end, until)) if part[1] - part[0] > _AROUND_A_WORD]
                edits.append(Replace(skip.number, TAKEN_OUT))
                edits += (Insert(skip.number, [spell_line(skip._replace(time=part))]) for part in left)
        self._commit(*edits)

    def set_private(self, line: Line, is_private: bool) -> None:
        if is_private:
            self._commit(MarkPrivate(line.number))
        elif line.mark == "private":
            self._commit(Replace(line.number, spell_line(line._replace(mark=""))), is_meant=True)

    def bleep_word(self, line: Line, index: int) -> Stretch:
        """Hide a word, bleep all of the time in which it may be said, and return that."""
        if not isinstance(line.says, Speech) or index not in range(len(words := words_in(line))):
            raise ArchiveError("there is no such word in that line")
        word, text, (start, end) = words[index], line.says.text, self._reach_of(line)
        if line.time and line.time.end:
            fastest = slowest = end - start
        else:
            slowest = min(speaking_time(text), end - start)
            fastest = min(slowest, _FASTEST_PACE * speaking_time(text))
        slack = max(_AROUND_A_WORD, slowest / 8)
        span = self._span(
            start + max(fastest * word.start() / len(text) - slack, -_AROUND_A_WORD),
            start + min(slowest * word.end() / len(text) + slack, end - start + _AROUND_A_WORD),
        )
        hidden = word[0] if word[0].startswith("[[") else f"[[{word[0]}]]"
        says = Speech(line.says.speaker, text[: word.start()] + hidden + text[word.end() :])
        self._commit(_reworded(line, says), self._inserted(span.start, spell_line(Line(0, "", BLEEP, span))))
        self.told += (
            f"{name} has a capital, so it is now hidden as a name in every record." for name in names_hidden_in(hidden)
        )
        return span.start, span.end or span.start

    def _talk(self, speaker: str, words: str) -> Line:
        reader, speaker, words = LineReader(self.session.record.players), one_line(speaker), one_line(words)
        (text,) = speech_lines(reader.spelling(speaker), words) if speaker else note_lines(words)
        return reader.read(0, text)

    def _reach_of(self, line: Line) -> Stretch:
        if line.time is None:
            raise ArchiveError("that line has no time yet; choose it, and press Enter where it starts")
        start, end = self.session.record.timeline.reach(line)
        return start, min(end, self.seconds)

    def _part_above(self, detail: Line) -> Line | None:
        above = reversed(self.session.record.lines[: detail.number])
        return next((line for line in above if isinstance(line.says, Story)), None)

    def _tell_if_outside_stories(self, time: float) -> None:
        timeline = self.session.record.timeline
        reaches = (timeline.reach(line) for line, _, _ in self.side.timed() if isinstance(line.says, Story))
        if not any(start <= time < end for start, end in reaches):
            self.told.append("A skip is only left out of a story, and no story is marked there yet.")

    def _on_tape(self, time: float) -> float:
        return min(round(max(time, 0), 2), math.floor(self.seconds * 100) / 100)

    def _span(self, start: float, end: float | None) -> Span:
        span = Span(self._on_tape(start), None if end is None else self._on_tape(end))
        if span.end is not None and span.end < span.start + _SHORTEST_STRETCH - 0.001:
            raise ArchiveError("a stretch has to end after it starts")
        return span

    def _inserted(self, time: float, text: str) -> Insert:
        return Insert(Places(self.side).below(time), [text])

    def _commit(self, *edits: Edit, is_meant: bool = False) -> None:
        """With `is_meant`, to make something public is just what was asked."""
        record = self.session.record
        draft, told = (
            (edited(self.session.lines, *edits), [])
            if is_meant
            else keeping_private(record, edits, self.side.number, None)
        )
        draft = [text for text in draft if text != TAKEN_OUT]
        known = {problem.message for problem in obstacles(record)}
        for problem in obstacles(parse("\n".join(draft))):
            if problem.message not in known:
                raise ArchiveError(problem.message)
        self.told += filter(None, [*told, self.session.commit(draft).notice])


def _reworded(line: Line, says: Statement) -> Edit:
    return Replace(line.number, spell_line(line._replace(says=says)))
