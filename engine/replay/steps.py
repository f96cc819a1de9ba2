"""A hand's turns as a flat list of steps, for the search to go through."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from engine.moves import Discard, Draw, EndTurn, Move, Take
from engine.notation.statements import Line
from engine.play import outcomes
from engine.position import Phase, Position
from engine.problems import Code, Illegal
from engine.replay.facts import Facts
from engine.turns import hand_over, turn_of


class Step(NamedTuple):
    """A move, or with no `move` a check. `run` gives the position after each of its readings, or raises `Illegal`."""

    line: Line
    run: Callable[[Step, Position], list[Position]]
    move: Move | None = None
    seat: int = 0
    action: int | None = None  # which of the line's actions it is, from 0


def turn_steps(facts: Facts, *, closed: bool) -> list[Step]:
    """Unless the hand is `closed` by what follows, its last turn may stop in the middle."""
    steps: list[Step] = []
    player, ended = None, True
    seat = 0
    for line, turn in facts.turns:
        if turn.player != player:
            if not ended:
                steps.append(Step(steps[-1].line, _within_turn, EndTurn(), seat))
            seat, ended = facts.seats.index(turn.player), True
        for action, move in enumerate(turn.moves):
            kind = type(move)
            fresh = action == 0 and (turn.player != player or kind is Draw or kind is Take)
            if not ended:
                steps.append(Step(line, _draw_again if fresh else _within_turn, move, seat, action))
            elif fresh:
                steps.append(Step(line, _start_turn, move, seat, action))
            else:
                steps.append(Step(line, partial(_after_turn, move), None, seat, action))
                continue
            ended = kind is Discard or kind is EndTurn
        player = turn.player
    if not ended:
        steps.append(Step(steps[-1].line, _within_turn if closed else _end_if_done, EndTurn(), seat))
    return steps


def _within_turn(step: Step, position: Position) -> list[Position]:
    assert step.move
    return outcomes(position, step.move, step.line.sic)


def _start_turn(step: Step, position: Position) -> list[Position]:
    return _within_turn(step, turn_of(position, step.seat, step.line.sic))


def _draw_again(step: Step, position: Position) -> list[Position]:
    """A second draw with no discard between, which only starts a new turn for someone who had nothing to discard."""
    if position.hand.size:
        return _within_turn(step, position)
    return _start_turn(step, outcomes(position, EndTurn(), step.line.sic)[0])


def _end_if_done(step: Step, position: Position) -> list[Position]:
    return [position] if position.hand.size else _within_turn(step, position)


def _after_turn(move: Move, step: Step, position: Position) -> list[Position]:
    """Only a true `out` or `float` can follow the end of a turn."""
    player, held = position.players[step.seat], position.hands[step.seat].size
    if isinstance(move, EndTurn):
        truth = "out" if position.phase is Phase.OVER else None if held else "float"
        if move.claim == truth:
            return [position]
        state = {"out": "is out", "float": "is floating", None: f"still holds {held}"}[truth]
        raise Illegal(Code.BAD_TURN, f"'{move.claim}' is not so: {player} {state}")
    if position.phase is Phase.OVER and not step.action:
        raise hand_over(position)
    raise Illegal(Code.BAD_TURN, f"{player}'s turn has ended, and nothing more can be done in it")
