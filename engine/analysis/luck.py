"""What a deal was worth: how far ahead of the table's average each player could expect to finish the hand.

The worth is a weighted sum of a few features. Each is counted against what as many cards picked at random would have,
so a card that nobody saw adds nothing, and luck averages to zero however much of a deal was written down.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from math import comb
from operator import mul
from typing import NamedTuple

from engine.cards import ACE, JOKER, JOKER_RANK, KING, UNKNOWN, Card
from engine.table.deal import DEAL_ON_FACES, hand_size
from engine.table.pack import Pack

Features = list[float]
_FACES_A_RANK = 4
# Keeps the fit steady where a feature never varies, or nearly repeats another.
_RIDGE = 0.003


class SeenHand(NamedTuple):
    face_up: Card  # unknown where no card is turned up
    cards: list[Card]  # the others that are known, except one that is wild because it was turned up to be


def seen_deal(pack: Pack, hands: Sequence[Sequence[Card]], dealer: int | None) -> list[SeenHand]:
    """`hands` have as much of each seat's cards as was written, in dealing order."""
    rules, seen = pack.rules, []
    turned_up = rules.deal == "turn-up"
    for seat, hand in enumerate(hands):
        cards = list(hand)
        if cards and rules.wild == "dealt" and dealer in (None, (seat - 1) % len(hands)):
            cards = cards[:-1] if len(cards) > 1 and cards[-1].rank == pack.wild_rank else cards
        elif cards and rules.wild == "dealt-back" and dealer in (None, (seat - 1) % len(hands)):
            shown = [at for at, card in enumerate(cards) if card.faces & ~DEAL_ON_FACES][-1:]
            cards = [
                card for at, card in enumerate(cards) if not (at and [at] == shown and card.rank == pack.wild_rank)
            ]
        skipped = turned_up or (rules.wild == "dealer" and seat == dealer)
        face_up = hand[0] if hand and turned_up else UNKNOWN
        seen.append(SeenHand(face_up, [card for card in cards[skipped:] if card.known]))
    return seen


def deal_features(pack: Pack, hands: Sequence[SeenHand]) -> list[Features]:
    """For each seat. Where cards are turned up, every face-up rank must be known."""
    usual, features = _usual(pack), []
    for face_up, cards in hands:
        size = hand_size(pack.rules, len(hands), face_up)
        assert size
        count = len(cards)
        jokers, wilds, points, pairs, triples = _counts(pack, cards)
        features.append([
            size, 1 / size, face_up.rank == JOKER_RANK, face_up.rank == ACE,
            jokers - count * usual[0], wilds - count * usual[1], points - count * usual[2],
            (pairs - comb(count, 2) * usual[3]) / size, (triples - comb(count, 3) * usual[4]) / size,
        ])  # fmt: skip
    return features


def _counts(pack: Pack, cards: Sequence[Card]) -> tuple[int, int, int, int, int]:
    """Jokers, other wilds, the points of the rest, and how many pairs and triples of those belong in one spread."""
    jokers = wilds = points = pairs = triples = 0
    ranks = [0] * (KING + 1)
    held: dict[int, int] = {}
    for card in cards:
        if card is JOKER:
            jokers += 1
        elif card.rank == pack.wild_rank:
            wilds += 1
        else:
            points += pack.values[card]
            alike = ranks[card.rank]
            pairs += alike
            triples += alike * (alike - 1) // 2
            ranks[card.rank] += 1
            held[card.faces] = held.get(card.faces, 0) + 1
    for face, copies in held.items():
        if above := held.get(face << _FACES_A_RANK):
            pairs += copies * above
            triples += copies * above * held.get(face << 2 * _FACES_A_RANK, 0)
    return jokers, wilds, points, pairs, triples


@lru_cache(maxsize=256)
def _usual(pack: Pack) -> list[float]:
    """The counts for one card, one pair and one triple picked at random."""
    cards = [card for card in pack.values for _ in range(pack.copies(card))]
    if pack.rules.wild_varies and pack.wild_rank:
        cards.remove(next(card for card in cards if card.rank == pack.wild_rank))
    return [count / comb(len(cards), among) for count, among in zip(_counts(pack, cards), (1, 1, 1, 2, 3), strict=True)]


def deal_worth(weights: Sequence[float], features: Sequence[Features]) -> list[float]:
    return _against_average([sum(map(mul, weights, seat)) for seat in features])


def _against_average(figures: Sequence[float]) -> list[float]:
    average = sum(figures) / len(figures)
    return [figure - average for figure in figures]


def fit_weights(deals: Sequence[Sequence[Features]], scores: Sequence[Sequence[int]]) -> list[float]:
    """Least squares, of each seat's score on its features, both taken against the table's average."""
    leads = [lead for hand in scores for lead in _against_average(hand)]
    columns = [
        [value for deal in deals for value in _against_average([seat[index] for seat in deal])]
        for index in range(len(deals[0][0]))
    ]
    rows = [[sum(map(mul, column, other)) for other in (*columns, leads)] for column in columns]
    for index, row in enumerate(rows):
        row[index] = row[index] * (1 + _RIDGE) + _RIDGE
    for index, pivot in enumerate(rows):
        pivot[:] = [value / pivot[index] for value in pivot]
        for row in rows:
            if row is not pivot:
                row[:] = [value - row[index] * own for value, own in zip(row, pivot, strict=True)]
    return [round(row[-1], 3) + 0.0 for row in rows]
