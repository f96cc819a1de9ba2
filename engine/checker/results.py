"""What a replay gives back. None always means unknown."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from engine.checker.facts import Facts
from engine.checker.findings import Failure
from engine.checker.ledger import Ledger
from engine.checker.search import Step
from engine.notation.record import HandRecord, Record
from engine.notation.statements import Figures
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


class ReplayedPassage(NamedTuple):
    """Turns that were replayed one after another, from the deal or from a `Resume`."""

    line: int  # of the hand's heading, or of the `Resume`
    opening: Position
    moves: Sequence[ReplayedMove]
    start: Position  # the same as `opening`, or the bare table on which that is set out
    steps: Sequence[Step]  # what any reading has to get through, from `start`
    doubtful: frozenset[int] = frozenset()  # the stated spreads whose shape is a guess

    @property
    def is_resumed(self) -> bool:
        return self.start is not self.opening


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


@dataclass(slots=True)  # Not frozen, which would cost a call for each of its many fields.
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
    dealt: Position | None = None  # the table as it was dealt, whether or not any turns follow
    passages: Sequence[ReplayedPassage] = ()
    moves: Sequence[ReplayedMove] = ()  # those of all the passages
    heard: frozenset[int] = frozenset()  # the lines of play that are fragments: checked, but not replayed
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

    @property
    def opening(self) -> Position | None:
        """The table where its replay starts."""
        return self.passages[0].opening if self.passages else None

    @property
    def is_partial(self) -> bool:
        """Whether it has turns, but not all of them."""
        return bool(self.heard) or (self.facts.gap and any(passage.has_play for passage in self.facts.passages))

    @property
    def extent(self) -> str:
        """How much there is of a hand that `is_partial`, in a few words."""
        if self.checked == "replayed":
            return "replayed from mid-hand"
        return "replayed in part" if self.moves else "heard in part"

    def rough(self, key: str) -> dict[str, int]:
        """Return the figures of its `Score` or `Total` that are only remembered, as in `about 1200`."""
        papers = (line.says for line in self.written.lines if isinstance(line.says, Figures))
        return {player: figure for paper in papers if paper.key == key for player, figure in paper.rough}

    def table_at(self, line: int) -> Position | None:
        """Return the table as it was last known at a line, if the hand is replayed turn by turn."""
        passage = next((passage for passage in reversed(self.passages) if passage.line <= line), None)
        return passage and next((m.position for m in reversed(passage.moves) if m.line <= line), passage.opening)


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
    winner: str | None = None  # None for a shared win too
    problems: list[Problem] = field(default_factory=list)
    winners: tuple[str, ...] = ()  # the winner, or those who shared the win

    def __repr__(self) -> str:
        counts = f"{counted(len(self.hands), 'hand')}, {counted(len(self.problems), 'problem')}"
        return f"<Replay of {self.record.title or 'a game'!r}: {counts}, totals {self.totals}>"

    @property
    def valid(self) -> bool:
        """Whether the game could have happened as it is written."""
        return not has_errors(self.problems)

    @property
    def are_hands_known(self) -> bool:
        """Whether the last hand's number is how many were played. After a carried total, `Hand 1` may not be."""
        has_head_start = any(total != 0 for total in self.carried.values())
        is_renumbered = has_head_start and any(hand.number == 1 for hand in self.hands)
        return not is_renumbered and all(hand.written.is_numbered for hand in self.hands)

    def hand_at(self, line: int) -> HandResult | None:
        """Return the hand that a line of the record belongs to."""
        begun = bisect_right(self.hands, line, key=lambda hand: hand.written.heading.number)
        return self.hands[begun - 1] if begun else None
