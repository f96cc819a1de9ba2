"""Building a usual archive and a lifetime's, beside Pelican and a bare `import sqlmodel`, and what a lock adds."""

from __future__ import annotations

import os
import shutil
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from random import Random

from benchmarks._processes import PASSPHRASE, RUMMY, Cost, is_same_tree, python, run, side_by_side
from engine.players.simulation import simulate
from engine.rules import BUILT_IN

_USUAL, _LIFETIME = 100, 1000
_WORDS = "the cards were dealt and nobody could remember whose turn it was until the kettle boiled over".split()  # noqa: SIM905


def _game(number: int) -> str:
    rules = BUILT_IN["dirty-dora" if number % 2 else "hillbilly"]
    date = f"Date: {1975 + number % 50}-{1 + number % 12:02}-{1 + number % 28:02}\n"
    return date + simulate(rules, 2 + number // 2 % 4, f"archive {number}", f"Game {number}")


def _archive(folder: Path, games: list[str]) -> Path:
    folder.mkdir()
    for number, text in enumerate(games):
        (folder / f"game-{number}.rummy").write_text(text, "utf-8")
    return folder


def _pelican(folder: Path) -> Cost:
    random = Random(1)
    (folder / "content").mkdir(parents=True)
    for number in range(_LIFETIME):
        paragraphs = "\n\n".join(" ".join(random.choices(_WORDS, k=75)) for _ in range(5))
        heading = f"Title: Article {number}\nDate: {1975 + number % 50}-01-{1 + number % 28:02}\n\n"
        (folder / "content" / f"{number}.md").write_text(heading + paragraphs, "utf-8")
    return run(sys.executable, "-m", "pelican", folder / "content", "-o", folder / "output", "-t", "simple", "-q")


def _cold_build(archive: Path, site: Path, *options: str) -> Cost:
    for derived in (archive / ".rummy", site):
        shutil.rmtree(derived, ignore_errors=True)
    (archive / "rummy-lock.json").unlink(missing_ok=True)
    return run(RUMMY, "build", archive, "-o", site, *options)


def _locking(archive: Path, site: Path, what: str) -> None:
    def afresh(*options: str) -> float:
        return _cold_build(archive, site, *options).seconds

    os.environ["RUMMY_PASSPHRASE"] = PASSPHRASE
    plain, locked = side_by_side([afresh, lambda: afresh("--lock")], 3)
    print(f"locked cold build of {what}: {locked:.1f} s, {locked / plain:.2f}x an open one ({plain:.1f} s)")


def main() -> None:
    with ProcessPoolExecutor() as processes:
        games = list(processes.map(_game, range(_LIFETIME), chunksize=20))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        usual = run(RUMMY, "build", _archive(folder / "usual", games[:_USUAL]), "-o", folder / "usual-site")
        archive, site = _archive(folder / "lifetime", games), folder / "site"
        builds: list[Cost] = []

        def build_afresh() -> float:
            builds.append(_cold_build(archive, site))
            return builds[-1].seconds

        cold, peer = side_by_side([build_afresh, lambda: _pelican(Path(tempfile.mkdtemp(dir=folder))).seconds], 3)
        print(f"{_LIFETIME:,} games of {sum(map(len, games)) // _LIFETIME:,} bytes on average")
        print(f"cold build: {cold:.1f} s, {cold / peer:.1f}x Pelican ({peer:.1f} s)")
        largest = max(build.megabytes for build in builds)
        print(f"  {cold / usual.seconds:.1f}x {_USUAL} games; largest process {largest:.0f} MB")

        def rebuild() -> float:
            with (archive / "game-7.rummy").open("a", encoding="utf-8") as file:
                file.write("> One more note.\n")
            return run(RUMMY, "build", archive, "-o", site).seconds

        again, importing = side_by_side([rebuild, lambda: python("import sqlmodel").seconds], 7)
        print(f"rebuild after one change: {again:.2f} s, {again / importing:.1f}x import sqlmodel ({importing:.2f} s)")
        shutil.rmtree(archive / ".rummy")
        run(RUMMY, "build", archive, "-o", folder / "fresh")
        print(f"  the same bytes as a cold build: {'yes' if is_same_tree(site, folder / 'fresh') else 'NO'}")
        first, listing, stats = (run(RUMMY, command, archive) for command in ("list", "list", "stats"))
        print(f"list: {first.seconds:.1f} s at first, then {listing.seconds:.2f} s; stats {stats.seconds:.2f} s")
        run(RUMMY, "init", folder / "sample", "--sample")
        for name, what in ("sample", "the sample"), ("usual", f"{_USUAL} games"), ("lifetime", f"{_LIFETIME:,} games"):
            _locking(folder / name, folder / "locked", what)
