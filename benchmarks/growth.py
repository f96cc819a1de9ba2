"""What ten times the input costs each command. `GROWING=players,skips` picks some of the inputs.

Every figure is from a new process, and is the CPU time that an input adds to that of a very small one, so start-up is
not in it. A build is kept to one process. ffmpeg's time is counted only where the tape is what grows.
"""

from __future__ import annotations

import os
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from math import inf
from pathlib import Path
from time import process_time
from typing import NamedTuple
from unittest.mock import patch

from click.testing import CliRunner

from archive import cli
from benchmarks import _growing_inputs as inputs
from benchmarks._processes import PASSPHRASE, cpu_of_children

_MOST_GROWTH = 15
_VERY_SMALL = 3
_FEWEST_ROUNDS = 2
_MOST_ROUNDS = 5  # for a command that looks too steep

_PIPED = "record new.rummy < game.rummy"
_OF_A_RECORD = "check", "fmt", "show game.rummy", "note game.rummy Later", "share game.rummy", _PIPED
_OF_AN_ARCHIVE = "list", "stats", "export", "build"
_OF_A_GAME = *_OF_A_RECORD, *_OF_AN_ARCHIVE, "analyse game.rummy"
_OF_A_TAPE = "check", "build", "build --dry-run", "share game.rummy", "audio labels export game.rummy"
_CLIP = "audio clip game.rummy --story long -o clip.wav"
_SHIFT = "audio shift tape.wav --offset 0.01"
_IMPORT = "import sheet.csv --rules hillbilly --house target=none"


class Growing(NamedTuple):
    make: Callable[[int], None]
    n: int
    commands: tuple[str, ...]  # in `first && second`, only the second is timed
    faulty: bool = False  # whether the commands may exit with 1


_GROWING = (
    Growing(
        inputs.games,
        100,
        (
            *("check", "fmt", *_OF_AN_ARCHIVE, "list --text kettle", "rename Ada Ida --yes", "pad --names"),
            *("build --dry-run", "build --lock --zip site.zip", "build && build", "share game.rummy"),
            "build --lock && invite https://example.org",
        ),
    ),
    Growing(inputs.games_with_new_people, 50, ("check", *_OF_AN_ARCHIVE, "pad --names")),
    Growing(inputs.records_to_import, 50, ("import sent/* --into games",)),
    Growing(inputs.nothing, 5, ("simulate --games {n} -o games",)),
    Growing(inputs.scored_hands, 300, (*_OF_A_GAME, "rename Ada Ida --yes")),
    Growing(inputs.played_hands, 20, _OF_A_GAME),
    Growing(inputs.played_hands, 4, ("review game.rummy --effort 0.05",)),
    Growing(inputs.hands_with_errors, 100, ("check", "build"), faulty=True),
    Growing(inputs.hands_with_errors, 50, (_PIPED,), faulty=True),
    Growing(inputs.players, 50, _OF_A_GAME),
    Growing(inputs.unnamed_discards, 300, ("check",)),
    Growing(inputs.blank_lines, 40_000, ("check",)),
    Growing(inputs.notes, 500, (*_OF_A_RECORD, "list --text kettle", "build")),
    Growing(inputs.hidden_names, 100, ("check", "build", "share game.rummy")),
    Growing(inputs.photos, 50, ("check", "build", "share game.rummy", "audio verify")),
    Growing(inputs.lines_of_talk, 300, (*_OF_A_TAPE, _SHIFT, "audio rename game.rummy Ada Ida", "list --text kettle")),
    Growing(inputs.private_marks, 100, (*_OF_A_TAPE, _CLIP, _SHIFT)),
    Growing(inputs.bleeps, 100, (*_OF_A_TAPE, _CLIP)),
    Growing(inputs.skips, 100, (*_OF_A_TAPE, _CLIP)),
    Growing(inputs.lines_of_card_talk, 100, ("audio suggest game.rummy --json",)),
    Growing(inputs.stories, 20, _OF_A_TAPE),
    Growing(inputs.tapes, 10, ("check", "build", "build && build", "audio verify")),
    Growing(inputs.seconds_of_tape, 60, ("check", "build", _CLIP, "audio attach game.rummy tape.wav")),
    Growing(inputs.captions, 300, ("check && audio labels import game.rummy talk.srt",)),
    Growing(inputs.rows, 1000, (_IMPORT, f"{_IMPORT} && {_IMPORT}")),
    Growing(inputs.sheets, 30, ("import shoebox --rules hillbilly --scores",)),
    Growing(inputs.rows_of_one_game, 500, (f"{_IMPORT} --split none",)),
)


def _run(growing: Growing, command: str) -> None:
    words, _, piped = command.partition(" < ")
    arguments = [each for word in words.split() for each in (map(str, Path().glob(word)) if "*" in word else [word])]
    given = Path(piped).read_bytes() if piped else None
    result = CliRunner().invoke(cli.main, arguments, given, catch_exceptions=False)
    if result.exit_code > growing.faulty:
        raise RuntimeError(f"rummy {command} failed:\n{result.output[-1000:]}")


def _cpu_seconds(growing: Growing, commands: str, n: int) -> float:
    def used() -> float:
        return process_time() + cpu_of_children() * (growing.make is inputs.seconds_of_tape)

    *earlier, timed = commands.format(n=n).split(" && ")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        growing.make(n)
        for command in earlier:
            _run(growing, command)
        started = used()
        _run(growing, timed)
        return used() - started


def _after_start_up(growing: Growing, commands: str, n: int) -> tuple[float, float]:
    """The time for a very small input, and for one that is larger by `n`."""
    os.environ["RUMMY_PASSPHRASE"] = PASSPHRASE
    with patch("archive.publish.build.usable_cores", return_value=1):
        _cpu_seconds(growing, commands, _VERY_SMALL)
        return _cpu_seconds(growing, commands, _VERY_SMALL), _cpu_seconds(growing, commands, _VERY_SMALL + n)


def _added_seconds(growing: Growing, commands: str) -> tuple[float, float]:
    """What the input adds, and ten times the input. Noise only slows, so each time is the least of its rounds."""
    least = small = large = inf
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh:
        for rounds in range(1, _MOST_ROUNDS + 1):
            before_small, with_small = fresh.submit(_after_start_up, growing, commands, growing.n).result()
            before_large, with_large = fresh.submit(_after_start_up, growing, commands, 10 * growing.n).result()
            least, small, large = min(least, before_small, before_large), min(small, with_small), min(large, with_large)
            if rounds >= _FEWEST_ROUNDS and _growth(small - least, large - least) <= _MOST_GROWTH:
                break
    return small - least, large - least


def _growth(small: float, large: float) -> float:
    return large / small if small > 0 else inf


def main() -> None:
    chosen = os.environ.get("GROWING")
    growths = []
    for growing in _GROWING:
        if not chosen or growing.make.__name__ in chosen.split(","):
            print(f"{growing.make.__name__.replace('_', ' ')}: {growing.n:,} and {10 * growing.n:,}")
            for commands in growing.commands:
                small, large = _added_seconds(growing, commands)
                growths.append(growth := _growth(small, large))
                verdict = "  TOO STEEP" * (growth > _MOST_GROWTH)
                print(f"  {small:7.3f} s {large:7.3f} s {growth:5.1f}x  {commands}{verdict}", flush=True)
    steep = sum(growth > _MOST_GROWTH for growth in growths)
    print(f"{steep} of {len(growths)} grow more than {_MOST_GROWTH}x; the steepest is {max(growths):.1f}x")
