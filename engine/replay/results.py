"""What a replay gives back."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from engine.moves import Move
from engine.notation.record import HandRecord, Record
from engine.notation.statements import Line
from engine.points import Points
from engine.position import Position
from engine.problems import Code, Illegal, Problem, has_errors
from engine.rules import Rules


class Moment(NamedTuple):
    """One move of a replayed hand, and the table after it."""

    line: int
    seat: int
    move: Move
    position: Position


class Failure(NamedTuple):
    """Where a hand stopped being possible. `action` counts from 0 along the line; `position` is from before it."""

    line: Line
    illegal: Illegal
    action: int | None = None
    position: Position | None = None


class Broken(Exception):
    """Ends the replay of one hand."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.illegal.message)
        self.failure = failure


@dataclass(slots=True)
class HandResult:
    """None always means unknown. Players are named, and `scores` has just those who sat in this hand."""

    written: HandRecord
    scores: dict[str, int | None]
    totals: dict[str, int | None] = field(default_factory=dict)
    adjustments: dict[str, int] = field(default_factory=dict)
    dealer: str | None = None
    wild_rank: int | None = None
    out: str | None = None
    nobody_out: bool = False
    checked: Literal["replayed", "counted", "paper"] = "paper"
    finished: bool = True
    broken: bool = False
    opening: Position | None = None
    moments: list[Moment] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    failure: Failure | None = None
    possible: dict[str, Points] = field(default_factory=dict)  # what the replayed cards allow each score to be
    # What a score or a total should have been, where the paper's figure stands by `(sic)`.
    right_scores: dict[str, int] = field(default_factory=dict)
    right_totals: dict[str, int] = field(default_factory=dict)
    assumed: set[str] = field(default_factory=set)  # whose score rests on the preferred reading alone

    @property
    def number(self) -> int:
        return self.written.number

    def refuse(self, line: Line, code: Code, message: str) -> None:
        """Stops the hand at a break of the rules, or notes it if the line says that the table let it stand."""
        if not line.sic:
            raise Broken(Failure(line, Illegal(code, message, excusable=True)))
        self.problems.append(line.problem(code, message, "note"))


@dataclass(slots=True)
class Replay:
    """A whole game. `rules` is None for a tape with no game, or where the header does not say what was played."""

    record: Record
    rules: Rules | None = None
    hands: list[HandResult] = field(default_factory=list)
    carried: dict[str, int | None] = field(default_factory=dict)  # the totals before the first hand
    totals: dict[str, int | None] = field(default_factory=dict)
    winner: str | None = None
    problems: list[Problem] = field(default_factory=list)

    @property
    def valid(self) -> bool:
        return not has_errors(self.problems)


def impossible(line: Line, code: Code, message: str) -> Broken:
    """An error that `(sic)` cannot excuse."""
    return Broken(Failure(line, Illegal(code, message)))
