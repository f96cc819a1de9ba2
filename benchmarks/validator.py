"""How the checker does on transcriptions. `GAMES=20 python -m benchmarks validator` is a quicker, rougher run."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator
from random import Random
from statistics import median
from time import process_time

from benchmarks._hearsay import overheard, resumed
from benchmarks._rule_breaks import planted_breaks
from benchmarks._transcriptions import HIDINGS, hidden, misread, misread_twice, replayed, with_line
from engine import parse, replay
from engine.checker.results import Replay
from engine.players.simulation import simulate
from engine.problems import Code
from engine.rules import BUILT_IN

_SLIPS_IN_A_GAME = 5


def _checked(text: str) -> tuple[Replay, float]:
    started = process_time()
    return replay(parse(text)), process_time() - started


def _hiding(texts: list[str]) -> Iterator[str]:
    known_seconds = sum(_checked(text)[1] for text in texts)
    for name, hiding in HIDINGS.items():
        rejected = hands = unconfirmed = 0
        seconds = 0.0
        for seed, text in enumerate(texts):
            game, took = _checked(hidden(text, hiding, seed))
            rejected, hands, seconds = rejected + (not game.valid), hands + len(game.hands), seconds + took
            unconfirmed += sum(problem.code is Code.UNCONFIRMED for problem in game.problems)
        yield (
            f"{name}: {rejected} games rejected, {unconfirmed} of {hands:,} hands unconfirmed "
            f"({unconfirmed / hands:.2%}), {seconds / known_seconds:.1f}x the time with every card known"
        )


def _breaks(texts: list[str]) -> Iterator[str]:
    planted: Counter[Code] = Counter()
    missed: Counter[Code] = Counter()
    for seed, text in enumerate(texts):
        for broken, line, code in planted_breaks(text, Random(seed)):
            errors = [p for p in replayed(broken).problems if p.severity == "error"]
            planted[code] += 1
            missed[code] += [(error.line, error.code) for error in errors] != [(line, code)]
    right = planted.total() - missed.total()
    yield f"rule breaks of {len(planted)} kinds: {right:,} of {planted.total():,} reported alone, at their line"
    yield from (f"  missed {count} of {code}" for code, count in missed.items() if count)


def _slips(texts: list[str]) -> Iterator[str]:
    ranks: list[int | None] = []
    costs = []
    for seed, text in enumerate(texts):
        random = Random(seed)
        for _ in range(_SLIPS_IN_A_GAME):
            slipped, truth = misread(text, random)
            game, seconds = _checked(slipped)
            if not game.valid:
                fixes = [fix[:2] for problem in game.problems for fix in problem.fixes]
                ranks.append(fixes.index(truth[:2]) if truth[:2] in fixes else None)
                # The quicker of two runs, so that the worst case is not just the computer's worst moment.
                costs.append(min(seconds, _checked(slipped)[1]) / _checked(text)[1])
    first, top = ranks.count(0), sum(rank is not None and rank < 3 for rank in ranks)
    yield (
        f"one card misread: {len(ranks):,} of {_SLIPS_IN_A_GAME * len(texts):,} slips make the record invalid; "
        f"the true repair is first for {first / len(ranks):.1%}, in the first three for {top / len(ranks):.1%}"
    )
    yield f"  checking with repairs costs {median(costs):.1f}x the clean game at the median, {max(costs):.1f}x at worst"


def _two_slips(texts: list[str]) -> Iterator[str]:
    found = []
    for seed, text in enumerate(texts):
        random = Random(seed)
        for _ in range(_SLIPS_IN_A_GAME):
            slipped, halves = misread_twice(text, random)
            if not any(replayed(half).valid for half in halves):
                fixes = [fix for problem in _checked(slipped)[0].problems for fix in problem.fixes]
                found.append(any(with_line(slipped, fix.line, fix.text) in halves for fix in fixes[:3]))
    yield (
        f"two cards misread in a hand, each an error by itself: a true repair is in the first three "
        f"for {sum(found):,} of {len(found):,} ({sum(found) / len(found):.1%})"
    )


def _in_part(texts: list[str]) -> Iterator[str]:
    rejected = sum(not replayed(overheard(text, Random(seed))).valid for seed, text in enumerate(texts))
    yield f"a random third of the actions: {rejected} games rejected"
    for as_onlooker in (False, True):
        hands = right = 0
        for seed, text in enumerate(texts):
            late = replayed(resumed(text, Random(seed), as_onlooker=as_onlooker))
            hands += len(late.hands)
            right += sum(one.scores == true.scores for one, true in zip(late.hands, replayed(text).hands, strict=True))
        held = "only the number of cards held" if as_onlooker else "every card known"
        yield f"resumed at a random turn, with {held}: the true scores in {right:,} of {hands:,} hands"


def main() -> None:
    games = int(os.environ.get("GAMES", "200"))
    for name in BUILT_IN:
        texts = [simulate(BUILT_IN[name], 2 + seed % 4, f"validator {seed}") for seed in range(games)]
        print(f"{name}, {games} games of 2 to 5 players")
        for trial in (_hiding, _breaks, _slips, _two_slips, _in_part) if name != "rummy-500" else (_in_part,):
            for line in trial(texts):
                print(f"  {line}", flush=True)
