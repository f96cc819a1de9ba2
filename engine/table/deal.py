"""The deal: how many cards each player gets, and which rank is wild."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from engine.cards import ACE, DECK, JOKER, JOKER_RANK, RANK_FACES, Card
from engine.rules import Rules, RulesError
from engine.table.holding import Holding
from engine.table.pack import Pack, pack_for
from engine.table.position import Position

SMALLEST_TURN_UP_HAND = 3
# Turning one of these up does not settle a dealt wild.
DEAL_ON_FACES = RANK_FACES[ACE] | JOKER.faces
_MOST_MISDEALS = 1000


class Deal(NamedTuple):
    hands: tuple[tuple[Card, ...], ...]  # by seat, each in dealing order
    wild_rank: int | None
    upcard: Card | None
    stock: list[Card]  # the top card last


def hand_size(rules: Rules, players: int, face_up: Card) -> int | None:
    """How many cards a player gets, before any that are dealt to find the wild. None if that cannot be known."""
    if (size := rules.deal_for(players)) is not None:
        return size
    if not face_up.rank:
        return None
    return 1 + {JOKER_RANK: 20, ACE: 15}.get(face_up.rank, min(face_up.rank, 10))


def opening(
    pack: Pack, players: Sequence[str], dealer: int, hands: Sequence[Sequence[Card]], upcard: Card | None
) -> Position:
    """The table before the first turn."""
    pile = (upcard,) if upcard else ()
    return Position(
        pack,
        tuple(players),
        hands=tuple(Holding(tuple(hand)) for hand in hands),
        seat=(dealer + 1) % len(players),
        stock=pack.size - sum(map(len, hands)) - len(pile),
        pile=pile,
    )


def shuffle_and_deal(rules: Rules, players: int, dealer: int, random: Random) -> Deal:
    """A fair deal. One that needs more than the pack is thrown in."""
    pack = pack_for(rules, players, None)
    for _ in range(_MOST_MISDEALS):
        stock = [*DECK * pack.decks, *[JOKER] * pack.jokers]
        random.shuffle(stock)
        try:
            return _deal_from(stock, rules, players, dealer, rules.upcard == "yes" or _maybe_upcard(rules, random))
        except IndexError:
            continue
    raise RulesError(f"a pack of {pack.size} cards is too small to deal this game to {players} players")


def _maybe_upcard(rules: Rules, random: Random) -> bool:
    return rules.upcard == "optional" and random.random() < 0.5


def _deal_from(stock: list[Card], rules: Rules, players: int, dealer: int, with_upcard: bool) -> Deal:
    hands = [[stock.pop()] for _ in range(players)]
    for hand in hands:
        size = hand_size(rules, players, hand[0])
        hand += [stock.pop() for _ in range(1, size or 0)]
    wild_rank = rules.wild if isinstance(rules.wild, int) else None
    if rules.wild == "dealt":
        first = hands[(dealer + 1) % players]
        while first[-1].faces & DEAL_ON_FACES:
            first.append(stock.pop())
        wild_rank = first[-1].rank
    elif rules.wild == "dealt-back":
        first = hands[(dealer + 1) % players]
        wild_rank = next((card.rank for card in reversed(first) if not card.faces & DEAL_ON_FACES), None)
    elif rules.wild == "dealer" and hands[dealer][0] is not JOKER:
        wild_rank = hands[dealer][0].rank
    return Deal(tuple(map(tuple, hands)), wild_rank, stock.pop() if with_upcard else None, stock)
