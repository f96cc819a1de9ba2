"""The rules as tables of plain data, for code that cannot call the engine."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from engine.cards import ACE, JOKER, RANK_LETTERS, RANK_WORDS, RANKS, SUIT_WORDS, SUITS, Card, card_of
from engine.rules import Rules
from engine.table.deal import SMALLEST_TURN_UP_HAND
from engine.table.pack import Pack, most_points, pack_for, packs_possible, point_step
from engine.table.points import Points
from engine.table.scoring import caught_seats, hand_score


class _CountedCard(NamedTuple):
    """A card, told apart from others only as far as its worth depends on that."""

    card: Card
    stands_for: Card | None = None
    is_low: bool = False

    @property
    def id(self) -> str:
        return self.card.code + (f"={self.stands_for.code.rstrip('?')}" if self.stands_for else "") + "<" * self.is_low

    def held(self, pack: Pack) -> int:
        return pack.values[next(self.card.possibilities())]

    def played(self, pack: Pack) -> int:
        return pack.table_value(next(self.card.possibilities()), self.stands_for or self.card, self.is_low)


def pays_for_own(rules: Rules) -> bool:
    """Return whether the cards that a player is caught with come off their score."""
    return bool(caught_seats(rules, 0, None, 2))


def collects(rules: Rules) -> bool:
    """Return whether whoever goes out scores the cards that the others are caught with."""
    return bool(caught_seats(rules, 0, 0, 2))


def out_bonus(rules: Rules) -> int:
    return hand_score(rules, Points(), Points(), is_out=True).low


def scoring_table(rules: Rules) -> dict[str, Any]:
    """Return all that it takes to score a hand from its count, and to tell who has won.

    `templates/pad/core/types.d.ts` says what each part means.
    """
    plain = pack_for(rules, 2, None)
    held = list(_held(plain)) if rules.has_cards else []
    played = list(_with_low_aces(rules, held))
    jokers_as = list(_with_low_aces(rules, list(_joker_parts(plain)))) if held else []
    on_table = [each for each in played if each.card is not JOKER or not jokers_as] + jokers_as

    def worths(pack: Pack) -> dict[str, dict[str, int]]:
        return {
            "caught": {each.id: each.held(pack) for each in held},
            "played": {each.id: each.played(pack) for each in on_table},
        }

    packs = packs_possible(rules, 2) if rules.has_cards else []
    usual = worths(plain)
    return {
        "hasCards": rules.has_cards,
        "ending": {"target": rules.target, "hands": rules.hands, "win": rules.win, "tie": rules.tie},
        "outBonus": out_bonus(rules),
        "paysForOwn": pays_for_own(rules),
        "collects": collects(rules),
        "step": point_step(rules),
        "mostPlayers": rules.most_players,
        "bySeats": {seats: _for_seats(rules, seats) for seats in range(2, rules.most_players + 1) if held},
        "cards": {each.id: _described(each, plain) for each in (*played, *jokers_as)},
        "keys": {
            name: [each.id for each in cards]
            for name, cards in (("caught", held), ("played", played), ("jokerAs", jokers_as))
        },
        "worth": usual,
        "wilds": [
            {"rank": RANK_LETTERS.get(pack.wild_rank or 0, "none"), "worth": _changes(usual, worths(pack))}
            for pack in packs
        ],
    }


def _held(pack: Pack) -> Iterator[_CountedCard]:
    for rank in RANKS:
        suits = [card_of(rank, suit) for suit in SUITS]
        yield from map(_CountedCard, suits if len({pack.values[card] for card in suits}) > 1 else [card_of(rank)])
    if pack.jokers:
        yield _CountedCard(JOKER)


def _joker_parts(pack: Pack) -> Iterator[_CountedCard]:
    """Yield each rank, and each card that is worth other than its rank, where a joker scores as what it stands for."""
    for rank in RANKS if pack.jokers and pack.rules.table_joker == "as-card" else ():
        yield (in_a_set := _CountedCard(JOKER, card_of(rank)))
        in_a_run = (_CountedCard(JOKER, card_of(rank, suit)) for suit in SUITS)
        yield from (each for each in in_a_run if each.played(pack) != in_a_set.played(pack))


def _with_low_aces(rules: Rules, cards: list[_CountedCard]) -> Iterator[_CountedCard]:
    for each in cards:
        yield each
        if (each.stands_for or each.card).rank == ACE and rules.low_ace is not None and rules.ace != "high":
            yield each._replace(is_low=True)


def _described(counted: _CountedCard, pack: Pack) -> dict[str, Any]:
    card, part = counted.card, counted.stands_for or counted.card
    words = RANK_WORDS.get(part.rank, "joker") + (f" of {SUIT_WORDS[part.suit]}" if part.suit else "")
    return {
        "card": card.code,
        "perDeck": pack.copies(card) // pack.decks,
        "written": card.code if counted.is_low else counted.id,
        # A list of cards does not say whether an ace lay below a 2.
        "needsPoints": part.rank == ACE and pack.rules.low_ace is not None,
        "face": ("Joker" if part is JOKER else str(part).rstrip("?")) + " low" * counted.is_low,
        "words": "low " * counted.is_low + words,
    }


def _for_seats(rules: Rules, seats: int) -> dict[str, int]:
    decks, fewest = rules.decks_for(seats), rules.deal_for(seats) or SMALLEST_TURN_UP_HAND
    same_pack = next(fewer for fewer in range(2, seats + 1) if rules.decks_for(fewer) == decks)  # So it is cached.
    return {"decks": decks, "fewestCards": fewest, "mostPoints": most_points(rules, same_pack)}


def _changes(usual: dict[str, dict[str, int]], now: dict[str, dict[str, int]]) -> dict[str, dict[str, int]]:
    return {part: {card: n for card, n in worths.items() if n != usual[part][card]} for part, worths in now.items()}
