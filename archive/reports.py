"""What `rummy check` says of a game: for people, and as JSON."""

from __future__ import annotations

import unicodedata
from typing import Any

import click

from engine.cards import RANK_LETTERS
from engine.problems import Problem
from engine.replay.results import Replay

_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}
_WIDEST_EXCERPT = 160


def game_json(file: str, game: Replay) -> dict[str, Any]:
    return {
        "file": file,
        "valid": game.valid,
        "winner": game.winner,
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
        "problems": [_problem_json(problem) for problem in game.problems],
    }


def _problem_json(problem: Problem) -> dict[str, Any]:
    return {
        "severity": problem.severity,
        "code": problem.code.value,
        "line": problem.line,
        "column": problem.column,
        "message": problem.message,
        "details": list(problem.details),
        "remedy": problem.remedy,
        "fixes": [{"line": fix.line, "text": fix.text} for fix in problem.fixes],
    }


def printable(text: str) -> str:
    """Someone's text with nothing in it that a terminal would act on."""
    return "".join(" " if unicodedata.category(character) in ("Cc", "Cs") else character for character in text)


def width_of(text: str) -> int:
    """In a terminal's columns."""
    marks = ("Mn", "Me", "Cf")
    return sum(0 if unicodedata.category(c) in marks else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def headline(file: str, problem: Problem) -> str:
    label = click.style(f"{problem.severity}[{problem.code}]", fg=_COLOURS[problem.severity], bold=True)
    return f"{printable(file)}:{problem.line}:{problem.column}: {label}: {printable(problem.message)}"


def problem_text(file: str, problem: Problem, game: Replay) -> str:
    """The place, the excerpt, the state that explains it, then the remedy."""
    lines = [headline(file, problem)]
    if problem.line <= len(game.record.lines) and game.record.lines[problem.line - 1].text.strip():
        lines += _excerpt(problem, printable(game.record.lines[problem.line - 1].text))
    advice = list(problem.details)
    if problem.fixes:
        best, *others = problem.fixes
        advice.append(f"{best.reason} The hand then replays, and agrees with the paper.")
        advice += [f"Or: {fix.reason}" for fix in others]
    advice += problem.remedy.splitlines()
    return "\n".join([*lines, *(f"  {printable(line)}" for line in advice)])


def _excerpt(problem: Problem, text: str) -> list[str]:
    start = problem.column - 1 if problem.width else len(text) - len(text.lstrip())
    end = start + problem.width if problem.width else len(text.rstrip())
    skipped = max(0, start - _WIDEST_EXCERPT // 2) if len(text) > _WIDEST_EXCERPT else 0
    text, start, end = text[skipped : skipped + _WIDEST_EXCERPT], start - skipped, end - skipped
    underline = click.style("^" * max(width_of(text[start:end]), 1), fg=_COLOURS[problem.severity])
    return [f"{problem.line:>5} | {text}", f"{'':>5} | {' ' * width_of(text[:start])}{underline}"]
