"""Plays to the table: melding, laying off and swapping."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from engine.cards import JOKER, UNKNOWN, Card, faces_of, show_cards
from engine.melds import readings, why_no_spread
from engine.moves import Lay, Meld, Named, Swap, Target
from engine.obligations import met_by
from engine.position import Position
from engine.problems import Code, Illegal
from engine.spreads import Played, Spread, lay_offs, loosened, suits_allowed
from engine.turns import having_drawn, may_lay_off
from engine.whereabouts import put_on_table

# Many unknown cards in one lay-off can bridge to a run in countless orders, which differ in nothing that is known.
_MOST_WAYS_ON_ONE_SPREAD = 64


def _released(position: Position, cards: tuple[Named, ...]) -> tuple[Position, tuple[Named, ...]]:
    """The position with these cards out of the hand, and what is then known of them."""
    after = having_drawn(position)
    written = [card for card, _ in cards]
    played = put_on_table(after, written)
    if played == written:
        return after, cards
    return after, tuple(Named(card, named.stands_for) for card, named in zip(played, cards, strict=True))


def _forked(position: Position, readings: int) -> list[Position]:
    if readings == 1:
        return [position]
    position.guessed = True
    return [position, *(position.copy() for _ in range(1, readings))]


def _among(cards: tuple[Named, ...], faces: int) -> tuple[Named, ...]:
    return tuple(
        Named(card.narrowed(faces), declared) if card.faces & faces else Named(card, declared)
        for card, declared in cards
    )


def _as_written(named: Named, seat: int, position: Position) -> Played:
    """A card in a spread that has no shape to say what it stands for."""
    card, declared = named
    return Played(card, declared or (UNKNOWN if position.pack.could_be_wild(card) else card), seat)


def meld(position: Position, move: Meld, sic: bool) -> list[Position]:
    pack, seat = position.pack, position.seat
    after, cards = _released(position, move.cards)
    spreads = readings(pack, cards, seat)
    if spreads and not all(card.known for card, _ in cards):
        # Whichever reading is right, an unknown card is wild or is what one of these places needs.
        open_places = (
            played.stands_for
            for spread in spreads
            for played in spread.cards
            if not played.card.known or pack.could_be_wild(played.card)
        )
        after, cards = _released(position, _among(cards, faces_of(open_places) | pack.wild_faces))
        spreads = readings(pack, cards, seat)
    if not spreads:
        shown = show_cards(named.card for named in move.cards)
        after.breach(Illegal(Code.BAD_SPREAD, f"{shown} is not a spread: {why_no_spread(pack, cards)}"), sic)
        spreads = (Spread("loose", seat, tuple(_as_written(named, seat, after) for named in cards)),)
    if after.obligation and met_by(after, [named.card for named in cards], new_spread=True):
        after.obligation = None
    outcomes = _forked(after, len(spreads))
    for outcome, spread in zip(outcomes, spreads, strict=True):
        outcome.spreads += (spread,)
    return outcomes


def lay(position: Position, move: Lay, sic: bool) -> list[Position]:
    """Places the first card of a lay-off. While an outcome has cards `laying`, the same move places the next."""
    if position.laying:
        return _place_next(position.copy(), move.on, sic)
    after, cards = _released(position, move.cards)
    if len(cards) == 1 and not cards[0].card.known and not position.guessed and not sic:
        needed = [new for _, spread, _ in _placements(after, cards, move.on) for new in _ends(spread)]
        after, cards = _released(position, _among(cards, faces_of(needed) | position.pack.wild_faces))
    if not may_lay_off(after):
        after.breach(Illegal(Code.NO_FIT, f"{after.player} may not lay off before making a spread"), sic)
    if after.obligation and met_by(after, [named.card for named in cards], new_spread=False):
        after.obligation = None
    after.laying = cards
    return _place_next(after, move.on, sic)


def _ends(spread: Spread) -> tuple[Card, ...]:
    """What the card last added to a spread may stand for."""
    if spread.kind == "loose":
        return (UNKNOWN,)
    return tuple(played.stands_for for played in (spread.cards[0], spread.cards[-1]) if not played.card.known)


def _targeted(position: Position, on: Target | None) -> list[int]:
    """The spreads that a move could mean, in order of preference: sets, then runs, the earlier first."""
    spreads = position.spreads
    if isinstance(on, int):
        return [on - 1] if 1 <= on <= len(spreads) else []
    return [
        index
        for kind in ("set", "run", "loose")
        for index, spread in enumerate(spreads)
        if spread.kind == kind and (on is None or spread.has(on))
    ]


def _placements(
    position: Position, cards: tuple[Named, ...], on: Target | None
) -> Iterator[tuple[int, Spread, tuple[Named, ...]]]:
    """Each place for the first of some cards: the spread's index, what it becomes, and the cards still to place."""
    named, others = cards[0], cards[1:]
    for index in _targeted(position, on):
        spread = position.spreads[index]
        if spread.kind == "loose":
            yield index, loosened(spread, _as_written(named, position.seat, position)), others
        else:
            ways = lay_offs(position.pack, spread, named, position.seat, others)
            yield from ((index, longer, left) for longer, left in islice(ways, _MOST_WAYS_ON_ONE_SPREAD))


