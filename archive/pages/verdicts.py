"""A review as the site shows it: kind words beside a turn, the better play on the table, and puzzles."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from markupsafe import Markup

from archive.pages.entries import written_move
from archive.pages.frames import frame_between, lone_frame
from archive.store.caches import digest_of_text
from engine.cards import in_a_row, in_order
from engine.checker.results import HandResult, Replay
from engine.problems import Illegal
from engine.review.results import Decision, moves_in
from engine.review.sight import turns_in
from engine.table.moves import Discard, Lay
from engine.table.play import play
from engine.wording import counted

# These are somebody's parents, so no play is called a mistake.
_HEADINGS = {
    "doubtful": "is worth a second look",
    "mistake": "could have been better",
    "blunder": "could have been a good deal better",
}
_MOST_PUZZLES_OF_A_KIND = 4


def in_words(written: str) -> Markup:
    """Return a play as the page tells a turn: `takes 7♦; spreads …`."""
    moves = moves_in(written)
    words = [written_move(move) + (f" on spread {move.on}" if isinstance(move, Lay) else "") for move in moves]
    return Markup("; ".join(words) + " and goes out" * (written.endswith("out") and isinstance(moves[-1], Discard)))


class Verdict(NamedTuple):
    decision: Decision
    table: dict[str, Any] | None  # the frame that the better play starts from, and what it changes

    @property
    def heading(self) -> str:
        decision = self.decision
        part = (
            "The pick-up"
            if decision.kind == "draw"
            else "The discard"
            if decision.played.startswith("discard")
            else "The play"
        )
        return f"{part} {_HEADINGS.get(decision.grade) or ('was well judged' if decision.rivals else 'was sound')}."

    @property
    def is_remarkable(self) -> bool:
        return self.decision.is_faulted or bool(self.decision.rivals)

    @property
    def advice(self) -> Markup:
        decision, loss = self.decision, round(self.decision.loss)
        worth = counted(loss, "point") if decision.unit == "points" else f"{counted(loss, 'chance')} in 100"
        advice = Markup("Suppose {} {}: that is worth about {} more.")
        return advice.format(decision.player, in_words(decision.plan), worth) if decision.is_faulted else Markup()


def verdict_on(hand: HandResult, decision: Decision) -> Verdict:
    positions = [
        (position, move is not None)
        for passage in hand.passages
        for position, move in zip(
            [passage.opening, *(m.position for m in passage.moves)], [*passage.moves, None], strict=True
        )
    ]
    frame = [at for at, (_, has_move) in enumerate(positions) if has_move][decision.moves[0]]
    before = after = positions[frame][0]
    try:
        for move in moves_in(decision.plan) if decision.is_faulted else ():
            after = play(after, move)
    except Illegal:  # The review gave a suit to a card that the record leaves without one.
        after = before
    return Verdict(decision, None if after is before else {"from": frame, "frame": frame_between(before, after)})


class Puzzle(NamedTuple):
    decision: Decision
    hand: HandResult
    table: dict[str, Any]  # with no more in it than the player could see
    cards: str
    choices: list[str]  # in an order that says nothing
    totals: dict[str, int | None]


def puzzles_in(game: Replay, decisions: Sequence[Decision]) -> Iterator[Puzzle]:
    """Some are plays that were right, so that the answer is never simply the other one. No hand has two."""
    chosen: dict[int, Decision] = {}
    for decision in sorted((each for each in decisions if each.rivals), key=lambda each: -each.clarity):
        if sum(each.is_faulted == decision.is_faulted for each in chosen.values()) < _MOST_PUZZLES_OF_A_KIND:
            chosen.setdefault(decision.hand, decision)
    for hand, totals in zip(game.hands, [game.carried, *(hand.totals for hand in game.hands)], strict=False):
        if asked := chosen.get(hand.number):
            turn = next(turn for turn in turns_in(hand) if turn.first_move <= asked.moves[0] <= turn.last_move)
            position = (turn.before if asked.kind == "draw" else turn.started).sight_of(turn.seat).position
            choices = sorted({asked.best, *asked.rivals}, key=lambda choice: digest_of_text(choice, str(asked.moves)))
            seated = {player: totals.get(player) for player in position.players}
            yield Puzzle(
                asked, hand, lone_frame(hand, position), in_a_row(in_order(position.hand.cards)), choices, seated
            )
