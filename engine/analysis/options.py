"""Every way in which cards of a hand could go down together: as a new spread, or on one spread of the table.

A whole turn's play is a choice of such options that share no card and no spread. What a player has to spend is packed
into one number, with a field of bits for each kind of card and each spread, so that spending is one subtraction.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from engine.cards import ACE, DECK, JOKER, RANKS, SUITS, Card, card_of, in_order
from engine.melds import SMALLEST_SPREAD
from engine.pack import Pack
from engine.position import Position
from engine.spreads import (
    LONGEST_RUN,
    Played,
    Spread,
    card_at,
    fits,
    places_beyond,
    room_in,
    run_places,
    suits_allowed,
)

FIELD_BITS = 6  # room for the 16 jokers of the largest pack, and a bit to borrow from


class Option(NamedTuple):
    need: int = 0  # what it spends, packed
    loss: int = 0  # how far its cards score below the most that they could
    wilds: int = 0  # how many of them are wild cards
    naturals: int = 0  # how many of them stand for themselves
    places: tuple[tuple[int, Card], ...] = ()  # for each card in playing order, its kind and what it stands for
    on: int | None = None  # the index of the spread that it is laid on


class Options:
    """`shunned` is a card that must not fit any spread that an option leaves, because it is to be the last discard.

    With `all_go`, no card will be kept for its points, so wilds of different values can take each other's places.
    """

    def __init__(self, position: Position, shunned: Card | None = None, *, all_go: bool = False) -> None:
        self.position, self.pack, self.shunned, self._all_go = position, position.pack, shunned, all_go
        held = [card for card in in_order(position.hand.cards) if card.known]
        plain = [card for card in held if not self.pack.could_be_wild(card)]
        wild: dict[object, list[Card]] = {}
        for card in held:
            if self.pack.could_be_wild(card):
                wild.setdefault(self._sameness(card), []).append(card)
        self._kind_of = {card: kind for kind, card in enumerate(dict.fromkeys(plain))}
        # The cards of each kind can take each other's places. The wild kinds come last, and then the spreads.
        self.kinds = [*([card] * plain.count(card) for card in self._kind_of), *wild.values()]
        self.wild_kinds = range(len(self._kind_of), len(self.kinds))
        self._kind_of_any = {card: kind for kind, cards in enumerate(self.kinds) for card in cards}
        self.wilds = len(held) - len(plain)
        self.worth = [_most_points(self.pack, cards[0]) for cards in self.kinds]
        self._about = [
            (cards[0], 1 << FIELD_BITS * kind, kind in self.wild_kinds, self.pack.value_is_fixed(cards[0]))
            for kind, cards in enumerate(self.kinds)
        ]
        counts = [*map(len, self.kinds), *[1] * len(position.spreads)]
        self.start = sum(count << FIELD_BITS * field for field, count in enumerate(counts))
        self.guards = sum(1 << FIELD_BITS * (field + 1) - 1 for field in range(len(counts)))
        # A run of six is two runs of three, unless each would need naturals or the extra ends would matter.
        self._splits = not self.pack.rules.naturals and shunned is None

    def _sameness(self, card: Card) -> object:
        duty = self.position.obligation
        if card is self.shunned or self.pack.rules.naturals or (duty and card in duty.taken):
            return card
        if self._all_go and self.pack.value_is_fixed(card):
            return None
        return card if card is JOKER else self.pack.table_value(card, card, False)

    def kind_of(self, card: Card) -> int:
        return self._kind_of_any[card]

    def spread_field(self, index: int) -> int:
        return 1 << FIELD_BITS * (len(self.kinds) + index)

    def cards_of(self, option: Option) -> list[Card]:
        left = [iter(cards) for cards in self.kinds]
        return [next(left[kind]) for kind, _ in option.places]

    def _grown(self, options: Iterable[Option], kinds: Iterable[int], part: Card, low: bool = False) -> list[Option]:
        """Each option with one more card, of any of some kinds, standing for `part`."""
        spendable, guards = self.start | self.guards, self.guards
        best: dict[tuple[int, int], Option] = {}
        for kind in kinds:
            card, unit, wild, is_fixed = self._about[kind]
            natural = self.pack.rules.naturals > 0 and card.could_be(part)
            short = 0 if is_fixed else self.worth[kind] - self.pack.table_value(card, part, low)
            for need, loss, wilds, naturals, places, on in options:
                if (spendable - need - unit) & guards == guards:
                    key = need + unit, naturals + natural
                    if key not in best or loss + short < best[key].loss:
                        best[key] = Option(key[0], loss + short, wilds + wild, key[1], (*places, (kind, part)), on)
        return list(best.values())

    def _at_place(self, options: list[Option], part: Card, low: bool) -> list[Option]:
        own = self._kind_of.get(part)
        return self._grown(options, self.wild_kinds if own is None else (own, *self.wild_kinds), part, low)

    def _of_rank(self, begun: Option, rank: Card, room: int, there: Sequence[Played] = ()) -> Iterator[Option]:
        """Every way to add up to `room` cards to a set that has some cards `there` already."""
        kinds = [*(kind for card, kind in self._kind_of.items() if card.rank == rank.rank), *self.wild_kinds]
        options = [begun]
        for _ in range(room):
            options = self._grown(options, kinds, rank)
            if self.pack.rules.set_suits == "different":
                old = [played.card for played in there]
                options = [option for option in options if suits_allowed(self.pack, old + self.cards_of(option))]
            if not options:
                return
            for option in options:
                if not self.shunned or not self._is_spoilt(Spread("set", 0, (*there, *self._played(option)))):
                    yield option

    def _played(self, option: Option) -> list[Played]:
        return [Played(card, part, 0) for card, (_, part) in zip(self.cards_of(option), option.places, strict=True)]

    def _is_spoilt(self, spread: Spread) -> bool:
        return self.shunned is not None and fits(self.pack, spread, self.shunned)

    def _run_is_spoilt(self, suit: str, low: int, length: int) -> bool:
        if self.shunned is None:
            return False
        parts = [card_at(place, suit) for place in range(low, low + length)]
        return self._is_spoilt(Spread("run", 0, tuple(Played(part, part, 0) for part in parts), low))

    def melds(self, containing: Card | None = None, spare_places: int = 0) -> Iterator[Option]:
        """New spreads. `containing` keeps to that card's rank and suit, and `spare_places` allows longer runs."""
        anchor = None if containing is None or self.pack.could_be_wild(containing) else containing
        fewest = self.pack.rules.naturals
        held_ranks = [cards[0].rank for cards in self.kinds[: self.wild_kinds.start] for _ in cards]
        for rank in [anchor.rank] if anchor else RANKS:
            if held_ranks.count(rank) + self.wilds >= SMALLEST_SPREAD:
                for option in self._of_rank(Option(), card_of(rank), self.pack.rules.set_max):
                    if len(option.places) >= SMALLEST_SPREAD and option.naturals >= fewest:
                        yield option
        longest = min(2 * SMALLEST_SPREAD - 1 + spare_places, LONGEST_RUN) if self._splits else LONGEST_RUN
        for suit in anchor.suit if anchor else SUITS:
            yield from (option for option in self._runs(suit, longest) if option.naturals >= fewest)

    def _runs(self, suit: str, longest: int) -> Iterator[Option]:
        places = run_places(self.pack.rules)
        held = [card_at(place, suit) in self._kind_of for place in range(len(RANKS) + SMALLEST_SPREAD)]
        for low in RANKS:
            if low not in places or sum(held[low : low + SMALLEST_SPREAD]) + self.wilds < SMALLEST_SPREAD:
                continue
            options = [Option()]
            for length, place in enumerate(range(low, min(low + longest, places.stop)), 1):
                part = card_at(place, suit)
                # An ace is low only when another card follows it.
                ending = self._at_place(options, part, False)
                if not ending:
                    break
                if length >= SMALLEST_SPREAD and not self._run_is_spoilt(suit, low, length):
                    yield from ending
                options = self._at_place(options, part, True) if part.rank == ACE else ending

    def lay_offs(self) -> Iterator[Option]:
        """On each spread but a loose one, whose shape is not known."""
        for index, spread in enumerate(self.position.spreads):
            begun, room = Option(self.spread_field(index), on=index), room_in(self.pack.rules, spread)
            if spread.kind == "set":
                yield from self._of_rank(begun, spread.cards[0].stands_for, room, spread.cards)
            elif spread.kind == "run":
                yield from self._extensions(begun, spread, room)

    def _extensions(self, begun: Option, run: Spread, room: int) -> Iterator[Option]:
        above, below = places_beyond(self.pack.rules, run)
        if self._splits:
            above, below = above[: SMALLEST_SPREAD - 1], below[: SMALLEST_SPREAD - 1]
        upwards = [begun]
        for up in range(len(above) + 1):
            if up:
                upwards = self._at_place(upwards, card_at(above[up - 1], run.suit), False)
            options = upwards
            for down in range(min(len(below), room - up) + 1):
                if down:
                    # The last free place is at both ends at once, and a card for it goes on the high one.
                    goes_high = up + down == room and run.high + up + 1 in run_places(self.pack.rules)
                    part = card_at(below[down - 1], run.suit)
                    options = self._at_place(options, part, part.rank == ACE and not goes_high)
                if not options:
                    break
                if up + down and not self._run_is_spoilt(run.suit, run.low - down, len(run.cards) + up + down):
                    yield from options


@lru_cache(maxsize=2048)
def _most_points(pack: Pack, card: Card) -> int:
    parts = [*DECK, *map(card_of, RANKS)] if card is JOKER else [card]
    return max(pack.table_value(card, part, low) for part in parts for low in (False, part.rank == ACE))


def cheapest(options: Iterable[Option]) -> list[Option]:
    """One for each thing that can be spent: the one that loses least."""
    best: dict[int, Option] = {}
    for option in options:
        if option.need not in best or option.loss < best[option.need].loss:
            best[option.need] = option
    return list(best.values())
