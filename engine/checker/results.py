"""What a replay gives back. None always means unknown."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from engine.checker.facts import Facts
from engine.checker.findings import Failure
from engine.checker.ledger import Ledger
from engine.checker.search import Step
from engine.notation.record import HandRecord, Record
from engine.problems import Problem, has_errors
from engine.rules import Rules
from engine.table.moves import Move
from engine.table.points import Points
from engine.table.position import Position
from engine.wording import counted

Checked = Literal["replayed", "counted", "paper"]


class ReplayedMove(NamedTuple):
    """One move of a replayed hand, and the table after it."""

    line: int
    seat: int
    move: Move
    position: Position


class Outcome(NamedTuple):
    """How a hand ended, as far as its cards show."""

    scores: Mapping[str, int | None]
    checked: Checked = "paper"
    out: str | None = None
    nobody_out: bool = False
    possible: Mapping[str, Points] = {}
    assumed: frozenset[str] = frozenset()
    problems: Sequence[Problem] = ()
    failure: Failure | None = None


@dataclass(frozen=True, slots=True)
class HandResult:
    """One hand, checked and scored. Players are named, and `scores` has just those who sat in it."""

    written: HandRecord
    facts: Facts
    scores: dict[str, int | None]
    totals: dict[str, int | None]
    ledger: Ledger | None = None  # after this hand, from which the next can be checked
    adjustments: dict[str, int] = field(default_factory=dict)
    dealer: str | None = None
    wild_rank: int | None = None
    out: str | None = None
    nobody_out: bool = False
    checked: Checked = "paper"
    finished: bool = True
    broken: bool = False
    problems: Sequence[Problem] = ()
    failure: Failure | None = None
    # The table as it was dealt, whether or not any turns follow; and the same, if they were replayed.
    dealt: Position | None = None
    opening: Position | None = None
    moves: Sequence[ReplayedMove] = ()
    steps: Sequence[Step] = ()  # what any reading of its turns has to get through
    # What a score or a total should have been, where the paper's figure stands by `(sic)`.
    right_scores: dict[str, int] = field(default_factory=dict)
    right_totals: dict[str, int] = field(default_factory=dict)
    # What is uncertain.
    possible: Mapping[str, Points] = field(default_factory=dict)  # what the replayed cards allow each score to be
    assumed: frozenset[str] = frozenset()  # whose score rests on the preferred reading alone
    unconfirmed: bool = False  # whether the table's shape had to be left out

    @property
    def number(self) -> int:
        """The hand's number in the record."""
        return self.written.number

    def table_at(self, line: int) -> Position | None:
        """Return the table as it stood after a line, if the hand is replayed turn by turn."""
        return next((move.position for move in reversed(self.moves) if move.line <= line), self.opening)


@dataclass(slots=True)
class Replay:
    """A whole game, checked and scored.

    `rules` is None for a tape with no game, or where the header does not say what was played.
    """

    record: Record
    rules: Rules | None = None
    hands: list[HandResult] = field(default_factory=list)
    carried: dict[str, int | None] = field(default_factory=dict)  # the totals before the first hand
    totals: dict[str, int | None] = field(default_factory=dict)
    winner: str | None = None
    problems: list[Problem] = field(default_factory=list)

    def __repr__(self) -> str:
        counts = f"{counted(len(self.hands), 'hand')}, {counted(len(self.problems), 'problem')}"
        return f"<Replay of {self.record.title or 'a game'!r}: {counts}, totals {self.totals}>"

    @property
    def valid(self) -> bool:
        """Whether the game could have happened as it is written."""
        return not has_errors(self.problems)

    def hand_at(self, line: int) -> HandResult | None:
        """Return the hand that a line of the record belongs to."""
        return next((hand for hand in reversed(self.hands) if hand.written.heading.number <= line), None)