def _place_next(position: Position, on: Target | None, sic: bool) -> list[Position]:
    named = position.laying[0]
    placements = list(_placements(position, position.laying, on))
    if named.stands_for:
        # `=8H` speaks of a run and `=8` of a set, but the other is better than refusing the play.
        unlikely = "set" if named.stands_for.known else "run"
        placements = [placement for placement in placements if placement[1].kind != unlikely] or placements
    if not placements:
        targets = _targeted(position, on)
        refusal = Illegal(Code.NO_FIT, _why_no_fit(position, named, on, targets), named.card)
        if on is None or not targets:
            raise refusal
        position.breach(refusal, sic)
        played = _as_written(named, position.seat, position)
        placements = [(index, loosened(position.spreads[index], played), position.laying[1:]) for index in targets]
    outcomes = _forked(position, len(placements))
    for outcome, (index, spread, left) in zip(outcomes, placements, strict=True):
        outcome.set_spread(index, spread)
        outcome.laying = left
    return outcomes


def _why_no_fit(position: Position, named: Named, on: Target | None, targets: list[int]) -> str:
    if not position.spreads:
        return f"there is no spread on the table to lay the {named.card} on"
    if not targets:
        return f"there is no spread {on}" if isinstance(on, int) else f"no spread has the {on} in it"
    if named.stands_for and not position.pack.could_be_wild(named.card) and not named.card.could_be(named.stands_for):
        return f"the {named.card} is not wild, so it cannot stand for another card"
    where = "any spread" if on is None else f"spread {targets[0] + 1} ({position.spreads[targets[0]]})"
    return f"the {named.card} does not fit on {where}"


def swap(position: Position, move: Swap, sic: bool) -> list[Position]:
    started, ((card, _),) = _released(position, (Named(move.card),))
    wilds = _wilds_on_table(started, move.on)
    matching = [(index, at) for index, at in wilds if _buys(started, started.spreads[index], at, card)]
    if started.pack.rules.swap == "no":
        refusal = Illegal(Code.BAD_SWAP, "a wild on the table stays there", card)
    elif not matching:
        where = "on the table" if move.on is None else "in that spread"
        refusal = Illegal(Code.BAD_SWAP, f"no wild {where} stands for the {card}", card)
    else:
        refusal = None
    if refusal:
        if not wilds:
            raise refusal
        started.breach(refusal, sic)
    if started.obligation and started.obligation.rule == "keep" and card.could_be(started.obligation.card):
        started.obligation = None
    started.guessed |= len(matching or wilds) > 1
    return [_swapped(started, index, at, card, fitting=bool(matching)) for index, at in matching or wilds]


def _wilds_on_table(position: Position, on: Target | None) -> list[tuple[int, int]]:
    """The spread and the place in it of each card that may be standing in for another, jokers first."""
    found: dict[tuple[int, Card, Card, int], tuple[int, int]] = {}
    for index in _targeted(position, on):
        for at, (card, stands_for, seat, _) in enumerate(position.spreads[index].cards):
            if position.pack.could_be_wild(card) and not (card.known and card is stands_for):
                # Of two such jokers in one set the earlier played goes, where we know that they are two such jokers.
                whose = -1 if card.known and stands_for.rank else seat
                found.setdefault((index, card, stands_for, whose), (index, at))
    return [found[key] for key in sorted(found, key=lambda key: key[1] is not JOKER)]


def _buys(position: Position, spread: Spread, at: int, card: Card) -> bool:
    wild = spread.cards[at]
    if not wild.stands_for.could_be(card) or (wild.card.known and not wild.is_stand_in and spread.kind != "loose"):
        return False
    others = [played.card for played in (*spread.cards[:at], *spread.cards[at + 1 :])]
    return spread.kind != "set" or suits_allowed(position.pack, [card, *others])


def _swapped(position: Position, index: int, at: int, card: Card, *, fitting: bool) -> Position:
    after = position.copy()
    spread = position.spreads[index]
    wild = spread.cards[at]
    tabled = list(after.tabled)
    tabled.remove(wild.card)
    if fitting:
        tabled[-1] = card = card.narrowed(wild.stands_for.faces)
    cards = (*spread.cards[:at], wild._replace(card=card), *spread.cards[at + 1 :])
    after.set_spread(index, spread._replace(kind=spread.kind if fitting else "loose", cards=cards))
    after.tabled = tuple(tabled)
    after.set_hand(after.seat, after.hand.plus((wild.card.narrowed(position.pack.wild_faces),)))
    return after
