"""Moving a record to the bin. Its marks hold for other records too, so taking it away must not uncover anything."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from pathlib import Path

from archive.errors import ArchiveError, shown
from archive.publish.plan import Planned, Tape, make_plan
from archive.store.bin import move_to_bin
from archive.store.folder import Archive
from archive.store.records import read_record
from archive.store.settings_edits import set_person
from engine.notation.timeline import without
from engine.privacy.marks import marks_of


def remove_record(archive: Archive, path: Path) -> list[str]:
    """Return what else was done. Raises if another record would then publish what this one keeps back."""
    plan = make_plan(archive)
    entry = plan.entry_for(path)
    others = [other for other in plan.entries if other is not entry and other.extent != "no"]
    others += [twin for twin in entry.twins if twin.requests.extent != "no" and twin not in others]
    for other in others:
        if _holds_back_twin(entry, other) or any(_holds_back_sound(entry, other)):
            raise ArchiveError(
                f"{shown(path)} keeps something private that {shown(other.path)} would then publish. "
                "Mark that in both, or keep this one off the site with the line: Publish: no"
            )
    elsewhere = {
        *archive.settings.hidden_names,
        *(name for other in plan.entries if other is not entry for name in other.requests.names),
    }
    names = [name for name in entry.requests.names if name not in elsewhere and len(plan.entries) > 1]
    for name in names:
        set_person(archive.root, f"[[{name}]]", [])
    move_to_bin(archive.root, path)
    return [f"{name} stays hidden in the other records, by an entry under People." for name in names]


def _kept_back(entry: Planned) -> set[object]:
    record = read_record(entry.path)
    marks = marks_of(record)
    lines = (record.lines[number - 1].says for number in marks.lines)
    is_doubtful = bool(marks.doubt or entry.requests.fault)
    kept: set[object] = {*lines, *entry.requests.hidden_words, marks.extent, is_doubtful}
    return kept - {"yes", False}


def _holds_back_twin(entry: Planned, other: Planned) -> bool:
    return other in entry.twins and not _kept_back(entry) <= _kept_back(other)


def _holds_back_sound(entry: Planned, other: Planned) -> Iterator[bool]:
    own, its = (list(zip(each.requests.sides, each.tapes, strict=True)) for each in (entry, other))
    for (side, tape), (other_side, other_tape) in product(own, its):
        if _is_same_sound(tape, other_tape):
            yield bool(without(side.private, other_side.private) or without(side.bleeps, other_side.bleeps))
            yield entry.requests.extent not in ("yes", other.requests.extent) or bool(entry.fault or entry.doubt)


def _is_same_sound(one: Tape, other: Tape) -> bool:
    return one is other or any(track.is_copy_of(copy) for track, copy in product(one.tracks, other.tracks))
