"""What a build would publish and withhold, without building."""

from __future__ import annotations

from collections.abc import Iterable
from math import inf
from typing import NamedTuple

from archive.audio.edits import Stretch
from archive.errors import shown
from archive.folder import Archive
from archive.publication.plan import Notice, Plan, Tape
from archive.publication.records import clear, record_plan
from engine.notation.times import spell_time
from engine.wording import counted, listed


class Item(NamedTuple):
    file: str
    published: bool
    detail: str


def preview(archive: Archive, plan: Plan) -> tuple[list[Item], list[Notice]]:
    items, notices = [], list(plan.notices)
    for entry in plan.entries:
        file = shown(entry.path)
        if not entry.is_published:
            items.append(
                Item(file, False, f"line {entry.fault.line} has an error" if entry.fault else "it says Publish: no")
            )
            continue
        record = record_plan(archive, entry)
        redacted, pictures, more = clear(record)
        notices += more
        if redacted is None:
            items.append(Item(file, False, "nothing of it can be published"))
            continue
        details = [f"with {counted(len(pictures), 'photo')}"] if pictures else []
        if redacted.left_out:
            details.append(f"without the talk on line{'s' * (len(redacted.left_out) > 1)} {listed(redacted.left_out)}")
        items.append(Item(file, True, ", ".join(details)))
    items += [
        Item(shown(tape.recording.path), tape.is_published, _treatment(tape)) for tape in plan.tapes if tape.recording
    ]
    return items, notices


def _treatment(tape: Tape) -> str:
    if not tape.is_published:
        return tape.withheld or ("all of it is private" if tape.wanted else "no published record names it")
    silences, bleeps = tape.edits
    edits = [
        f"{verb} {_stretches(stretches)}"
        for verb, stretches in (("silent", silences), ("bleeped", bleeps))
        if stretches
    ]
    return "; ".join(edits) or "all of it"


def _stretches(stretches: Iterable[Stretch]) -> str:
    return listed(f"{spell_time(start)} to {'the end' if end == inf else spell_time(end)}" for start, end in stretches)
