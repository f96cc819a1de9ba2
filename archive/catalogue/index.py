"""The SQLite index: kept in step with the records, and asked which games are wanted.

Text that is searched is kept without capitals or accents.
"""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import URL, delete
from sqlalchemy.exc import SQLAlchemyError
from sqlmodel import Field, Session, SQLModel, col, create_engine, func, select

from archive.catalogue.summaries import GameSummary, spelled_alike, summarise
from archive.errors import ArchiveError
from archive.store.files import locked
from archive.store.folder import Archive, file_stamp
from archive.store.people import People, bare_name
from archive.store.records import read_record
from archive.store.resources import program_stamp
from engine.notation import statements as s
from engine.notation.record import Record
from engine.notation.text import fold
from engine.privacy.names import without_brackets

# Sorts after any digit or hyphen, so that `1990~` is past every day of 1990.
_END = "~"
_DAMAGE = (SQLAlchemyError, ValueError, TypeError, KeyError)


class Stamp(SQLModel, table=True):
    """What the index was made with: one row for the program and the rules, and one for the people."""

    subject: str = Field(primary_key=True)
    digest: str


class Game(SQLModel, table=True):
    file: str = Field(primary_key=True)  # as JSON: SQLite refuses a name that is not Unicode, and a file can have one
    stamp: str  # changes when the file does
    date: str = Field(index=True)  # as much of 1990-12-24 as is known
    last_date: str  # the same, or the end of a range
    rules: str | None = Field(index=True)
    place: str
    words: str  # the title, place, notes, talk and stories
    summary: str  # a GameSummary with the names as written, as JSON


class Seat(SQLModel, table=True):
    """Someone played in a game."""

    file: str = Field(primary_key=True, foreign_key="game.file")
    name: str = Field(primary_key=True)  # as the record has it, folded
    person: str = Field(index=True)  # their own name, folded


@dataclass(frozen=True, slots=True)
class Filters:
    """A game has to match all that is given. A partly known date matches if it could be within the dates."""

    players: tuple[str, ...] = ()
    since: str = ""  # as much of 1990-12-24 as matters
    until: str = ""
    rules: str | None = None
    place: str = ""
    text: str = ""  # every word of it, in any order


def matching_files(session: Session, search: Filters, people: People) -> set[str]:
    query = select(Game.file)
    for name in search.players:
        person = fold(people.name_of(_unicode(name), None))
        is_person = session.exec(select(Seat).where(Seat.person == person)).first() is not None
        # A name that was only ever someone's for some years finds the games of those years.
        is_seated = Seat.person == person if is_person else Seat.name == fold(_unicode(name))
        query = query.where(col(Game.file).in_(select(Seat.file).where(is_seated)))
    if search.since:
        query = query.where(Game.date != "", col(Game.last_date).concat(_END) >= search.since)
    if search.until:
        query = query.where(Game.date != "", Game.date <= search.until + _END)
    if search.rules:
        query = query.where(Game.rules == search.rules)
    for column, text in ((Game.place, search.place), (Game.words, search.text)):
        for word in dict.fromkeys(searchable(text).split()):
            query = query.where(func.instr(column, word) > 0)  # Unlike LIKE, it has no wildcards.
    return set(session.exec(query))


def searchable(text: str) -> str:
    return bare_name(without_brackets(_unicode(text)))


def _unicode(text: str) -> str:
    return text.encode(errors="replace").decode()


def words_of(record: Record) -> str:
    words = [record.title, record.place, record.date.text if record.date else ""]
    for line in record.lines:
        match line.says:
            case s.Note(text) | s.Speech(_, text) | s.Story(text) | s.Photo(_, text):
                words.append(text)
            case s.Detail(_, text) | s.Field("Source", text):
                words.append(text)
    return searchable(" ".join(words))


class Matches(NamedTuple):
    """Both are oldest first."""

    games: list[GameSummary]  # those that match, with each player under their own name
    everything: list[GameSummary]  # with the names as written


def find_games(archive: Archive, search: Filters) -> Matches:
    """Only records that have changed since the last time are replayed."""
    paths = archive.records()
    database = archive.derived / "index.sqlite"
    try:
        if paths:
            database.parent.mkdir(parents=True, exist_ok=True)
            with locked(database, wait=120):
                return _healing(archive, paths, search, database)
    except (OSError, SQLAlchemyError, ArchiveError):
        pass  # Nowhere to write, or a full disk: the answer does not need to be kept.
    return _answer(archive, paths, search, None)


def _healing(archive: Archive, paths: list[Path], search: Filters, database: Path) -> Matches:
    try:
        return _answer(archive, paths, search, database)
    except _DAMAGE:
        for damaged in database.parent.glob(f"{database.name}*"):
            damaged.unlink()
        return _answer(archive, paths, search, database)


def _answer(archive: Archive, paths: list[Path], search: Filters, database: Path | None) -> Matches:
    people = archive.settings.people
    engine = create_engine(URL.create("sqlite", database=str(database) if database else None))
    try:
        SQLModel.metadata.create_all(engine)
        with Session(engine, autoflush=False) as session:
            everything = sorted(_refresh(session, archive, paths), key=lambda game: game.order)
            session.commit()
            wanted = matching_files(session, search, people)
    finally:
        engine.dispose()
    games = spelled_alike(game.with_people(people) for game in everything)
    return Matches([game for game in games if json.dumps(game.file) in wanted], everything)


def _refresh(session: Session, archive: Archive, paths: list[Path]) -> list[GameSummary]:
    settings = archive.settings
    if _changed(session, "rules", program_stamp() + ascii((dict(settings.rule_sets), settings.default_rules))):
        session.exec(delete(Seat))
        session.exec(delete(Game))
    if _changed(session, "people", settings.source):
        session.exec(delete(Seat))
    files = {json.dumps(archive.name_of(path)): (path, file_stamp(path)) for path in paths}
    kept = {}
    for file, stamp, summary in session.exec(select(Game.file, Game.stamp, Game.summary)).all():
        if file in files and stamp == files[file][1]:
            kept[file] = GameSummary.unpacked(json.loads(summary))
        else:
            session.exec(delete(Seat).where(col(Seat.file) == file))
            session.exec(delete(Game).where(col(Game.file) == file))
    new = {file: _add(session, archive, *files[file]) for file in files if file not in kept}
    games = kept | new
    for file in games.keys() - set(session.exec(select(Seat.file).distinct())):
        session.add_all(_seats(file, games[file], settings.people))
    return list(games.values())


def _changed(session: Session, subject: str, text: str) -> bool:
    digest = hashlib.sha256(text.encode()).hexdigest()
    old = session.get(Stamp, subject)
    if old and old.digest == digest:
        return False
    session.merge(Stamp(subject=subject, digest=digest))
    return True


def _add(session: Session, archive: Archive, path: Path, stamp: str) -> GameSummary:
    record = read_record(path)
    game = summarise(archive.name_of(path), archive.replay(record))
    session.add(
        Game(
            file=json.dumps(game.file),
            stamp=stamp,
            date=game.sort_date,
            last_date=game.last_date or game.sort_date,
            rules=game.rules,
            place=searchable(game.place),
            words=words_of(record),
            summary=json.dumps(game.packed()),
        )
    )
    return game


def _seats(file: str, game: GameSummary, people: People) -> list[Seat]:
    own_names = people.at_one_table(game.players, game.year)
    seats = {fold(name): fold(person) for name, person in own_names.items()}
    seats = {fold(name): fold(people.name_of(name, game.year)) for name in game.people} | seats
    return [Seat(file=file, name=name, person=person) for name, person in seats.items()]
