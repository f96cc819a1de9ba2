"""The search over open readings: depth first, preferred reading first, within a budget of steps.

A record with one reading goes straight through. When a step fails, the search goes back only to choices that could
be to blame: where the cards are does not depend on the table's shape, nor the shape on which card was taken.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from engine.moves import Discard, Lay, Meld, Swap, Take
from engine.position import Position
from engine.problems import Code, Illegal
from engine.replay.lookahead import Lookahead
from engine.replay.steps import Step

_SHAPE_CODES = frozenset({Code.NO_FIT, Code.BAD_SWAP, Code.MUST_PLAY})
_POINT_CODES = frozenset({Code.WRONG_SCORE, Code.WRONG_COUNT})


class Blame(NamedTuple):
    """The choices that a failure may be due to: any take from the pile, and plays up to some step."""

    takes: bool = False
    plays_until: int = -1

    def plus(self, other: Blame) -> Blame:
        return Blame(self.takes or other.takes, max(self.plays_until, other.plays_until))


@dataclass(slots=True)
class _Choice:
    index: int
    is_take: bool
    options: Iterator[Position]
    blame: Blame  # for running out of options


class DeadEnd(NamedTuple):
    step: int
    illegal: Illegal
    position: Position
    trail: list[Position]


class Search:
    """`readings` yields each trail that passes every step: the position after each of them."""

    def __init__(self, start: Position, steps: Sequence[Step], budget: int) -> None:
        self.start, self.steps = start, steps
        self.budget = len(steps) + budget
        self.furthest: DeadEnd | None = None
        self._choices: list[_Choice] = []
        self._lookahead = Lookahead(steps, start.pack)

    @property
    def ran_out(self) -> bool:
        return self.budget < 0

    @property
    def met_choices(self) -> bool:
        return bool(self._choices)

    def readings(self) -> Iterator[list[Position]]:
        """After the first, only those that could score differently are looked for."""
        trail: list[Position] = []
        position: Position | None = self.start
        while position:
            blame = self._advance(position, trail)
            if blame is None:
                yield list(trail)
                blame = self._points_blame if self._choices else Blame()
            position = self._go_back(blame, trail)
            if position and not position.laying:
                trail.append(position)

    def _advance(self, position: Position, trail: list[Position]) -> Blame | None:
        """Goes on to the end, or to a failure, and then says what that may be due to."""
        steps, index = self.steps, len(trail)
        while index < len(steps):
            step = steps[index]
            self.budget -= 1
            try:
                options = step.run(step, position)
            except Illegal as illegal:
                return self._fail(DeadEnd(index, illegal, position, trail))
            if len(options) == 1:
                position = options[0]
            else:
                is_take = isinstance(step.move, Take)
                own = Blame(takes=True) if is_take else Blame(self._plays_hide_cards, index)
                self._choices.append(_Choice(index, is_take, iter(options), own))
                if not (chosen := self._next_option(self._choices[-1])):
                    return own
                position = chosen
            if not position.laying:
                trail.append(position)
                index += 1
        return None

    def _next_option(self, choice: _Choice) -> Position | None:
        for option in choice.options:
            if choice.is_take or not self._lookahead.watched:
                return option
            self.budget -= 1
            if self._lookahead.allows(option, choice.index + (not option.laying)):
                return option
        return None

    def _go_back(self, blame: Blame, trail: list[Position]) -> Position | None:
        while self._choices and not self.ran_out:
            choice = self._choices[-1]
            if blame.takes if choice.is_take else choice.index <= blame.plays_until:
                blame = choice.blame = choice.blame.plus(blame)
                if option := self._next_option(choice):
                    del trail[choice.index :]
                    return option
            self._choices.pop()
        if not self._choices:
            self.budget = max(self.budget, 0)  # Nothing was left to try.
        return None

    def _fail(self, end: DeadEnd) -> Blame:
        best = self.furthest
        if best is None or _progress(end) > _progress(best):
            self.furthest = end._replace(trail=list(end.trail))
        code, step = end.illegal.code, self.steps[end.step]
        if code in _POINT_CODES:
            return self._points_blame
        if code not in _SHAPE_CODES:
            return Blame(takes=True, plays_until=end.step if self._swaps_move_cards else -1)
        # Someone who holds one card more is not going out, so a forced play is only certain in the hand's last move.
        if not isinstance(step.move, Discard) or self._must_go_out(end):
            self._lookahead.watch(end.step)
        return Blame(code is Code.MUST_PLAY or self._plays_hide_cards, end.step)

    def _must_go_out(self, end: DeadEnd) -> bool:
        later = self.steps[end.step + 1 :]
        return end.position.stock > 0 and bool(later) and not any(step.move for step in later)

    @cached_property
    def _points_blame(self) -> Blame:
        moving = [index for index, step in enumerate(self.steps) if moves_points(step, self.start)]
        return Blame(takes=True, plays_until=max(moving, default=-1))

    @cached_property
    def _plays_hide_cards(self) -> bool:
        """Whether an unknown card is played, so that where it fits depends on what the hand could hold."""
        return any(hides_card(step) for step in self.steps)

    @cached_property
    def _swaps_move_cards(self) -> bool:
        """Whether the choice of a swap could change which card comes into the hand."""
        swaps = any(isinstance(step.move, Swap) for step in self.steps)
        return swaps and (self.start.pack.wild_rank is not None or self._plays_hide_cards)


def hides_card(step: Step) -> bool:
    if isinstance(step.move, Meld | Lay):
        return not all(named.card.known for named in step.move.cards)
    return isinstance(step.move, Swap) and not step.move.card.known


def moves_points(step: Step, position: Position) -> bool:
    """Whether the reading of a play could change what anybody scores."""
    if isinstance(step.move, Meld | Lay):
        return any(not position.pack.value_is_fixed(card) for card, _ in step.move.cards)
    return isinstance(step.move, Swap)


def _progress(end: DeadEnd) -> tuple[int, bool, int]:
    return end.step, bool(end.position.laying), -len(end.position.laying)
