"""What a player can do. A move may leave things open, as a record does: `Lay` need not say where."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

from engine.cards import SUIT_FACES, SUIT_WORDS, UNKNOWN, Card, rank_plural

WHOLE_PILE = -1


class Described(NamedTuple):
    """A spread as a player speaks of it: Gran's club run, the jacks. `part` is a rank or a suit that it has."""

    owner: str = ""
    kind: Literal["set", "run", ""] = ""
    part: Card = UNKNOWN

    def __str__(self) -> str:
        suits = (SUIT_WORDS[suit] for suit, faces in SUIT_FACES.items() if faces == self.part.faces)
        name = rank_plural(self.part.rank) if self.part.rank else next(suits, self.kind or "spread")
        return f"{self.owner}'s {name}" if self.owner else f"the {name}"


# A spread, by its number in the hand (from 1), by a card in it, or by a description.
Target = int | Card | Described


class Named(NamedTuple):
    """A card being played, and what it was said to stand for: a card in a run, a bare rank in a set."""

    card: Card
    stands_for: Card | None = None


@dataclass(frozen=True, slots=True)
class Draw:
    card: Card = UNKNOWN


@dataclass(frozen=True, slots=True)
class Take:
    """With no cards, the top `count` (or `WHOLE_PILE`). With one, down to that card. With more, all of them."""

    cards: tuple[Card, ...] = ()  # deepest first
    count: int = 1


@dataclass(frozen=True, slots=True)
class Meld:
    cards: tuple[Named, ...]


@dataclass(frozen=True, slots=True)
class Lay:
    cards: tuple[Named, ...]
    on: Target | None = None


@dataclass(frozen=True, slots=True)
class Call(Lay):
    """Calling rummy: between turns, the top discard is laid off for whoever is in `seat`. A record leaves that open."""

    seat: int = -1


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
