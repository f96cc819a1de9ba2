"""A replayed hand turn by turn, with how much of each turn is certain.

The replay settles whatever a record leaves open by preferring one reading. Whatever is said of it may rest only on what
is the same in every reading, so this keeps track of the spreads and the takes that could have been
otherwise.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.cards import UNKNOWN, Card
from engine.checker.results import HandResult, ReplayedMove, ReplayedPassage
from engine.checker.search import Search
from engine.problems import Illegal
from engine.table.holding import Holding
from engine.table.moves import Call, Discard, Lay, Meld, Move, Swap, Take
from engine.table.play import outcomes
from engine.table.position import Phase, Position
from engine.table.spreads import Spread

_MOST_DEPTHS_TRIED = 4
_MOST_PLACINGS_TRIED = 50
_SEARCH_BUDGET = 300


@dataclass(slots=True)
class KnownTurn:
    start: Position
    moves: list[ReplayedMove]  # the draw or take first
    taken: tuple[Card, ...] = ()  # from the pile, deepest first
    depth_sure: bool = True  # if not, the take may have been deeper than `taken`
    cards_sure: bool = True  # false once any take of the hand leaves it open who holds what
    doubtful: frozenset[int] = frozenset()  # the spreads whose shape is a guess when the turn starts
    doubtful_after: frozenset[int] = frozenset()
    tabled: list[Card] = field(default_factory=list)  # melded or laid off

    @property
    def seat(self) -> int:
        return self.moves[0].seat

    @property
    def end(self) -> Position:
        return self.moves[-1].position

    @property
    def is_finished(self) -> bool:
        return self.end.turns > self.start.turns

    @property
    def discard(self) -> Card | None:
        return self.end.pile[-1] if type(self.moves[-1].move) is Discard else None


def known_turns(hand: HandResult, passage: ReplayedPassage) -> list[KnownTurn]:
    """Return a passage's turns, but for a first one whose draw was not seen."""
    before, doubtful = passage.opening, passage.doubtful
    turns: list[KnownTurn] = []
    cards_sure, last_take = True, 0
    for replayed in passage.moves:
        move, after = replayed.move, replayed.position
        if type(move) is Call:  # It is part of nobody's turn.
            doubtful |= _left_open(before, move, after, doubtful) if after.guessed else set()
            before, last_take = after, len(turns)
            continue
        if not turns or before.turns != turns[-1].start.turns:
            turn = KnownTurn(before, [], cards_sure=cards_sure, doubtful=doubtful)
            turns.append(turn)
        turn.moves.append(replayed)
        if type(move) is Take:
            thrown = sum(earlier.discard is not None for earlier in turns[last_take:-1])
            _read_take(passage, turn, move, after, min(thrown, len(before.pile)))
            cards_sure, last_take = turn.cards_sure, len(turns) - 1
        elif isinstance(move, Meld | Lay | Swap):
            if type(move) is not Swap:
                turn.tabled += after.tabled[len(before.tabled) :]
            if hand.unconfirmed:
                doubtful = frozenset(range(len(after.spreads)))
            elif after.guessed:
                doubtful |= _left_open(before, move, after, doubtful)
        turn.doubtful_after, before = doubtful, after
    return turns[1:] if passage.opening.phase is Phase.PLAY else turns


def _read_take(passage: ReplayedPassage, turn: KnownTurn, move: Take, after: Position, thrown_since: int) -> None:
    """`thrown_since` counts the discards since the last take, which are the top of the pile in every reading."""
    pile = turn.start.pile
    depth = len(pile) - len(after.pile)
    if len(move.cards) != 1:
        # The take itself may have named what were unknown cards in the pile.
        is_sure = turn.cards_sure or depth <= thrown_since
        turn.taken = after.hands[turn.seat].cards[-depth:] if is_sure else move.cards or (UNKNOWN,) * depth
        return
    depths = [count for count in range(1, len(pile) + 1) if pile[-count].could_be(move.cards[0])]
    if not turn.cards_sure:
        least = min(depths[0], thrown_since + 1)
    elif len(depths) > _MOST_DEPTHS_TRIED:
        least = depths[0]
    elif others := [count for count in depths if count != depth and _could_go_on(passage, turn, move, count)]:
        least = min(depth, *others)
    else:
        turn.taken = after.hands[turn.seat].cards[-depth:]
        return
    turn.taken = (*move.cards, *pile[len(pile) - least + 1 :])
    turn.depth_sure = turn.cards_sure = False


def _could_go_on(passage: ReplayedPassage, turn: KnownTurn, take: Take, count: int) -> bool:
    """Whether the rest of the hand might also be legal had the take been of `count` cards."""
    pile, steps = turn.start.pile, list(passage.steps)
    at = next(at for at, step in enumerate(steps) if step.move is take and step.line.number == turn.moves[0].line)
    steps[at] = steps[at]._replace(move=Take((*take.cards, *pile[len(pile) - count + 1 :])) if count > 1 else Take())
    # What fails with the table as it was read may work with another reading of the plays before it.
    start, first = (passage.start, 0) if turn.start.guessed else (turn.start, at)
    search = Search(start, steps[first:], _SEARCH_BUDGET)
    return next(search.readings(), None) is not None or search.ran_out


