"""One decision: its options are raced on the same deals, and the winner is then measured against the play, afresh."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from math import sqrt
from random import Random

import numpy as np

from engine.cards import UNKNOWN
from engine.review.arrays import NUMBERS, TABLE, Records, mask_of, rule_arrays, table_arrays
from engine.review.options import Alternative
from engine.review.reasons import Comparison
from engine.review.results import Decision, Estimate
from engine.review.rollouts import roll_out
from engine.review.sight import Sight
from engine.review.stakes import CHANCES, Figures, Results, Stakes, points_scale
from engine.table.position import Phase

# Numbers of deals, at an effort of 1.
_FIRST_HEAT, _FIRST_MEASURE, _MOST_MEASURED, _FOR_LUCK = 160, 1024, 16384, 800
_FOR_THE_UNIT = 192  # whatever the effort
_FEWEST_DEALS = 24
_NEAR_THE_END = 0.1  # the share of roll-outs that end the game
_ALL_BUT_DECIDED = 6  # chances in 100


def _mean(figures: Figures) -> Estimate:
    return Estimate(float(figures.mean()), float(figures.std(ddof=1)) / sqrt(len(figures)))


class Trials:
    """Roll-outs from what one player could see. Its `seed` is any text, and decides every deal."""

    def __init__(self, sight: Sight, stakes: Stakes, seed: str, effort: float) -> None:
        self.sight, self.stakes, self.effort, self.count = sight, stakes, effort, 0
        self._random = Random(seed)
        position = sight.position
        self._rules = rule_arrays(position.pack, len(position.players))
        older = list((Counter(sight.unseen) - Counter(sight.remade)).elements())
        self._pool = np.array([NUMBERS[card] for card in (*older, *sight.remade)], np.int8)
        unknown = [(seat, card) for seat, hand in enumerate(position.hands) for card in hand.cards if not card.known]
        unknown += ((-1 - at, card) for at, card in enumerate(position.pile) if not card.known)
        newer = [(seat, UNKNOWN) for seat, count in enumerate(sight.drawn) for _ in range(count)]
        unknown = sorted((Counter(unknown) - Counter(newer)).elements(), key=lambda place: place[1].faces.bit_count())
        places = [
            (place, -1 if card is UNKNOWN else mask_of(card.possibilities()), end)
            for part, end in ((unknown, len(older)), (newer, len(self._pool)))
            for place, card in part
        ]
        self._places = np.array(places, np.int64).reshape(-1, 3)

    def deals(self, usual: int) -> int:
        return max(round(usual * self.effort), _FEWEST_DEALS)

    def run(self, tables: Records, starts: Sequence[int], deals: int, seed: int | None = None) -> Results:
        self.count += len(tables) * deals
        seed = self._random.getrandbits(62) if seed is None else seed
        seat, how = self.sight.seat, np.array(starts, np.int64)
        return roll_out(tables, how, self._rules, seat, self._pool, self._places, seed, deals)

    def worth(self, *, by_drawing: bool = False) -> Estimate:
        """Return the points that the fast player makes from here."""
        position = self.sight.position
        start = 2 if position.phase is Phase.PLAY else int(by_drawing)
        results = self.run(table_arrays(position), [start], self.deals(_FOR_LUCK))
        return _mean(self.stakes.points(results[0], self.sight.seat))

    def judge(self, options: Sequence[Alternative], own: int) -> Decision:
        """The first `own` options are the player's, in as many ways as it might go on. There has to be another."""
        return _Judging(self, options, own).decision()


