"""The speed of `rummy check`, beside python-chess reading games and beside a bare `import click`."""

from __future__ import annotations

import io
import multiprocessing
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout, suppress
from pathlib import Path
from random import Random
from statistics import median
from time import process_time

import chess
import chess.pgn

from archive.cli import main as rummy
from benchmarks._processes import RUMMY, python, run, side_by_side
from benchmarks._transcriptions import HIDINGS, hidden
from engine import parse
from engine.notation.statements import Turn
from engine.players.simulation import simulate
from engine.rules import BUILT_IN
from engine.table.moves import EndTurn

_ROUNDS = 11
_GAMES_IN_A_ROUND = 40


def _chess_games(count: int) -> tuple[str, int]:
    """Random legal games as PGN, and their half-moves."""
    random, games, half_moves = Random(1), [], 0
    for _ in range(count):
        board = chess.Board()
        while not board.is_game_over() and board.ply() < 80:
            board.push(random.choice(list(board.legal_moves)))
        games.append(str(chess.pgn.Game.from_board(board)))
        half_moves += board.ply()
    return "\n\n".join(games), half_moves


def _in_a_new_process(work: Callable[..., float], *arguments: object) -> float:
    """Making the games filled this process's caches, which would flatter the timing."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(work, *arguments).result()


def _seconds_to_read_chess(pgn: str) -> float:
    games, started = io.StringIO(pgn), process_time()
    while chess.pgn.read_game(games):
        pass
    return process_time() - started


def _seconds_to_check(folder: str) -> float:
    started = process_time()
    with redirect_stdout(io.StringIO()) as report, suppress(SystemExit):
        rummy(["check", folder])
    assert "error" not in report.getvalue()
    return process_time() - started


def _actions_per_second(texts: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        for number, text in enumerate(texts):
            Path(folder, f"{number}.rummy").write_text(text, "utf-8")
        seconds = _in_a_new_process(_seconds_to_check, folder)
    turns = (line.says for text in texts for line in parse(text).lines if isinstance(line.says, Turn))
    return sum(not isinstance(move, EndTurn) for turn in turns for move in turn.moves) / seconds


def _games(name: str, label: str) -> list[str]:
    return [simulate(BUILT_IN[name], 2 + seed % 4, f"{label} {seed}") for seed in range(_GAMES_IN_A_ROUND)]


def main() -> None:
    pgn, half_moves = _chess_games(300)

    def peer() -> float:
        return half_moves / _in_a_new_process(_seconds_to_read_chess, pgn)

    for name in ("hillbilly", "dirty-dora"):
        known = [_games(name, f"known {number}") for number in range(_ROUNDS)]
        watched = [
            [hidden(text, HIDINGS["onlooker"], 0) for text in _games(name, f"onlooker {number}")]
            for number in range(_ROUNDS)
        ]
        for kind, rounds in (("every card known", known), ("as an onlooker", watched)):
            # A machine's speed can jump between rounds, so each round has a ratio of its own.
            rates = [(_actions_per_second(texts), peer()) for texts in rounds]
            rate, ratio = median(ours for ours, _ in rates), median(ours / theirs for ours, theirs in rates)
            print(f"{name}, {kind}: {rate:,.0f} actions a second, {ratio:.2f}x python-chess")
    with tempfile.TemporaryDirectory() as folder:
        game = Path(folder, "game.rummy")
        game.write_text(simulate(BUILT_IN["hillbilly"], 4, 1), "utf-8")
        processes = [lambda: run(RUMMY, "check", game).seconds, lambda: python("import click").seconds]
        checking, importing = side_by_side(processes, 21)
        hands = len(parse(game.read_text("utf-8")).hands)
    print(
        f"one game of {hands} hands, as a process: {checking * 1000:.0f} ms, {checking / importing:.1f}x import click"
    )
