"""The review's speed, and whether its verdicts are worth having. `DEALS=50` is a quicker, rougher run."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import partial
from math import hypot, sqrt
from pathlib import Path
from statistics import mean, stdev
from time import perf_counter

from benchmarks._game_trials import careless_game
from benchmarks._processes import RUMMY, RUMMY_HERE, cpu_of_children, version_1
from benchmarks._review_trials import advice_against_the_bot, second_opinions, thrown_joker
from engine.players.simulation import simulate
from engine.rules import BUILT_IN

_FAULTS = ("mistake", "blunder")


def _timed(*command: str | Path, cwd: Path) -> tuple[str, float, float]:
    """Return what a process prints, its CPU time and its wall time."""
    cpu, started = cpu_of_children(), perf_counter()
    printed = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=True).stdout
    return printed, cpu_of_children() - cpu, perf_counter() - started


def _speed(folder: Path) -> Iterator[str]:
    old = version_1(folder)
    (folder / "warm.rummy").write_text(simulate(BUILT_IN["hillbilly"], 2, 9), "utf-8")
    _timed(RUMMY, "review", "warm.rummy", "--hand", "1", cwd=folder)  # So that the code is compiled.
    for name, rules in BUILT_IN.items():
        options = "--rules", name, "--players", "3", "--games", "40", "-o", folder / name
        _, cpu, _ = _timed(*RUMMY_HERE, "simulate", *options, cwd=old)
        played = sum(path.read_text("utf-8").count("\nHand ") for path in (folder / name).glob("*.rummy")) / cpu
        (folder / f"{name}.rummy").write_text(text := simulate(rules, 3, 1), "utf-8")
        printed, cpu, wall = _timed(RUMMY, "review", f"{name}.rummy", "--json", cwd=folder)
        review = json.loads(printed)
        yield (
            f"{name}: {text.count('Hand ')} hands, {len(review['decisions'])} decisions in {wall:.0f} s; "
            f"{review['rollouts'] / cpu:,.0f} roll-outs a CPU second, {review['rollouts'] / cpu / played:.0f}× "
            f"version 1's simulate ({played:.0f} hands)"
        )


def _verdicts(pool: Executor, deals: int) -> Iterator[str]:
    jokers = [decision for decision in pool.map(thrown_joker, range(2 * deals)) if decision]
    yield f"a thrown joker is a mistake or a blunder: {sum(each.grade in _FAULTS for each in jokers)} of {len(jokers)}"
    for name in ("hillbilly", "dirty-dora"):
        rules = BUILT_IN[name]
        leads = list(pool.map(partial(advice_against_the_bot, name, 0.25), range(deals)))
        lead, error = mean(leads), stdev(leads) / sqrt(deals)
        yield f"{name}: advice leads the bot by {lead:.1f} ± {error:.1f} a hand ({lead / error:.1f} errors)"
        games = [careless_game(rules, 2 + seed % 3, seed) for seed in range(max(deals // 100, 1))]
        pairs = [pair for game in pool.map(second_opinions, games) for pair in game]
        faults = [(first, again) for first, again in pairs if first.grade in _FAULTS]
        reversed_ = sum(not again.is_faulted for _, again in faults)
        covered = sum(abs(one.loss - other.loss) <= 2 * hypot(one.error, other.error) for one, other in faults)
        yield (
            f"{name}: of {len(faults)} mistakes and blunders, {reversed_} are good plays on a second opinion, "
            f"and {covered} losses agree within two standard errors"
        )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor() as pool:
        for lines in _speed(Path(folder)), _verdicts(pool, int(os.environ.get("DEALS", 400))):
            for line in lines:
                print(line, flush=True)
