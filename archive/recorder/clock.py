"""The clock that times entries for a recording. Its start is a remark in the record, so it outlives the recorder."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

from engine.notation.record import Record
from engine.notation.times import spell_time

STOPPED = "# Clock stopped"
_STARTED = "# Clock started "
# No voice memo runs this long, so the clock of an earlier evening does not time tonight's entries.
_LONGEST_RUN = timedelta(hours=8)


def now() -> datetime:
    return datetime.now().astimezone()


def start_line(seconds_ago: float = 0) -> str:
    return _STARTED + (now() - timedelta(seconds=seconds_ago)).isoformat(sep=" ", timespec="milliseconds")


def reading(lines: Sequence[str]) -> int | None:
    """In seconds. None unless the clock is running."""
    mark = next((line for line in reversed(lines) if line.startswith((_STARTED, STOPPED))), STOPPED)
    try:
        elapsed = now() - datetime.fromisoformat(mark.removeprefix(_STARTED).strip()).astimezone()
    except (ValueError, OverflowError):
        return None
    return int(elapsed.total_seconds()) if timedelta(0) <= elapsed < _LONGEST_RUN else None


def timed(old: list[str], new: list[str]) -> list[str]:
    """`new`, with the clock's time on each line that it has beyond the end of `old`."""
    seconds = reading(old)
    if seconds is None:
        return new
    added = [
        line if re.match(r"\s*(?:[#@]|$)|audio *:", line, re.IGNORECASE) else f"@{spell_time(seconds)} {line}"
        for line in new[len(old) :]
    ]
    return new[: len(old)] + added


def needs_new_recording(record: Record, seconds: float) -> bool:
    """Whether a clock that starts at this time would run over the times of an earlier recording."""
    return any(start > seconds for _, start, _ in record.timeline.sides[-1].timed())
