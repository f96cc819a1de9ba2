"""Changes the times of a record's lines, and nothing else about them."""

from __future__ import annotations

import re
from collections.abc import Callable

from archive.errors import ArchiveError, shown
from archive.record_file import RecordFile
from engine.notation.lines import layout_of
from engine.notation.statements import Line, Span
from engine.notation.timeline import Side
from engine.notation.times import spell_span
from engine.privacy.marks import marks_of

_OFFSET = re.compile(r"([+-]?)((?:[0-9]{1,5}:){0,2}[0-9]{1,6}(?:[.,][0-9]+)?)s?")


def read_seconds(text: str) -> float:
    """`90`, `-2.5` or `1:30`. Raises ValueError."""
    match = _OFFSET.fullmatch(text.strip().removeprefix("@").replace("−", "-"))
    if not match:
        raise ValueError(f"'{text}' is not a time; write seconds, or minutes and seconds: 12.5, -3 or 1:30")
    parts = reversed(match[2].replace(",", ".").split(":"))
    return sum(float(part) * 60**power for power, part in enumerate(parts)) * (-1 if match[1] == "-" else 1)


def with_time(line: Line, time: Span | None) -> str:
    indent = line.text[: len(line.text) - len(line.text.lstrip())]
    return indent + (spell_span(time) + " " if time else "") + line.text[layout_of(line.text).start :]


def move_times(file: RecordFile, side: Side, move: Callable[[float], float]) -> int:
    """Gives how many lines moved. A stretch may lose its start to the start of the tape, but no line is lost."""
    for number in marks_of(file.parse()).loose_times:
        raise ArchiveError(
            f"{shown(file.path)}:{number}: the private time in this line's words cannot be moved, so nothing was "
            "changed; give it a line of its own, as rummy check shows"
        )
    moved = 0
    for line, start, end in side.timed():
        new = Span(round(max(move(start), 0), 3), None if end is None else round(move(end), 3))
        if (move(start) if new.end is None else new.end - 0.001) < 0:
            raise ArchiveError(
                f"{shown(file.path)}:{line.number}: this would be before the recording starts, so nothing was changed"
            )
        file.replace(line.number, with_time(line, new))
        moved += 1
    return moved
