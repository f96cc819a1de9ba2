"""Plants one break of the rules in a fully known record.

Each is chosen by a plain test of its own that is stricter than the rule, so the engine is not asked what is illegal.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from random import Random
from typing import NamedTuple

from benchmarks._transcriptions import replayed, with_line
from engine.cards import DECK, Card
from engine.checker.results import HandResult
from engine.notation.spelling import spell
from engine.notation.statements import Dealer, Dealt, Figures, Line, Out, Statement, Turn
from engine.problems import Code
from engine.table.moves import Discard, Draw, EndTurn, Lay, Meld, Move, Named, Swap, Take
from engine.table.position import Position


class Planted(NamedTuple):
    text: str
    line: int
    code: Code


def planted_breaks(text: str, random: Random) -> Iterator[Planted]:
    """One record for each kind of break that this game has a place for."""
    game = replayed(text)
    places: dict[Code, list[tuple[Line, Statement]]] = {}
    for hand in game.hands:
        for line, code, says in _breaks_in(hand, is_first=hand is game.hands[0]):
            places.setdefault(code, []).append((line, says))
    for code, options in places.items():
        line, says = random.choice(options)
        yield Planted(with_line(text, line.number, spell(says)), line.number, code)


def _breaks_in(hand: HandResult, *, is_first: bool) -> Iterator[tuple[Line, Code, Statement]]:
    position, seats = hand.opening, hand.written.seats
    assert position
    after_line = {moment.line: moment.position for moment in hand.moves}
    for line in hand.written.lines:
        match line.says:
            case Dealer(player) if not is_first:
                yield line, Code.WRONG_DEALER, Dealer(seats[seats.index(player) - 1])
            case Dealt(player, cards) if player != position.player:
                yield line, Code.BAD_DEAL, Dealt(player, cards[:-1])
            case Turn(player, moves):
                if len(seats) > 2:
                    yield line, Code.WRONG_TURN, Turn(seats[seats.index(player) - 2], moves)
                yield from ((line, code, Turn(player, broken)) for code, broken in _turn_breaks(position, moves))
                position = after_line[line.number]
            case Figures(key, ((player, int(score)), *others)):
                yield line, Code.WRONG_SCORE, Figures(key, ((player, score + 5), *others))
                if hand.out:
                    yield line, Code.WRONG_RESULT, Out(seats[seats.index(hand.out) - 1])
                    yield line, Code.HAND_OVER, Turn(seats[seats.index(hand.out) - 1], (Draw(),))


def _turn_breaks(position: Position, moves: tuple[Move, ...]) -> Iterator[tuple[Code, tuple[Move, ...]]]:
    start, *rest = moves
    held, pile, pack = position.hand.cards, position.pile, position.pack
    yield Code.BAD_TURN, tuple(rest)
    if not isinstance(start, Draw):
        return
    seen = [*pile, *position.tabled, *(card for hand in position.hands for card in hand.cards)]
    for card in [card for card in DECK if seen.count(card) == pack.decks and position.stock][:1]:
        yield Code.TOO_MANY_COPIES, (Draw(card), *rest)
    for card in [card for card in DECK if card not in (*held, start.card)][:1]:
        yield Code.NOT_HELD, (start, Discard(card))
    if not held:
        if pile:
            yield Code.FLOATER_MUST_DRAW, (Take(), Discard(pile[-1]))
        if isinstance(rest[0], Lay) and isinstance(rest[-1], EndTurn):
            yield Code.MUST_PLAY, (start, Discard(start.card))
        return
    for card in [card for card in DECK if card not in pile][:1]:
        yield Code.NOT_IN_PILE, (Take((card,)), *rest)
    if len(pile) > 1:
        yield Code.TAKE_NOT_PLAYED, (Take(count=2), Discard(held[0]))
    naturals = [card for card in held if not pack.could_be_wild(card)]
    parts = [played.stands_for for spread in position.spreads for played in spread.cards]
    for cards in [cards for cards in combinations(naturals[:5], 3) if _is_no_spread(cards)][:1]:
        yield Code.BAD_SPREAD, (start, Meld(tuple(map(Named, cards))), *rest)
    for card in [c for c in naturals if all(c.rank != part.rank and c.suit != part.suit for part in parts)][:1]:
        yield Code.NO_FIT, (start, Lay((Named(card),)), *rest)
        yield Code.BAD_SWAP, (start, Swap(card), *rest)


def _is_no_spread(cards: tuple[Card, ...]) -> bool:
    return len({card.rank for card in cards}) > 1 and len({card.suit for card in cards}) > 1
