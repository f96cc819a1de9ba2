"""The legal moves of a player whose cards are known.

Candidates are proposed here and judged by `play`, so no rule is written twice.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, combinations

from engine.cards import RANKS, SUITS, Card, card_of, in_order
from engine.problems import Illegal
from engine.table.glance import might_be_met
from engine.table.holding import Holding
from engine.table.moves import Call, Discard, Draw, EndTurn, Lay, Meld, Move, Named, Swap, Take
from engine.table.pack import Pack
from engine.table.play import first_spread_lacks, play
from engine.table.position import Phase, Position
from engine.table.solver import TooHard, best_play
from engine.table.spreads import (
    LONGEST_RUN,
    SMALLEST_SPREAD,
    Played,
    card_at,
    could_stand_for,
    places_beyond,
    run_places,
)

_WILDS_IN_A_USUAL_MELD = 2


def legal_moves(position: Position) -> Iterator[Move]:
    """Every move after which the turn can still be finished. Lay-offs come one card at a time, and leave nothing open.

    A hand with many wilds has a great many melds, so take what you need rather than making a list.
    """
    return (move for move in _candidates(position) if after_legal(position, move))


def after_legal(position: Position, move: Move) -> Position | None:
    """The position after a move, if it is legal and does not leave the player unable to finish the turn."""
    try:
        after = play(position, move)
    except Illegal:
        return None
    return after if _can_finish(after) else None


def _candidates(position: Position) -> Iterator[Move]:
    if position.phase is Phase.DRAW:
        yield Draw()
        yield from (Take(count=count) for count in range(1, len(position.pile) + 1))
    elif position.phase is Phase.PLAY:
        yield from _endings(position)
        yield from lay_candidates(position)
        yield from swap_candidates(position)
        yield from meld_candidates(position)


def _held(position: Position) -> list[Card]:
    return [card for card in in_order(position.hand.visible()) if card.known]


def _endings(position: Position) -> list[Move]:
    if position.hand.size:
        return [Discard(card) for card in dict.fromkeys(in_order(position.hand.visible()))]
    return [EndTurn("float" if position.pack.rules.going_out == "discard" else "out")]


def _can_finish(position: Position) -> bool:
    if position.phase is not Phase.PLAY:
        return True
    if position.obligation and position.obligation.rule != "keep":
        return any(after_legal(position, move) for move in moves_toward(position, position.obligation.card))
    if position.opening and first_spread_lacks(position):
        with suppress(TooHard):
            return best_play(position) is not None
        return False
    # With two cards in hand, one of them can always be thrown.
    if position.hand.size > 1 and position.obligation is None:
        return True
    last_resorts = chain(_endings(position), lay_candidates(position), swap_candidates(position))
    return any(after_legal(position, move) for move in last_resorts)


def moves_toward(position: Position, card: Card) -> Iterator[Move]:
    """Candidates that play a card that was taken, or are a step to playing it. If it can be done, one of them does."""
    duty = position.obligation
    if card not in position.hand.cards or duty is None or not might_be_met(position.pack, duty):
        return
    if duty.rule == "any-play":
        yield from (lay for lay in lay_candidates(position) if lay.cards[0].card is card)
    yield from meld_candidates(position, _WILDS_IN_A_USUAL_MELD, containing=card)
    # What is left takes several steps, such as a swap, or a lay-off that brings a run nearer.
    with suppress(TooHard):
        if plan := best_play(position):
            yield plan.moves[0]


def _played_as(card: Card, part: Card, position: Position) -> Named:
    return Named(card, part if position.pack.could_be_wild(card) else None)


def lay_candidates(position: Position) -> Iterator[Lay]:
    pack = position.pack
    held = {card: could_stand_for(pack, Named(card)) for card in _held(position)}
    for number, spread in enumerate(position.spreads, 1):
        if spread.kind == "loose":
            yield from (Lay((Named(card),), number) for card in held)
            continue
        if spread.kind == "set":
            parts = [spread.cards[0].stands_for]
        else:
            parts = [card_at(places[0], spread.suit) for places in places_beyond(pack.rules, spread) if places]
        for part in dict.fromkeys(parts):
            yield from (Lay((_played_as(card, part, position),), number) for card in held if held[card] & part.faces)


def legal_calls(position: Position, seat: int) -> Iterator[Call]:
    """Yield each way in which a player could call rummy now."""
    if position.pack.rules.call_rummy == "yes" and position.phase is Phase.DRAW and position.pile:
        holding = position.copy()
        holding.set_hand(position.seat, Holding(position.pile[-1:]))
        calls = (Call(lay.cards, lay.on, seat) for lay in lay_candidates(holding))
        yield from (call for call in calls if after_legal(position, call))


def swap_candidates(position: Position) -> Iterator[Swap]:
    if position.pack.rules.swap == "yes":
        held = dict.fromkeys(_held(position))
        for number, spread in enumerate(position.spreads, 1):
            parts = [played.stands_for for played in spread.cards if played.is_stand_in]
            yield from (Swap(card, number) for card in held if any(card.could_be(part) for part in parts))


def meld_candidates(position: Position, most_wilds: int = 99, containing: Card | None = None) -> Iterator[Meld]:
    """The sets and then the runs in the hand, in which up to `most_wilds` cards stand in for others."""
    held = _held(position)
    wilds = [card for card in held if position.pack.could_be_wild(card)]
    anchor = containing if containing not in wilds else None
    ranks, suits = ([anchor.rank], anchor.suit) if anchor else (RANKS, SUITS)
    short_by = SMALLEST_SPREAD - min(most_wilds, len(wilds))
    held_ranks, held_suits = [card.rank for card in held], [card.suit for card in held]
    melds = (
        *(_sets(position, held, wilds, rank, most_wilds) for rank in ranks if held_ranks.count(rank) >= short_by),
        *(
            _runs(position, Counter(held), wilds, suit, most_wilds)
            for suit in suits
            if held_suits.count(suit) >= short_by
        ),
    )
    for found in melds:
        for cards in found:
            if containing is None or any(named.card is containing for named in cards):
                yield Meld(cards)


def _sets(
    position: Position, held: list[Card], wilds: list[Card], rank: int, most_wilds: int
) -> Iterator[tuple[Named, ...]]:
    naturals = [card for card in held if card.rank == rank]
    stand_ins = [card for card in wilds if card.rank != rank]
    for wild_count in range(min(most_wilds, len(stand_ins)) + 1):
        most = min(len(naturals), position.pack.rules.set_max - wild_count)
        for natural_count in range(most, max(SMALLEST_SPREAD - wild_count, 0) - 1, -1):
            for own in dict.fromkeys(combinations(naturals, natural_count)):
                for others in dict.fromkeys(combinations(stand_ins, wild_count)):
                    yield tuple(_played_as(card, card_of(rank), position) for card in own + others)


def _runs(
    position: Position, held: Counter[Card], wilds: list[Card], suit: str, most_wilds: int
) -> Iterator[tuple[Named, ...]]:
    places = run_places(position.pack.rules)

    def grow(run: tuple[Named, ...], place: int, spare_wilds: int) -> Iterator[tuple[Named, ...]]:
        if place in places and len(run) < LONGEST_RUN:
            part = card_at(place, suit)
            for card in dict.fromkeys([part, *wilds] if spare_wilds else [part]):
                if held.get(card):
                    held[card] -= 1
                    yield from grow(
                        (*run, _played_as(card, part, position)), place + 1, spare_wilds - (card is not part)
                    )
                    held[card] += 1
        if len(run) >= SMALLEST_SPREAD:
            yield run

    spare = min(most_wilds, len(wilds))
    has = [card_at(place, suit) in held for place in range(len(RANKS) + SMALLEST_SPREAD)]
    for low in RANKS:
        if sum(has[low : low + SMALLEST_SPREAD]) + spare >= SMALLEST_SPREAD:
            yield from grow((), low, most_wilds)


def settled(move: Move, before: Position, after: Position) -> list[Move]:
    """A lay-off on several spreads becomes one move for each."""
    changed = [
        (number, Counter(new.cards) - Counter(old.cards))
        for number, (old, new) in enumerate(zip(before.spreads, after.spreads, strict=False), 1)
        if old != new
    ]
    match move:
        case Take():
            taken = before.pile[len(after.pile) :]
            return [Take(taken) if len(taken) > 1 and all(card.rank for card in taken) else Take(count=len(taken))]
        case Meld():
            return [Meld(tuple(_declared(after.pack, played) for played in after.spreads[-1].cards))]
        case Lay():
            laid = ((tuple(_declared(after.pack, p) for p in added.elements()), number) for number, added in changed)
            return [replace(move, cards=cards, on=number) for cards, number in laid]
        case Swap(card) if changed:
            return [Swap(card, changed[0][0])]
    return [move]


def _declared(pack: Pack, played: Played) -> Named:
    is_wild = played.card.rank and pack.could_be_wild(played.card)
    return Named(played.card, played.stands_for if is_wild and played.stands_for.rank else None)
