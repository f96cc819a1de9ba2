"""The times of a record's lines: where a new one goes, moving some, and shifting a recording's in every record."""

from __future__ import annotations

import json
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import accumulate
from pathlib import Path

from archive.audio.ffmpeg import BadRecording
from archive.audio.timeline import Recording, recording_at
from archive.errors import Advice, ArchiveError, Choice, shown
from archive.store.caches import digest_of_text
from archive.store.files import locked, write_whole
from archive.store.folder import Archive, loose_name, survey
from archive.store.media import MediaNotFound, find_media, loose_file_name
from archive.store.requests import requests_of
from archive.store.session import Edit, Insert, MarkPrivate, Replace, Retime, Session, edited
from engine.notation.lines import with_time
from engine.notation.parsing import parse
from engine.notation.record import Record
from engine.notation.statements import Detail, HandStart, Span, Story
from engine.notation.timeline import Side, Stretch, is_talk, without
from engine.notation.times import spell_time
from engine.privacy.marks import marks_of, private_line
from engine.privacy.withheld import own_silences, uncovered
from engine.wording import counted, listed

_OFFSET = re.compile(r"([+-]?)((?:[0-9]{1,5}:){0,2}[0-9]{1,6}(?:[.,][0-9]+)?)s?")
# While this file is in the archive, some records may have the old times and some the new, so no sound is published.
UNFINISHED_SHIFT = ".unfinished-shift.json"
TAKEN_OUT = "\t " * 9  # a blank that holds a line's place in a draft, so that the others keep their numbers


def read_seconds(text: str) -> float:
    """`90`, `-2.5` or `1:30`. Raises ValueError."""
    match = _OFFSET.fullmatch(text.strip().removeprefix("@").replace("−", "-"))
    if not match:
        raise ValueError(f"'{text}' is not a time; write seconds, or minutes and seconds: 12.5, -3 or 1:30")
    parts = reversed(match[2].replace(",", ".").split(":"))
    return sum(float(part) * 60**power for power, part in enumerate(parts)) * (-1 if match[1] == "-" else 1)


def moved_times(session: Session, side: Side, move: Callable[[float], float]) -> Iterator[Retime]:
    """A stretch may lose its start to the start of the tape, but no line is lost."""
    for number in marks_of(session.record).loose_times:
        raise ArchiveError(
            f"{shown(session.path)}:{number}: the private time in this line's words cannot be moved, so nothing was "
            "changed; give it a line of its own, as rummy check shows"
        )
    for line, start, end in side.timed():
        new = Span(round(max(move(start), 0), 3), None if end is None else round(move(end), 3))
        if (move(start) if new.end is None else new.end - 0.001) < 0:
            place = f"{shown(session.path)}:{line.number}"
            raise ArchiveError(f"{place}: this would be before the recording starts, so nothing was changed")
        yield Retime(line.number, new)


def no_recording(record: Path) -> ArchiveError:
    return ArchiveError(f"{shown(record)} has no recording; add one with rummy audio attach")


def chosen_side(session: Session, name: str | None) -> Side:
    """The side with a recording of this name or number. With one recording, no name is needed."""
    loose, *sides = session.readable().timeline.sides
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
    if not sides:
        raise no_recording(session.path)
    question = f"say which recording of {shown(session.path)} is meant, with "
    raise ArchiveError(Advice(question, Choice("tape"), f" {choices}"))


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
            elif is_talk(line) or isinstance(line.says, Detail | Story) or (in_header and line.says):
                self._below[-1] = line.number
        # Lines need not be in order: a story is often listed ahead of its time. Go by the earliest still to come.
        self._starts = list(accumulate(reversed(self._starts), min))[::-1]

    def below(self, time: float) -> int:
        return self._below[bisect_right(self._starts, time)]


def keeping_private(
    before: Record, edits: Sequence[Edit], side: int, elsewhere: Sequence[Stretch] | None
) -> tuple[list[str], list[str]]:
    """Return the draft that some edits make, with whatever they would have made public marked as private.

    With it comes what to tell the user. `elsewhere` is as for `uncovered`.
    """
    return keeping_sides_private(before, edits, {side: elsewhere})


