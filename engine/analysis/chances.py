"""Each player's chance of winning from some totals, by playing out the same thousand futures from there.

A future is a string of the sample's hands. To play them all at once, a player's points in every future are packed into
one long number, 32 bits to each, so that one addition moves them all on and one bit of each says who is past a mark.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from math import sqrt
from random import Random
from struct import pack
from typing import NamedTuple

from engine.analysis.samples import Sample
from engine.rules import Rules

_FUTURES = 1000
_TOP_BIT = 31
_ZERO = 1 << 29  # what no points are stored as, which leaves room for scores below it
_FURTHEST = 1 << 28
# A longer game is scaled down to this many hands, and a future that lasts three times as long goes to its leader.
_LONGEST_GAME = 30


class _Step(NamedTuple):
    """The futures after some number of hands, for each seat."""

    points: list[int]  # gained since the start
    outs: list[int]  # the top bit, where the seat went out in the last of these hands
    most: int  # no seat has gained more than this in any future


class Futures:
    def __init__(self, sample: Sample) -> None:
        self._sample, self._players = sample, len(sample.scores[0])
        self._random = Random("futures")
        self._drawn = _FUTURES // self._players
        self.count = self._drawn * self._players
        self._ones = _packed([1] * self.count)
        self._tops = self._ones << _TOP_BIT
        self._steps = [_Step([_ZERO * self._ones] * self._players, [], 0)]
        self._gained = [[0] * self._drawn for _ in range(self._players)]
        # The leader's pace. Where the average score is below 0, only a good run reaches the target.
        self._pace = max(sum(sample.all_scores) / len(sample.all_scores), sample.all_scores[-1] / 20, 1)

    def _after(self, hands: int) -> _Step:
        players, sample = self._players, self._sample
        while len(self._steps) <= hands:
            picks = self._random.choices(range(len(sample.scores)), k=self._drawn)
            seats = [(seat - len(self._steps)) % players for seat in range(players)]  # The deal moves on.
            self._gained = [
                [_within(so_far + sample.scores[pick][seat]) for so_far, pick in zip(gained, picks, strict=True)]
                for gained, seat in zip(self._gained, seats, strict=True)
            ]
            points = [[_ZERO + so_far for so_far in gained] for gained in self._gained]
            outs = [[(sample.outs[pick] == seat) << _TOP_BIT for pick in picks] for seat in seats]
            self._steps.append(_Step(_in_every_seat(points), _in_every_seat(outs), max(map(max, self._gained))))
        return self._steps[hands]

    def wins(self, needs: Sequence[int], *, by_going_out: bool) -> list[int]:
        """How many futures each seat wins, given how far each is from the target."""
        nearest = min(needs)
        if (shrink := _LONGEST_GAME * self._pace / max(nearest, 1)) < 1:
            # Over many hands a lead counts in proportion to the square root of the hands left.
            needs = [round(nearest * shrink + (need - nearest) * sqrt(shrink)) for need in needs]
        elif nearest < -_FURTHEST // 2:
            needs = [need - nearest - _FURTHEST // 2 for need in needs]
        # Added to a seat's points, its lift sets the top bit wherever it has reached the target.
        lifts = [((1 << _TOP_BIT) - _ZERO - _within(need)) * self._ones for need in needs]
        nearest, going_on = min(needs), self._tops
        wins, finals = [0] * len(needs), [0] * len(needs)
        for hands in range(1, 3 * _LONGEST_GAME + 1):
            step = self._after(hands)
            is_last = hands == 3 * _LONGEST_GAME
            if step.most < nearest and not is_last:
                continue
            totals = [points + lift for points, lift in zip(step.points, lifts, strict=True)]
            ended = 0
            for seat, total in enumerate(totals):
                if by_going_out:
                    won = total & step.outs[seat] & going_on
                    wins[seat] += won.bit_count()
                    going_on ^= won
                else:
                    ended |= total
            if ended := going_on if is_last else ended & going_on:
                going_on ^= ended
                whole = (ended << 1) - (ended >> _TOP_BIT)
                finals = [final | total & whole for final, total in zip(finals, totals, strict=True)]
            if not going_on:
                break
        return [won + highest for won, highest in zip(wins, self._highest(finals), strict=True)]

    def _highest(self, finals: list[int]) -> list[int]:
        """In how many futures each seat's total is above all the others. A tie counts for nobody."""
        counts = []
        for seat, own in enumerate(finals):
            above, raised = self._tops, own + self._tops - self._ones
            for other in (*finals[:seat], *finals[seat + 1 :]):
                above &= raised - other
            counts.append(above.bit_count())
        return counts


def _within(points: int) -> int:
    return max(-_FURTHEST, min(points, _FURTHEST))


def _packed(figures: list[int]) -> int:
    return int.from_bytes(pack(f"<{len(figures)}I", *figures), "little")


def _in_every_seat(by_seat: list[list[int]]) -> list[int]:
    """Each future is used once from every seat, so that no seat is favoured."""
    rotations = (by_seat[seat:] + by_seat[:seat] for seat in range(len(by_seat)))
    return [_packed([figure for figures in rotation for figure in figures]) for rotation in rotations]


@lru_cache(maxsize=16)
def _futures(sample: Sample) -> Futures:
    return Futures(sample)


def chances_from(rules: Rules, sample: Sample, totals: Sequence[int]) -> list[float]:
    """For a game that has a target and is not over. Equal totals get equal chances, and a higher one never less."""
    assert rules.target is not None
    ranked = sorted(totals, reverse=True)
    wins = _futures(sample).wins([rules.target - total for total in ranked], by_going_out=rules.win == "going-out")
    # Half a win each, since nothing is certain until the game is over.
    shares = [won + 0.5 for won in sorted(wins, reverse=True)]
    whole, chances = sum(shares), []
    for total in totals:
        first, level = ranked.index(total), ranked.count(total)
        chances.append(round(sum(shares[first : first + level]) / level / whole, 8))
    return chances
