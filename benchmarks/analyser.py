"""The analyser's accuracy and cost. `GAMES=100 python -m benchmarks analyser` is a quicker, rougher run."""

from __future__ import annotations

import os
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from random import Random
from statistics import linear_regression, mean, median

from archive.catalogue.analyses import analyse_game, sample_for
from benchmarks._game_trials import (
    bot_wins,
    calibration,
    careless_game,
    claims,
    false_moments,
    with_less_written,
)
from benchmarks._solver_trials import large_position, small_position, solver_agrees
from benchmarks._transcriptions import replayed
from engine.analysis.results import Analysis, total_luck
from engine.players.simulation import NAMES, simulate
from engine.rules import BUILT_IN, with_option
from engine.table.solver import best_play


def _milliseconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return 1000 * (time.process_time() - started)


def _solver(games: int) -> Iterator[str]:
    agreed = sum(solver_agrees(small_position(seed)) for seed in range(2 * games))
    yield f"solver: agrees with brute force on {agreed:,} of {2 * games:,} small positions"
    for name in ("hillbilly", "dirty-dora"):
        hands = [large_position(Random(seed), BUILT_IN[name]) for seed in range(games // 10)]
        times = [_milliseconds(partial(best_play, hand)) for hand in hands]
        yield f"solver, {name}, 30 cards with six wilds: median {median(times):.0f} ms, worst {max(times):.0f} ms"


def _hiding(games: int, cache: Path) -> Iterator[str]:
    legal: Counter[bool] = Counter()
    said = false = 0
    for rules in BUILT_IN.values():
        for seed in range(games // 30):
            text = careless_game(rules, 2 + seed % 3, seed)
            full = replayed(text)
            truth = analyse_game(full, cache)
            legal.update(claims(full, full))
            for vague in with_less_written(text, seed):
                game = replayed(vague)
                analysis = analyse_game(game, cache)
                legal.update(claims(game, full))
                said, false = said + len(analysis.moments), false + len(false_moments(truth, analysis))
    yield f"could have: {legal[True]:,} of {legal.total():,} replay as legal with every card known"
    yield f"hiding: {false} false of {said:,} moments"


def _whole_games(name: str, games: int, cache: Path) -> Iterator[str]:
    """The games are seeded apart from the hands that the analyser learnt from."""
    analysed: list[tuple[Analysis, str | None]] = []
    replaying = analysing = 0.0
    lucks, leads = [], []
    for seed in range(games):
        text = simulate(BUILT_IN[name], 2 + seed % 4, f"trial {seed}")
        started = time.process_time()
        game = replayed(text)
        between = time.process_time()
        analysis = analyse_game(game, cache)
        replaying, analysing = replaying + between - started, analysing + time.process_time() - between
        analysed.append((Analysis(chances=analysis.chances, luck=analysis.luck), game.winner))
        totals = [total or 0 for total in game.totals.values()]
        lucks += [analysis.luck[player].points for player in game.totals]
        leads += [total - mean(totals) for total in totals]
    yield f"{name}: analysis {1000 * analysing / games:.1f} ms a game, parse and replay {1000 * replaying / games:.1f}"
    yield "  chance said/won: " + ", ".join(f"{said:.1%}/{won:.1%}" for _, said, won in calibration(analysed))
    for player in NAMES[:2]:
        luck = total_luck(analysis.luck[player] for analysis, _ in analysed)
        yield f"  luck of {player}: {luck.points / luck.deals:+.2f} ± {luck.error / luck.deals:.2f} points a deal"
    yield f"  a point of luck brought {linear_regression(lucks, leads).slope:.2f} points"


def _bot(games: int) -> Iterator[str]:
    for name, rules in BUILT_IN.items():
        wins = sum(bot_wins(rules, seed) for seed in range(games // 5))
        yield f"bot, {name}: beats a random player in {wins} of {games // 5} games"


def _house_rules(cache: Path) -> Iterator[str]:
    rules = with_option(BUILT_IN["hillbilly"], "ace", "wrap")
    yield f"new house rules, four players: {_milliseconds(partial(sample_for, rules, 4, cache)) / 1000:.1f} s"


def main() -> None:
    games = max(int(os.environ.get("GAMES", "1000")), 30)
    with tempfile.TemporaryDirectory() as folder:
        cache = Path(folder)
        whole_games = [_whole_games(name, games, cache) for name in BUILT_IN]
        for trial in (*whole_games, _solver(games), _hiding(games, cache), _bot(games), _house_rules(cache)):
            for line in trial:
                print(line, flush=True)