def keeping_sides_private(
    before: Record, edits: Sequence[Edit], sides: Mapping[int, Sequence[Stretch] | None]
) -> tuple[list[str], list[str]]:
    """As `keeping_private`, for edits on several sides, each with its own `elsewhere`."""
    draft = edited([line.text for line in before.lines], *edits)
    inserted = sorted(edit.after for edit in edits if isinstance(edit, Insert) for _ in edit.lines)
    after = parse("\n".join(draft))
    found = {side: uncovered(before, after, side, inserted, elsewhere) for side, elsewhere in sides.items()}
    # One that was taken out is not published.
    lines = list({line.number: line for each, _ in found.values() for line in each if line.says}.values())
    draft = edited(draft, *(MarkPrivate(line.number) for line in lines))
    told = [f"The change would have published this, so it is marked (private): {line.text[:80]}" for line in lines]
    for side, sound in ((side, sound) for side, (_, sound) in found.items() if sound):
        after = parse("\n".join(draft))
        sound, places = without(sound, own_silences(marks_of(after))[side].private), Places(after.timeline.sides[side])
        draft = edited(draft, *(Insert(places.below(stretch[0]), [private_line(stretch)]) for stretch in sound))
        told += (
            f"The change would have let private sound be heard, so this is added: {private_line(s)}" for s in sound
        )
    return draft, told


def shift(archive: Archive, recording: Recording, move: Callable[[float], float]) -> dict[Path, int]:
    """Gives how many lines moved in each record."""
    with locked(archive.root, "shift"):
        pending, moved = {}, {}
        found = survey(archive.root)
        for path, why in found.unread.items():
            raise ArchiveError(f"{shown(path)}: {why}. Mend that first; nothing was changed")
        for path in found.records:
            requests = requests_of(path)
            names = [
                *(side.file for side in requests.sides),
                *(name for names in requests.maybe_named for name in names),
            ]
            if not requests.blind and not any(is_named(archive, path, name, recording) for name in names):
                continue
            if requests.fault:
                place = f"{shown(path)}:{requests.fault.line}"
                raise ArchiveError(f"{place}: {requests.fault.message}. Mend that first; nothing was changed")
            session = Session(archive, path)
            session.check_writable()
            sides = [side for side in session.record.timeline.sides if is_named(archive, path, side.file, recording)]
            edits = [edit for side in sides for edit in moved_times(session, side, move)]
            pending[archive.name_of(path)] = digest_of_text(*session.lines), edited(session.lines, *edits)
            moved[path] = len(edits)
        write_whole(archive.root / UNFINISHED_SHIFT, json.dumps(pending).encode())
        finish_shift(archive)
    return moved


def finish_shift(archive: Archive) -> bool:
    """Saves what a shift has yet to save. False if none was under way."""
    journal = archive.root / UNFINISHED_SHIFT
    if not journal.exists():
        return False
    by_hand = f"check the times in those records, then delete {shown(journal)}"
    try:
        pending = {
            archive.root / name: (old, list(new)) for name, (old, new) in json.loads(journal.read_bytes()).items()
        }
    except (ValueError, TypeError, AttributeError):
        raise ArchiveError(f"a shift was interrupted, and its list of records is damaged; {by_hand}") from None
    for path in pending.keys() - archive.records():
        raise ArchiveError(
            f"{shown(path)} was renamed or removed while a shift was unfinished, so it may have the old times; "
            f"give it that name back and run this again, or {by_hand}"
        )
    for path, (old, new) in pending.items():
        session = Session(archive, path)
        if session.lines != new and digest_of_text(*session.lines) != old:
            raise ArchiveError(f"{shown(path)} was edited while a shift was unfinished; {by_hand}")
        session.commit(new)
    journal.unlink()
    return True


def is_named(archive: Archive, record: Path, name: str, recording: Recording) -> bool:
    """Whether a name in a record means this recording, or a copy of it."""
    if not name:
        return False
    with suppress(MediaNotFound, BadRecording):
        return recording_at(archive, find_media(archive, record, name)).shares_timeline(recording)
    return loose_file_name(name) == loose_name(recording.path.name)


def without_overrun(record: Record, side: Side, end: float) -> tuple[list[str], list[str]]:
    """Return a record's lines, less the times that a clock gave after its memo's `end`, with what to tell the user.

    That is only for a clock that was never stopped. Otherwise a late time may be a sign of the wrong recording.
    """
    clocks = [line.remark for line in side.lines if line.remark.startswith("# Clock ")]
    edits: list[Edit] = []
    for line, start, until in side.timed() if clocks and clocks[-1].startswith("# Clock started") else ():
        if start < end < (until or 0):
            edits.append(Retime(line.number, Span(start, round(end, 3))))
        elif start >= end:
            kept = f"{with_time(line.text, None)}{',' if line.remark else '  #'} clock {spell_time(start)}"
            edits.append(Replace(line.number, TAKEN_OUT if until else kept))
    draft = edited([line.text for line in record.lines], *edits)
    if not edits:
        return draft, []
    # A note may have been private only by its time. There is no sound there to keep back.
    bared = (line for line in uncovered(record, parse("\n".join(draft)), side.number, [], ()).lines if line.says)
    draft = edited(draft, *(MarkPrivate(line.number) for line in bared))
    told = f"The clock ran on after the recording ended, so {counted(len(edits), 'later time')} could not be used."
    return [line for line in draft if line != TAKEN_OUT], [told]
