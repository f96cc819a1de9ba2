"""Starting a game: its file, its rules and its players, with the last game's on offer."""

from __future__ import annotations

import datetime
import os
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from archive.errors import ArchiveError
from archive.folder import RECORD_ENDINGS, Archive
from archive.record_file import RecordFile, read_record
from archive.recorder.scorebook import Scorebook
from archive.recorder.seating import seats_now
from engine.notation.record import parse
from engine.notation.spelling import spell
from engine.notation.statements import Field, Players
from engine.replay.results import Replay
from engine.rules import Rules

_HEADER_LINES = 25


class Setup(NamedTuple):
    """As much as is settled of a game that has yet to start."""

    rules: str = ""
    players: tuple[str, ...] = ()
    house: tuple[str, ...] = ()

    @classmethod
    def like(cls, game: Replay) -> Setup:
        house = tuple(text for _, text in game.record.fields("House"))
        return cls(game.rules.name if game.rules else "", seats_now(game.record), house)


def today() -> str:
    return datetime.date.today().isoformat()


def path_for_today(folder: Path) -> Path:
    folder = folder / "games" if (folder / "games").is_dir() else folder
    paths = (folder / f"{today()}{f'-{n}' if n > 1 else ''}.rummy" for n in count(1))
    return next(path for path in paths if not os.path.lexists(path))


def record_path(path: Path) -> Path:
    """A name without the ending gets it, or the archive would never see the game."""
    if path.name.lower().endswith(RECORD_ENDINGS):
        return path
    if path.is_file():
        raise ArchiveError(f"{path} is not a record: its name does not end in .rummy")
    return path.with_name(f"{path.name}.rummy")


def last_game(archive: Archive) -> tuple[Path, Replay] | None:
    """The latest by date, or else the one that was written to last."""
    dated = []
    with suppress(ArchiveError):  # An offer is not worth failing for.
        for path in archive.records():
            with suppress(ArchiveError, OSError):
                date = parse("\n".join(RecordFile.open(path).lines[:_HEADER_LINES])).date
                dated.append((date.sort_key if date else "", path.stat().st_mtime_ns, path))
    games = ((path, archive.replay(read_record(path))) for *_, path in sorted(dated, reverse=True))
    return next(((path, game) for path, game in games if game.rules), None)


def check_seats(rules: Rules, players: Sequence[str]) -> None:
    if len(players) > rules.most_players:
        raise ArchiveError(f"{rules.title} seats at most {rules.most_players}, not {len(players)}")


def write_header(book: Scorebook, setup: Setup) -> None:
    """Adds what the record lacks, and refuses to contradict what it has."""
    record, rules = book.game.record, book.game.rules
    if setup.players and record.players and setup.players != seats_now(record):
        raise ArchiveError("this record already has its players; leave out --players, and type join or leave")
    if setup.rules and rules and (record.has_game or any(record.fields("Rules"))) and setup.rules != rules.name:
        raise ArchiveError(f"this record is already a game of {rules.title}; leave out --rules")
    header = [Field("Date", today())] if not record.lines else []
    if setup.rules and not any(record.fields("Rules")) and not (rules and record.has_game):
        header += [Field("Rules", setup.rules), *(Field("House", text) for text in setup.house)]
    players = [Players(setup.players)] if setup.players and not record.players else []
    if header or players:
        at = record.hands[0].heading.number - 1 if record.hands else len(book.lines)
        lines = [*book.lines[:at], *map(spell, header), *map(spell, players), *book.lines[at:]]
        if not record.hands:
            book.check(lines)
        book.write(lines)
        book.forget_edits()
