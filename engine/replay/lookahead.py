"""Spots early that a reading of the table is bound to fail later.

An undeclared wild can go in a score of places, and plain backtracking would try every combination of them. So once a
step has failed for the table's shape, each later choice is first asked whether that step could still succeed if
everything in between went its way. The answer errs only toward yes, so no valid reading is lost.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.cards import Card
from engine.melds import readings
from engine.moves import Discard, Lay, Meld, Named, Swap, Target
from engine.pack import Pack
from engine.position import Position
from engine.replay.steps import Step
from engine.spreads import Spread, card_at, could_stand_for, fits, places_beyond, room_in


class _Supply(NamedTuple):
    """A card still to be laid off."""

    step: int
    faces: int  # what it could stand for, or be
    on: Target | None


class _Prospect(NamedTuple):
    """A spread on the table or yet to come, as each shape that it could have."""

    number: int
    since: int  # the first step that could add to it
    shapes: Sequence[Spread]


class Lookahead:
    def __init__(self, steps: Sequence[Step], pack: Pack) -> None:
        self.steps, self.pack = steps, pack
        self.watched: list[int] = []

    def watch(self, index: int) -> None:
        if index in self.watched:
            self.watched.remove(index)
        self.watched.insert(0, index)  # The latest failure is the likeliest to happen again.

    def allows(self, position: Position, index: int) -> bool:
        """Whether every watched step could still succeed from a position that is about to take step `index`."""
        return all(self._could_succeed(position, index, target) for target in self.watched if target >= index)

    def _could_succeed(self, position: Position, index: int, target: int) -> bool:
        between = self.steps[index : target + 1]
        if any(step.line.sic for step in between) or any(spread.kind == "loose" for spread in position.spreads):
            return True
        prospects = [_Prospect(number, index, [spread]) for number, spread in enumerate(position.spreads, 1)]
        supplies: list[_Supply] = []
        cards: tuple[Named, ...] = ()
        for at, step in enumerate(between, index):
            if isinstance(step.move, Meld):
                prospects.append(_Prospect(len(prospects) + 1, at, self._shapes(step.move)))
            elif isinstance(step.move, Lay):
                cards = position.laying if at == index and position.laying else step.move.cards
                supplies += [_Supply(at, could_stand_for(self.pack, named), step.move.on) for named in cards]
        match self.steps[target].move:
            case Lay(_, on):
                return all(self._has_place(named, on, prospects, supplies) for named in cards)
            case Swap(card):
                return self._has_wild_for(card, position, between)
            case Discard(card) if card.known:
                return all(self._could_refuse(card, prospect, supplies) for prospect in prospects)
        return True

    def _shapes(self, meld: Meld) -> Sequence[Spread]:
        """Where `=` only suggests a set or a run, unknown cards can turn out to make it the other."""
        shapes = readings(self.pack, meld.cards, 0)
        if all(named.card.known for named in meld.cards):
            return shapes
        undeclared = tuple(Named(named.card) for named in meld.cards)
        return (*shapes, *readings(self.pack, undeclared, 0)) if undeclared != meld.cards else shapes

    def _has_place(self, named: Named, on: Target | None, prospects: list[_Prospect], supplies: list[_Supply]) -> bool:
        faces = could_stand_for(self.pack, named)
        for prospect in prospects:
            if isinstance(on, int) and on != prospect.number:
                continue
            for spread in prospect.shapes:
                if isinstance(on, Card) and not self._could_have(spread, on, _usable(prospect, supplies)):
                    continue
                if spread.kind == "set":
                    if faces & spread.cards[0].stands_for.faces and room_in(self.pack.rules, spread) > 0:
                        return True
                elif any(
                    _can_bridge(spread.suit, places, faces, list(_usable(prospect, supplies)))
                    for places in places_beyond(self.pack.rules, spread)
                ):
                    return True
        return False

    def _could_have(self, spread: Spread, card: Card, supplies: Iterator[_Supply]) -> bool:
        return spread.has(card) or self.pack.could_be_wild(card) or any(card.faces & s.faces for s in supplies)

    def _has_wild_for(self, card: Card, position: Position, between: Sequence[Step]) -> bool:
        wild = self.pack.could_be_wild
        on_table = (played for spread in position.spreads for played in spread.cards)
        to_come = [named for step in between if isinstance(step.move, Meld | Lay) for named in step.move.cards]
        return any(wild(played.card) and played.stands_for.could_be(card) for played in on_table) or any(
            wild(named.card) for named in to_come
        )

    def _could_refuse(self, card: Card, prospect: _Prospect, supplies: list[_Supply]) -> bool:
        """Whether a spread could end up with no place for a card."""
        usable = list(_usable(prospect, supplies))
        faces = could_stand_for(self.pack, Named(card))
        for spread in prospect.shapes:
            if not fits(self.pack, spread, card):
                return True
            if spread.kind == "set":
                same_rank = sum(bool(supply.faces & spread.cards[0].stands_for.faces) for supply in usable)
                if same_rank >= (1 if self.pack.rules.set_suits == "different" else room_in(self.pack.rules, spread)):
                    return True
            elif len(usable) >= room_in(self.pack.rules, spread) or any(s.faces & faces for s in usable):
                return True
        return not prospect.shapes


def _usable(prospect: _Prospect, supplies: list[_Supply]) -> Iterator[_Supply]:
    for supply in supplies:
        if supply.step >= prospect.since and (not isinstance(supply.on, int) or supply.on == prospect.number):
            yield supply


def _can_bridge(suit: str, places: range, faces: int, supplies: list[_Supply]) -> bool:
    """Whether a run can be carried along `places`, in the order that cards come, to one that suits `faces`."""
    since = 0
    for place in places:
        needed = card_at(place, suit).faces
        if faces & needed:
            return True
        usable = [supply for supply in supplies if supply.step >= since and supply.faces & needed]
        if not usable:
            return False
        # The earliest, and of those a natural card, which is of no use anywhere else.
        best = min(usable, key=lambda supply: (supply.step, supply.faces < 0))
        since = best.step
        if best.faces < 0:
            supplies.remove(best)
    return False
