"""Spreads on the table, and where a card can be added to one."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from engine.cards import ACE, RANK_LETTERS, Card, card_of
from engine.moves import Named
from engine.pack import Pack
from engine.rules import Rules

LONGEST_RUN = 13
# A card's place in a run is its rank, and 14 for a high ace. Places go on past both ends where runs turn the corner.
_PLACES = {"low": range(1, 14), "high": range(2, 15), "either": range(1, 15), "wrap": range(-13, 28)}


class Played(NamedTuple):
    """A card on the table. It lies in front of `seat`, and scores for them."""

    card: Card
    stands_for: Card
    seat: int
    below_two: bool = False

    @property
    def is_stand_in(self) -> bool:
        return not self.card.could_be(self.stands_for)

    def __str__(self) -> str:
        if not self.is_stand_in:
            return str(self.card)
        return f"{self.card}={self.stands_for if self.stands_for.known else RANK_LETTERS[self.stands_for.rank]}"


class Spread(NamedTuple):
    """A set, in the order played; a run, from its `low` place up; or a loose spread, which anything fits."""

    kind: Literal["set", "run", "loose"]
    owner: int
    cards: tuple[Played, ...]
    low: int = 0

    @property
    def high(self) -> int:
        return self.low + len(self.cards) - 1

    @property
    def suit(self) -> str:
        return self.cards[0].stands_for.suit

    def has(self, card: Card) -> bool:
        """Whether it could hold that card, or a wild for it."""
        return any((played.card.faces | played.stands_for.faces) & card.faces for played in self.cards)

    def __str__(self) -> str:
        return " ".join(map(str, self.cards))


def run_places(rules: Rules) -> range:
    return _PLACES[rules.ace]


@cache
def card_at(place: int, suit: str) -> Card:
    return card_of((place - 1) % 13 + 1, suit)


def could_stand_for(pack: Pack, named: Named) -> int:
    """The faces that a card being played could take the part of."""
    card, declared = named
    faces = -1 if card.faces & pack.wild_faces else card.faces
    return faces & declared.faces if declared else faces


def suits_allowed(pack: Pack, cards: list[Card]) -> bool:
    """Whether these cards may share a set, as far as their suits go."""
    if pack.rules.set_suits == "any":
        return True
    naturals = [card for card in cards if not pack.could_be_wild(card)]
    suits = [card.suit for card in naturals if card.suit]
    return len(naturals) <= 4 and len(suits) == len(set(suits))


def room_in(rules: Rules, spread: Spread) -> int:
    return (rules.set_max if spread.kind == "set" else LONGEST_RUN) - len(spread.cards)


def places_beyond(rules: Rules, spread: Spread) -> tuple[range, range]:
    """The free places of a run, outwards from its high end and from its low end."""
    places, room, low, high = run_places(rules), room_in(rules, spread), spread.low, spread.high
    return range(high + 1, min(high + room + 1, places.stop)), range(low - 1, max(low - room, places.start) - 1, -1)


def extended(spread: Spread, card: Card, place: int, seat: int) -> Spread:
    """A run with a card added at the place next to one of its ends."""
    stands_for = card_at(place, spread.suit)
    if place < spread.low:
        return Spread(
            "run", spread.owner, (Played(card, stands_for, seat, stands_for.rank == ACE), *spread.cards), place
        )
    return Spread("run", spread.owner, (*spread.cards, Played(card, stands_for, seat)), spread.low)


def loosened(spread: Spread, played: Played) -> Spread:
    """A spread with a card added whether or not it fits."""
    return Spread("loose", spread.owner, (*spread.cards, played))


def lay_offs(
    pack: Pack, spread: Spread, named: Named, seat: int, others: tuple[Named, ...] = ()
) -> Iterator[tuple[Spread, tuple[Named, ...]]]:
    """Each way to add a card to a set or a run, high end first, with what is left of `others`.

    `others` are cards being laid off with this one. They may bridge the gap between it and the end of a run.
    """
    faces = could_stand_for(pack, named)
    if spread.kind == "set":
        rank = spread.cards[0].stands_for
        if (
            faces & rank.faces
            and room_in(pack.rules, spread) > 0
            and suits_allowed(pack, [named.card, *(played.card for played in spread.cards)])
        ):
            yield Spread("set", spread.owner, (*spread.cards, Played(named.card, rank, seat))), others
        return
    suit = spread.suit
    for places in places_beyond(pack.rules, spread):
        for gap, place in enumerate(places[: len(others) + 1]):
            if faces & card_at(place, suit).faces:
                for bridged, left in _bridges(pack, spread, places[:gap], others, seat):
                    yield extended(bridged, named.card, place, seat), left


def _bridges(
    pack: Pack, run: Spread, places: range, cards: tuple[Named, ...], seat: int
) -> Iterator[tuple[Spread, tuple[Named, ...]]]:
    if not places:
        yield run, cards
        return
    for named in dict.fromkeys(cards):
        if could_stand_for(pack, named) & card_at(places[0], run.suit).faces:
            at = cards.index(named)
            longer = extended(run, named.card, places[0], seat)
            yield from _bridges(pack, longer, places[1:], cards[:at] + cards[at + 1 :], seat)


def fits(pack: Pack, spread: Spread, card: Card) -> bool:
    """Whether the rules let this card be laid off on this spread. An illegal spread obliges nobody."""
    return spread.kind != "loose" and any(lay_offs(pack, spread, Named(card), spread.owner))
