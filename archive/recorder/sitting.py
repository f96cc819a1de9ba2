"""What the recorder's entries work on: the record, the screen, and the question being asked."""

from __future__ import annotations

from archive.errors import ArchiveError
from archive.recorder import clock
from archive.recorder.answers import answer, with_score
from archive.recorder.questions import Prompt, Stage, is_followed, stage_of
from archive.recorder.screen import Screen
from archive.recorder.shorthand import with_turn
from archive.store.session import Change, Refused, Session
from engine.checker.results import HandResult
from engine.problems import Code, Problem


class Again(Exception):
    """Ends the sitting, for another game with the same people."""


class Sitting:
    def __init__(self, book: Session, screen: Screen, *, by_turns: bool = False) -> None:
        self.book, self.screen = book, screen
        self.by_turns = by_turns or any(map(is_followed, book.game.hands[-1:]))
        self.stage = stage_of(book, self.by_turns)

    def look_again(self) -> None:
        self.stage = stage_of(self.book, self.by_turns)

    @property
    def complete_hands(self) -> list[HandResult]:
        hands = self.book.game.hands
        return hands[:-1] if self.stage.in_play and not self.stage.fresh else hands

    def hand_in_play(self) -> Stage:
        if self.stage.question.topic == "won":
            raise ArchiveError("the game is over; type quit, again for a new game, or play on")
        if not self.stage.in_play:
            raise ArchiveError("the record needs mending first; type fix, undo, or next to go on to the next hand")
        return self.stage

    def reply(self, text: str, sic: bool, question: Prompt | None = None) -> None:
        """Answers the question that is being asked, or another about the same hand."""
        stage = self.hand_in_play()
        stage = stage._replace(question=question or stage.question)
        if stage.question.topic == "turn":
            self.add_play(with_turn(self.book, stage, text, sic))
        else:
            self.add_play(*answer(stage, text, sic, self.screen))

    def add_play(self, lines: list[str], working: str = "") -> None:
        """Saves an entry that is part of the last hand, and the hand's score if that completes it."""
        self.book.check(lines, wary=True)
        self.add(with_score(self.book, lines), working)

    def add(self, lines: list[str], working: str = "") -> None:
        """Saves an entry whose new lines are at the end, where the clock times them."""
        self.save(clock.timed(self.book.lines, lines), working)

    def save(self, lines: list[str], working: str = "") -> None:
        self.book.check(lines, wary=True)
        self.report(self.book.commit(lines), working)

    def report(self, change: Change, working: str = "") -> None:
        if working:
            self.screen.say(f"  {working}")
        for line in filter(None, change.added):
            self.screen.say(f"  ✓ {line}", "green")
        for line in filter(None, () if change.added else change.removed):
            self.screen.say(f"  Removed: {line}", "yellow")
        for problem in change.problems:
            if problem.severity == "warning":
                self.screen.explain(problem, f"line {problem.line}: ")
        if change.notice:
            self.screen.say(f"  {change.notice}", "yellow")

    def explain(self, refusal: ArchiveError) -> None:
        if not isinstance(refusal, Refused):
            self.screen.complain(str(refusal))
            return
        for problem in refusal.problems:
            lines = refusal.game.record.lines
            text = lines[problem.line - 1].text if problem.line <= len(lines) else ""
            is_old = self.book.lines[problem.line - 1 : problem.line] == [text]
            self.screen.explain(problem, f"line {problem.line} ({text.strip()}): " if is_old else "")
            self.screen.say(f"    {_way_out(problem)}")


def _way_out(problem: Problem) -> str:
    if problem.code is Code.ODD_SCORE:
        return "Type it again (a card goes with its suit, as in 7h), or type sic to keep it."
    if problem.code is Code.HAND_UNFINISHED:
        return "If turns were missed, type pad to go straight to the score."
    return f"Not written. {problem.ways.worded('type sic to keep it')}".strip()