class _Judging:
    def __init__(self, trials: Trials, options: Sequence[Alternative], own: int) -> None:
        self.trials, self.options, self.seat = trials, options, trials.sight.seat
        self.own, self.others = list(range(own)), list(range(own, len(options)))
        self.tables = np.zeros(len(options), TABLE)
        for at, option in enumerate(options):
            self._set_out(self.tables[at : at + 1], option)
        foreseen = self._foresee()
        self.is_near_the_end = foreseen is not None
        self.is_in_chances = foreseen is not None and self._goes_by_chances(*foreseen)
        self.scale = CHANCES if self.is_in_chances else points_scale(trials.stakes.rules, trials.stakes.players)
        self.value: Callable[[Results, int], Figures] = (
            trials.stakes.chances if self.is_in_chances else trials.stakes.points
        )
        self.beaten: dict[int, Estimate] = {}  # by how much, for each that left the race

    @staticmethod
    def _set_out(table: Records, option: Alternative) -> None:
        table_arrays(option.end, table)
        table["clock"], table["may_call"] = not option.is_draw, option.discard is not None
        table["watched"] = len(option.end.pile) - 1 if option.discard else -1

    def _run(self, chosen: list[int], deals: int, seed: int | None = None) -> Results:
        return self.trials.run(self.tables[chosen], [self.options[at].is_draw for at in chosen], deals, seed)

    def _foresee(self) -> Figures | None:
        """Return each option's rough chance and points, if the game is near its end, the same for any seed."""
        stakes = self.trials.stakes
        if not stakes.could_end:
            return None
        results = self._run([*self.own, *self.others], _FOR_THE_UNIT, 0)
        if stakes.winners(results).any(axis=-1).mean(axis=1).max() < _NEAR_THE_END:
            return None
        return np.array([value(results, self.seat).mean(axis=1) for value in (stakes.chances, stakes.points)])

    def _goes_by_chances(self, chances: Figures, points: Figures) -> bool:
        """Once a game is all but won or lost, points tell plays apart better, wherever they cost no chances."""
        own, top = max(self.own, key=chances.__getitem__), int(chances.argmax())
        is_open = chances[top] >= _ALL_BUT_DECIDED and chances[own] <= 100 - _ALL_BUT_DECIDED
        is_dearly_bought = chances[top] > chances[own] + min(1, chances[own]) and points[top] < points[own]
        safe = [at for at in self.others if chances[at] >= chances[own] - min(1, chances[own] / 2)]
        if is_open or is_dearly_bought or not safe:
            return True
        self.others = safe
        return False

    def _race(self, runners: list[int], pacer: list[int]) -> int:
        """Return the best. Each heat drops half or more, until none could be much better than the `pacer`."""
        deals, figures = self.trials.deals(_FIRST_HEAT), np.empty((len(pacer) + len(runners), 0))
        while len(runners) > 1:
            figures = np.hstack([figures, self.value(self._run([*pacer, *runners], deals), self.seat)])
            own, runs = figures[: len(pacer)], figures[len(pacer) :]
            # Of two that are close, people would rather be shown the one that puts its cards down.
            down = np.array([self.options[at].put_down.total() for at in runners])
            order = np.argsort(-runs.mean(axis=1) - self.scale.doubtful / 2 * down / (1 + down.max()), kind="stable")
            behind = {int(at): _mean(runs[order[0]] - runs[at]) for at in order}
            kept = [at for at, gap in behind.items() if gap.value < 2 * gap.error or at == order[0]]
            gains = (_mean(runs[at] - paced) for at in kept for paced in own)
            is_settled = pacer and all(gain.value + 2 * gain.error < self.scale.doubtful / 3 for gain in gains)
            kept = kept[: 1 if is_settled else (len(runners) + 1) // 2]
            self.beaten |= {runners[at]: gap for at, gap in behind.items() if at not in kept}
            runners, figures, deals = [runners[at] for at in kept], np.vstack([own, runs[kept]]), figures.shape[1]
        return runners[0]

    def _measure(self, pair: list[int]) -> tuple[Estimate, Results]:
        """Return how much better the first is. These deals are new, since a race flatters its winner."""
        results, scale = self._run(pair, self.trials.deals(_FIRST_MEASURE)), self.scale
        while True:
            gain = _mean(np.subtract(*self.value(results, self.seat)))
            is_harmless = gain.value + 2.5 * gain.error < scale.doubtful
            is_sharp = gain.error * sqrt(self.trials.effort) <= max(scale.doubtful / 8, gain.value / 20)
            if is_harmless or is_sharp or results.shape[1] >= self.trials.deals(_MOST_MEASURED):
                return gain, results
            results = np.hstack([results, self._run(pair, results.shape[1])])

    def _reason(self, best: int, second: int, gain: Estimate, results: Results) -> str:
        comparison = Comparison(self.options[best], self.options[second], results, was_played=best in self.own)
        is_close = abs(gain.value) < max(self.scale.doubtful, 2 * gain.error)
        if self.is_near_the_end:
            better, worse = self.trials.stakes.chances(results, self.seat).mean(axis=1) / 100
            is_settled = (
                better > worse
                and (better == 1 or worse == 0)
                and (self.options[best].goes_out or self.options[second].goes_out)
            )
            if is_settled or (self.is_in_chances and not is_close):
                return f"{comparison.for_the_game(better, worse)} {'' if is_settled else comparison.reason()}".strip()
            if not better and not worse:
                return f"The game looks lost either way. {comparison.too_close() if is_close else comparison.reason()}"
        return comparison.too_close() if is_close else comparison.reason()

    def _against_drawing(self, own: int, rival: int) -> str:
        """Of a take that was sound, what people ask is whether it was better than drawing."""
        draw = next((at for at in self.others if self.options[at].is_draw and at != rival), None)
        if draw is None or self.is_in_chances:
            return ""
        gain, results = self._measure([own, draw])
        comparison = Comparison(self.options[own], self.options[draw], results, was_played=True)
        return f" {comparison.by_how_much()}" if gain.value > max(self.scale.doubtful, 2 * gain.error) else ""

    def decision(self) -> Decision:
        own = self._race(self.own, [])
        rival = self._race(self.others, [own])
        gain, results = self._measure([rival, own])
        loss, error = round(max(gain.value, 0), 2), round(gain.error, 2)
        best, second = (rival, own) if loss else (own, rival)
        results, margin = results if loss else results[::-1], abs(gain.value)
        reason = self._reason(best, second, gain, results) + self._against_drawing(own, rival)
        played, option, other = self.options[0], self.options[best], self.options[rival]
        is_start = played.start.phase is Phase.DRAW
        is_clear = self.scale.grade(margin, error) in ("mistake", "blunder")
        poor = [
            at
            for at, gap in self.beaten.items()
            if at in self.others and gap.value - gap.error > self.scale.mistake * bool(loss)
        ]

        def text(each: Alternative) -> str:
            return ", ".join(each.written()[: 1 if is_start else None])

        points = float(np.subtract(*self.trials.stakes.points(results, self.seat)).mean())
        return Decision(
            player=played.start.player,
            kind="draw" if is_start else "discard" if played.moves[:-1] == other.moves[:-1] else "play",
            played=text(played),
            best=text(option if loss else played),
            loss=loss,
            error=error,
            unit="chance" if self.is_in_chances else "points",
            grade=self.scale.grade(loss, error),
            reason=reason,
            points=round(max(points, 0), 2) if loss else 0.0,
            plan=", ".join(option.written()),
            rivals=tuple(text(self.options[at]) for at in (second, *poor[:1])) if is_clear else (),
            clarity=round(margin / self.scale.mistake, 2),
            moves=(0, 0),
        )
