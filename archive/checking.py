"""Checks a record where it lies: the game, its players' names, and the media that it names."""

from __future__ import annotations

from pathlib import Path

from archive.folder import Archive, wish_in_path
from engine.notation.record import Record
from engine.notation.statements import Audio, Photo, Players, Publish
from engine.privacy.marks import marks_of
from engine.privacy.withheld import doubt_warnings, own_silences, withheld_lines
from engine.problems import Code, Problem
from engine.replay.results import Replay


def check_record(archive: Archive, path: Path, record: Record) -> Replay:
    game = archive.replay(record, advise=True)
    if not record.too_new and any(line.time or isinstance(line.says, Audio | Photo) for line in record.lines):
        from archive.audio.checks import media_problems  # Most records have none, and start-up time matters.

        game.problems += media_problems(archive, path, record)
    if not record.too_new and archive.settings.people.names:
        game.problems += _name_problems(archive, record)
    if not record.too_new:
        game.problems += _privacy_warnings(archive, path, record)
    game.problems.sort(key=lambda problem: problem.line)
    return game


def _privacy_warnings(archive: Archive, path: Path, record: Record) -> list[Problem]:
    """Those that the record shows by itself. A build adds those that depend on other records."""
    marks = marks_of(record)
    warnings = list(marks.warnings)
    if any(marks.private) and marks.extent != "no" and not marks.doubt:
        warnings += doubt_warnings(record, withheld_lines(record, marks, own_silences(marks)))
    if (named := wish_in_path(archive, path)) and not any(isinstance(line.says, Publish) for line in record.lines):
        warnings.append(named)
    return warnings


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
