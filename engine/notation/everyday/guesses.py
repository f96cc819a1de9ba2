"""What a line that cannot be read may have meant. A guess is only ever offered as a repair."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from engine.cards import UNKNOWN
from engine.notation.everyday.lexer import Token
from engine.notation.everyday.vocabulary import Sense
from engine.notation.statements import Statement, Turn
from engine.table.moves import Discard, Draw, EndTurn, Lay, Meld, Move, Swap, Take
from engine.table.spreads import SMALLEST_SPREAD

Moves = tuple[Move, ...]

_MOST_GUESSES = 30


def repaired(tokens: list[Token]) -> Iterator[list[Token]]:
    """Yield a line as it may be without its unknown words: corrected, left out, or left out with their whole remark."""
    corrected = [token.other or token if token.sense is Sense.UNKNOWN else token for token in tokens]
    for version in (corrected, tokens):
        pieces = [
            list(piece) for _, piece in groupby(version, key=lambda token: token.sense in (Sense.PAUSE, Sense.STOP))
        ]
        for kept in ([piece for piece in pieces if not _is_remark(piece)], pieces):
            # A strange word at the start of a piece is probably its verb, so what follows is a new action.
            known = [
                token if token.sense is not Sense.UNKNOWN else replace(token, sense=Sense.STOP)
                for piece in kept
                for token in piece
                if token.sense is not Sense.UNKNOWN or token is piece[0]
            ]
            yield from [known] if known else []


def _is_remark(piece: list[Token]) -> bool:
    senses = {token.sense for token in piece}
    names_a_card = any(token.sense is Sense.CARD for token in piece) or {Sense.RANK, Sense.SUIT} <= senses
    return Sense.UNKNOWN in senses and not names_a_card and not senses & {Sense.OWNER, Sense.RANKS}


def with_variations(guesses: list[Statement]) -> tuple[Statement, ...]:
    """Return some guesses, then each with what a stray word may have added to it taken out again."""
    turns = [guess for guess in guesses if isinstance(guess, Turn)]
    tidy = [Turn(turn.player, moves) for turn in turns if (moves := _one_turn(turn.moves))]
    once = [Turn(turn.player, moves) for turn in tidy for moves in _variations(turn.moves)]
    twice = [Turn(turn.player, moves) for turn in once for moves in _variations(turn.moves)]
    return tuple(dict.fromkeys([*tidy, *guesses, *once, *twice]))[:_MOST_GUESSES]


def _one_turn(moves: Moves) -> Moves:
    """Return the moves with the first draw or take that names a card, and the last such discard."""
    starts = [move for move in moves if isinstance(move, Draw | Take)]
    discards = [move for move in reversed(moves) if isinstance(move, Discard)]
    start = sorted(starts, key=lambda move: move in (Draw(), Take()))[:1]
    discard = sorted(discards, key=lambda move: not move.card.known)[:1]
    plays = [move for move in moves if isinstance(move, Meld | Lay | Swap)]
    named = [m for m in plays if isinstance(m, Swap) or any(named.card is not UNKNOWN for named in m.cards)]
    return (*start, *(named if start or discard else plays), *discard, *(m for m in moves if isinstance(m, EndTurn)))


def _variations(moves: Moves) -> Iterator[Moves]:
    has_discard = any(isinstance(move, Discard) for move in moves)
    for at, move in reversed(list(enumerate(moves))):
        before, after = moves[:at], moves[at + 1 :]
        others: list[Moves] = []
        if isinstance(move, Meld | Lay):
            *cards, last = move.cards
            if last.card.rank and not has_discard and all(isinstance(later, EndTurn) for later in after):
                others.append((*([replace(move, cards=tuple(cards))] if cards else []), Discard(last.card)))
            if len(known := tuple(named for named in move.cards if named.card.known)) < len(move.cards):
                others.append((replace(move, cards=known),) if known else ())
            if isinstance(move, Lay):
                others += [(Meld(move.cards),)] if len(move.cards) >= SMALLEST_SPREAD else []
                others += [(Lay(move.cards),)] if move.on else []
        elif isinstance(move, Take) and move.cards:
            others.append((Take(move.cards[:1]),) if move.cards[1:] else (Draw(move.cards[0]),))
        elif isinstance(move, Draw) and after == (Discard(move.card),) and move.card is not UNKNOWN:
            others.append((Draw(),))
        elif isinstance(move, Swap) and not before:
            others += [(Take((move.card,)),), (Draw(move.card),)]
        elif (isinstance(move, EndTurn) or move == Discard(UNKNOWN)) and before:
            others.append(())
        yield from ((*before, *other, *after) for other in others)
