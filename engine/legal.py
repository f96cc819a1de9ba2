"""The legal moves of a player whose cards are known.

Candidates are proposed here and judged by `engine.play`, so no rule is written twice.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import combinations

from engine.cards import RANKS, SUITS, Card, card_of, in_order
from engine.melds import SMALLEST_SPREAD
from engine.moves import Discard, Draw, EndTurn, Lay, Meld, Move, Named, Swap, Take
from engine.play import play
from engine.position import Phase, Position
from engine.problems import Illegal
from engine.spreads import LONGEST_RUN, card_at, could_stand_for, places_beyond, run_places

# A spread that a take calls for never needs more wilds than this, and trying them all takes far longer.
_WILDS_TO_MEET_A_TAKE = 2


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
    obligation = position.obligation
    if obligation is None or obligation.rule == "keep":
        if obligation is None and position.hand.size > 1:
            return True
        return any(after_legal(position, move) for move in (*_endings(position), *lay_candidates(position)))
    return any(after_legal(position, move) for move in moves_toward(position, obligation.card))


def moves_toward(position: Position, card: Card) -> Iterator[Move]:
    """Candidates that play a card, or could be a step to playing it."""
    if card not in position.hand.cards or position.obligation is None:
        return
    if position.obligation.rule == "any-play":
        lays = list(lay_candidates(position))
        yield from (lay for lay in lays if lay.cards[0].card is card)
    yield from meld_candidates(position, _WILDS_TO_MEET_A_TAKE, containing=card)
    if position.obligation.rule == "any-play":
        yield from _bridging_lays(position, card)
    if position.obligation.rule != "from-hand":
        yield from swap_candidates(position)


def _bridging_lays(position: Position, card: Card) -> Iterator[Lay]:
    """Lay-offs that bring a run nearer to a card, where the hand has enough to get it there."""
    held = _held(position)
    wilds = [other for other in held if position.pack.could_be_wild(other)]
    for number, spread in enumerate(position.spreads, 1):
        if spread.kind == "run" and spread.suit == card.suit:
            for places in places_beyond(position.pack.rules, spread):
                ahead = [card_at(place, card.suit) for place in places]
                gap = ahead[: ahead.index(card)] if card in ahead else []
                if gap and sum(needed not in held for needed in gap) <= len(wilds):
                    yield Lay((_playing(gap[0] if gap[0] in held else wilds[0], gap[0], position),), number)


def _playing(card: Card, part: Card, position: Position) -> Named:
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
            yield from (Lay((_playing(card, part, position),), number) for card in held if held[card] & part.faces)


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
    melds = (
        *(_sets(position, held, wilds, rank, most_wilds) for rank in ranks),
        *(_runs(position, Counter(held), wilds, suit, most_wilds) for suit in suits),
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
                    yield tuple(_playing(card, card_of(rank), position) for card in own + others)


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
                    yield from grow((*run, _playing(card, part, position)), place + 1, spare_wilds - (card is not part))
                    held[card] += 1
        if len(run) >= SMALLEST_SPREAD:
            yield run

    for low in RANKS:
        yield from grow((), low, most_wilds)
