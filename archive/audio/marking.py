"""Marking a tape while it plays: each key press is an edit to the record, saved at once."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from archive.audio.placing import Places, keep_private
from archive.audio.retiming import with_time
from archive.caching import digest_of_text
from archive.errors import ArchiveError
from archive.record_file import RecordFile
from engine.notation.spelling import spell_line
from engine.notation.statements import BLEEP, HandStart, Line, Private, Span, Speech, Statement, Story, Turn
from engine.notation.text import without_remark
from engine.notation.timeline import Side, sides_of

# A word is over by the time that anyone reacts to it, so a bleep reaches back from the key press.
BLEEP_SECONDS = 1.5
_SHORTEST_STRETCH = 0.1
_MARKABLE = HandStart | Turn | Speech | Story


class Marking:
    """The state is all in the record, so marking can stop and go on at any time."""

    def __init__(self, file: RecordFile, side_number: int, seconds: float) -> None:
        self.file, self.side_number, self.seconds = file, side_number, seconds
        self._history: list[list[str]] = []
        self.told: list[str] = []  # what the last mark did besides
        self._opened: set[float] = set()  # where the private stretches that were begun here start

    @property
    def version(self) -> str:
        return digest_of_text(self.file.text)

    def reread(self) -> None:
        """Take in any change that was made elsewhere."""
        file = RecordFile.open(self.file.path)
        if file.text != self.file.text:
            sides = sides_of(file.parse_readable().lines)
            if [side.file for side in sides[self.side_number : self.side_number + 1]] != [self.side.file]:
                raise ArchiveError("the record's Audio: lines have changed; start rummy audio mark again")
            self.file = file
            self._history.clear()  # Going back would wipe out the other edit.

    @property
    def side(self) -> Side:
        return sides_of(self.file.parse_readable().lines)[self.side_number]

    def state(self) -> dict[str, Any]:
        return {
            "lines": [
                {
                    "number": line.number,
                    "text": spell_line(Line(0, "", line.says, mark=line.mark)),
                    "start": line.time.start if line.time else None,
                    "end": line.time.end if line.time else None,
                    "markable": isinstance(line.says, _MARKABLE),
                }
                for line in self.side.lines[1:]
                if line.says
            ],
            "open": {"story": bool(self._open(Story)), "private": bool(self._open(Private))},
            "version": self.version,
            "canUndo": bool(self._history),
        }

    def stamp(self, number: int, time: float) -> None:
        line = next((line for line in self.side.lines if line.number == number), None)
        if line is None or not isinstance(line.says, _MARKABLE):
            raise ArchiveError("there is no line left to stamp")
        end = line.time.end if line.time and line.time.end and line.time.end > time else None
        with self._saving():
            before = self.file.parse()
            self.file.replace(number, with_time(line, Span(self._on_tape(time), end)))
            self.told = keep_private(self.file, before, self.side_number, [], None)

    def bleep(self, time: float) -> None:
        end = max(self._on_tape(time), _SHORTEST_STRETCH)
        self._add(BLEEP, Span(self._on_tape(end - BLEEP_SECONDS), end))

    def private(self, time: float) -> None:
        """The first press silences all the rest of the tape, and the second gives that stretch its end."""
        for line, start, end in self.side.timed():
            if isinstance(line.says, Private) and end is None and start <= time and start not in self._opened:
                raise ArchiveError(
                    f"line {line.number} already makes the rest of the tape private; to end that, edit the record"
                )
        if not self._open(Private):
            self._opened.add(self._on_tape(time))
        self._start_or_end(Private(""), time)

    def story(self, time: float, title: str) -> None:
        self._start_or_end(Story(without_remark(" ".join(title.split())) or "A story"), time)

    def undo(self) -> None:
        if not self._history:
            raise ArchiveError("there is nothing to undo")
        with self._saving():
            self.file.set_lines(self._history[-1])
        del self._history[-2:]

    def _on_tape(self, time: float) -> float:
        return round(min(max(time, 0), self.seconds), 1)

    def _open(self, kind: type[Statement]) -> Line | None:
        """Return the line that is waiting for its end. What someone wrote as private to the end is not."""
        lines = (
            line
            for line, start, end in self.side.timed()
            if end is None and isinstance(line.says, kind) and (kind is not Private or start in self._opened)
        )
        return max(lines, key=lambda line: line.time.start if line.time else 0, default=None)

    def _start_or_end(self, says: Statement, time: float) -> None:
        line = self._open(type(says))
        if line is None or line.time is None:
            self._add(says, Span(self._on_tape(time)))
            return
        if self._on_tape(time) < line.time.start + _SHORTEST_STRETCH:
            raise ArchiveError("the tape is before the start of that stretch; play on to its end, or undo")
        with self._saving():
            before = self.file.parse()
            self.file.replace(line.number, with_time(line, Span(line.time.start, self._on_tape(time))))
            if isinstance(says, Story):
                self.told = keep_private(self.file, before, self.side_number, [], None)

    def _add(self, says: Statement, time: Span) -> None:
        with self._saving():
            before, below = self.file.parse(), Places(self.side).below(time.start)
            self.file.insert(below, spell_line(Line(0, "", says, time)))
            self.told = keep_private(self.file, before, self.side_number, [below], None)

    @contextmanager
    def _saving(self) -> Iterator[None]:
        before = self.file.lines
        try:
            yield
            self.file.parse_readable()
            self.file.save()
        except ArchiveError:
            self.file.revert()
            raise
        self._history.append(before)
