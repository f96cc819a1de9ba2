"""Times on a recording: `@12:41`, `@1:02:03.5`, `@12:41-15:02`."""

from __future__ import annotations

import re

from engine.notation.statements import Misread, Span

_CLOCK = r"(?:[0-9]{1,3}:[0-5]?[0-9]|[0-9]{1,5}):[0-5][0-9](?:[.,][0-9]{1,6})?"
_SPAN = re.compile(rf" *@ *({_CLOCK})(?: *- *@?({_CLOCK}))?(?: +|$)")


def read_span(line: str) -> tuple[Span, int]:
    """The time that a line starts with, and where the rest of the line starts."""
    match = _SPAN.match(line)
    if not match:
        written = line.split()[0]
        raise Misread(
            f"'{written}' is not a time; write @12:41, @1:02:03 or @12:41-15:02", line.index("@"), len(written)
        )
    return Span(_seconds(match[1]), _seconds(match[2]) if match[2] else None), match.end()


def _seconds(clock: str) -> float:
    parts = clock.replace(",", ".").split(":")
    return round(sum(float(part) * 60**power for power, part in enumerate(reversed(parts))), 6)


def spell_time(seconds: float) -> str:
    minutes, micros = divmod(round(seconds * 1_000_000), 60_000_000)
    hours, minutes = divmod(minutes, 60)
    rest = f"{micros / 1_000_000:09.6f}".rstrip("0").rstrip(".")
    return f"{hours}:{minutes:02}:{rest}" if hours else f"{minutes}:{rest}"


def spell_span(span: Span) -> str:
    return "@" + "-".join(spell_time(time) for time in span if time is not None)
