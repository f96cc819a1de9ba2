"""Runs a command as a process of its own, for its wall time and its memory."""

from __future__ import annotations

import compileall
import filecmp
import io
import os
import resource
import subprocess
import sys
import tarfile
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import NamedTuple

RUMMY = str(Path(sys.executable).with_name("rummy"))
# Run in the folder that `version_1` fills, this is that version's command.
RUMMY_HERE = sys.executable, "-c", "from archive.cli import main; main()"
PASSPHRASE = "kettle walrus onion ladder violin frost"
_VERSION_1 = "194aadd"


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the largest process, children included


def run(*command: str | Path, cwd: Path | None = None) -> Cost:
    started = perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, cwd=cwd)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} failed")
    return Cost(perf_counter() - started, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


def cpu_of_children() -> float:
    """Return the seconds that all of the processes which have ended so far took."""
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def python(code: str) -> Cost:
    return run(sys.executable, "-c", code)


def version_1(folder: Path) -> Path:
    """Unpack the first release in a folder, from this repository's history, and compile it as pip would."""
    released = subprocess.run(
        ["git", "archive", _VERSION_1], cwd=Path(__file__).parents[1], capture_output=True, check=True
    )
    with tarfile.open(fileobj=io.BytesIO(released.stdout)) as packed:
        packed.extractall(old := folder / "version-1", filter="data")
    for package in ("archive", "engine"):
        compileall.compile_dir(old / package, quiet=1)
    return old


def is_same_tree(one: Path, other: Path) -> bool:
    names, others = ({str(p.relative_to(root)) for p in root.rglob("*") if p.is_file()} for root in (one, other))
    return names == others and len(filecmp.cmpfiles(one, other, names, shallow=False)[0]) == len(names)


def side_by_side(trials: Sequence[Callable[[], float]], rounds: int) -> list[float]:
    """The median of each, taking turns so that a busy moment slows them alike."""
    return [median(times) for times in zip(*([trial() for trial in trials] for _ in range(rounds)), strict=True)]
