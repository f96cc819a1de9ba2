"""Problems, notices and choices, worded for the terminal."""

from __future__ import annotations

import re
from pathlib import Path

import click

from archive.errors import Choice, Notice, shown, worded
from engine.checker.results import Replay
from engine.notation.text import printable, width_of
from engine.problems import Problem

_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}
_WIDEST_EXCERPT = 160


def headline(file: str, problem: Problem) -> str:
    label = click.style(f"{problem.severity}[{problem.code}]", fg=_COLOURS[problem.severity], bold=True)
    return f"{printable(file)}:{problem.line}:{problem.column}: {label}: {printable(problem.message)}"


def error_headlines(file: Path, game: Replay) -> str:
    return "\n".join(headline(str(file), problem) for problem in game.problems if problem.severity == "error")


def problem_text(file: str, problem: Problem, game: Replay) -> str:
    """The place, the excerpt, the state that explains it, then the remedy."""
    lines = [headline(file, problem)]
    if problem.line <= len(game.record.lines) and game.record.lines[problem.line - 1].text.strip():
        lines += _excerpt(problem, printable(game.record.lines[problem.line - 1].text))
    advice = list(problem.details)
    if problem.fixes:
        best, *others = problem.fixes
        advice.append(best.reason)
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


def as_option(choice: Choice) -> str:
    value = str(choice.value)
    option = "-o" if choice.name == "output" else f"--{choice.name}"
    return f"{option} {value}".strip() if re.fullmatch(r"[\w,./-]*", value) else f'{option} "{value}"'


def in_words(text: str) -> str:
    """Return any message with its choices as options, and nothing that a terminal would act on."""
    return "\n".join(map(printable, worded(text, as_option).split("\n")))


def notice_text(notice: Notice) -> str:
    place = [shown(Path(notice.file)) + f":{notice.line}" * bool(notice.line)] if notice.file else []
    label = [f"{notice.severity}[{notice.code}]"] if notice.code else [notice.severity] * (notice.severity != "note")
    lines = [": ".join([*place, *label, in_words(notice.message)]), *in_words(notice.remedy).splitlines()]
    return "\n  ".join(map(printable, lines))
