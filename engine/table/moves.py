"""What a player can do. A move may leave things open, as a record does: `Lay` need not say where."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

from engine.cards import UNKNOWN, Card

# A spread, by its number in the hand (from 1) or by a card in it.
Target = int | Card


class Named(NamedTuple):
    """A card being played, and what it was said to stand for: a card in a run, a bare rank in a set."""

    card: Card
    stands_for: Card | None = None


@dataclass(frozen=True, slots=True)
class Draw:
    card: Card = UNKNOWN


@dataclass(frozen=True, slots=True)
class Take:
    """With no cards, the top `count`. With one, down to that card. With more, exactly those, deepest first."""

    cards: tuple[Card, ...] = ()
    count: int = 1


@dataclass(frozen=True, slots=True)
class Meld:
    cards: tuple[Named, ...]


@dataclass(frozen=True, slots=True)
class Lay:
    cards: tuple[Named, ...]
    on: Target | None = None


@dataclass(frozen=True, slots=True)
class Swap:
    card: Card
    on: Target | None = None


@dataclass(frozen=True, slots=True)
class Discard:
    card: Card


@dataclass(frozen=True, slots=True)
class EndTurn:
    """Ends a turn that has no discard. `claim` is a last word to be checked, which may also follow a discard."""

    claim: Literal["float", "out"] | None = None


Move = Draw | Take | Meld | Lay | Swap | Discard | EndTurn


# Some cards, or just what they were worth.
Tally = tuple[Named, ...] | int
