"""What a build would publish and withhold, and why, without building."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from archive.errors import Notice, shown
from archive.publish.plan import Plan, Tape
from archive.publish.redaction import Cleared, clear, record_plan
from archive.publish.withdrawal import names_no_longer_hidden
from engine.notation.statements import Line
from engine.notation.timeline import Stretch, merged
from engine.notation.times import spell_stretch
from engine.privacy.marks import Reason, is_of_the_game
from engine.wording import counted, listed

_LONGEST_QUOTE = 60


class Item(NamedTuple):
    file: str
    published: bool
    detail: str
    line: int = 0  # that it is withheld for, if there is one
    withheld: Sequence[tuple[Line, Reason]] = ()  # the lines that are left out, if it is a record that is published


class Omission(NamedTuple):
    """Something that is left out of a file that is published."""

    file: str
    what: str
    why: str
    line: int = 0  # the first, in a record


class Preview(NamedTuple):
    items: list[Item]
    omissions: list[Omission]
    hidden_names: list[str]
    notices: list[Notice]


def preview(plan: Plan) -> Preview:
    items, omissions, notices = [], [], [*plan.notices, *names_no_longer_hidden(plan, is_built=False)]
    for entry in plan.entries:
        file = shown(entry.path)
        if not entry.is_published:
            items.append(Item(file, False, entry.withheld, entry.fault.line if entry.fault else entry.requests.doubt))
            continue
        cleared = clear(record_plan(plan, entry))
        notices += cleared.notices
        items.append(Item(file, cleared.redacted is not None, _contents(cleared), withheld=cleared.withheld))
        for reason, run in groupby(cleared.withheld, key=lambda withheld: withheld[1]):
            lines = [line for line, _ in run]
            omissions.append(Omission(file, _lines(lines), reason.value, lines[0].number))
    for tape in plan.tapes:
        if tape.recording:
            items.append(Item(file := shown(tape.recording.path), tape.is_published, _treatment(tape)))
            omissions += (Omission(file, *omission) for omission in _sound_left_out(tape) if tape.is_published)
    return Preview(items, omissions, list(plan.names), notices)


def _contents(cleared: Cleared) -> str:
    if cleared.redacted is None:
        return "nothing of it can be published"
    details = [f"with {counted(sum(map(len, cleared.photos)), 'photo')}"] if cleared.photos else []
    talk = [line.number for line, _ in cleared.withheld if not is_of_the_game(line)]
    if len(talk) < len(cleared.withheld):
        details.append("without its play and scores")
    if talk:
        details.append(f"without the talk on {_numbers(talk)}")
    return ", ".join(details)


def _numbers(lines: list[int]) -> str:
    runs = ([number for _, number in run] for _, run in groupby(enumerate(lines), key=lambda pair: pair[1] - pair[0]))
    parts = [part for run in runs for part in ([f"{run[0]} to {run[-1]}"] if len(run) > 2 else map(str, run))]
    return f"line{'s' * (len(lines) > 1)} {listed(parts)}"


def _lines(lines: list[Line]) -> str:
    text = lines[0].text.strip()
    quote = text[:_LONGEST_QUOTE] + " …" * (len(text) > _LONGEST_QUOTE or len(lines) > 1)
    return f"{_numbers([line.number for line in lines])} ({quote})"


def _treatment(tape: Tape) -> str:
    if not tape.is_published:
        return tape.withheld or ("all of it is private" if tape.wanted else "no published record names it")
    edits = zip(("silent", "bleeped"), tape.edits, strict=True)
    return "; ".join(f"{verb} {_stretches(stretches)}" for verb, stretches in edits if stretches) or "all of it"


def _sound_left_out(tape: Tape) -> Iterator[tuple[str, str]]:
    for record, is_marked in sorted({silence[1:] for silence in tape.silences}):
        stretches = merged(silence.stretch for silence in tape.silences if silence[1:] == (record, is_marked))
        why = "marks it as private" if is_marked else "is about that part of the tape, and is not published"
        yield _stretches(stretches), f"{shown(record)} {why}"
    if tape.outside_stories:
        yield _stretches(tape.outside_stories), "only the stories are published"


def _stretches(stretches: Iterable[Stretch]) -> str:
    return listed(map(spell_stretch, stretches))
