"""The table at one moment of a hand."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal, NamedTuple

from engine.cards import UNKNOWN, Card
from engine.problems import Illegal
from engine.table.holding import Holding
from engine.table.moves import Named
from engine.table.pack import Pack
from engine.table.spreads import Spread


class Phase(Enum):
    DRAW = auto()
    PLAY = auto()
    OVER = auto()


class Obligation(NamedTuple):
    """What a take from the pile requires of the rest of the turn."""

    rule: Literal["keep", "any-play", "new-spread", "from-hand"]
    taken: tuple[Card, ...]
    held_before: Holding
    all_seen: tuple[Card, ...]  # those of `taken` that had no unseen copy, so that no unknown card can be their twin

    @property
    def card(self) -> Card:
        return self.taken[0]


@dataclass(slots=True)
class Position:
    """Any card in it may be unknown. A move changes only its own fresh `copy`, so a position can be kept and shared."""

    pack: Pack
    players: tuple[str, ...]
    hands: tuple[Holding, ...]
    seat: int  # whose turn it is, or -1 if that was not seen; once the hand is over, whose it was
    stock: int
    pile: tuple[Card, ...] = ()  # deepest first
    spreads: tuple[Spread, ...] = ()
    tabled: tuple[Card, ...] = ()  # the cards of all spreads and of `laying`, for quick counting
    phase: Phase = Phase.DRAW
    out: int | None = None
    turns: int = 0  # finished so far
    floating: bool = False  # whether this turn began with no cards
    obligation: Obligation | None = None
    laying: tuple[Named, ...] = ()  # cards of a lay-off that have left the hand and have yet to be placed
    reshuffled: Holding | None = None  # the cards that the stock was remade from, less those drawn by name
    stock_card: Card = UNKNOWN  # what a card of the stock could be
    suitless_ranks: int = 0  # a bit for each rank that has been seen without its suit
    guessed: bool = False  # whether the table's shape is one reading among several
    excused: tuple[Illegal, ...] = ()  # what the table let stand, so far
    opening: bool = False  # whether what is played in this turn has to reach the worth of a first spread

    def copy(self) -> Position:
        # Spelled out, because this runs for every move and `dataclasses.replace` is several times slower.
        return Position(
            self.pack, self.players, self.hands, self.seat, self.stock, self.pile, self.spreads, self.tabled,
            self.phase, self.out, self.turns, self.floating, self.obligation, self.laying, self.reshuffled,
            self.stock_card, self.suitless_ranks, self.guessed, self.excused, self.opening,
        )  # fmt: skip

    @property
    def player(self) -> str:
        return self.players[self.seat]

    @property
    def hand(self) -> Holding:
        return self.hands[self.seat]

    @property
    def is_first_turn(self) -> bool:
        """Whether this is the player's own first turn of the hand."""
        return self.turns < len(self.players)

    def set_hand(self, seat: int, holding: Holding) -> None:
        hands = list(self.hands)
        hands[seat] = holding
        self.hands = tuple(hands)

    def set_spread(self, index: int, spread: Spread) -> None:
        self.spreads = (*self.spreads[:index], spread, *self.spreads[index + 1 :])

    def breach(self, illegal: Illegal, sic: bool) -> None:
        """Refuses a break of the rules, unless the table let it stand."""
        illegal.excusable = True
        if not sic:
            raise illegal
        self.excused += (illegal,)
