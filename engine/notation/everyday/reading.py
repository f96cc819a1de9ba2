"""Every reading of a line in everyday words. It is for the position to choose among them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, product
from typing import NamedTuple

from engine.notation.everyday.attempt import Attempt
from engine.notation.everyday.card_lists import could_be_spread
from engine.notation.everyday.clauses import Doubt
from engine.notation.everyday.guesses import Moves, repaired, with_variations
from engine.notation.everyday.lexer import Token, tokens_in
from engine.notation.everyday.vocabulary import Sense
from engine.notation.statements import Misread, Statement, Turn, Words
from engine.table.moves import Meld

_MOST_READINGS = 12
_MOST_TOKENS = 250
_MOST_TWO_WAY_WORDS = 3


class Understood(NamedTuple):
    says: Statement
    has_slip: bool


def read_everyday(player: str, text: str, players: Sequence[str]) -> Understood:
    """Raises `Misread`, with its guesses, unless every word is accounted for."""
    tokens = tokens_in(text, players)
    if not tokens or len(tokens) > _MOST_TOKENS:
        raise Misread("this is too long for a turn" if tokens else "this does not say what was done")
    attempts = [Attempt(each, player).read() for each in _ways_to_hear(tokens)]
    meanings = _likeliest([attempt for attempt in attempts if not attempt.doubts])
    if 0 < len(meanings) <= _MOST_READINGS:
        says, pieces = meanings[0], _pieces(text, tokens)
        if isinstance(says, Turn):
            turns = tuple(meaning.moves for meaning in meanings if isinstance(meaning, Turn))
            says = replace(says, words=Words(pieces, turns) if turns[1:] or pieces[1:] else None)
        if isinstance(says, Turn) or not (meanings[1:] or any(name != player for name in pieces[1::2])):
            return Understood(says, any(token.is_slip for token in tokens))
    token, message = next(iter(attempts[0].doubts), Doubt(tokens[0]))
    typed = text[token.at : token.end]
    if token.sense is Sense.UNKNOWN and token.other:
        message += f" (did you mean {token.other.text}?)"
    misread = Misread(message or f"it is not clear what '{typed}' means here", token.at, len(typed))
    retries = [Attempt(each, player).read() for version in repaired(tokens) for each in _ways_to_hear(version)]
    misread.guesses = with_variations(
        _likeliest(sorted(retries, key=lambda attempt: len(attempt.doubts)))[:_MOST_READINGS]
    )
    raise misread


def _ways_to_hear(tokens: list[Token]) -> Iterator[list[Token]]:
    """Yield the tokens with each word such as `as` taken one way and the other."""
    open_at = [at for at, token in enumerate(tokens) if token.other and token.sense is not Sense.UNKNOWN]
    for choice in islice(product((False, True), repeat=len(open_at)), 2**_MOST_TWO_WAY_WORDS):
        swapped = {at for at, is_other in zip(open_at, choice, strict=True) if is_other}
        heard = [token.other or token if at in swapped else token for at, token in enumerate(tokens)]
        yield [token for token in heard if token.sense is not Sense.ARTICLE] or tokens


def _likeliest(attempts: list[Attempt]) -> list[Statement]:
    meanings = list(dict.fromkeys(meaning for attempt in attempts for meaning in attempt.meanings))
    possible = [meaning for meaning in meanings if not isinstance(meaning, Turn) or _could_be_played(meaning.moves)]
    return possible or meanings[:1]


def _could_be_played(moves: Moves) -> bool:
    return all(could_be_spread(move.cards) for move in moves if isinstance(move, Meld))


def _pieces(text: str, tokens: list[Token]) -> tuple[str, ...]:
    """Return a text cut at each player's name, so that a name can be hidden or changed."""
    pieces, done, ending = [], 0, ""
    for token in tokens:
        if token.sense in (Sense.NAME, Sense.OWNER):
            pieces += [ending + text[done : token.at], token.value]
            done, ending = token.end, "'s" * (token.sense is Sense.OWNER)
    return (*pieces, ending + text[done:])
