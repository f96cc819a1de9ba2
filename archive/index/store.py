"""Keeps the index in step with the records."""

from __future__ import annotations

import hashlib
import json
from pathlib import Path

from sqlalchemy import URL, delete
from sqlalchemy.exc import OperationalError, SQLAlchemyError
from sqlmodel import Session, SQLModel, create_engine, select

from archive.errors import ArchiveError
from archive.folder import Archive, file_stamp
from archive.index.tables import Game, Version
from archive.record_file import read_record
from archive.resources import program_stamp
from archive.saving import locked
from archive.summaries import GameSummary, summarise


def indexed_games(archive: Archive) -> list[GameSummary]:
    """Every record's summary, oldest first. Only records that have changed are replayed."""
    paths = archive.records()
    database = archive.derived / "index.sqlite"
    try:
        if paths:
            database.parent.mkdir(exist_ok=True)
            with locked(database, wait=120):
                return _healing(archive, paths, database)
    except (OSError, OperationalError, ArchiveError):
        pass  # A read-only archive, or a full disk: the answer does not need to be kept.
    return _refreshed(archive, paths, None)


def _healing(archive: Archive, paths: list[Path], database: Path) -> list[GameSummary]:
    try:
        return _refreshed(archive, paths, database)
    except (SQLAlchemyError, ValueError, TypeError, KeyError):
        for damaged in database.parent.glob(f"{database.name}*"):
            damaged.unlink()
        return _refreshed(archive, paths, database)


def _refreshed(archive: Archive, paths: list[Path], database: Path | None) -> list[GameSummary]:
    version = hashlib.sha256((program_stamp() + archive.settings.source).encode()).hexdigest()
    engine = create_engine(URL.create("sqlite", database=str(database) if database else None))
    try:
        SQLModel.metadata.create_all(engine)
        with Session(engine) as session:
            if session.get(Version, version) is None:
                for table in (Version, Game):
                    session.exec(delete(table))
                session.add(Version(stamp=version))
            stale = {game.file: game for game in session.exec(select(Game))}
            summaries = [_summary(archive, path, stale, session) for path in paths]
            for game in stale.values():
                session.delete(game)
            session.commit()
    finally:
        engine.dispose()
    return sorted(summaries, key=lambda summary: summary.order)


def _summary(archive: Archive, path: Path, stale: dict[str, Game], session: Session) -> GameSummary:
    name = archive.name_of(path)
    key = json.dumps(name)  # SQLite refuses a name that is not valid Unicode, and a file can have one.
    game = stale.pop(key, None)
    stamp = file_stamp(path)
    if game and game.stamp == stamp:
        return GameSummary.from_json(json.loads(game.summary))
    summary = summarise(name, archive.replay(read_record(path)))
    session.merge(Game(file=key, stamp=stamp, summary=json.dumps(summary.to_json())))
    return summary
