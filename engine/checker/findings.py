"""How a stage of checking says what it found: notes on what the table let stand, and the failure that ends a hand."""

from __future__ import annotations

from typing import NamedTuple

from engine.notation.statements import Line
from engine.problems import Code, Dispute, Illegal, Problem
from engine.table.position import Position


class Failure(NamedTuple):
    """Where a hand stopped being possible. `action` counts from 0 along the line; `position` is from before it."""

    line: Line
    illegal: Illegal
    action: int | None = None
    position: Position | None = None

    @property
    def problem(self) -> Problem:
        return self.illegal.at(self.line.number)


class Broken(Exception):
    """Ends a stage from deep inside it. The stage returns the failure as part of its value."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.illegal.message)
        self.failure = failure


def impossible(line: Line, code: Code, message: str) -> Broken:
    """Return an error that `(sic)` cannot excuse."""
    return Broken(Failure(line, Illegal(code, message)))


def excused(line: Line, code: Code, message: str, disputes: tuple[Dispute, ...] = ()) -> Problem:
    """Return the note for a break of the rules that the table let stand. Raises `Broken` if the line is not `(sic)`."""
    illegal = Illegal(code, message, excusable=True, disputes=disputes)
    if not line.sic:
        raise Broken(Failure(line, illegal))
    return illegal.at(line.number, "note")
