"""Marking a tape while it plays: each key press is an edit to the record, saved at once."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from archive.audio.placing import Places
from archive.audio.retiming import with_time
from archive.errors import ArchiveError
from archive.record_file import RecordFile
from engine.notation.spelling import spell, spell_line
from engine.notation.statements import BLEEP, HandStart, Line, Private, Span, Speech, Statement, Story, Turn
from engine.notation.tape import Side, sides_of
from engine.notation.text import without_remark

# A word is over by the time that anyone reacts to it, so a bleep reaches back from the key press.
BLEEP_SECONDS = 1.5
_SHORTEST_STRETCH = 0.1


class Marking:
    """The state is all in the record, so marking can stop and go on at any time."""

    def __init__(self, file: RecordFile, side_number: int, seconds: float) -> None:
        self.file, self.side_number, self.seconds = file, side_number, seconds
        self._history: list[list[str]] = []

    @property
    def side(self) -> Side:
        return sides_of(self.file.parse_readable().lines)[self.side_number]

    def state(self) -> dict[str, Any]:
        return {
            "lines": [
                {
                    "number": line.number,
                    "text": spell(line.says),
                    "start": line.time.start if line.time else None,
                    "end": line.time.end if line.time else None,
                    "markable": isinstance(line.says, HandStart | Turn | Speech | Story),
                }
                for line in self.side.lines[1:]
                if line.says
            ],
            "open": {"story": bool(self._open(Story)), "private": bool(self._open(Private))},
            "canUndo": bool(self._history),
        }

    def stamp(self, number: int, time: float) -> None:
        line = next((line for line in self.side.lines if line.number == number and line.says), None)
        if line is None:
            raise ArchiveError("there is no line left to stamp")
        end = line.time.end if line.time and line.time.end and line.time.end > time else None
        with self._saving():
            self.file.replace(number, with_time(line, Span(self._on_tape(time), end)))

    def bleep(self, time: float) -> None:
        end = max(self._on_tape(time), _SHORTEST_STRETCH)
        self._add(BLEEP, Span(self._on_tape(end - BLEEP_SECONDS), end))

    def private(self, time: float) -> None:
        """The first press silences all the rest of the tape, and the second gives that stretch its end."""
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
        lines = (line for line, _, end in self.side.timed() if end is None and isinstance(line.says, kind))
        return max(lines, key=lambda line: line.time.start if line.time else 0, default=None)

    def _start_or_end(self, says: Statement, time: float) -> None:
        line = self._open(type(says))
        if line is None or line.time is None:
            self._add(says, Span(self._on_tape(time)))
            return
        if self._on_tape(time) < line.time.start + _SHORTEST_STRETCH:
            raise ArchiveError("the tape is before the start of that stretch; play on to its end, or undo")
        with self._saving():
            self.file.replace(line.number, with_time(line, Span(line.time.start, self._on_tape(time))))

    def _add(self, says: Statement, time: Span) -> None:
        with self._saving():
            self.file.insert(Places(self.side).below(time.start), spell_line(Line(0, "", says, time)))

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
