"""What an analysis gives back."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from math import sqrt
from typing import Any, Literal

from engine.wording import counted, rounded

Kind = Literal[
    "deal", "first-turn-out", "float", "haul", "caught", "swap",
    "deep-take", "fed", "ace-held", "missed-lay", "missed-out", "missed-take", "missed-points",
    "big-hand", "lead-change", "comeback", "turning-hand", "past-target",
]  # fmt: skip

# Fewer deals than this cannot tell a lucky player from an ordinary one.
_FEWEST_DEALS_JUDGED = 5


@dataclass(frozen=True, slots=True)
class Moment:
    """One sentence about one line of the record.

    `interest`, from 0 to 100, compares moments of any kind. `size` compares those of one kind: the turns of a float so
    far, the points of a haul, what a deep take earned (negative if it cost). It is 0 where the record does not show it.
    """

    kind: Kind
    hand: int
    line: int
    player: str
    text: str
    interest: float
    size: int = 0

    def to_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__slots__}


@dataclass(frozen=True, slots=True)
class Luck:
    """What some deals were worth to one player, in points against the average deal."""

    points: float = 0.0
    deals: int = 0
    variance: float = 0.0  # the sum of each deal's worth squared, since a fair deal is worth 0 on average

    @property
    def error(self) -> float:
        """The standard error of `points`. Fair deals stay within twice this, 19 times in 20."""
        return sqrt(self.variance)

    def to_json(self) -> dict[str, Any]:
        return {"points": self.points, "deals": self.deals, "variance": self.variance, "error": round(self.error, 1)}


def total_luck(parts: Iterable[Luck]) -> Luck:
    """Over several deals or games. Points of different rule sets are on different scales, so sum each set apart."""
    points, deals, variance = 0.0, 0, 0.0
    for part in parts:
        points, deals, variance = points + part.points, deals + part.deals, variance + part.variance
    return Luck(round(points, 1), deals, round(variance, 1))


def luck_sentence(player: str, luck: Luck) -> str:
    if not luck.deals:
        return f"None of {player}'s deals were written down, so luck cannot be judged."
    points = int(rounded(luck.points))
    worth = f"{counted(abs(points), 'point')} {'more' if points > 0 else 'less'} than" if points else "just the"
    found = f"Over {counted(luck.deals, 'deal')}, {player}'s cards were worth {worth} average"
    if luck.deals < _FEWEST_DEALS_JUDGED:
        return f"{found}, but that is too few deals to call anyone lucky or unlucky."
    margin = f"Chance alone gives up to {round(2 * luck.error):,} either way"
    if abs(luck.points) > 2 * luck.error:
        return f"{found}. {margin}, so {player} really was {'lucky' if points > 0 else 'unlucky'}."
    if abs(luck.points) > luck.error:
        return f"{found}. {margin}, so that is only a little {'lucky' if points > 0 else 'unlucky'}."
    return f"{found}. {margin}, so that is ordinary luck."


@dataclass(frozen=True, slots=True)
class Analysis:
    """A game's story: its moments, the chances after each hand, and who had the luck."""

    moments: tuple[Moment, ...] = ()  # all of them, in line order
    best: tuple[Moment, ...] = ()  # the few best, the best first
    # After each finished hand, every player's chance of winning; None where it cannot be known. A tally has none.
    chances: tuple[dict[str, float] | None, ...] = ()
    chance_hands: tuple[int, ...] = ()  # the number of the hand that each of `chances` follows
    luck: dict[str, Luck] = field(default_factory=dict)  # empty if the record shows no deal
    left_out: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        """Return what `rummy analyse` prints as JSON."""
        return {
            "moments": [moment.to_json() for moment in self.moments],
            "best": [moment.to_json() for moment in self.best],
            "chances": list(self.chances),
            "chance_hands": list(self.chance_hands),
            "luck": {player: luck.to_json() for player, luck in self.luck.items()},
            "left_out": list(self.left_out),
        }
