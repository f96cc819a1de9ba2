"""What one record asks of publication: the tapes and photos that it names, and what on them is private."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from archive.audio.edits import Stretch
from archive.record_file import read_record
from archive.text_files import UnreadableFile, read_bytes
from engine.notation.record import MOST_BYTES, Record
from engine.notation.statements import BLEEP, Photo, Private, Publish, Story, Unreadable
from engine.notation.tape import Side, sides_of
from engine.notation.text import LINE_END, plain
from engine.problems import Code, Problem

_MEDIA_ENDING = r"\.(?:3gp|aac|aiff?|amr|avi|caf|flac|m4[abv]|mkv|mov|mp[234g]|mpeg|og[agv]|opus|wav|webm|wm[av])\b"
MEDIA_NAME = re.compile(_MEDIA_ENDING, re.IGNORECASE)
# A record with none of these can have nothing to say about any other, and need not be parsed for the plan.
_CONCERNS_THE_PLAN = re.compile(rb"@|audio|photo|publish|private|bleep|" + _MEDIA_ENDING.encode())
_MOST_BYTES_SALVAGED = 20 * MOST_BYTES
_MOST_NAMES_SALVAGED = 200


class SideWishes(NamedTuple):
    file: str  # empty for the lines above the first `Audio:`
    line: int
    private: tuple[Stretch, ...]
    bleeps: tuple[Stretch, ...]
    stories: tuple[Stretch, ...]
    first_silencing: int  # the line of its first `Private` or `Bleep`, or 0
    latest: tuple[float, int]  # the latest time on it, and that line


class Wishes(NamedTuple):
    extent: str = "yes"
    sides: tuple[SideWishes, ...] = ()
    photos: tuple[str, ...] = ()
    fault: Problem | None = None  # why the record cannot be trusted to mean what it seems to
    maybe_named: tuple[tuple[str, ...], ...] = ()  # for each line that may name a tape, the names that it could be
    may_silence: bool = False  # whether a faulty record has the word `Private` or `Bleep` anywhere in it
    blind: bool = False  # whether it might silence a tape that cannot be told from what can be read


def fault_of(record: Record) -> Problem | None:
    """A line that cannot be read might be a mistyped privacy line."""
    if record.too_new:
        return record.problems[0]
    unreadable = {line.number for line in record.lines if isinstance(line.says, Unreadable)} if record.problems else ()
    codes = (Code.SYNTAX, Code.TOO_LARGE, Code.BAD_AUDIO)
    return next(
        (p for p in record.problems if p.severity == "error" and (p.code in codes or p.line in unreadable)), None
    )


def wishes_of(path: Path) -> Wishes:
    try:
        # With its zero bytes gone, UTF-16 can be searched like any other encoding.
        raw = read_bytes(path, _MOST_BYTES_SALVAGED).replace(b"\0", b"")
    except UnreadableFile as unreadable:
        return Wishes(fault=Problem(Code.SYNTAX, 1, unreadable.cause), blind=True)
    if not _CONCERNS_THE_PLAN.search(raw.lower()):
        return Wishes()
    record = read_record(path)
    extents = {line.says.extent for line in record.lines if isinstance(line.says, Publish)}
    fault = fault_of(record)
    names = list(dict.fromkeys(_tape_names(_doubtful_lines(record, raw)))) if fault else []
    wholly_unread = fault is not None and (not record.lines or any(p.code is Code.TOO_LARGE for p in record.problems))
    may_silence = fault is not None and re.search(rb"private|bleep", raw.lower()) is not None
    return Wishes(
        extent=next((extent for extent in ("no", "stories") if extent in extents), "yes"),
        sides=tuple(map(_side_wishes, sides_of(record.lines))),
        photos=tuple(line.says.file for line in record.lines if isinstance(line.says, Photo)),
        fault=fault,
        maybe_named=tuple(names[:_MOST_NAMES_SALVAGED]),
        may_silence=may_silence,
        blind=len(names) > _MOST_NAMES_SALVAGED or (wholly_unread and may_silence and not names),
    )


def _side_wishes(side: Side) -> SideWishes:
    timed = [(line, start, math.inf if end is None else end) for line, start, end in side.timed()]
    silencing = [line.number for line in side.lines if line.says is BLEEP or isinstance(line.says, Private)]
    return SideWishes(
        file=side.file,
        line=side.heading.number if side.heading else 1,
        private=tuple((start, end) for line, start, end in timed if isinstance(line.says, Private)),
        bleeps=tuple((start, end) for line, start, end in timed if line.says is BLEEP),
        stories=tuple((start, end) for line, start, end in timed if isinstance(line.says, Story) and end < math.inf),
        first_silencing=min(silencing, default=0),
        latest=max(((max(start, end or 0), line.number) for line, start, end in side.timed()), default=(0, 0)),
    )


def _doubtful_lines(record: Record, raw: bytes) -> Iterator[str]:
    if record.lines and not any(problem.code is Code.TOO_LARGE for problem in record.problems):
        return (line.text for line in record.lines if isinstance(line.says, Unreadable))
    readings = (raw.decode(encoding, errors="replace") for encoding in ("utf-8", "cp1252"))
    return (line[:1000] for text in readings for line in LINE_END.split(text))


def _tape_names(lines: Iterable[str]) -> Iterator[tuple[str, ...]]:
    """For a line like `Adio tape one.mp3`: `one.mp3`, `tape one.mp3` and so on."""
    for line in lines:
        if ending := MEDIA_NAME.search(line):
            starts = [0, *(gap.end() for gap in re.finditer('[ :"]+', plain(line[: ending.start()])))]
            yield tuple(line[start : ending.end()] for start in starts[-12:])
