"""How a record's lines belong to its recordings."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.notation.statements import Audio, Line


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
