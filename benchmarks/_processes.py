"""Runs a command as a process of its own, for its wall time and its memory."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import NamedTuple

RUMMY = str(Path(sys.executable).with_name("rummy"))


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the largest process, children included


def run(*command: str | Path) -> Cost:
    started = perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} failed")
    return Cost(perf_counter() - started, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


def python(code: str) -> Cost:
    return run(sys.executable, "-c", code)


def side_by_side(trials: Sequence[Callable[[], float]], rounds: int) -> list[float]:
    """The median of each, taking turns so that a busy moment slows them alike."""
    return [median(times) for times in zip(*([trial() for trial in trials] for _ in range(rounds)), strict=True)]
