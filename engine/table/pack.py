"""The pack in one hand: how many of each card there are, which are wild, and what each is worth."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, lru_cache
from math import gcd

from engine.cards import ACE, DECK, JOKER, JOKER_RANK, RANK_FACES, RANKS, SOME_WILD, Card, card_of, card_with
from engine.rules import Rules


class Pack:
    """A rule set made definite by the number of players and the wild rank. Get one from `pack_for`."""

    def __init__(self, rules: Rules, players: int, wild_rank: int | None) -> None:
        self.rules = rules
        self.wild_rank = wild_rank
        self.decks = rules.decks_for(players)
        self.jokers = self.decks * rules.jokers
        self.size = self.decks * len(DECK) + self.jokers
        self.wild_faces = (JOKER.faces if self.jokers else 0) | (RANK_FACES[wild_rank] if wild_rank else 0)
        points = dict(rules.card_points)
        self._printed = {card: points.get(card, points.get(card_of(card.rank), 0)) for card in DECK}
        self._printed |= {rank: points.get(rank, 0) for rank in map(card_of, RANKS)}
        self.values = {card: self._value(card) for card in ((*DECK, JOKER) if self.jokers else DECK)}

    @cached_property
    def usual_worth(self) -> float:
        """What its cards are worth on average, in a hand."""
        return sum(value * self.copies(card) for card, value in self.values.items()) / self.size

    def copies(self, card: Card) -> int:
        """How many there are of a known card, or of a whole rank."""
        if card.rank == JOKER_RANK:
            return self.jokers
        return self.decks if card.known else 4 * self.decks

    def could_be_wild(self, card: Card) -> bool:
        return bool(card.faces & self.wild_faces)

    def definite(self, card: Card) -> Card:
        """Return a card as it was written, except that `W?` becomes one of this pack's wilds."""
        return card_with(self.wild_faces) if card is SOME_WILD and self.wild_faces else card

    def table_value(self, card: Card, stands_for: Card, low: bool) -> int:
        """What a known card scores on the table, where `low` means that it lies below a 2."""
        rules = self.rules
        if card is JOKER:
            if rules.table_joker != "as-card":
                return rules.joker if rules.table_joker is None else rules.table_joker
            card = stands_for
        elif card.rank == self.wild_rank and rules.wild_card is not None:
            return rules.wild_card
        if low and card.rank == ACE and rules.low_ace is not None:
            return rules.low_ace
        return self._printed[card]

    def value_is_fixed(self, card: Card) -> bool:
        """Whether a card scores the same wherever on the table it goes."""
        if card.could_be(JOKER) and self.jokers and self.rules.table_joker == "as-card":
            return False
        return not (card.faces & RANK_FACES[ACE] and self.rules.low_ace is not None)

    def _value(self, card: Card) -> int:
        if card is JOKER:
            return self.rules.joker
        if card.rank == self.wild_rank and self.rules.wild_card is not None:
            return self.rules.wild_card
        return self._printed[card]


@lru_cache(maxsize=256)
def pack_for(rules: Rules, players: int, wild_rank: int | None) -> Pack:
    return Pack(rules, players, wild_rank)


@lru_cache(maxsize=256)
def packs_possible(rules: Rules, players: int) -> Sequence[Pack]:
    """Return a pack for each rank that could be wild in a hand."""
    if not rules.wild_varies:
        return [pack_for(rules, players, rules.wild if isinstance(rules.wild, int) else None)]
    ranks = [rank for rank in RANKS if rank != ACE] if rules.wild_is_dealt else [None, *RANKS]
    return [pack_for(rules, players, rank) for rank in ranks]


@lru_cache(maxsize=256)
def most_points(rules: Rules, players: int) -> int:
    """Return the most that one hand can put on the score paper, counting what is subtracted as well."""

    def dearest(pack: Pack, card: Card) -> int:
        if pack.value_is_fixed(card):
            return max(pack.values[card], pack.table_value(card, card, False))
        parts = DECK if card is JOKER else (card,)
        return max(pack.values[card], *(pack.table_value(card, part, low) for part in parts for low in (False, True)))

    packs = packs_possible(rules, players)
    return rules.out_bonus + max(sum(dearest(pack, card) * pack.copies(card) for card in pack.values) for pack in packs)


@lru_cache(maxsize=256)
def point_step(rules: Rules) -> int:
    """What every score is a multiple of: 5, where all values are fives."""
    values = [*dict(rules.card_points).values(), rules.out_bonus, rules.low_ace]
    if rules.wild != "none":
        values.append(rules.wild_card)
    if rules.jokers:
        values += [rules.joker, None if rules.table_joker == "as-card" else rules.table_joker]
    return gcd(*(value for value in values if value)) or 1
