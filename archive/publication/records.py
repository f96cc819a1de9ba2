"""Takes one record through the plan: what the site may be given of it, and what the user should hear about it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from archive.audio.copies import copy_name
from archive.audio.media import MediaNotFound, find_media
from archive.errors import ArchiveError, shown
from archive.folder import file_stamp
from archive.publication.photos import Picture, picture_from
from archive.publication.plan import Entry, Notice, Plan, Tape, problem_notice, withheld_notice
from archive.publication.redaction import Redacted, SidePlan, redact
from archive.publication.requests import fault_of
from archive.record_file import read_record
from engine.notation.record import Record
from engine.notation.statements import Line, Photo, Speech
from engine.notation.timeline import merged, sides_of, touches
from engine.privacy.marks import Reason, audible_warning, marks_of, whereabouts_of
from engine.privacy.names import Hider
from engine.privacy.withheld import doubt_warnings, outside, withheld_lines
from engine.problems import Problem


class RecordPlan(NamedTuple):
    """All that publishing a record depends on, so it is also the key to a cached copy of its pages."""

    path: Path
    stamp: str
    name: str
    sides: tuple[SidePlan, ...]
    photos: Mapping[str, tuple[Path, str] | str]  # each one's place and stamp, or why it cannot be used
    names: tuple[str, ...]  # those that are hidden
    words: tuple[str, ...] | None  # if its twins keep words back, the only ones that it may publish
    game_withheld: bool


class Cleared(NamedTuple):
    """`redacted` is None if the record turns out to be one to withhold."""

    redacted: Redacted | None
    pictures: list[Picture]
    notices: list[Notice]
    withheld: list[tuple[Line, Reason]]


def sound_name(tape: Tape) -> str:
    return copy_name(tape.recording, tape.edits) if tape.recording and tape.is_published else ""


def record_plan(plan: Plan, entry: Entry) -> RecordPlan:
    sides = tuple(SidePlan(sound_name(tape), tape.unheard, merged(tape.bleeps)) for tape in entry.tapes)
    photos: dict[str, tuple[Path, str] | str] = {}
    for name in entry.requests.photos:
        try:
            path = find_media(plan.archive, entry.path, name)
            photos[name] = path, file_stamp(path)
        except MediaNotFound as missing:
            photos[name] = str(missing)
    return RecordPlan(
        entry.path,
        entry.stamp,
        entry.name,
        sides or (SidePlan(),),
        photos,
        plan.names,
        entry.words,
        entry.game_withheld,
    )


def read_as_planned(plan: RecordPlan) -> Record:
    record = read_record(plan.path)
    if file_stamp(plan.path) != plan.stamp:
        raise ArchiveError(f"{shown(plan.path)} changed while the site was being built; build it again")
    return record


def withheld_by(plan: RecordPlan, record: Record) -> dict[int, Reason]:
    """Return the lines of a record that the plan withholds."""
    marks = marks_of(record)
    marks.game = marks.game or int(plan.game_withheld)
    if plan.words is not None:
        marks.lines = dict.fromkeys(outside(record, set(plan.words)), Reason.IN_TWIN) | marks.lines
    return withheld_lines(record, marks, [side.silences for side in plan.sides])


def clear(plan: RecordPlan) -> Cleared:
    record = read_as_planned(plan)
    if fault := fault_of(record):
        return Cleared(None, [], [withheld_notice(plan.path, fault)], [])
    withheld = withheld_by(plan, record)
    hider = _hider(plan.names) if plan.names or any("[[" in line.text for line in record.lines) else None
    warnings = [*doubt_warnings(record, withheld), *(_names_heard(plan, record, withheld, hider) if hider else ())]
    notices = [problem_notice(plan.path, warning) for warning in warnings]
    pictures: list[Picture] = []

    def publish_photo(line: Line, photo: Photo) -> str | None:
        found = plan.photos[photo.file]
        try:
            if isinstance(found, str):
                raise ArchiveError(found)
            pictures.append(picture_from(found[0]))
        except ArchiveError as error:
            notices.append(Notice(f"{shown(plan.path)}:{line.number}: {error}; that photo is left out"))
            return None
        return pictures[-1].name

    redacted = redact(record, withheld, plan.sides, hider, publish_photo)
    if not redacted.record.has_key:
        return Cleared(None, [], [*notices, Notice(f"{shown(plan.path)} has nothing left to publish")], [])
    if fault := fault_of(redacted.record):
        return Cleared(None, [], [withheld_notice(plan.path, fault)], [])
    return Cleared(redacted, pictures, notices, [(record.lines[at - 1], why) for at, why in sorted(withheld.items())])


_hider = lru_cache(maxsize=1)(Hider)


def _names_heard(plan: RecordPlan, record: Record, withheld: Mapping[int, Reason], hider: Hider) -> Iterator[Problem]:
    """Yield a warning for each name that is hidden somewhere else, and is said aloud here."""
    sides = sides_of(record.lines)
    for side, whereabouts, published in zip(sides, whereabouts_of(sides), plan.sides, strict=True):
        for line, _, _ in side.timed() if published.sound else ():
            if isinstance(line.says, Speech) and line.number not in withheld and "[[" not in line.says.text:
                reach = whereabouts.reach(line)
                if hider.text(line.says.text) != line.says.text and not touches(published.bleeps, *reach):
                    yield audible_warning(line, reach)
