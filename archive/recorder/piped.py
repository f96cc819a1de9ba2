"""Notation lines that arrive from another program."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from archive.errors import ArchiveError, shown
from archive.store.files import decoded
from archive.store.records import ChangedElsewhere
from archive.store.session import Session
from engine.checker.results import Replay
from engine.notation.record import split_lines
from engine.notation.statements import Winner
from engine.notation.text import printable
from engine.problems import Code, Problem, has_errors

_INPUT = "<stdin>"


class Report(NamedTuple):
    about: Problem | str
    source: str = ""  # where a problem is
    is_error: bool = False
    advice: Sequence[str] = ()


def _decoded(stream: Iterable[bytes]) -> Iterator[str]:
    for raw in stream:
        yield from split_lines(file.text if (file := decoded(raw)) else "\0")  # Which is refused as not being text.


def append_lines(book: Session, stream: Iterable[bytes]) -> Iterator[Report]:
    """Each good line is saved before the next is read. Stops at one that cannot be saved."""
    name = shown(book.path)
    old_errors = [problem for problem in book.game.problems if problem.severity == "error" and any(book.lines)]
    yield from (Report(problem, name) for problem in old_errors)
    waiting: list[str] = []  # a title or remarks, which are not a record until something follows them
    number = 0
    for number, text in enumerate(_decoded(stream), 1):
        while True:
            if book.reread():
                yield Report(f"{name} was changed elsewhere, and has been read again.")
            with suppress(ChangedElsewhere):  # Between that reading and the save, so the line is judged again.
                yield from _append(book, waiting, number, text)
                break
    if any(map(str.strip, waiting)):
        message = "nothing was written, because no line had a key, as 'Players: Mom, Dad' has"
        yield Report(Problem(Code.SYNTAX, number, message), _INPUT, is_error=True)
    unmet = [problem for problem in book.game.problems if _is_premature(book, problem) and problem not in old_errors]
    yield from (Report(problem, name, has_errors([problem])) for problem in unmet)


def _append(book: Session, waiting: list[str], number: int, text: str) -> list[Report]:
    if printable(text) != text.replace("\t", " "):
        return [_refusal(Problem(Code.SYNTAX, number, "this has a character in it that is not text"), number, text)]
    lines = [*book.lines, *waiting, text]
    if _has_no_key(book.trial(lines)):
        waiting.append(text)
        return []
    if errors := [error for error in book.errors_in(lines) if not _is_premature(book, error)]:
        return [_refusal(problem, number, text) for problem in book.refusal(lines, errors).problems]
    try:
        change = book.commit(lines)
    except ChangedElsewhere:
        raise
    except ArchiveError as error:
        raise ArchiveError(f"{error}; line {number} of the input, and any after it, were not written") from None
    book.forget_edits()
    waiting.clear()
    warnings = [Report(problem, shown(book.path)) for problem in change.problems if problem.severity == "warning"]
    return [*warnings, Report(change.notice)] if change.notice else warnings


def _has_no_key(game: Replay) -> bool:
    is_too_large = any(problem.code is Code.TOO_LARGE for problem in game.problems)
    return not is_too_large and not game.record.has_key


def _is_premature(book: Session, problem: Problem) -> bool:
    """A `Winner:` above the hands is wrong until the last of them has come."""
    lines = book.game.record.lines[problem.line - 1 : problem.line]
    return problem.code is Code.WRONG_RESULT and any(isinstance(line.says, Winner) for line in lines)


def _refusal(problem: Problem, number: int, text: str) -> Report:
    advice = [f"Not written: {text.strip()[:200]}", *problem.details, *problem.remedy.splitlines()]
    return Report(replace(problem, line=number), _INPUT, True, advice)
