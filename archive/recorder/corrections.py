"""Putting right what is already written: a hand's figures, or any one line."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import partial

from archive.errors import ArchiveError
from archive.recorder.answers import answer, rewritten, scores_of
from archive.recorder.questions import Prompt, Stage, counting_questions, is_logged, paper_lines
from archive.recorder.screen import Quit, is_quit
from archive.recorder.shorthand import without_sic
from archive.recorder.sitting import Sitting
from archive.store.notes import hands_in
from archive.store.session import Session
from engine.cards import RANK_LETTERS, show_cards
from engine.checker.results import HandResult, Replay
from engine.notation.record import split_lines
from engine.notation.statements import Counted, Dealer, Figures, Out, Turn

_ENDS_A_HAND = Counted | Turn | Out | None
_WAYS_OUT = ("done", "cancel", "stop")


class _Done(Exception):
    """The rest of the hand is to stay as it is."""


def before_last_entry(book: Session) -> list[str] | None:
    """The record without its last entry, for undoing what an earlier sitting wrote. The header always stays."""
    game, hands = book.game, book.game.hands
    written = [line for line in game.record.lines if line.text.strip()]
    if not hands:
        return None
    hand, last = hands[-1], written.pop()
    if last in paper_lines(hand, "Score") and hand.checked != "paper" and isinstance(written[-1].says, _ENDS_A_HAND):
        last = written.pop()  # The score was worked out from the entry before it.
    if isinstance(last.says, Counted) and None not in (last.says.table, last.says.caught):
        return rewritten(book.lines[: last.number], last, Counted(last.says.player, last.says.table), last.sic)
    if len(hands) > 1 and isinstance(written[-1].says, Dealer) and written[-2] is hand.written.heading:
        written.pop()
    if written and written[-1] is hand.written.heading:
        written.pop()
    return book.lines[: written[-1].number] if written else None


def fix(sitting: Sitting, text: str) -> None:
    """`fix`, `fix 3` or `fix line 17`."""
    game = sitting.book.game
    match = re.fullmatch(r"(?:(hand|line) *)?([0-9]{1,9})|", text.lower())
    if not match:
        raise ArchiveError("say what to fix: fix 3 for hand 3, or fix line 17")
    errors = [problem.line for problem in sitting.stage.game.problems if problem.severity == "error"]
    try:
        if match[1] == "line" or (errors and not text):
            _fix_line(sitting, int(match[2]) if text else errors[0])
            return
        numbers = [hand.number for hand in game.hands]
        if not numbers or (text and int(match[2]) not in numbers):
            raise ArchiveError(f"there is no such hand to fix: {hands_in(game.record)}")
        index = numbers.index(int(match[2])) if text else len(numbers) - 1
        hand = game.hands[index]
        if hand.broken or is_logged(hand) or (paper_lines(hand, "Total") and not paper_lines(hand, "Score")):
            _fix_a_line_of(sitting, hand)
        else:
            _fix_figures(sitting, index)
    except (_Done, KeyboardInterrupt):
        sitting.screen.say("  The rest stays as it was.")


def _until_accepted(sitting: Sitting, ask: Callable[[], str], apply: Callable[[str], None]) -> None:
    """Enter alone keeps what is there."""
    refused = ""
    while text := ask():
        if is_quit(text):
            raise Quit
        if text.lower() in _WAYS_OUT:
            raise _Done
        if sitting.book.reread():
            raise ArchiveError("the record was changed elsewhere meanwhile, so this was not written; type fix again")
        text = f"{refused} (sic)" if refused and not without_sic(text)[0] else text
        try:
            apply(text)
        except ArchiveError as refusal:
            sitting.explain(refusal)
            refused = without_sic(text)[0]
        else:
            return


def _fix_figures(sitting: Sitting, index: int) -> None:
    book = sitting.book
    sitting.screen.say(f"Fixing hand {book.game.hands[index].number}. Enter keeps an answer; done stops.", "bold")
    # Figures that were given outright have to outlast the moments at which the cards give none.
    by_cards = _without_score(book, book.lines, index).scores
    outright = {name: figure for name, figure in book.game.hands[index].scores.items() if by_cards[name] is None}

    def apply(question: Prompt, text: str) -> None:
        lines, working = answer(Stage(question, book.lines, book.game, index), *without_sic(text), sitting.screen)
        _save(sitting, lines if question.topic == "score" else _rescored(book, lines, index, outright), index, working)

    for question in _questions(book, index, outright):
        prompt = f"  {question.prompt} [{_answer_now(book.game.hands[index], question)}]"
        _until_accepted(sitting, partial(sitting.screen.ask, prompt), partial(apply, question))


def _questions(book: Session, index: int, outright: dict[str, int | None]) -> Iterator[Prompt]:
    """Lazily, because who is asked for their caught cards depends on who now went out."""
    rules, hand = book.game.rules, book.game.hands[index]
    assert rules
    if not rules.has_cards:
        yield from (Prompt("score", player) for player in hand.written.seats)
        return
    if rules.wild_varies:
        yield Prompt("wild")
    yield Prompt("out")
    if hand.checked == "counted" or not paper_lines(hand, "Score"):
        yield from counting_questions(rules, book.game.hands[index])
    for player, figure in outright.items():
        if paper_lines(hand, "Score") and (figure is not None or hand.checked == "paper"):
            yield Prompt("score", player)


def _answer_now(hand: HandResult, question: Prompt) -> str:
    if question.topic == "wild":
        return RANK_LETTERS.get(hand.wild_rank or 0, "?")
    if question.topic == "out":
        return "nobody" if hand.nobody_out else hand.out or "?"
    if question.topic == "score":
        return "?" if hand.scores[question.player] is None else str(hand.scores[question.player])
    facts = hand.facts
    said = (facts.table if question.topic == "table" else facts.caught).get(facts.seats.index(question.player))
    if said is None:
        return "?"
    return str(said.value) if isinstance(said.value, int) else show_cards(card for card, _ in said.value)


def _without_score(book: Session, lines: list[str], index: int) -> HandResult:
    """The hand as its cards alone would score it."""
    numbers = {line.number for line in paper_lines(book.trial(lines).hands[index], "Score", "Total")}
    return book.trial(["" if number in numbers else line for number, line in enumerate(lines, 1)]).hands[index]


def _rescored(book: Session, lines: list[str], index: int, outright: dict[str, int | None]) -> list[str]:
    """With the hand's `Score:` worked out afresh, unless the table had let a wrong one stand."""
    hands = book.trial(lines).hands
    paper = paper_lines(hands[index], "Score") if len(hands) == len(book.game.hands) else []
    if len(paper) != 1 or paper[0].sic:
        return lines
    by_cards = _without_score(book, lines, index)
    if by_cards.broken or not by_cards.finished or by_cards.checked == "paper":
        return lines
    figures = tuple((name, outright.get(name) if n is None else n) for name, n in scores_of(by_cards).figures)
    is_same = isinstance(paper[0].says, Figures) and dict(paper[0].says.figures) == dict(figures)
    return lines if is_same else rewritten(lines, paper[0], Figures("Score", figures))


