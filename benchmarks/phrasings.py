"""How turns in free English are read. The turns are model-written, from seeded games, without sight of the grammar."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import Literal

from benchmarks._phrased_games import phrased_hand
from benchmarks._transcriptions import with_line
from engine import parse, replay
from engine.cards import Card
from engine.checker.results import Replay
from engine.table.holding import pair_up
from engine.table.moves import EndTurn, Swap

Verdict = Literal["read right", "right first fix", "refused", "misread"]


def turns_in(path: Path) -> list[tuple[int, int, str]]:
    """Return the seed, line and words of each turn in a file."""
    rows = (line.split("\t") for line in path.read_text("utf-8").splitlines() if not line.startswith("#"))
    return [(int(place.split(".")[0]), int(place.split(".")[1]), words) for place, words in rows]


def _done_on(game: Replay, line: int) -> dict[str, list[Card]]:
    """Return the cards that each kind of move on a line moved. Each new spread is a kind of its own."""
    hand, done = game.hands[0], dict[str, list[Card]]()
    for before, (at, seat, move, after) in zip(
        [hand.opening, *(m.position for m in hand.moves)], hand.moves, strict=False
    ):
        assert before
        if at == line and not isinstance(move, EndTurn):
            kind = type(move).__name__
            cards = {
                "Draw": after.hands[seat].cards[-1:],
                "Take": before.pile[len(after.pile) :],
                "Discard": after.pile[-1:],
            }.get(kind, (move.card,) if isinstance(move, Swap) else after.tabled[len(before.tabled) :])
            done.setdefault(f"Meld {len(after.spreads)}" if kind == "Meld" else kind, []).extend(cards)
    return done


def _is_right(game: Replay, truth: Replay, line: int) -> bool:
    """Return whether a line does what the true one does. A card may be less exactly named."""
    done, true = _done_on(game, line), _done_on(truth, line)

    def agree(cards: list[Card], others: list[Card]) -> bool:
        wants = [
            sum(1 << at for at, other in enumerate(others) if card.rank and card.could_be(other)) for card in cards
        ]
        return len(cards) == len(others) and pair_up(wants) is not None

    has_same_moves = done.keys() == true.keys() and all(agree(done[kind], true[kind]) for kind in true)
    return game.valid and has_same_moves and game.totals == truth.totals


def verdict(seed: int, line: int, words: str) -> Verdict:
    text = phrased_hand(seed)
    truth, game = replay(parse(text)), replay(parse(with_line(text, line, words)))
    if game.valid:
        return "read right" if _is_right(game, truth, line) else "misread"
    error = next(problem for problem in game.problems if problem.severity == "error")
    if error.line != line:
        return "misread"
    fix = next((fix for fix in error.fixes[:1] if fix.line == line), None)
    return (
        "right first fix"
        if fix and _is_right(replay(parse(with_line(text, line, fix.text))), truth, line)
        else "refused"
    )


def main() -> None:
    verdicts = Counter(verdict(*turn) for turn in turns_in(Path(__file__).with_name("phrasings.tsv")))
    for name in ("read right", "right first fix", "refused", "misread"):
        print(f"{name}: {verdicts[name]} of {verdicts.total()} ({verdicts[name] / verdicts.total():.1%})")
