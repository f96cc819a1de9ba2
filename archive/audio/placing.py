"""Where a newly timed line goes in a record, without making anything else there more public."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from archive.errors import ArchiveError, shown
from archive.folder import loose_name
from archive.record_file import RecordFile
from engine.notation.lines import with_mark
from engine.notation.record import Record
from engine.notation.statements import HandStart, Story
from engine.notation.timeline import Side, Stretch, is_story_detail, is_talk, sides_of, without
from engine.privacy.marks import marks_of, private_line
from engine.privacy.withheld import own_silences, uncovered
from engine.wording import listed


def chosen_side(file: RecordFile, name: str | None) -> Side:
    """The side with a recording of this name or number. With one recording, no name is needed."""
    loose, *sides = sides_of(file.parse_readable().lines)
    if not sides and name is None:
        return loose
    if name is None and len(sides) == 1:
        return sides[0]
    for side in sides:
        if name and (
            name == str(side.number) or loose_name(side.file.split("/")[-1]) == loose_name(name.split("/")[-1])
        ):
            return side
    choices = listed([f"{side.number} for {side.file}" for side in sides], "or")
    raise ArchiveError(
        f"say which recording of {shown(file.path)} is meant, with --tape {choices}"
        if sides
        else f"{shown(file.path)} has no recording; add one with rummy audio attach"
    )


class Places:
    """For each time, the line of a side below which something at that time belongs."""

    def __init__(self, side: Side) -> None:
        self._starts: list[float] = []
        self._below = [side.heading.number if side.heading else 0]
        in_header = True
        for line in side.lines:
            in_header = in_header and not line.time and not isinstance(line.says, HandStart)
            if line.time:
                self._starts.append(line.time.start)
                self._below.append(line.number)
            # Untimed talk takes its privacy from the timed line above it, so nothing may come between the two.
            elif is_talk(line) or is_story_detail(line) or isinstance(line.says, Story) or (in_header and line.says):
                self._below[-1] = line.number
        # Lines need not be in order: a story is often listed ahead of its time. Go by the earliest still to come.
        self._starts = list(accumulate(reversed(self._starts), min))[::-1]

    def below(self, time: float) -> int:
        return self._below[bisect_right(self._starts, time)]


def keep_private(
    file: RecordFile, before: Record, side: int, inserted: Sequence[int], elsewhere: Sequence[Stretch] | None
) -> list[str]:
    """Mark as private whatever new times have made public, and return what to tell the user. See `uncovered`."""
    lines, sound = uncovered(before, file.parse(), side, inserted, elsewhere)
    told = []
    for line in lines:
        file.replace(line.number, with_mark(line, "private"))
        told.append(f"The new times would have published this, so it is marked (private): {line.text.strip()[:80]}")
    for stretch in without(sound, own_silences(marks_of(file.parse()))[side].private) if sound else ():
        file.insert(Places(sides_of(file.parse().lines)[side]).below(stretch[0]), private_line(stretch))
        told.append(
            f"The new times would have let some private sound be heard, so this is added: {private_line(stretch)}"
        )
    return told
