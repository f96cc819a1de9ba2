"""A hand's steps with the table's shape left out, for when the search runs out of budget.

Every spread is loose, so anything fits it and no wild's part is known. An error that remains is certain.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from engine.cards import ACE, UNKNOWN
from engine.moves import Lay, Meld, Swap
from engine.position import Position
from engine.replay.steps import Step
from engine.spreads import Played


def without_shapes(steps: Sequence[Step]) -> list[Step]:
    return [_without_shape(step) for step in steps]


def _without_shape(step: Step) -> Step:
    match step.move:
        case Swap(card):
            return step._replace(move=Swap(card))
        case Lay(cards):
            return step._replace(move=Lay(cards), run=partial(_blurred, step.run))
        case Meld():
            return step._replace(run=partial(_blurred, step.run))
    return step


def _blurred(run: Callable[[Step, Position], list[Position]], step: Step, position: Position) -> list[Position]:
    after = run(step, position)[0].copy()

    def blur(played: Played) -> Played:
        is_plain = played.card.known and played.card.rank != ACE and not after.pack.could_be_wild(played.card)
        return played if is_plain else Played(played.card, UNKNOWN, played.seat)

    after.spreads = tuple(
        spread._replace(kind="loose", cards=tuple(map(blur, spread.cards))) for spread in after.spreads
    )
    after.guessed = True
    return [after]
