"""What one record asks of publication, in the small form that the plan keeps of every record."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from archive.store.files import UnreadableFile, read_bytes, read_text
from archive.store.records import read_record
from engine.notation.keys import FIELD_KEYS
from engine.notation.parsing import parse
from engine.notation.record import MOST_BYTES, Record
from engine.notation.spelling import spell
from engine.notation.statements import BLEEP, Field, HandStart, Photo, Players, Private, Story, Treatment, Unreadable
from engine.notation.text import LINE_END, plain
from engine.notation.timeline import Side, Stretch, Telling, Timeline, merged
from engine.privacy.marks import Marks, marks_of
from engine.privacy.names import hidden_in, hidden_names
from engine.problems import Code, Problem

_MEDIA_ENDING = (
    r"\.(?:3gp|aac|aiff?|amr|avi|caf|flac|m2?ts|m4[abv]|mkv|mov|mp[234g]|mpeg|og[agv]|opus|wav|webm|wm[av])\b"
)
MEDIA_NAME = re.compile(_MEDIA_ENDING, re.IGNORECASE)
_PLAIN_PLAY = re.compile(
    rf"^(?:(?!(?i:{'|'.join(FIELD_KEYS)}|told|about|audio|photo|story|private|publish)\b)"
    r"\w[\w ]*: (?:draw|take|dealt|meld|lay|"
    r"discard|table|caught)|Hand|Gap|(?:Score|Total|Dealer|Wild|Upcard|Out|Winner):)[\w ,=?+-]*(?:\.\.\.[\w ?]*)?\r?\n",
    re.MULTILINE,
)
_MOST_BYTES_SALVAGED = 20 * MOST_BYTES
_MOST_NAMES_SALVAGED = 200


class SideRequests(NamedTuple):
    file: str  # empty for the lines above the first `Audio:`
    line: int
    private: tuple[Stretch, ...]
    bleeps: tuple[Stretch, ...]
    stories: tuple[Stretch, ...]
    skips: tuple[Stretch, ...]
    treatments: tuple[Treatment, ...]
    timed: tuple[Stretch, ...]  # all that it gives a time to
    headings: tuple[float, ...]  # where its hands and stories start
    first_silencing: int  # the first line that silences or bleeps, or 0
    latest: tuple[float, int]  # the latest time on it, and that line


class StoryPart(NamedTuple):
    side: int
    stretch: Stretch
    line: int
    spelling: str
    has_end: bool


class Requests(NamedTuple):
    """The defaults are those of a record that is nothing but a game."""

    extent: str = "yes"
    sides: tuple[SideRequests, ...] = ()
    stories: tuple[tuple[StoryPart, ...], ...] = ()  # the timed parts of each, in the order of the tapes
    photos: tuple[str, ...] = ()
    names: tuple[str, ...] = ()  # those that it hides
    hidden_words: tuple[str, ...] = ()
    doubt: int = 0  # the line of a wish that may mean all of it
    says_publish: bool = False
    keeps_game_back: bool = False  # or its title, date or place
    warnings: tuple[Problem, ...] = ()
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


def unread(cause: str) -> Requests:
    """Return the requests of a record of which nothing is known."""
    return Requests(fault=Problem(Code.SYNTAX, 1, cause), blind=True)


def requests_of(path: Path) -> Requests:
    try:
        # With its zero bytes gone, UTF-16 can be searched like any other encoding.
        raw = read_bytes(path, _MOST_BYTES_SALVAGED).replace(b"\0", b"")
        file = read_text(path, MOST_BYTES) if path.stat().st_size <= MOST_BYTES else None
    except UnreadableFile as unreadable:
        return unread(unreadable.cause)
    if file and _is_only_a_game(file.text):
        return Requests()
    record = parse(file.text) if file else read_record(path)
    marks, sides, fault = marks_of(record), record.timeline.sides, fault_of(record)
    names = list(dict.fromkeys(_tape_names(_doubtful_lines(record, raw)))) if fault else []
    wholly_unread = fault is not None and (not record.lines or any(p.code is Code.TOO_LARGE for p in record.problems))
    may_silence = fault is not None and re.search(rb"private|bleep", raw.lower()) is not None
    return Requests(
        extent=marks.extent,
        sides=tuple(_side_requests(side, record.timeline, marks) for side in sides),
        stories=tuple(tuple(sorted(_parts_of(story, record.timeline, marks))) for story in record.timeline.stories),
        photos=tuple(line.says.file for line in record.lines if isinstance(line.says, Photo)),
        names=tuple(dict.fromkeys(hidden_names(record.lines))),
        hidden_words=tuple(dict.fromkeys(word for line in record.lines for word in hidden_in(line.text))),
        doubt=marks.doubt,
        says_publish=bool(record.header.publish),
        keeps_game_back=bool(marks.extent == "no" or marks.doubt or marks.game)
        or any(line.number in marks.lines for key in ("Place", "Date") for line, _ in record.fields(key)),
        warnings=tuple(marks.warnings),
        fault=fault,
        maybe_named=tuple(names[:_MOST_NAMES_SALVAGED]),
        may_silence=may_silence,
        blind=len(names) > _MOST_NAMES_SALVAGED or (wholly_unread and may_silence and not names),
    )


def _is_only_a_game(text: str) -> bool:
    """Reading every turn of a thousand games would cost a quarter of a build, so plain play is passed over."""
    if any(sign in text for sign in "@#>["):
        return False
    header = parse(_PLAIN_PLAY.sub("", text + "\n"))
    is_plain = all(isinstance(line.says, Field | Players | None) and not line.mark for line in header.lines)
    return is_plain and not header.problems and not marks_of(header).warnings


def _side_requests(side: Side, timeline: Timeline, marks: Marks) -> SideRequests:
    timed = [(line, start, math.inf if end is None else end) for line, start, end in side.timed()]
    return SideRequests(
        file=side.file,
        line=side.heading.number if side.heading else 1,
        private=merged(marks.private[side.number]),
        bleeps=tuple((start, end) for line, start, end in timed if line.says is BLEEP),
        stories=tuple(timeline.reach(line) for line, _, _ in timed if isinstance(line.says, Story)),
        skips=side.skips,
        treatments=(*side.treatments, *timeline.sides[0].treatments),
        timed=merged(timeline.reach(line) for line, _, _ in timed if not isinstance(line.says, Private)),
        headings=tuple(start for line, start, _ in timed if isinstance(line.says, HandStart | Story)),
        first_silencing=marks.first_silencing.get(side.number, 0),
        latest=max(((max(start, end or 0), line.number) for line, start, end in side.timed()), default=(0, 0)),
    )


def _parts_of(story: Telling, timeline: Timeline, marks: Marks) -> Iterator[StoryPart]:
    for line in story.parts:
        if line.time and line.says and line.number not in marks.lines:
            side = timeline.side_of(line).number
            yield StoryPart(side, timeline.reach(line), line.number, spell(line.says), line.time.end is not None)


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
