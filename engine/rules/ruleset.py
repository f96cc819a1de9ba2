"""A rule set: everything in which one family's rummy differs from another's."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

from engine.cards import Card


class ByPlayers(NamedTuple):
    """A number that depends on the size of the table: `few` for up to `up_to` players, else `many`."""

    few: int
    up_to: int
    many: int

    def at(self, players: int) -> int:
        return self.few if players <= self.up_to else self.many


@dataclass(frozen=True, slots=True)
class Rules:
    """Each field from `decks` on is the house rule of the same name. docs/rules.md says what they mean."""

    name: str
    title: str
    most_players: int
    decks: int | ByPlayers
    jokers: int
    deal: int | ByPlayers | Literal["turn-up"]
    wild: int | Literal["none", "dealt", "dealer"]
    upcard: Literal["yes", "no", "optional"]
    ace: Literal["low", "high", "either", "wrap"]
    set_max: int
    set_suits: Literal["any", "different"]
    naturals: int
    lay_off: Literal["always", "after-own-spread"]
    top_take: Literal["free", "keep", "must-play"]
    deep_take: Literal["from-hand", "new-spread", "any-play"]
    swap: Literal["yes", "no"]
    going_out: Literal["discard", "either"]
    forced_play: Literal["floater", "last-card", "never"]
    first_turn_out: Literal["yes", "with-discard", "no"]
    empty_stock: Literal["reshuffle", "end-hand"]
    caught: Literal["to-winner", "subtract"]
    out_bonus: int
    # Points for whole ranks (`7?`) and for single cards, which outrank them. Of two for the same, the later counts.
    card_points: tuple[tuple[Card, int], ...]
    joker: int
    wild_card: int | None
    low_ace: int | None
    table_joker: int | Literal["as-card"] | None
    target: int | None
    win: Literal["highest", "going-out"]

    def decks_for(self, players: int) -> int:
        return self.decks.at(players) if isinstance(self.decks, ByPlayers) else self.decks

    def deal_for(self, players: int) -> int | None:
        """How many cards each player gets, or None where the face-up card decides."""
        if isinstance(self.deal, ByPlayers):
            return self.deal.at(players)
        return None if self.deal == "turn-up" else self.deal

    @property
    def wild_varies(self) -> bool:
        return self.wild in ("dealt", "dealer")
