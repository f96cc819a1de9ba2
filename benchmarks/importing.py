"""A lifetime's score sheet, imported by this version and by the first. `ROWS=5000` is a quicker run."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterator
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from random import Random

from benchmarks._processes import RUMMY_HERE, is_same_tree, run, side_by_side, version_1

_HANDS_A_NIGHT = 20


def _sheet(rows: int) -> Iterator[str]:
    """One game a night, which usually runs on past the target, as it does where nobody stops before bedtime."""
    random = Random(1)
    yield "Date,Ada,Ben,Cora,Dan\n"
    for row in range(rows):
        scores = (str(5 * random.randrange(120)) for _ in range(4))
        yield f"{date(1975, 1, 1) + timedelta(weeks=row // _HANDS_A_NIGHT)},{','.join(scores)}\n"


def main() -> None:
    rows = int(os.environ.get("ROWS", 50_000))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (sheet := folder / "scores.csv").write_text("".join(_sheet(rows)), "utf-8")

        def imported(program: Path, into: Path) -> float:
            shutil.rmtree(into, ignore_errors=True)
            return run(*RUMMY_HERE, "import", sheet, "--rules", "hillbilly", "--into", into, cwd=program).seconds

        programs = {Path(__file__).parents[1]: folder / "now", version_1(folder): folder / "then"}
        now, then = side_by_side([partial(imported, *each) for each in programs.items()], 3)
        print(f"{rows:,} rows: {now:.1f} s, {then / now:.2f}x as fast as version 1 ({then:.1f} s)")
        print(f"  the same records: {'yes' if is_same_tree(*programs.values()) else 'NO'}")
