"""Where a game stands, and so what to ask next."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

from archive.store.session import Session
from engine.checker.results import HandResult, Replay
from engine.notation.spelling import spell
from engine.notation.statements import GAP, Dealer, Dealt, Figures, HandStart, Line, Out, Turn, Upcard
from engine.rules import Rules
from engine.table.position import Phase, Position
from engine.table.scoring import Count, caught_seats

Topic = Literal["dealer", "face-up", "wild", "upcard", "turn", "out", "table", "caught", "score", "won", "broken"]

_WORDING: dict[Topic, tuple[str, str]] = {
    "dealer": ("Who deals?", "a name, or its first letters"),
    "face-up": ("{}'s face-up card:", "7h, or just 7"),
    "wild": ("Wild rank:", "7, q ..."),
    "upcard": ("Card turned up to start the pile:", "9d, or none"),
    "turn": ("{}>", "kd = draw, discard KD · Tab lists moves"),
    "out": ("Who went out?", "a name, its first letters, or nobody"),
    "table": ("{} played:", "165, 100+50+15 or the cards"),
    "caught": ("{} was caught with:", "30, 10+20 or the cards"),
    "score": ("{} scored:", "165, -20, 100+50+15 or ?"),
    "won": ("Game over>", "quit, again, play on, undo or note"),
    "broken": ("Needs mending>", "fix, undo, next or quit"),
}


class Prompt(NamedTuple):
    topic: Topic
    player: str = ""

    @property
    def prompt(self) -> str:
        return _WORDING[self.topic][0].format(self.player)

    @property
    def hint(self) -> str:
        return _WORDING[self.topic][1]

    @property
    def passed_over(self) -> str:
        """The remark that stands in for an answer of `?`, so that the question is not asked again."""
        what = {"table": f"what {self.player} played", "caught": f"what {self.player} was caught with"}
        return f"# Not noted: {what.get(self.topic, f'the {self.topic}')}"


class Stage(NamedTuple):
    """A question about a hand. If the hand is `fresh`, `lines` has a heading that its first entry will save."""

    question: Prompt
    lines: list[str]
    game: Replay
    hand_at: int = -1
    fresh: bool = False
    by_turns: bool = False

    @property
    def hand(self) -> HandResult:
        return self.game.hands[self.hand_at]

    @property
    def rules(self) -> Rules:
        assert self.game.rules
        return self.game.rules

    @property
    def in_play(self) -> bool:
        return self.question.topic not in ("won", "broken")

    @property
    def place(self) -> tuple[Prompt, int, int]:
        """Equal for two stages if an answer meant for one suits the other."""
        return self.question, len(self.game.hands), len(self.hand.moves) if self.game.hands else 0


def stage_of(book: Session, by_turns: bool) -> Stage:
    """`by_turns` is how a hand is to be kept if its lines do not yet show."""
    game = book.game
    if game.rules is None or (game.hands and game.hands[-1].broken):
        return Stage(Prompt("broken"), book.lines, game)
    if game.hands and (question := open_question(game, by_turns)):
        return Stage(question, book.lines, game, by_turns=by_turns or is_logged(game.hands[-1]))
    if game.winners:
        return Stage(Prompt("won"), book.lines, game)
    lines = with_next_hand(book, book.lines)
    game = book.trial(lines)
    if game.rules is None or game.hands[-1].broken:
        return Stage(Prompt("broken"), book.lines, game)
    return Stage(open_question(game, by_turns) or Prompt("out"), lines, game, fresh=True, by_turns=by_turns)


def with_next_hand(book: Session, lines: list[str], ending: str = "") -> list[str]:
    number = book.game.hands[-1].number + 1 if book.game.hands else 1
    lines = [*lines, *([""] if lines[-1].strip() else []), spell(HandStart(number)) + ending]
    dealer = book.trial(lines).hands[-1].dealer
    return [*lines, spell(Dealer(dealer))] if dealer else lines


def is_logged(hand: HandResult) -> bool:
    """Whether a hand is written turn by turn."""
    return any(isinstance(line.says, Turn | Dealt | Upcard) for line in hand.written.lines)


def is_followed(hand: HandResult) -> bool:
    """Whether it is logged, with no turns missing."""
    return is_logged(hand) and all(line.says is not GAP for line in hand.written.lines)


def paper_lines(hand: HandResult, *keys: str) -> list[Line]:
    return [line for line in hand.written.lines if isinstance(line.says, Figures) and line.says.key in keys]


def open_question(game: Replay, by_turns: bool) -> Prompt | None:
    """The next question about the last hand, which must not be broken. None once the hand is complete."""
    assert game.rules
    hand = game.hands[-1]
    if not game.rules.has_cards:
        unscored = (player for seat, player in enumerate(hand.written.seats) if seat not in hand.facts.scores)
        return None if paper_lines(hand, "Total") else next((Prompt("score", player) for player in unscored), None)
    if paper_lines(hand, "Score", "Total") and _turns_on_who_went_out(game.rules, hand):
        return Prompt("out")
    if paper_lines(hand, "Score", "Total") or (hand.finished and None not in hand.scores.values() and not hand.assumed):
        return None
    remarks = {line.remark for line in game.record.lines[hand.written.heading.number :]}
    questions = _unanswered(game, game.rules, hand, by_turns or is_logged(hand))
    return next((question for question in questions if question.passed_over not in remarks), None)


def _turns_on_who_went_out(rules: Rules, hand: HandResult) -> bool:
    is_said = hand.out or hand.nobody_out or any(isinstance(line.says, Out) for line in hand.written.lines)
    if is_said or rules.win != "going-out" or rules.target is None:
        return False
    return any((hand.totals[player] or 0) >= rules.target for player in hand.written.seats)


def _unanswered(game: Replay, rules: Rules, hand: HandResult, by_turns: bool) -> Iterator[Prompt]:
    facts = hand.facts
    by_turns = by_turns and not facts.gap
    if not hand.finished:
        if hand.dealer is None and (by_turns or len(game.hands) == 1 or hand.written.reseated):
            yield Prompt("dealer")
        if by_turns and hand.dealer and rules.deal == "turn-up":
            first = facts.seats.index(hand.dealer) + 1
            seats = [(first + offset) % len(facts.seats) for offset in range(len(facts.seats))]
            yield from (Prompt("face-up", facts.seats[seat]) for seat in seats if seat not in facts.dealt)
        if rules.wild_varies and not facts.wild and hand.wild_rank is None:
            yield Prompt("wild")
        if by_turns and rules.upcard != "no" and not facts.upcard and not facts.turns:
            yield Prompt("upcard")
        if by_turns and (position := table_now(hand)):
            yield Prompt("turn", position.player)
    if hand.out is None and not hand.nobody_out:
        yield Prompt("out")
    end = table_now(hand) if hand.checked == "replayed" else None
    for question in counting_questions(rules, hand):
        seat = facts.seats.index(question.player)
        written = facts.table if question.topic == "table" else facts.caught
        if seat not in written and not (end and _cards_tell(end, hand, question, seat)):
            yield question


def counting_questions(rules: Rules, hand: HandResult) -> Iterator[Prompt]:
    """Every figure that goes into the hand's scores."""
    seats = hand.written.seats
    out = seats.index(hand.out) if hand.out else None
    counted = {other for seat in range(len(seats)) for other in caught_seats(rules, seat, out, len(seats))}
    for seat, player in enumerate(seats):
        yield Prompt("table", player)
        if seat in counted:
            yield Prompt("caught", player)


def _cards_tell(end: Position, hand: HandResult, question: Prompt, seat: int) -> bool:
    if question.topic == "caught":
        return Count(end).caught([seat]).exact is not None
    return question.player in hand.possible and Count(end).table(seat).exact is not None


def table_now(hand: HandResult) -> Position | None:
    """The table after a hand's last turn. None if the turns cannot be followed that far."""
    if hand.broken or hand.dealer is None or hand.facts.gap:
        return None
    if not hand.moves:
        return None if hand.facts.turns else hand.dealt
    last, (last_line, _) = hand.moves[-1], hand.facts.turns[-1].lines[-1]
    return last.position if last.line == last_line.number or last.position.phase is not Phase.PLAY else None