def _readings_of(before: Position, move: Move, after: Position) -> list[Position] | None:
    """Return each table that a move could have left, or None if there are too many to go through."""
    ends, placing = [], [before]
    for _ in range(_MOST_PLACINGS_TRIED):
        try:
            readings = outcomes(placing.pop(), move, sic=after.excused is not before.excused)
        except Illegal:
            readings = []
        placing += [reading for reading in readings if reading.laying]
        ends += [reading for reading in readings if not reading.laying]
        if not placing:
            return ends
    return None


class Guess(NamedTuple):
    """The cards of one move that the replay has settled only by preference."""

    meanings: frozenset[Card] = frozenset()  # wilds that could stand for something else
    places: frozenset[Card] = frozenset()  # cards that could be on another spread


def guess_in(hand: HandResult, passage: ReplayedPassage, before: Position, replayed: ReplayedMove) -> Guess:
    """Return what is a guess in a move. Another reading counts unless a later turn rules it out."""
    line, _, move, after = replayed
    if not isinstance(move, Meld | Lay) or not (after.guessed or hand.unconfirmed):
        return Guess()
    chosen, others = _added(before, after), None if hand.unconfirmed else _readings_of(before, move, after)
    if others is None:
        unsaid = frozenset(card for card, part in move.cards if not part and before.pack.could_be_wild(card))
        return Guess(unsaid, frozenset(card for card, _ in move.cards if isinstance(move, Lay) and not move.on))
    at = next(at for at, step in enumerate(passage.steps) if step.move is move and step.line.number == line)
    meanings, places = set[Card](), set[Card]()
    for other in others:
        added = _added(before, other)
        meant = {card for card, _ in Counter(each[1:] for each in chosen) - Counter(each[1:] for each in added)}
        placed = {card for _, card in Counter(each[:2] for each in chosen) - Counter(each[:2] for each in added)}
        if not (meant <= meanings and placed <= places):
            search = Search(other, passage.steps[at + 1 :], _SEARCH_BUDGET)
            if next(search.readings(), None) is not None or search.ran_out:
                meanings, places = meanings | meant, places | placed
    return Guess(frozenset(filter(before.pack.could_be_wild, meanings)), frozenset(places))


def _added(before: Position, after: Position) -> list[tuple[int, Card, Card]]:
    """Return the spread and the meaning of each card that a play has put on the table."""

    def lying(position: Position) -> Counter[tuple[int, Card, Card]]:
        spreads = enumerate(position.spreads)
        return Counter((at, played.card, played.stands_for) for at, spread in spreads for played in spread.cards)

    return list((lying(after) - lying(before)).elements())


def _left_open(before: Position, move: Move, after: Position, doubtful: frozenset[int]) -> set[int]:
    """The spreads that another reading of this move, or of an earlier one, would leave in a different shape."""
    if (ends := _readings_of(before, move, after)) is None:
        return set(range(len(after.spreads)))
    could_stray = (
        isinstance(move, Lay | Swap)
        and not isinstance(move.on, int)
        and any(_might_take(before, before.spreads[index], move) for index in doubtful)
    )
    compared = before.spreads if could_stray else after.spreads
    return {
        index
        for end in ends
        for index, (one, other) in enumerate(zip(compared, end.spreads, strict=False))
        if one is not other and _shape(one) != _shape(other)
    }


def _shape(spread: Spread) -> object:
    return spread.kind, spread.low, [(played.card, played.stands_for) for played in spread.cards]


def _might_take(position: Position, spread: Spread, move: Lay | Swap) -> bool:
    """Whether some reading of a spread could take a card of the move, for all that its natural cards show."""
    wild = position.pack.could_be_wild
    naturals = [played.card for played in spread.cards if played.card.known and not wild(played.card)]
    return any(
        not card.known
        or wild(card)
        or all(other.rank == card.rank for other in naturals)
        or all(other.suit == card.suit for other in naturals)
        for card in ([move.card] if isinstance(move, Swap) else [named.card for named in move.cards])
    )


def as_known(position: Position, doubtful: frozenset[int]) -> Position:
    """The position with nothing in it that a claim could wrongly lean on.

    A doubtful spread becomes loose, and the solver plays on no loose spread. An unknown card in the hand stays, and
    is never played.
    """
    known = position.copy()
    suits_matter = position.pack.rules.set_suits == "different"
    for index, spread in enumerate(position.spreads):
        hides_suit = suits_matter and spread.kind == "set" and not all(played.card.known for played in spread.cards)
        if index in doubtful or hides_suit:
            known.set_spread(index, spread._replace(kind="loose"))
    if position.hand.debts:
        known.set_hand(position.seat, Holding(position.hand.visible()))
    if duty := position.obligation:
        seen = tuple(card for card in duty.held_before.visible() if card.known)
        known.obligation = duty._replace(held_before=Holding(seen))
    return known
