"""A publication plan as the Publish page tells it: each game and tape, with what is kept back of it in plain words."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from archive.errors import shown
from archive.publish.plan import Plan
from archive.publish.preview import Item, Omission, Preview
from engine.notation.spelling import spell
from engine.notation.statements import Line, Note, Photo, Speech, Story
from engine.notation.times import spell_time
from engine.privacy.marks import Reason


class Piece(NamedTuple):
    words: str
    line: int = 0


class KeptBack(NamedTuple):
    parts: list[Piece]
    why: str


class Outgoing(NamedTuple):
    item: Item
    kept_back: list[KeptBack]
    record: Path | None  # of a tape, one that names it
    side: int  # and which of that record's tapes it is


def outgoing(plan: Plan, found: Preview) -> list[Outgoing]:
    sides: dict[str, tuple[Path, int]] = {}
    for entry in sorted(plan.entries, key=lambda entry: not entry.is_published):
        for side, tape in enumerate(entry.tapes):
            if tape.recording:
                sides.setdefault(shown(tape.recording.path), (entry.path, side))
    omissions: defaultdict[str, list[Omission]] = defaultdict(list)
    for omission in found.omissions:
        omissions[omission.file].append(omission)

    def kept_back(item: Item) -> list[KeptBack]:
        if not item.published:
            return [KeptBack([Piece("All of it", item.line)], item.detail)]
        silences = [KeptBack([Piece(f"The sound from {each.what}")], each.why) for each in omissions[item.file]]
        return list(_lines_kept_back(item.withheld)) if item.withheld else silences

    return [Outgoing(item, kept_back(item), *sides.get(item.file, (None, 0))) for item in found.items]


def _lines_kept_back(withheld: Sequence[tuple[Line, Reason]]) -> Iterator[KeptBack]:
    if any(reason is Reason.IN_GAME for _, reason in withheld):
        yield KeptBack([Piece("Its rules, its list of players, and all of its play and scores")], Reason.IN_GAME.value)
    for reason, run in groupby((pair for pair in withheld if pair[1] is not Reason.IN_GAME), key=lambda pair: pair[1]):
        yield KeptBack([Piece(_in_words(line), line.number) for line, _ in run], reason.value)


def _in_words(line: Line) -> str:
    at = f" at {spell_time(line.time.start)}" if line.time else ""
    match line.says:
        case Speech(speaker, text):
            return f"What {speaker} says{at}: “{text}”"
        case Note(text):
            return f"The note{at} “{text}”"
        case Story(title):
            return f"The heading of the story{at}" + f", “{title}”" * bool(title)
        case Photo(file, caption):
            return f"The photo {file}" + f", “{caption}”" * bool(caption)
    return f"“{spell(line.says) if line.says else line.text.strip()}”{at}"
