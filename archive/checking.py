"""Checks a record where it lies: the game, its players' names, and the media that it names."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from archive.store.folder import Archive, wish_in_path
from engine.cards import RANK_LETTERS
from engine.checker.results import Replay
from engine.notation.record import Record
from engine.notation.statements import Audio, Photo, Players
from engine.privacy.marks import marks_of
from engine.privacy.withheld import doubt_warnings, own_silences, withheld_lines
from engine.problems import Code, Problem


def check_record(archive: Archive, path: Path, record: Record, earlier: Replay | None = None) -> Replay:
    game = archive.replay(record, advise=True, earlier=earlier)
    if record.too_new:
        return game
    if any(line.time or isinstance(line.says, Audio | Photo) for line in record.lines):
        from archive.audio.tapes import media_problems  # Most records have none, and start-up time matters.

        game.problems += media_problems(archive, path, record)
    if archive.settings.people.names:
        game.problems += _name_problems(archive, record)
    game.problems += _privacy_warnings(archive, path, record)
    game.problems.sort(key=lambda problem: problem.line)
    return game


def _privacy_warnings(archive: Archive, path: Path, record: Record) -> list[Problem]:
    """Those that the record shows by itself. A build adds those that depend on other records."""
    marks = marks_of(record)
    warnings = list(marks.warnings)
    if any(marks.private) and marks.extent != "no" and not marks.doubt:
        warnings += doubt_warnings(record, withheld_lines(record, marks, own_silences(marks)))
    if (named := wish_in_path(archive, path)) and not record.header.publish:
        warnings.append(named)
    return warnings


def _name_problems(archive: Archive, record: Record) -> list[Problem]:
    from archive.store.people import doubts_at_table

    year = record.header.year
    first_seated = {
        name: line for line in reversed(record.lines) if isinstance(line.says, Players) for name in line.says.names
    }
    return [
        first_seated[name].problem(Code.BAD_HEADER, doubt, "warning")
        for name, doubt in doubts_at_table(record.players, year, archive.settings.people)
        if name in first_seated
    ]


def game_json(file: str, game: Replay) -> dict[str, Any]:
    return {
        "file": file,
        "valid": game.valid,
        "winner": game.winner,
        "winners": list(game.winners),
        "totals": game.totals,
        "hands": [
            {
                "number": hand.number,
                "wild": RANK_LETTERS.get(hand.wild_rank or 0),
                "out": hand.out,
                "scores": hand.scores,
            }
            for hand in game.hands
        ],
        "problems": [problem_json(problem) for problem in game.problems],
    }


def problem_json(problem: Problem) -> dict[str, Any]:
    return {
        "severity": problem.severity,
        "code": problem.code.value,
        "line": problem.line,
        "column": problem.column,
        "message": problem.message,
        "details": list(problem.details),
        "remedy": problem.remedy,
        "fixes": [{"line": fix.line, "text": fix.text, "reason": fix.reason} for fix in problem.fixes],
    }
