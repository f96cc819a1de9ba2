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
from engine.notation.actions import read_actions
from engine.notation.statements import Turn
from engine.problems import Illegal
from engine.review.results import Decision
from engine.review.sight import turns_in
from engine.table.moves import Lay, Move
from engine.table.play import play
from engine.wording import counted

# These are somebody's parents, so no play is called a mistake.
_HEADINGS = {
    "doubtful": "Worth a second look.",
    "mistake": "Another play looks better.",
    "blunder": "Another play looks a good deal better.",
}
_MOST_PUZZLES_OF_A_KIND = 4


def _moves(written: str) -> tuple[Move, ...]:
    turn = read_actions("", written)
    return turn.moves if isinstance(turn, Turn) else ()


def in_words(written: str) -> Markup:
    """Return a play as the page tells a turn: `takes 7♦, spreads …`."""
    places = ((move, f" on spread {move.on}" if isinstance(move, Lay) else "") for move in _moves(written))
    return Markup(", ".join(written_move(move) + place for move, place in places))


class Verdict(NamedTuple):
    decision: Decision
    table: dict[str, Any] | None  # the frame that the better play starts from, and what it changes

    @property
    def heading(self) -> str:
        return _HEADINGS.get(self.decision.grade) or ("Well played." if self.decision.rivals else "A sound choice.")

    @property
    def is_remarkable(self) -> bool:
        return self.decision.is_faulted or bool(self.decision.rivals)

    @property
    def instead(self) -> Markup:
        return in_words(self.decision.plan)

    @property
    def worth(self) -> str:
        loss = round(self.decision.loss)
        return counted(loss, "point") if self.decision.unit == "points" else f"{counted(loss, 'chance')} in 100"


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
        for move in _moves(decision.plan) if decision.is_faulted else ():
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
