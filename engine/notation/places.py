"""Where in a line something is, worked out only when a problem or a repair needs it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from engine.card_names import card_named
from engine.cards import Card
from engine.notation.actions import actions_of, card_words
from engine.notation.lines import layout_of
from engine.notation.statements import Counted, Dealt, Line, Turn, Upcard


class Place(NamedTuple):
    at: int  # from 0
    width: int

    def replaced(self, text: str, new: str) -> str:
        return text[: self.at] + new + text[self.at + self.width :]


class CardPlace(NamedTuple):
    place: Place
    card: Card
    action: int
    verb: str
    is_part: bool  # what a wild stands for, or the card after `on`: not a card that moves


def key_place(line: Line) -> Place:
    layout = layout_of(line.text)
    return Place(layout.start, len(layout.plain[layout.start : layout.value].rstrip(": ")))


def value_place(line: Line) -> Place:
    layout = layout_of(line.text)
    return Place(layout.value, layout.end - layout.value)


def action_place(line: Line, index: int) -> Place:
    layout = layout_of(line.text)
    action = actions_of(layout.plain[layout.value : layout.end])[index]
    return Place(layout.value + action.at, action.width)


def card_places(line: Line) -> Iterator[CardPlace]:
    if isinstance(line.says, Upcard) and line.says.card:
        yield CardPlace(value_place(line), line.says.card, 0, "upcard", False)
    if not isinstance(line.says, Turn | Dealt | Counted):
        return
    layout = layout_of(line.text)
    last = ""
    for index, action, word in card_words(layout.plain[layout.value : layout.end]):
        if card := card_named(word.text):
            yield CardPlace(
                Place(layout.value + word.at, len(word.text)), card, index, action.verb, last in ("=", "on")
            )
        last = word.text.lower()


def figure_place(line: Line, player: str) -> Place | None:
    """The digits of a player's figure, where the line names them."""
    layout = layout_of(line.text)
    pattern = re.compile(rf"(?<![^ ,;:]){re.escape(player)}[ :=]*(?:- +)?([+-]?[0-9]+(?:,[0-9]{{3}})*)", re.IGNORECASE)
    match = pattern.search(layout.plain, layout.value, layout.end)
    return Place(match.start(1), len(match[1])) if match else None
