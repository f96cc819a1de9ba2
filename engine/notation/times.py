"""Times on a recording: `@12:41`, `@1:02:03.5`, `@12:41-15:02`."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator

from engine.notation.statements import Misread, Span

_CLOCK = r"(?:[0-9]{1,3}:[0-5]?[0-9]|[0-9]{1,5}):[0-5][0-9](?:[.,][0-9]{1,6})?"
_SPAN = re.compile(rf" *@ *({_CLOCK})(?: *- *@?({_CLOCK}))?(?: +|$)")

_UNSIGNED_SPAN = re.compile(
    rf" *(?:([\[(]) *@?)?({_CLOCK})(?: *- *({_CLOCK}))?(?(1) *[\])] *|(?: +|$))(?! *(?i:[ap]\.?m\b))(?:- +)?"
)


def unsigned_span(line: str) -> tuple[Span, int] | None:
    """Like `read_span`, for a time with no @: `[12:41]`, or just `12:41`. None if the line does not start with one."""
    match = _UNSIGNED_SPAN.match(line)
    return match and (Span(_seconds(match[2]), _seconds(match[3]) if match[3] else None), match.end())


def read_span(line: str) -> tuple[Span, int]:
    """The time that a line starts with, and where the rest of the line starts."""
    match = _SPAN.match(line)
    if not match:
        written = line.split()[0]
        raise Misread(
            f"'{written}' is not a time; write @12:41, @1:02:03 or @12:41-15:02", line.index("@"), len(written)
        )
    return Span(_seconds(match[1]), _seconds(match[2]) if match[2] else None), match.end()


def times_in(text: str) -> Iterator[tuple[int, int, Span]]:
    """Yield each time or span that is mentioned in a plain text, after where it starts and ends there."""
    between = r" *(?:-+|to|till|until|through|thru) *"
    pattern = rf"(?i)(?<![0-9:])@? ?({_CLOCK})(?:{between}@? ?({_CLOCK}))?(?![0-9]| ?[ap]\.?m\b)"
    for match in re.finditer(pattern, text):
        yield match.start(), match.end(), Span(_seconds(match[1]), _seconds(match[2]) if match[2] else None)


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


def spell_stretch(stretch: tuple[float, float]) -> str:
    start, end = stretch
    return f"{spell_time(start)} to {'the end' if end == math.inf else spell_time(end)}"
