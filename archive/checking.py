"""Checks a record where it lies: the game, its players' names, and the media that it names."""

from __future__ import annotations

from pathlib import Path

from archive.folder import Archive
from engine.notation.record import Record
from engine.notation.statements import Audio, Photo, Players
from engine.problems import Code, Problem
from engine.replay.results import Replay


def check_record(archive: Archive, path: Path, record: Record) -> Replay:
    game = archive.replay(record, advise=True)
    if not record.too_new and any(line.time or isinstance(line.says, Audio | Photo) for line in record.lines):
        from archive.audio.checks import media_problems  # Most records have none, and start-up time matters.

        game.problems += media_problems(archive, path, record)
    if not record.too_new and archive.settings.people.names:
        game.problems += _name_problems(archive, record)
    game.problems.sort(key=lambda problem: problem.line)
    return game


def _name_problems(archive: Archive, record: Record) -> list[Problem]:
    from archive.name_doubts import doubts_at_table

    year = record.date.year or None if record.date else None
    first_seated = {
        name: line for line in reversed(record.lines) if isinstance(line.says, Players) for name in line.says.names
    }
    return [
        first_seated[name].problem(Code.BAD_HEADER, doubt, "warning")
        for name, doubt in doubts_at_table(record.players, year, archive.settings.people)
        if name in first_seated
    ]
