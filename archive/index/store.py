"""Keeps the index in step with the records, and answers from it."""

from __future__ import annotations

import hashlib
import json
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import URL, delete
from sqlalchemy.exc import SQLAlchemyError
from sqlmodel import Session, SQLModel, col, create_engine, select

from archive.errors import ArchiveError
from archive.folder import Archive, file_stamp
from archive.index.search import Search, matching_files, searchable, words_of
from archive.index.tables import Game, Seat, Stamp
from archive.people import People
from archive.record_file import read_record
from archive.resources import program_stamp
from archive.saving import locked
from archive.summaries import GameSummary, spelled_alike, summarise
from engine.notation.text import fold

_DAMAGE = (SQLAlchemyError, ValueError, TypeError, KeyError)


class Found(NamedTuple):
    """Both are oldest first."""

    games: list[GameSummary]  # those that match, with each player under their own name
    everything: list[GameSummary]  # with the names as written


def find_games(archive: Archive, search: Search) -> Found:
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


def _healing(archive: Archive, paths: list[Path], search: Search, database: Path) -> Found:
    try:
        return _answer(archive, paths, search, database)
    except _DAMAGE:
        for damaged in database.parent.glob(f"{database.name}*"):
            damaged.unlink()
        return _answer(archive, paths, search, database)


def _answer(archive: Archive, paths: list[Path], search: Search, database: Path | None) -> Found:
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
    return Found([game for game in games if json.dumps(game.file) in wanted], everything)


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
            kept[file] = GameSummary.from_json(json.loads(summary))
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
            rules=game.rules,
            place=searchable(game.place),
            words=words_of(record),
            summary=json.dumps(game.to_json()),
        )
    )
    return game


def _seats(file: str, game: GameSummary, people: People) -> list[Seat]:
    own_names = people.at_one_table(game.players, game.year)
    return [Seat(file=file, name=fold(name), person=fold(person)) for name, person in own_names.items()]
