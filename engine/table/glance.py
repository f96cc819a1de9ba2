"""What a glance at some cards shows, worked out on bit masks of their faces.

It errs only towards hope: it knows few of the rules, so a card that it calls playable may not be, but a play that it
rules out is impossible. That spares nearly every turn a visit to the solver.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from engine.cards import DECK, JOKER, RANK_FACES, RANKS, Card
from engine.table.pack import Pack
from engine.table.position import Obligation
from engine.table.spreads import Spread, card_at, places_beyond, room_in

_DECK_BITS = JOKER.faces.bit_length() - 1
_DECK = JOKER.faces - 1
_A_RANK = 4
_MOST_HELD_UP = 4  # by one wild: two cards in sequence on each side of it


class Wants(NamedTuple):
    """The faces that the table has a use for."""

    in_sets: int = 0
    in_runs: int = 0
    for_wilds: int = 0  # by a swap
    has_room: bool = False


def wants_of(pack: Pack, spreads: Sequence[Spread]) -> Wants:
    rules, in_sets, in_runs, for_wilds = pack.rules, 0, 0, 0
    for spread in spreads:
        if spread.kind == "set":
            in_sets |= spread.cards[0].stands_for.faces if room_in(rules, spread) > 0 else 0
        elif spread.kind == "run":
            for places in places_beyond(rules, spread):
                in_runs |= card_at(places[0], spread.suit).faces if places else 0
        if rules.swap == "yes":
            for card, stands_for, _, _ in spread.cards:
                for_wilds |= 0 if card.faces & stands_for.faces else stands_for.faces
    return Wants(in_sets, in_runs, for_wilds, bool(in_sets or in_runs))


def beside(faces: int, ranks: int = 1) -> int:
    """The faces of the same suits, so many ranks above or below, going round the corner."""
    twice, shift = faces | faces << _DECK_BITS, _A_RANK * ranks
    return (twice >> shift | twice >> _DECK_BITS - shift) & _DECK


def _in_runs(faces: int, wants: Wants) -> int:
    """Those of some faces that make a run by themselves, or go on one of the table's."""
    twice = faces | faces << _DECK_BITS
    anchors = (twice >> _A_RANK & twice >> _DECK_BITS - _A_RANK | wants.in_runs) & faces
    return (anchors | beside(anchors)) & faces


def _runs_with(face: int) -> tuple[int, ...]:
    """The faces of each run of three that has this one in it."""
    middles = (card.faces for card in DECK if card.faces & (face | beside(face)))
    return tuple(middle | beside(middle) for middle in middles)


_RANK_OF = {card.faces: RANK_FACES[card.rank] for card in DECK}
_RUNS_WITH = {card.faces: _runs_with(card.faces) for card in DECK}


def might_be_met(pack: Pack, duty: Obligation) -> bool:
    """False if a take needs two cards from the hand to go with its deepest one, and plainly no two will."""
    if duty.rule != "from-hand":
        return True
    deepest, held = duty.card, duty.held_before.visible()
    if pack.could_be_wild(deepest):
        return len(held) >= 2
    plain = [card for card in held if card.known and not pack.could_be_wild(card)]
    wilds = len(held) - len(plain)
    # The rest of the take can bridge a gap in a run, and so can wilds.
    reach = range(1, min(len(duty.taken) + wilds + 2, len(RANKS)))
    near = sum(any(card.faces & beside(deepest.faces, ranks) for ranks in reach) for card in plain)
    return wilds + max(near, sum(card.rank == deepest.rank for card in plain)) >= 2


class Glance:
    """At a hand, to which cards can be added. Unknown cards are never playable."""

    __slots__ = ("_pairs", "_ranks", "_triples", "_wild_faces", "faces", "plain", "unknown", "wilds")

    def __init__(self, pack: Pack, cards: Sequence[Card]) -> None:
        self._wild_faces = pack.wild_faces
        self.plain: list[int] = []  # the face of each known card that is not wild
        self.faces = self.wilds = self.unknown = self._ranks = self._pairs = self._triples = 0
        self.add(cards)

    def add(self, cards: Sequence[Card]) -> None:
        for card in cards:
            if not card.known:
                self.unknown += 1
            elif card.faces & self._wild_faces:
                self.wilds += 1
            else:
                rank = RANK_FACES[card.rank]
                self._triples |= self._pairs & rank
                self._pairs |= self._ranks & rank
                self._ranks |= rank
                self.faces |= card.faces
                self.plain.append(card.faces)

    def in_spreads(self) -> int:
        """The faces that are in a set or a run of the hand's own, with no wild."""
        return self.playable(Wants())

    def playable(self, wants: Wants) -> int:
        """The faces that could be played with no wild."""
        return (self._triples | wants.in_sets | wants.for_wilds | _in_runs(self.faces, wants)) & self.faces

    def in_pairs(self) -> int:
        """The faces that one more card would put in a spread."""
        return (self._pairs | beside(self.faces) | beside(self.faces, 2)) & self.faces

    def might_go_out(self, wants: Wants) -> bool:
        """Whether all but one of the cards could perhaps be played."""
        if self.unknown > 1:
            return False
        wilds = self.wilds
        if wants.for_wilds & self.faces:
            wilds += sum(bool(face & wants.for_wilds) for face in self.plain)
        return self._might_shed(self.faces & ~self.playable(wants), self.faces, wants, wilds, not self.unknown)

    def _might_shed(self, stuck: int, faces: int, wants: Wants, wilds: int, may_discard: bool) -> bool:
        """Try each way to be rid of the lowest `stuck` face. `faces` also has those that wilds now stand for."""
        to_place = stuck.bit_count() - may_discard
        if not 0 < to_place <= _MOST_HELD_UP * wilds:
            return to_place <= 0
        face = stuck & -stuck
        needed = 1 if self._pairs & face else 2
        if needed <= wilds and self._might_shed(stuck & ~_RANK_OF[face], faces, wants, wilds - needed, may_discard):
            return True
        for places in (*_RUNS_WITH[face], beside(face) & wants.in_runs & ~faces):
            # Of two runs that it could reach, a wild is tried as if it joined it to both.
            needed = (places & ~faces).bit_count() if places & face else 1
            if places and needed <= wilds:
                grown = faces | places
                left = stuck & ~_in_runs(grown, wants)
                if self._might_shed(left, grown, wants, wilds - needed, may_discard):
                    return True
        return may_discard and self._might_shed(stuck ^ face, faces, wants, wilds, False)
