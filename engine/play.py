"""The one door to the rules: what a move makes of a position. "May I?" and "do it" are the same check."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from engine import tabling, turns
from engine.moves import Discard, Draw, EndTurn, Lay, Meld, Move, Swap, Take
from engine.position import Position

_RULE_FOR: dict[type, Callable[[Position, Any, bool], list[Position]]] = {
    Draw: turns.draw,
    Take: turns.take,
    Meld: tabling.meld,
    Lay: tabling.lay,
    Swap: tabling.swap,
    Discard: turns.discard,
    EndTurn: turns.end_turn,
}


def outcomes(position: Position, move: Move, sic: bool = False) -> list[Position]:
    """The position after each reading of a move, the preferred one first. Raises `Illegal` if there is none.

    A lay-off of several cards goes a card at a time: give the same move again while the outcome has cards `laying`.
    With `sic`, what the table could have let stand takes effect, and is added to the outcome's `excused`.
    """
    return _RULE_FOR[type(move)](position, move, sic)


def play(position: Position, move: Move) -> Position:
    """The position after a move that leaves nothing open, or else after its preferred reading."""
    position = outcomes(position, move)[0]
    return play(position, move) if position.laying else position
