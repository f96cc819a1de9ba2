"""How long the recorder takes over one entry, early and late in a long game.

An entry's time is all that passes between two prompts: judging it, saving it with a sync, and showing the table. The
peer is the plain way to do the judging alone, which is to replay the whole record.
"""

from __future__ import annotations

import io
import tempfile
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter

from rich.console import Console

from archive.cli.terminal import Terminal
from archive.recorder.dialogue import Dialogue
from archive.recorder.sitting import Sitting
from archive.store.folder import Archive
from archive.store.session import Session
from engine import parse
from engine.notation.spelling import spell_move
from engine.notation.statements import Field
from engine.players.simulation import NAMES, PlayedHand, play_hand, write_game
from engine.rules import BUILT_IN

_HEADER = (Field("Rules", "hillbilly"), Field("House", "target = none"))
_HAND_COUNTS = (1, 20, 100)
_PLAYERS = NAMES[:4]


def _timed_entries(folder: Path, hands: list[PlayedHand]) -> tuple[list[float], float, float, int]:
    """The seconds for each turn of the last hand, for a refused entry, and for a whole replay; and the lines."""
    *earlier, last = hands
    lines = write_game(_HEADER, hands).splitlines()
    book = Session(Archive(folder), folder / f"{len(hands)}.rummy")
    book.commit(lines[: -len(last.turns) - 1])
    dialogue = Dialogue(Sitting(book, Terminal(Console(file=io.StringIO(), width=80))))

    def timed(entry: str) -> float:
        start = perf_counter()
        dialogue.enter(entry)
        dialogue.show()
        return perf_counter() - start

    if dialogue.sitting.stage.question.topic == "upcard":
        timed("none")
    *turns, going_out = (", ".join(map(spell_move, turn.moves)) for turn in last.turns)
    seconds = [timed(turn) for turn in turns]
    refused = timed("m 2c 9h kd")
    seconds.append(timed(going_out))
    assert list(book.game.hands[len(earlier)].scores.values()) == last.scores
    start = perf_counter()
    book.archive.replay(parse("\n".join(book.lines)))
    return seconds, refused, perf_counter() - start, len(book.lines)


def main() -> None:
    random = Random(1)
    hands = [play_hand(BUILT_IN["hillbilly"], _PLAYERS, number % 4, random) for number in range(max(_HAND_COUNTS))]
    # The same hand is typed each time, so that only the length of the game differs.
    typed = max((hand for hand in hands if hand.dealer == 0), key=lambda hand: len(hand.turns))
    print(f"Hillbilly, {len(_PLAYERS)} players, every card known; {len(typed.turns)} turns typed after earlier hands")
    first = 0.0
    with tempfile.TemporaryDirectory() as folder:
        for count in _HAND_COUNTS:
            earlier = hands[: count - count % 4]
            seconds, refused, whole, lines = _timed_entries(Path(folder), [*earlier, typed])
            usual = median(seconds)
            first = first or usual
            print(
                f"hand {len(earlier) + 1:>3} ({lines:>5,} lines): median {usual * 1000:.0f} ms, "
                f"slowest {max(seconds) * 1000:.0f} ms, refusal {refused * 1000:.0f} ms; "
                f"{usual / first:.1f}x hand 1, {usual / whole:.2f}x a whole replay ({whole * 1000:.0f} ms)"
            )