def _fix_a_line_of(sitting: Sitting, hand: HandResult) -> None:
    for line in (hand.written.heading, *hand.written.lines):
        sitting.screen.say(f"{line.number:>5}  {line.text}")

    def choose(text: str) -> None:
        if not re.fullmatch("[0-9]{1,9}", text):
            raise ArchiveError("type the number at the left of the line")
        _fix_line(sitting, int(text))

    _until_accepted(sitting, partial(sitting.screen.ask, "  Which line?", "its number, or Enter for none"), choose)


def _fix_line(sitting: Sitting, number: int) -> None:
    book = sitting.book
    if not 1 <= number <= len(book.lines):
        raise ArchiveError(f"there is no line {number}; the record has {len(book.lines)}")
    old = book.lines[number - 1]
    index = _hand_at(book.game, number)
    sitting.screen.say("  Change the line, or clear it (Ctrl-U) and type delete. Ctrl-C leaves it.")

    def apply(text: str) -> None:
        new = [] if text.lower() == "delete" else split_lines(text)
        lines = [*book.lines[: number - 1], *new, *book.lines[number:]]
        if text == old.strip():
            return
        if index is not None and not isinstance(book.game.record.lines[number - 1].says, Figures):
            by_cards, scores = _without_score(book, book.lines, index).scores, book.game.hands[index].scores
            lines = _rescored(book, lines, index, {p: n for p, n in scores.items() if by_cards[p] is None})
        _save(sitting, lines, range(number, number + len(new)))

    _until_accepted(sitting, partial(sitting.screen.ask, f"{number:>5}", typed=old), apply)


def _hand_at(game: Replay, number: int) -> int | None:
    return max((at for at, hand in enumerate(game.hands) if hand.written.heading.number < number), default=None)


def _save(sitting: Sitting, lines: list[str], own: int | range, working: str = "") -> None:
    """`own` is the hand or the lines being corrected. A correction may upset other lines, if the user agrees."""
    book = sitting.book
    if errors := book.errors_in(lines, wary=True):
        game = book.trial(lines)
        if isinstance(own, int):
            written = game.hands[own].written.lines
            mine = {line.number for line in written if line not in paper_lines(game.hands[own], "Total")}
        else:
            mine = set(own)
        if not game.record.lines or any(error.line in mine for error in errors):
            raise book.refusal(lines, errors)
        for error in errors:
            sitting.screen.explain(error, f"then line {error.line} ({lines[error.line - 1].strip()}) is wrong: ")
        if not sitting.screen.agrees("  Make the change anyway, and mend that next with fix?", usually=False):
            return
    sitting.report(book.commit(lines), working)
