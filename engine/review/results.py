"""What a review gives back."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from math import hypot
from typing import Any, Literal, NamedTuple, get_args

from engine.notation.actions import read_actions
from engine.notation.statements import Turn
from engine.table.moves import Discard, Move

Grade = Literal["best", "good", "doubtful", "mistake", "blunder"]
GRADES: tuple[Grade, ...] = get_args(Grade)


class Estimate(NamedTuple):
    value: float = 0.0
    error: float = 0.0  # its standard error

    def plus(self, other: Estimate) -> Estimate:
        return Estimate(self.value + other.value, hypot(self.error, other.error))


def moves_in(written: str) -> tuple[Move, ...]:
    """Return the moves of a decision's play. An `out` after a discard is none."""
    turn = read_actions("", written)
    moves = turn.moves if isinstance(turn, Turn) else ()
    return moves[:-1] if moves[1:] and isinstance(moves[-2], Discard) else moves


class Decision(NamedTuple):
    """Plays are in the notation. A turn has two decisions: how it starts, and all the rest of it."""

    player: str
    kind: Literal[
        "draw", "play", "discard"
    ]  # a `discard` is where the play that it is compared with differs only in that
    played: str
    best: str
    loss: float
    error: float
    unit: Literal["points", "chance"]  # against the table, or of winning the game, out of 100
    grade: Grade
    reason: str
    points: float  # the loss in points, whatever its unit
    plan: str  # the best, with how a take would go on
    rivals: tuple[str, ...]  # where the best is beyond doubt, some that are clearly worse
    clarity: float  # how far the best is ahead, where 1 would be a mistake
    moves: tuple[int, int]  # the first and the last of the hand's moves that it is
    hand: int = 0
    line: int = 0

    @property
    def is_faulted(self) -> bool:
        return self.grade not in ("best", "good")

    @property
    def cost(self) -> str:
        """The loss, with its error."""
        places = int(self.loss < 10)
        unit = "points" if self.unit == "points" else "chances in 100 of winning"
        return f"{self.loss:,.{places}f} ± {self.error:.{places}f} {unit}"


class Showing(NamedTuple):
    """One player's part in one hand, or in several. Luck is in points against the table."""

    decisions: tuple[Decision, ...] = ()
    deal_luck: Estimate = Estimate()
    draw_luck: Estimate = Estimate()
    rollouts: int = 0
    skipped: tuple[str, ...] = ()  # why, for each turn that was not reviewed

    def plus(self, other: Showing) -> Showing:
        return Showing(
            self.decisions + other.decisions,
            self.deal_luck.plus(other.deal_luck),
            self.draw_luck.plus(other.draw_luck),
            self.rollouts + other.rollouts,
            self.skipped + other.skipped,
        )

    @property
    def lost(self) -> float:
        return sum(decision.points for decision in self.decisions)

    @property
    def lost_each(self) -> float:
        return self.lost / max(len(self.decisions), 1)

    @property
    def grades(self) -> dict[Grade, int]:
        counts = Counter(decision.grade for decision in self.decisions)
        return {grade: counts[grade] for grade in GRADES}


class Review(NamedTuple):
    players: dict[str, Showing]  # those of whom anything was reviewed
    left_out: Sequence[str] = ()

    @property
    def decisions(self) -> list[Decision]:
        decisions = (decision for own in self.players.values() for decision in own.decisions)
        return sorted(decisions, key=lambda decision: (decision.hand, decision.moves))

    @property
    def rollouts(self) -> int:
        return sum(own.rollouts for own in self.players.values())

    def to_json(self) -> dict[str, Any]:
        keys = ("line", "hand", "player", "kind", "played", "best", "loss", "error", "unit", "grade", "reason")
        players = {
            player: {
                "decisions": len(own.decisions),
                "grades": own.grades,
                "loss": round(own.lost, 1),
                "loss_per_decision": round(own.lost_each, 2),
                "luck": {
                    name: {"points": round(luck.value, 1), "error": round(luck.error, 1)}
                    for name, luck in (("deal", own.deal_luck), ("draws", own.draw_luck))
                },
            }
            for player, own in self.players.items()
        }
        return {
            "decisions": [{key: getattr(decision, key) for key in keys} for decision in self.decisions],
            "players": players,
            "rollouts": self.rollouts,
            "left_out": list(self.left_out),
        }
