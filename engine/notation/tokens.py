"""Where each part of a line is. Only a problem or a repair needs this, so it is worked out on demand."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from engine.cards import Card, card_named
from engine.notation.actions import actions_of, card_words, read_actions
from engine.notation.lines import Layout, layout_of
from engine.notation.statements import Counted, Dealt, Figures, Held, Line, Misread, Turn, Upcard
from engine.notation.text import fold

_DIGITS = r"[0-9]+(?:,[0-9]{3})*"
_FIGURE = re.compile(rf"(?<![0-9])[+-]?{_DIGITS}")
_NUMBER_AMONG_CARDS = re.compile(rf"(?<![\w=])-?{_DIGITS}(?![\w?])")


class Place(NamedTuple):
    at: int  # from 0
    width: int

    def of(self, text: str) -> str:
        return text[self.at : self.at + self.width]

    def replaced(self, text: str, new: str) -> str:
        return text[: self.at] + new + text[self.at + self.width :]


class CardToken(NamedTuple):
    place: Place
    card: Card
    action: int
    verb: str
    is_part: bool  # what a wild stands for, or the card after `on`: not a card that moves


class FigureToken(NamedTuple):
    place: Place
    figure: int
    player: str | None  # where the line names them


class Tokens(NamedTuple):
    key: Place
    value: Place
    actions: tuple[Place, ...] = ()
    cards: tuple[CardToken, ...] = ()
    figures: tuple[FigureToken, ...] = ()


@lru_cache(maxsize=1024)
def tokens_of(line: Line) -> Tokens:
    try:
        layout, says = layout_of(line.text), line.says
    except Misread:  # Its time cannot be read, and so nor can the rest.
        return Tokens(Place(0, 0), Place(0, len(line.text)))
    key = Place(layout.start, len(layout.plain[layout.start : layout.value].rstrip(": ")))
    value = Place(layout.value, layout.end - layout.value)
    if isinstance(says, Upcard) and says.card:
        return Tokens(key, value, cards=(CardToken(value, says.card, 0, "upcard", False),))
    if isinstance(says, Turn | Dealt | Held | Counted) and is_standard(line):
        actions = tuple(Place(value.at + action.at, action.width) for action in actions_of(value.of(layout.plain)))
        return Tokens(key, value, actions, tuple(_cards(layout)), tuple(_numbers(layout, _NUMBER_AMONG_CARDS)))
    return Tokens(key, value, figures=tuple(_figures(layout, says)) if isinstance(says, Figures) else ())


def is_standard(line: Line) -> bool:
    """Return whether a player's line is in the standard grammar, so that its actions and cards have places."""
    layout = layout_of(line.text)
    if isinstance(line.says, Turn) and line.says.words:
        return False
    try:
        return read_actions(getattr(line.says, "player", ""), layout.plain[layout.value : layout.end]) == line.says
    except Misread:
        return False


def _cards(layout: Layout) -> Iterator[CardToken]:
    last = ""
    for index, action, word in card_words(layout.plain[layout.value : layout.end]):
        if card := card_named(word.text):
            yield CardToken(
                Place(layout.value + word.at, len(word.text)), card, index, action.verb, last in ("=", "on")
            )
        last = word.text.lower()


def _numbers(layout: Layout, pattern: re.Pattern[str]) -> Iterator[FigureToken]:
    for number in pattern.finditer(layout.plain, layout.value, layout.end):
        yield FigureToken(Place(number.start(), len(number[0])), int(number[0].replace(",", "")), None)


def _figures(layout: Layout, says: Figures) -> Iterator[FigureToken]:
    waiting = [(player, figure) for player, figure in says.figures if figure is not None]
    for token in _numbers(layout, _FIGURE):
        if waiting and token.figure == waiting[0][1]:
            player, _ = waiting.pop(0)
            yield token._replace(player=player if fold(player) in fold(layout.plain[layout.value :]) else None)
