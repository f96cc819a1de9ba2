"""Everyday words, settled by the position: of a line's readings, the one that could have been played."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from engine.checker.results import HandResult, Replay
from engine.notation.grammars import guesses_of
from engine.notation.record import HandRecord, Record, canonical_lines
from engine.notation.spelling import spell, spell_line
from engine.notation.statements import Counted, Dealer, Dealt, Figures, Line, Out, Turn, Unreadable, Upcard, Wild
from engine.notation.tokens import is_standard, tokens_of
from engine.problems import Code, Fix, Illegal, Problem
from engine.table.moves import Described, Discard, Lay, Meld, Move, Swap, Take
from engine.table.play import outcomes
from engine.table.position import Position

# Replays some lines as a hand. The flag says whether they are all of it, and not just its start.
Trial = Callable[[list[Line], bool], HandResult]


class Settled(NamedTuple):
    """A line that still has its `words` was not settled. One with two readings has become unreadable."""

    hand: HandRecord
    problems: list[Problem]


def settle(hand: HandRecord, trial: Trial) -> Settled:
    lines, problems = list(hand.lines), []
    for at, line in enumerate(lines):
        if isinstance(line.says, Unreadable):
            break
        if not isinstance(line.says, Turn) or not (words := line.says.words):
            continue
        options = [line._replace(says=guess) for guess in guesses_of(line.says)]
        if len(options) > 1:
            tried = [(option, trial(_as_far_as(lines, at, option), False)) for option in options]
            if all(result.failure for _, result in tried):
                lines[at] = _nearest_to_legal(line, tried)
                break
            options = _remaining(lines, at, tried, trial, words.first_is_standard)
        if len(options) == 1:
            lines[at] = options[0]
        elif words.first_is_standard:
            problems.append(_assumed(hand.heading, options))
        else:
            problems.append(_two_readings(line, options))
            lines[at] = line._replace(says=Unreadable(problems[-1], tuple(o.says for o in options if o.says)))
            break
    return Settled(replace(hand, lines=lines), problems)


def _as_far_as(lines: list[Line], at: int, last: Line) -> list[Line]:
    """Return a hand that stops at a line. Its deal may be written anywhere, and its result is not reached."""
    above = (line for line in lines[:at] if not isinstance(line.says, Counted | Out | Figures))
    return [*above, last, *(line for line in lines[at + 1 :] if isinstance(line.says, Dealer | Wild | Upcard | Dealt))]


def _nearest_to_legal(line: Line, tried: list[tuple[Line, HandResult]]) -> Line:
    """Return the line, to be replayed by the reading that gets furthest."""
    best, _ = max(tried, key=lambda each: each[1].failure.action or 0 if each[1].failure else 0)
    assert isinstance(line.says, Turn) and isinstance(best.says, Turn)
    return line._replace(says=replace(line.says, moves=best.says.moves))


def _remaining(
    lines: list[Line], at: int, tried: list[tuple[Line, HandResult]], trial: Trial, first_is_standard: bool
) -> list[Line]:
    legal = [option for option, result in tried if not result.failure]
    if lines[at].number in tried[0][1].heard and not first_is_standard:
        # With no table to go by, cards that make a spread by themselves are not supposed to be a lay-off.
        legal = [option for option in legal if not any(_lays_off_its_spreads(option, other) for other in legal)]
    if len(legal) > 1:
        whole = [option for option in legal if not trial([*lines[:at], option, *lines[at + 1 :]], True).failure]
        return whole or legal
    return legal


def _lays_off_its_spreads(line: Line, other: Line) -> bool:
    def laid(says: object) -> int:
        return sum(len(move.cards) for move in getattr(says, "moves", ()) if isinstance(move, Lay))

    def played(says: object) -> list[object]:
        moves: Sequence[Move] = getattr(says, "moves", ())
        return [each for move in moves for each in (move.cards if isinstance(move, Meld | Lay) else [move])]

    return laid(line.says) > laid(other.says) and played(line.says) == played(other.says)


def quoted(line: Line) -> str:
    """Return what a line says that its player did, for a sentence."""
    assert line.says
    return f"'{spell(line.says).partition(': ')[2]}'"


def _two_readings(line: Line, options: list[Line]) -> Problem:
    place = tokens_of(line).value
    message = f"this could mean {quoted(options[0])} or {quoted(options[1])}"
    return Problem(Code.SYNTAX, line.number, message, column=place.at + 1, width=place.width)


def _assumed(heading: Line, options: list[Line]) -> Problem:
    standard, other = options[:2]
    return Problem(
        Code.ASSUMED,
        heading.number,
        f"line {standard.number} is taken to mean {quoted(standard)}, though it could mean {quoted(other)}",
        "warning",
        fixes=tuple(Fix(line.number, spell_line(line), f"Did you mean {quoted(line)}?") for line in (other, standard)),
    )


def standard_spelling(record: Record, replayed: Callable[[], Replay]) -> tuple[dict[int, str], list[int]]:
    """Return the lines whose spelling changes, by number, and the numbers of those whose meaning is not settled.

    The record is replayed only if it has everyday words.
    """
    turns = {line.number: (line, line.says) for line in record.lines if isinstance(line.says, Turn)}
    worded = {number: (line, says) for number, (line, says) in turns.items() if _is_loose(line, says)}
    settled = {
        number: line._replace(says=replace(says, words=None))
        for number, (line, says) in worded.items()
        if not says.words or len(says.words.readings) == 1
    }
    settled |= {line.number: line for hand in (replayed().hands if worded else ()) for line in standard_lines(hand)}
    in_doubt = [number for number in worded if number not in settled]
    changes = canonical_lines(record, settled.values())
    return {number: text for number, text in changes.items() if number not in in_doubt}, in_doubt


def _is_loose(line: Line, turn: Turn) -> bool:
    return not is_standard(line) or any(isinstance(getattr(move, "on", None), Described) for move in turn.moves)


def standard_lines(hand: HandResult) -> Iterator[Line]:
    """Yield a hand's settled turns as `fmt` writes them: with what the position adds to everyday words."""
    tables: dict[tuple[int, int], tuple[Position, Position]] = {}
    for passage in hand.passages:
        trail = [passage.opening, *(replayed.position for replayed in passage.moves)]
        tables |= {(each.line, id(each.move)): pair for each, pair in zip(passage.moves, pairwise(trail), strict=True)}
    for line in hand.written.lines:
        if isinstance(line.says, Turn) and not line.says.words:
            moves = line.says.moves
            if _is_loose(line, line.says):
                pairs = ((move, tables.get((line.number, id(move)))) for move in moves)
                moves = tuple(
                    _plainest(_with_suits(move, *pair), pair[0], line.sic) if pair else move for move, pair in pairs
                )
            yield line._replace(says=replace(line.says, moves=moves))


def _with_suits(move: Move, before: Position, after: Position) -> Move:
    """Return a move with the suits that the player's hand leaves no doubt of."""
    if not all(card.known for card in before.hand.visible()):
        return move
    if isinstance(move, Discard) and move.card.rank and after.pile[-1].known:
        return Discard(after.pile[-1])
    if isinstance(move, Meld | Lay):
        played = zip(move.cards, after.tabled[len(before.tabled) :], strict=True)
        return replace(
            move,
            cards=tuple(
                named._replace(card=card) if card.known and named.card.rank else named for named, card in played
            ),
        )
    return move


def _plainest(move: Move, before: Position, sic: bool) -> Move:
    if isinstance(move, Take) and move.cards[1:] and not any(card.rank for card in move.cards[1:]):
        return Take(move.cards[:1]) if sum(card.could_be(move.cards[0]) for card in before.pile) == 1 else move
    if not isinstance(move, Lay | Swap) or move.on is None:
        return move
    try:
        ends = outcomes(before, move, sic)
    except Illegal:
        return move
    numbers = {n for end in ends for n, spread in enumerate(end.spreads, 1) if spread is not before.spreads[n - 1]}
    return replace(move, on=numbers.pop()) if len(numbers) == 1 else move
