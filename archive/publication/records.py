"""Takes one record through the plan: what the site may be given of it, and what the user should hear about it."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from archive.audio.copies import copy_name
from archive.audio.edits import merged
from archive.audio.media import MediaNotFound, find_media
from archive.errors import ArchiveError, shown
from archive.folder import Archive, file_stamp
from archive.publication.photos import Picture, picture_from
from archive.publication.plan import Entry, Notice, Tape, withheld_notice
from archive.publication.redaction import Redacted, SidePlan, redact
from archive.publication.wishes import fault_of
from archive.record_file import read_record
from engine.notation.statements import Line, Photo


class RecordPlan(NamedTuple):
    """All that publishing a record depends on, so it is also the key to a cached copy of its pages."""

    path: Path
    stamp: str
    sides: tuple[SidePlan, ...]
    photos: Mapping[str, tuple[Path, str] | str]  # each one's place and stamp, or why it cannot be used


class Cleared(NamedTuple):
    """`redacted` is None if the record turns out to be one to withhold."""

    redacted: Redacted | None
    pictures: list[Picture]
    notices: list[Notice]


def sound_name(tape: Tape) -> str:
    return copy_name(tape.recording, tape.edits) if tape.recording and tape.is_published else ""


def record_plan(archive: Archive, entry: Entry) -> RecordPlan:
    sides = tuple(SidePlan(sound_name(tape), merged(tape.private), tuple(tape.outside_stories)) for tape in entry.tapes)
    photos: dict[str, tuple[Path, str] | str] = {}
    for name in entry.wishes.photos:
        try:
            path = find_media(archive, entry.path, name)
            photos[name] = path, file_stamp(path)
        except MediaNotFound as missing:
            photos[name] = str(missing)
    return RecordPlan(entry.path, entry.stamp, sides, photos)


def clear(plan: RecordPlan) -> Cleared:
    record = read_record(plan.path)
    if file_stamp(plan.path) != plan.stamp:
        raise ArchiveError(f"{shown(plan.path)} changed while the site was being built; build it again")
    pictures: list[Picture] = []
    notices: list[Notice] = []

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

    redacted = None if fault_of(record) else redact(record, plan.sides, publish_photo)
    if redacted and not redacted.record.has_key:
        return Cleared(None, [], [*notices, Notice(f"{shown(plan.path)} has nothing left to publish")])
    if fault := fault_of(redacted.record if redacted else record):
        return Cleared(None, [], [withheld_notice(plan.path, fault)])
    return Cleared(redacted, pictures, notices)
