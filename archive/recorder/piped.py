"""Notation lines that arrive from another program."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from io import BytesIO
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
_GOOD_LINES_FOR_ONE_MORE = 4


class Report(NamedTuple):
    about: Problem | str
    source: str = ""  # where a problem is
    is_error: bool = False
    advice: Sequence[str] = ()


def _arrivals(stream: Iterable[bytes]) -> Iterator[list[str]]:
    """Yield the whole lines that each piece of a stream brings."""
    unfinished = bytearray()
    for piece in stream:
        whole, line_end, rest = piece.rpartition(b"\n")
        if line_end:
            yield _decoded(bytes(unfinished) + whole + line_end)
            unfinished.clear()
        unfinished += rest
    yield _decoded(bytes(unfinished))


def _decoded(lines: bytes) -> list[str]:
    texts = (file.text if (file := decoded(raw)) else "\0" for raw in BytesIO(lines))  # Which is refused as not text.
    return [line for text in texts for line in split_lines(text)]


def append_lines(book: Session, stream: Iterable[bytes]) -> Iterator[Report]:
    """Each good line is saved before more is waited for. Stops at one that cannot be saved.

    Judging and saving take as long as the record is. So while all goes well, ever more of the lines that have already
    arrived are taken together; and after any trouble they are taken one by one again.
    """
    name = shown(book.path)
    old_errors = [problem for problem in book.game.problems if problem.severity == "error" and any(book.lines)]
    yield from (Report(problem, name) for problem in old_errors)
    waiting: list[str] = []  # a title or remarks, which are not a record until something follows them
    number = good_run = 0
    for arrived in _arrivals(stream):
        start = number
        while texts := arrived[number - start : number - start + 1 + good_run // _GOOD_LINES_FOR_ONE_MORE]:
            if book.reread():
                yield Report(f"{name} was changed elsewhere, and has been read again.")
            try:
                reports = _append(book, waiting, number + 1, texts)
            except ChangedElsewhere:
                continue  # Between that reading and the save, so the lines are judged again.
            if reports is not None:
                yield from reports
                number += len(texts)
            is_good = reports is not None and not any(report.is_error for report in reports)
            good_run = good_run + len(texts) if is_good else 0
    if any(map(str.strip, waiting)):
        message = "nothing was written, because no line had a key, as 'Players: Mom, Dad' has"
        yield Report(Problem(Code.SYNTAX, number, message), _INPUT, is_error=True)
    unmet = [problem for problem in book.game.problems if _is_premature(book, problem) and problem not in old_errors]
    yield from (Report(problem, name, has_errors([problem])) for problem in unmet)


def _append(book: Session, waiting: list[str], number: int, texts: list[str]) -> list[Report] | None:
    """Return None if there are several lines and one is at fault, since it is not known which."""
    text, *others = texts
    if any(printable(each) != each.replace("\t", " ") for each in texts):
        problem = Problem(Code.SYNTAX, number, "this has a character in it that is not text")
        return None if others else [_refusal(problem, number, text)]
    lines = [*book.lines, *waiting, *texts]
    if _has_no_key(book.trial(lines)):
        waiting += texts
        return []
    if errors := [error for error in book.errors_in(lines) if not _is_premature(book, error)]:
        return None if others else [_refusal(problem, number, text) for problem in book.refusal(lines, errors).problems]
    try:
        change = book.commit(lines)
    except ChangedElsewhere:
        raise
    except ArchiveError as error:
        if others:
            return None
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
