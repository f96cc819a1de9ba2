"""Checks a record where it lies: the game, and the media that it names."""

from __future__ import annotations

from pathlib import Path

from archive.folder import Archive
from engine.notation.record import Record
from engine.notation.statements import Audio, Photo
from engine.replay.results import Replay


def check_record(archive: Archive, path: Path, record: Record) -> Replay:
    game = archive.replay(record, advise=True)
    if not record.too_new and any(line.time or isinstance(line.says, Audio | Photo) for line in record.lines):
        from archive.audio.checks import media_problems  # Most records have none, and start-up time matters.

        game.problems = sorted(
            [*game.problems, *media_problems(archive, path, record)], key=lambda problem: problem.line
        )
    return game
