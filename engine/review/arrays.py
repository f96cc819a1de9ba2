"""The rules and the table as the roll-outs are given them, and their moves as the engine's again.

A card is a number: 16 for each suit, and its rank. The joker is 0. So a set of cards is one 64-bit mask, in which a run
is a row of bits, with room above each king for an ace and a two.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.cards import DECK, JOKER, RANKS, SUITS, Card, card_of
from engine.table.lookups import collects, out_bonus, pays_for_own
from engine.table.moves import Call, Discard, Draw, EndTurn, Lay, Meld, Move, Named, Swap, Take
from engine.table.pack import Pack
from engine.table.position import Obligation, Phase, Position
from engine.table.spreads import SMALLEST_SPREAD, Spread, run_places

# An array of one of the record types below.
Records = NDArray[Any]

SEATS, CARDS, SPREADS, WILDS, LOGGED = 12, 224, 75, 32, 100
NONE = -1
# What has to be done with the deepest card of a take.
FREE, KEEP, ANY_PLAY, NEW_SPREAD, FROM_HAND, NEVER = range(6)
_DUTIES = {
    "free": FREE, "keep": KEEP, "must-play": ANY_PLAY, "any-play": ANY_PLAY, "new-spread": NEW_SPREAD,
    "from-hand": FROM_HAND, "never": NEVER,
}  # fmt: skip
DRAW, TAKE, MELD, LAY, SWAP, DISCARD, END, CALL = range(8)

NUMBERS = {card: 16 * SUITS.index(card.suit) + card.rank for card in DECK} | {JOKER: 0}
_CARDS = {number: card for card, number in NUMBERS.items()}

_SWITCHES = (
    "players", "wilds", "run_starts", "lowest", "highest", "set_max", "suits_differ", "naturals",
    "needs_own_spread", "top_duty", "deep_duty", "swaps", "needs_discard", "forces_floater", "forces_all",
    "first_out", "first_out_by_discard", "reshuffles", "calls", "first_spread", "pays_own", "collects", "bonus",
    "usual_card",
)  # fmt: skip
RULES = np.dtype(
    [
        *((name, "i8") for name in _SWITCHES),
        ("held", "i4", 64),
        ("in_set", "i4", (64, 14)),
        ("in_run", "i4", (64, 64, 2)),
    ],
    align=True,
)
_COUNTERS = (
    "seat", "turns", "is_over", "out", "stock_size", "pile_size", "spreads", "stand_ins", "wanted", "owners", "opened",
    "may_call", "is_floating", "is_opening", "duty", "duty_card", "clock", "random", "watched", "taker", "logged",
)  # fmt: skip
TABLE = np.dtype(
    [
        *((name, "i8") for name in _COUNTERS),
        # Each hand: the cards of which it has one or more, and two or more.
        ("once", "i8", SEATS), ("twice", "i8", SEATS), ("points", "i4", SEATS), ("size", "i2", SEATS),
        ("wilds", "i2", SEATS), ("copies", "i1", (SEATS, 64)), ("stock", "i1", CARDS), ("pile", "i1", CARDS),
        # Each spread. A set has no suit, its rank is `low`, and `suits` has a bit for each natural card's.
        ("suit", "i1", SPREADS), ("low", "i1", SPREADS), ("length", "i1", SPREADS), ("suits", "i1", SPREADS),
        # Each wild that could be swapped for: its spread, itself, its part, whose it is, and if it is below a two.
        ("stand_in", "i1", (WILDS, 5)),
        # This turn's moves, a card at a time: the kind, the card, its part, and the spread or the caller.
        ("log", "i1", (LOGGED, 5)),
    ],
    align=True,
)  # fmt: skip


def mask_of(cards: Iterable[Card]) -> int:
    return sum({1 << NUMBERS[card] for card in cards})


@lru_cache(maxsize=64)
def rule_arrays(pack: Pack, players: int) -> Records:
    rules, places = pack.rules, run_places(pack.rules)
    in_every_suit = sum(1 << 16 * suit for suit in range(len(SUITS)))
    starts = [low for low in RANKS if low in places and low + SMALLEST_SPREAD - 1 in places]
    switches = {
        "players": players,
        "wilds": mask_of(card for card in pack.values if pack.could_be_wild(card)),
        "run_starts": in_every_suit * sum(1 << low for low in starts),
        "lowest": places[0],
        "highest": places[-1],
        "set_max": rules.set_max,
        "suits_differ": rules.set_suits == "different",
        "naturals": rules.naturals,
        "needs_own_spread": rules.lay_off != "always",
        "top_duty": _DUTIES[rules.top_take],
        "deep_duty": _DUTIES[rules.deep_take],
        "swaps": rules.swap == "yes",
        "needs_discard": rules.going_out == "discard",
        "forces_floater": rules.forced_play != "never",
        "forces_all": rules.forced_play == "last-card",
        "first_out": rules.first_turn_out == "yes",
        "first_out_by_discard": rules.first_turn_out != "no",
        "reshuffles": rules.empty_stock == "reshuffle",
        "calls": rules.call_rummy == "yes",
        "first_spread": rules.first_spread,
        "pays_own": pays_for_own(rules),
        "collects": collects(rules),
        "bonus": out_bonus(rules),
        "usual_card": max(round(pack.usual_worth), 1),
    }
    arrays = np.zeros(1, RULES)
    for name, value in switches.items():
        arrays[name] = value
    held, in_set, in_run = (arrays[name][0] for name in ("held", "in_set", "in_run"))
    for card, value in pack.values.items():
        number = NUMBERS[card]
        held[number] = value
        for part in DECK if pack.could_be_wild(card) else [card]:
            in_set[number, part.rank] = pack.table_value(card, card_of(part.rank), False)
            in_run[number, NUMBERS[part]] = [pack.table_value(card, part, low) for low in (False, True)]
    return arrays


def table_arrays(position: Position, into: Records | None = None) -> Records:
    """Every card of a spread has to be known. Unknown ones elsewhere are left for a deal to fill, as is the stock."""
    arrays, pack = np.zeros(1, TABLE) if into is None else into, position.pack
    table = arrays[0]
    for seat, hand in enumerate(position.hands):
        known = [card for card in hand.cards if card.known]
        table["size"][seat], table["once"][seat] = len(known), mask_of(known)
        table["twice"][seat] = mask_of(card for card in known if known.count(card) > 1)
        table["wilds"][seat] = sum(map(pack.could_be_wild, known))
        for card in known:
            table["copies"][seat, NUMBERS[card]] += 1
    table["pile"][: len(position.pile)] = [NUMBERS.get(card, NONE) for card in position.pile]
    points, stand_ins = [0] * SEATS, []
    for index, spread in enumerate(position.spreads):
        _set_out(table, index, spread, pack)
        for card, part, seat, is_low in spread.cards:
            points[seat] += pack.table_value(card, part, is_low)
            if not card.could_be(part):
                stand_ins.append((index, NUMBERS[card], NUMBERS.get(part, part.rank), seat, is_low))
    table["points"] = points
    if stand_ins:
        table["stand_in"][: len(stand_ins)] = stand_ins
    duty: Obligation | None = position.obligation
    counters = {
        "seat": position.seat,
        "turns": position.turns,
        "is_over": position.phase is Phase.OVER,
        "out": NONE if position.out is None else position.out,
        "pile_size": len(position.pile),
        "spreads": len(position.spreads),
        "stand_ins": len(stand_ins),
        "owners": sum({1 << spread.owner for spread in position.spreads}),
        "opened": sum({1 << played.seat for spread in position.spreads for played in spread.cards}),
        "is_floating": position.floating,
        "is_opening": position.opening,
        "duty": _DUTIES[duty.rule] if duty else FREE,
        "duty_card": NUMBERS[duty.card] if duty else NONE,
        "watched": NONE,
        "taker": NONE,
    }
    for name, value in counters.items():
        table[name] = value
    return arrays


def _set_out(table: Any, index: int, spread: Spread, pack: Pack) -> None:
    table["length"][index] = len(spread.cards)
    if spread.kind == "run":
        table["suit"][index], table["low"][index] = SUITS.index(spread.suit), spread.low
    else:
        table["suit"][index], table["low"][index] = NONE, spread.cards[0].stands_for.rank
        naturals = (played.card for played in spread.cards if not pack.could_be_wild(played.card))
        table["suits"][index] = sum({1 << SUITS.index(card.suit) for card in naturals})


def logged_moves(arrays: Records, pack: Pack) -> Iterator[Move]:
    """Yield the moves of the turn that was last played. A spread is made of three cards, and then added to."""
    table = arrays[0]

    def named(card: int, part: int, spread: int) -> Named:
        stands_for = card_of(part) if table["suit"][spread] == NONE else _CARDS[part]
        return Named(_CARDS[card], stands_for if pack.could_be_wild(_CARDS[card]) else None)

    for (kind, spread), rows in groupby(table["log"][: table["logged"]].tolist(), lambda row: (row[0], row[3])):
        if kind == MELD:
            yield Meld(tuple(named(card, part, spread) for _, card, part, _, _ in rows))
            continue
        for _, card, part, _, seat in rows:
            if kind in (LAY, CALL):
                cards = (named(card, part, spread),)
                yield Lay(cards, spread + 1) if kind == LAY else Call(cards, spread + 1, seat)
            elif kind == TAKE:
                yield Take(count=card)
            else:
                one = _CARDS[card]
                others: dict[int, Move] = {DRAW: Draw(one), SWAP: Swap(one, spread + 1), DISCARD: Discard(one)}
                yield others.get(kind, EndTurn())
