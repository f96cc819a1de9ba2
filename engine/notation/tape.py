"""How a record's lines belong to its recordings."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.notation.statements import Audio, Line


class Side(NamedTuple):
    """One `Audio:` line and the lines that follow it. Lines above the first one are a side with no `file`."""

    heading: Line | None
    file: str
    lines: Sequence[Line]

    def timed(self) -> Iterator[tuple[Line, float, float | None]]:
        return ((line, *line.time) for line in self.lines if line.time)


def sides_of(lines: Sequence[Line]) -> list[Side]:
    starts = [(index, line.says.file) for index, line in enumerate(lines) if isinstance(line.says, Audio)]
    ends = [index for index, _ in starts] + [len(lines)]
    named = [Side(lines[start], file, lines[start:end]) for (start, file), end in zip(starts, ends[1:], strict=True)]
    return [Side(None, "", lines[: ends[0]]), *named]
