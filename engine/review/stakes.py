"""What the end of a hand is worth to a player: points against the table, or the chance of winning the game."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from math import pi, sqrt
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.review.arrays import NUMBERS, rule_arrays, table_arrays
from engine.review.results import Grade
from engine.review.rollouts import BY_SEAT, OUT, roll_out
from engine.rules import Rules
from engine.table.deal import opening, shuffle_and_deal
from engine.table.pack import pack_for, packs_possible

Results = NDArray[np.int32]  # of roll-outs, with the columns last
Figures = NDArray[np.float64]

# The least loss for each grade, in cards of the pack's average worth, and in chances out of 100.
_IN_CARDS = (0.75, 2.0, 4.5)
_IN_CHANCES = (2.0, 5.0, 12.0)
_DEALS_FOR_THE_PACE = 150
_RUNS_OF_EACH = 8


class Scale(NamedTuple):
    doubtful: float
    mistake: float
    blunder: float

    def grade(self, loss: float, error: float) -> Grade:
        """A loss has to stand clear of its error, so that chance alone makes no mistake."""
        if loss >= self.mistake and loss - 3 * error >= self.doubtful:
            return "blunder" if loss >= self.blunder and loss - 2 * error >= self.mistake else "mistake"
        return "doubtful" if loss >= self.doubtful and loss > 2 * error else "good" if loss > 0 else "best"


CHANCES = Scale(*_IN_CHANCES)


def points_scale(rules: Rules, players: int) -> Scale:
    """It is the same whichever rank is wild."""
    packs = packs_possible(rules, players)
    card = max(sum(pack.usual_worth for pack in packs) / len(packs), 1)
    return Scale(*(round(cards * card) for cards in _IN_CARDS))


class _Pace(NamedTuple):
    mean: float  # of a player's score in a hand
    spread: float  # the standard deviation of that, apart from what the whole table shares
    most: int


@lru_cache(maxsize=16)
def _pace(rules: Rules, players: int) -> _Pace:
    random, results = Random("pace"), []
    for number in range(_DEALS_FOR_THE_PACE):
        deal = shuffle_and_deal(rules, players, 0, random)
        position = opening(pack_for(rules, players, deal.wild_rank), [""] * players, 0, deal.hands, deal.upcard)
        stock, arrays = np.array([NUMBERS[card] for card in deal.stock], np.int8), rule_arrays(position.pack, players)
        nowhere, start = np.zeros((0, 3), np.int64), np.zeros(1, np.int64)
        results.append(
            roll_out(table_arrays(position), start, arrays, 0, stock, nowhere, number << 20, _RUNS_OF_EACH)[0]
        )
    scores = np.concatenate(results)[:, BY_SEAT : BY_SEAT + players]
    spread = max(sqrt(scores.var(axis=1, ddof=1).mean()), 1)
    return _Pace(max(float(scores.mean()), spread / 10), spread, int(scores.max()))


class Stakes(NamedTuple):
    """`totals` are by seat, before hand `number`. They are None where any is unknown."""

    rules: Rules
    players: int
    totals: Sequence[int] | None = None
    number: int = 1

    def points(self, results: Results, seat: int) -> Figures:
        scores = results[..., BY_SEAT : BY_SEAT + self.players]
        own = scores[..., seat].astype(np.float64)
        figures: Figures = self.rules.sign * (own - (scores.sum(axis=-1) - own) / (self.players - 1))
        return figures

    @property
    def could_end(self) -> bool:
        """Whether this may be the game's last hand."""
        target, hands = self.rules.target, self.rules.hands
        if self.totals is None or (hands is not None and self.number >= hands):
            return self.totals is not None
        return target is not None and max(self.totals) + _pace(self.rules, self.players).most >= target

    def _totals_after(self, results: Results) -> NDArray[np.int64]:
        return np.array(self.totals, np.int64) + results[..., BY_SEAT : BY_SEAT + self.players].astype(np.int64)

    def winners(self, results: Results) -> NDArray[np.bool_]:
        """Return, by seat, who has won the game after each roll-out."""
        rules, totals = self.rules, self._totals_after(results)
        reached = totals >= (np.inf if rules.target is None else rules.target)
        leads = rules.sign * totals == (rules.sign * totals).max(axis=-1, keepdims=True)
        is_over = reached.any(axis=-1, keepdims=True) & (rules.win != "going-out")
        is_over |= rules.hands is not None and self.number >= rules.hands
        by_total = leads & is_over & ((leads.sum(axis=-1, keepdims=True) == 1) | (rules.tie == "shared"))
        by_going_out = reached & (results[..., OUT, None] == np.arange(self.players)) & (rules.win == "going-out")
        won: NDArray[np.bool_] = np.where(by_going_out.any(axis=-1, keepdims=True), by_going_out, by_total)
        return won

    def chances(self, results: Results, seat: int) -> Figures:
        """Out of 100. In a game that goes on, a lead counts against how much the hands that are left could swing.

        The analyser's chances are too slow to ask for each roll-out, so this is fitted to them.
        """
        rules, pace, totals = (
            self.rules,
            _pace(self.rules, self.players),
            self._totals_after(results).astype(np.float64),
        )
        target = np.inf if rules.target is None else rules.target
        left = np.maximum(target - totals.max(axis=-1, keepdims=True), 0) / pace.mean + 1
        if rules.win == "going-out":  # Within a good hand of the target, what counts is who goes out.
            totals, left = np.minimum(totals, target - 1.5 * pace.spread), 1.5 * (left + 1)
        left = np.minimum(left, np.inf if rules.hands is None else max(rules.hands - self.number, 1))
        strength = pi / sqrt(6) * rules.sign * totals / (pace.spread * np.sqrt(left))
        odds, winners = np.exp(strength - strength.max(axis=-1, keepdims=True)), self.winners(results)
        shares = np.where(winners.any(axis=-1, keepdims=True), winners, odds)
        figures: Figures = 100 * shares[..., seat] / shares.sum(axis=-1)
        return figures
