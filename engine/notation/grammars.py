"""Which grammar reads a player's line. The standard one goes first, so that whatever it reads keeps its meaning."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import TYPE_CHECKING

from engine.cards import CARD_NAMES, MORE, RANK_NAMES
from engine.notation.actions import (
    STANDARD_VERBS,
    actions_of,
    has_lower_case_card,
    read_actions,
    read_cards_seen,
    read_named,
    words_of,
)
from engine.notation.keys import without_stop
from engine.notation.spelling import spell
from engine.notation.statements import SOMEONE, Misread, PileSeen, Statement, Turn, Words
from engine.table.moves import Described, Lay, Meld, Move, Named, Swap
from engine.table.spreads import SMALLEST_SPREAD
from engine.wording import did_you_mean, nearest

if TYPE_CHECKING:
    from engine.notation.everyday.reading import Understood

_TERSE_WORDS = frozenset(
    {*STANDARD_VERBS, *CARD_NAMES, *RANK_NAMES, "on", "spread", "card", "cards", "=", "...", "points"}
)


def read_play(player: str, text: str, players: Sequence[str], *, sic: bool = False) -> Statement:
    try:
        says = read_actions(player, text)
        _check_descriptions(says, text, players)
    except Misread as standard:
        return _read_otherwise(player, text, players, standard)
    if isinstance(says, Turn) and not sic and "'" not in text and len(readings := _readings(says, text, players)) > 1:
        return replace(says, words=Words((text,), readings, first_is_standard=True))
    return says


def _check_descriptions(says: Statement, text: str, players: Sequence[str]) -> None:
    """A spread's description is standard only as `fmt` writes it, so looser lines that have one get every reading."""
    for move in says.moves if isinstance(says, Turn) else ():
        if isinstance(move, Lay | Swap) and isinstance(move.on, Described):
            if move.on.owner not in ("", *players):
                raise Misread(f"'{move.on.owner}' is not one of the players{did_you_mean(move.on.owner, players)}")
            if spell(says).partition(": ")[2] != text:
                raise Misread("say which spread this is by its number, or by a card in it")


def _read_otherwise(player: str, text: str, players: Sequence[str], standard: Misread) -> Statement:
    # Someone who writes the standard spelling is told what is wrong with it.
    odd = [word.text.lower() for word in words_of(text) if word.text.lower() not in _TERSE_WORDS and not word.number]
    odd += re.findall(r"\ba(?= [a-z]{3})", text)  # It is an ace only in the standard spelling.
    is_near_miss = len(odd) == 1 and ((len(odd[0]) <= 3 and odd[0][0].isdigit()) or _is_mistyped_verb(odd[0]))
    try:
        says, has_slip = _everyday(player, text, players)
    except Misread as everyday:
        if odd and not is_near_miss and (everyday.guesses or everyday.at):
            raise
        standard.guesses = everyday.guesses
    else:
        if odd and not (is_near_miss and has_slip):
            return says
        standard.guesses = guesses_of(says)
    raise standard


def _is_mistyped_verb(word: str) -> bool:
    return nearest(word, STANDARD_VERBS, cutoff=0.8) is not None


def guesses_of(says: Statement) -> tuple[Statement, ...]:
    """Return each thing that a statement could mean."""
    if isinstance(says, Turn) and says.words:
        return tuple(Turn(says.player, moves) for moves in says.words.readings)
    return (says,)


def _readings(turn: Turn, text: str, players: Sequence[str]) -> tuple[tuple[Move, ...], ...]:
    """Return the standard reading, then those that someone who has not learnt it may have meant."""
    spellings = (" ".join(text[action.at : action.rest_at].lower().split()) for action in actions_of(text))
    options = [_meanings(move, spelling) for move, spelling in zip(turn.moves, spellings, strict=True)]
    readings = list(product(*options)) if sum(map(len, options)) <= len(options) + 3 else [turn.moves]
    if re.search(r"\bas\b", text) and has_lower_case_card(text):
        with suppress(Misread):
            other = read_actions(turn.player, text, as_is_ace=False)
            readings += [other.moves] if isinstance(other, Turn) else []
    lists = (move.cards for move in turn.moves if isinstance(move, Meld | Lay))
    if any(len(cards) >= 2 * SMALLEST_SPREAD for cards in lists) and re.search(
        r"(?i)\band\b|\bthen\b|[,;] *[0-9AJQK]", text
    ):
        with suppress(Misread):
            everyday = guesses_of(_everyday(turn.player, text, players).says)
            readings += [guess.moves for guess in everyday if isinstance(guess, Turn)]
    return tuple(dict.fromkeys(readings))


def _everyday(player: str, text: str, players: Sequence[str]) -> Understood:
    from engine.notation.everyday.reading import read_everyday  # Start-up time matters, and most records need none.

    return read_everyday(player, text, players)


def _meanings(move: Move, spelling: str) -> list[Move]:
    if isinstance(move, Lay) and spelling in ("lays", "laid", "layed") and move.on is None:
        return [move, Meld(move.cards)] if len(move.cards) >= SMALLEST_SPREAD else [move]
    if isinstance(move, Meld) and spelling.endswith("down") and len(move.cards) < SMALLEST_SPREAD:
        return [move, Lay(move.cards)]
    return [move]


def read_cards(text: str) -> tuple[Named, ...]:
    """Read the cards that someone has in a spread, in either grammar."""
    text = re.sub(r"(?i)^ *(?:has|had) +", "", text)
    try:
        return read_named(words_of(text), has_lower_case_card(text))
    except Misread:
        with suppress(Misread):
            match _everyday(SOMEONE, f"lays off {text}", ()).says:
                case Turn(_, (Lay(cards, None),), None):
                    return cards
        raise


def read_pile(text: str) -> PileSeen:
    words = words_of(without_stop(text) + "..." * text.endswith("..."))
    try:
        cards = read_cards_seen(words) if words else ()
    except Misread as standard:
        try:
            cards = tuple(named.card for named in read_cards(text))
        except Misread:
            if len(words) > 2 and not any(word.text.lower() in CARD_NAMES for word in words):
                raise Misread(
                    "list the pile from the bottom up, with a ? for each card not seen, as in ? ? 4S KD"
                ) from None
            raise standard from None
    if MORE in cards:
        raise Misread("the pile needs a ? for each card that was not seen, or its size, as in '12 cards'")
    return PileSeen(cards)
