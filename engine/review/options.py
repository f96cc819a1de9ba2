"""What a player could have done instead. The fast player and the solver propose, and the engine judges each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product, takewhile
from typing import NamedTuple

import numpy as np

from engine.cards import Card
from engine.notation.spelling import spell_move
from engine.problems import Illegal
from engine.review import rollouts
from engine.review.arrays import NUMBERS, TABLE, Records, logged_moves, mask_of, rule_arrays, table_arrays
from engine.table.glance import Glance, wants_of
from engine.table.legal import settled
from engine.table.moves import Discard, Draw, EndTurn, Lay, Meld, Move, Named, Swap, Take
from engine.table.play import play
from engine.table.position import Phase, Position
from engine.table.solver import TooHard, way_out

_DEEPEST_USUAL_TAKE = 24
_DISCARDS_TRIED = 2  # for each way of playing but the player's own
_MOST_CARDS_SOLVED = 14
_STYLES = (rollouts.USUAL, rollouts.ALL, rollouts.NO_WILDS, rollouts.LEAST)


class Alternative(NamedTuple):
    """The rest of a turn, and the table after it. A draw goes no further, and leaves the table as it was."""

    moves: tuple[Move, ...]
    start: Position
    end: Position

    @property
    def is_draw(self) -> bool:
        return isinstance(self.moves[0], Draw)

    @property
    def taken(self) -> tuple[Card, ...]:
        first = self.moves[0]
        return self.start.pile[-first.count :] if isinstance(first, Take) else ()

    @property
    def discard(self) -> Card | None:
        return last.card if isinstance(last := self.moves[-1], Discard) else None

    @property
    def put_down(self) -> Counter[Card]:
        return Counter(self.end.tabled) - Counter(self.start.tabled)

    @property
    def kept(self) -> Counter[Card]:
        return Counter(self.end.hands[self.start.seat].cards)

    @property
    def goes_out(self) -> bool:
        return self.end.phase is Phase.OVER

    @property
    def outcome(self) -> object:
        """The same for two options that differ only in their order."""
        spreads = (frozenset(Counter(spread.cards).items()) for spread in self.end.spreads)
        return self.is_draw, self.end.pile, self.end.phase, frozenset(Counter(spreads).items())

    def written(self) -> list[str]:
        """Return each move in the notation. Cards that go onto a new spread are part of it."""
        if self.is_draw:
            return ["draw"]
        position, moves = self.start, list[Move]()
        melds: dict[object, int] = {}  # where each new spread is among the moves, by its number
        for move in self.moves:
            before, position = position, play(position, move)
            for each in settled(move, before, position):
                last = moves[-1] if moves else None
                if isinstance(each, Lay) and isinstance(each.on, int) and each.on in melds:
                    spread = position.spreads[each.on - 1]
                    moves[melds[each.on]] = Meld(tuple(Named(card, part) for card, part, *_ in spread.cards))
                elif isinstance(each, Lay) and isinstance(last, Lay) and last.on == each.on:
                    moves[-1] = replace(last, cards=last.cards + each.cards)
                else:
                    # A wild that is swapped for cannot join a spread that was made before it.
                    melds = {} if isinstance(each, Swap) else melds
                    melds |= {len(position.spreads): len(moves)} if isinstance(each, Meld) else {}
                    moves.append(each)
        if len(self.taken) == 1 and self.start.pile.count(self.taken[0]) == 1:
            moves[0] = Take(self.taken)
        if self.goes_out or not self.discard:
            moves[len(moves) - (not self.discard) :] = [EndTurn("out" if self.goes_out else "float")]
        return [spell_move(_without_the_obvious(move)) for move in moves]


def _without_the_obvious(move: Move) -> Move:
    """In a new spread, a wild that stands for itself needs no `=`."""
    if not isinstance(move, Meld):
        return move
    return Meld(tuple(Named(card, None if part and card.could_be(part) else part) for card, part in move.cards))


def _after(position: Position, moves: Iterable[Move]) -> Position | None:
    try:
        for move in moves:
            position = play(position, move)
    except Illegal:
        return None
    return position


def option_of(start: Position, moves: Sequence[Move]) -> Alternative | None:
    """Return None unless the engine takes these moves as all the rest of a turn, and they name every card."""
    end = _after(start, moves)
    if end is None or not moves or end.phase is Phase.PLAY:
        return None
    option = Alternative(tuple(moves), start, end)
    return option if all(card.known for card in (*end.tabled, *filter(None, [option.discard]))) else None


def _for_the_fast_player(position: Position) -> Records:
    tables = table_arrays(position, np.zeros(3, TABLE))
    tables[0]["size"][: len(position.hands)] = [hand.size for hand in position.hands]
    return tables


def _proposals(position: Position, ways: Iterable[tuple[int, int, bool]]) -> Iterator[list[Move]]:
    """Each way is how many cards to take first, a style, and whether runs come before sets."""
    start, rules = _for_the_fast_player(position), rule_arrays(position.pack, len(position.players))
    for way in ways:
        if rollouts.propose(tables := start.copy(), rules, *way):
            yield list(logged_moves(tables, position.pack))


def _distinct(options: Iterable[Alternative | None]) -> list[Alternative]:
    found: dict[object, Alternative] = {}
    for option in filter(None, options):
        found.setdefault(option.outcome, option)
    return list(found.values())


def ways_to_start(position: Position) -> list[Alternative]:
    """Return the draw, and each take with the rest of its turn as the fast player would play it."""
    known = list(takewhile(lambda card: card.known, position.pile[::-1])) if position.hand.size else []
    depths = [depth for depth in range(1, len(known) + 1) if depth <= _DEEPEST_USUAL_TAKE or depth == len(known)]
    takes = _proposals(position, ((depth, rollouts.USUAL, False) for depth in depths))
    draw = Alternative((Draw(),), position, position) if _after(position, [Draw()]) else None
    return _distinct([draw, *(option_of(position, moves) for moves in takes)])


def ways_to_go_on(position: Position, played: Sequence[Move] = ()) -> list[Alternative]:
    """Return ways to play and discard after the draw. Those that were `played` come first, with each other discard."""
    own = list(played[:-1])
    plans = [own, *(moves[:-1] for moves in _proposals(position, product([0], _STYLES, (False, True))))]
    if own and (further := _after(position, own)):
        plans += (own + moves[:-1] for moves in _proposals(further, [(0, style, False) for style in _STYLES[:2]]))
    cards = position.hand.cards
    if len(cards) <= _MOST_CARDS_SOLVED and Glance(position.pack, cards).might_go_out(
        wants_of(position.pack, position.spreads)
    ):
        with suppress(TooHard):
            plans += [
                [move for move in plan.moves if not isinstance(move, Discard | EndTurn)]
                for plan in [way_out(position)]
                if plan
            ]
    plans += [fewer for plan in plans[:2] for fewer in _with_one_held_back(plan, position)]
    options = [option_of(position, played)]
    for at, plan in enumerate(dict.fromkeys(map(tuple, plans))):
        if before := _after(position, plan):
            endings = _endings(before, None if at == 0 else _DISCARDS_TRIED)
            for ending in dict.fromkeys([*endings, *played[-1:]]):
                end = _after(before, [ending])
                options.append(Alternative((*plan, ending), position, end) if end else None)
    return _distinct(options)


def _with_one_held_back(plan: list[Move], position: Position) -> Iterator[list[Move]]:
    """Yield the plan without each spread and what goes on it, and without each card that is laid off."""
    number = len(position.spreads)
    for at, move in enumerate(plan):
        if isinstance(move, Meld):
            number += 1
            later = (each for each in plan[at + 1 :] if getattr(each, "on", None) != number)
            yield [*plan[:at], *(_renumbered(each, number) for each in later)]
        elif isinstance(move, Lay) and len(move.cards) > 1:
            for cards in (move.cards[1:], move.cards[:-1]):
                yield [*plan[:at], replace(move, cards=cards), *plan[at + 1 :]]
        else:
            yield [*plan[:at], *plan[at + 1 :]]


def _renumbered(move: Move, gone: int) -> Move:
    if isinstance(move, Lay) and isinstance(move.on, int) and move.on > gone:
        return replace(move, on=move.on - 1)
    return move


def _endings(position: Position, most: int | None) -> list[Move]:
    """Return the discards that the fast player likes `most`, or all of them."""
    cards = list(dict.fromkeys(position.hand.cards))
    if most is not None and len(cards) > most:
        tables, rules = _for_the_fast_player(position), rule_arrays(position.pack, len(position.players))
        by_number, cards = {NUMBERS[card]: card for card in cards}, []
        while len(cards) < most and (
            card := by_number.pop(rollouts.next_discard(tables, rules, mask_of(by_number.values())), None)
        ):
            cards.append(card)
    return [*map(Discard, cards)] if position.hand.size else [EndTurn()]
