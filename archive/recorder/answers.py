"""Turns the answer to a question into the record's lines."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Literal, NamedTuple

from archive.errors import ArchiveError
from archive.recorder.counts import Asker, Counting, cards_typed, read_sum, reckon
from archive.recorder.questions import Stage, open_question, paper_lines
from archive.recorder.screen import Screen
from archive.recorder.seats import name_among
from archive.store.session import Insert, Replace, Session, edited
from engine.cards import MORE, RANKS, Card
from engine.checker.results import HandResult
from engine.notation.keys import NOBODY, READERS
from engine.notation.record import belongs_to_a_hand
from engine.notation.spelling import spell, spell_line
from engine.notation.statements import (
    SOMEONE,
    Counted,
    Dealer,
    Dealt,
    Figures,
    Line,
    Misread,
    Out,
    Statement,
    Upcard,
    Wild,
)
from engine.notation.text import fold, plain
from engine.table.deal import hand_size
from engine.table.moves import Named
from engine.table.pack import pack_for
from engine.table.points import Points

_NEEDED_TO_FOLLOW_TURNS = "the turns cannot be followed without this; to keep just the score of this hand, type: pad"


class Answer(NamedTuple):
    lines: list[str]  # the whole record
    working: str = ""


def answer(stage: Stage, text: str, sic: bool, screen: Screen) -> Answer:
    """For every question but a turn's. What reads two ways is asked on the `screen`."""
    topic, seats = stage.question.topic, stage.hand.written.seats
    if text == "?" and stage.by_turns and topic in ("dealer", "face-up", "wild"):
        raise ArchiveError(_NEEDED_TO_FOLLOW_TURNS)
    if text == "?" and topic in ("dealer", "table", "caught"):
        return Answer(_passed_over(stage))
    match topic:
        case "dealer":
            return Answer(_with_only(stage, Dealer(name_among(text, seats)), sic))
        case "face-up":
            return Answer(_with_line(stage, None, _dealt(stage, text), sic))
        case "wild":
            return Answer(_with_wild(stage, text, sic))
        case "upcard":
            cards = () if text.lower() in ("none", "no", "n") else _plain_cards(text)
            if len(cards) > 1:
                raise ArchiveError("only one card is turned up")
            return Answer(_with_only(stage, Upcard(cards[0] if cards else None), sic))
        case "out":
            return Answer(with_out(stage, text, sic))
        case "score":
            return Answer(with_figure(stage, None if text == "?" else read_sum(text), sic))
    return _with_count(stage, text, sic, partial(_is_card, screen))


def with_score(book: Session, lines: list[str]) -> list[str]:
    """Adds the `Score:` line, if these lines complete the last hand and it has none."""
    game = book.trial(lines)
    hand = game.hands[-1] if game.hands else None
    if not hand or hand.broken or paper_lines(hand, "Score", "Total") or open_question(game, by_turns=False):
        return lines
    return [*lines, spell(scores_of(hand))]


def scores_of(hand: HandResult) -> Figures:
    return Figures("Score", tuple((name, None if name in hand.assumed else n) for name, n in hand.scores.items()))


def rewritten(lines: list[str], line: Line, says: Statement | None, sic: bool = False) -> list[str]:
    """With one line saying something else, or nothing. Its time and its remark stay."""
    text = spell_line(line._replace(says=says, sic=sic)) if says else line.remark
    return edited(lines, Replace(line.number, text or None))


def _end_of_play(stage: Stage) -> int:
    """How many lines come before the place for a new line of the hand."""
    written = stage.hand.written
    if paper := paper_lines(stage.hand, "Score", "Total"):
        return paper[0].number - 1
    if stage.hand is stage.game.hands[-1]:
        return len(stage.lines)
    return max((line.number for line in written.lines if belongs_to_a_hand(line.says)), default=written.heading.number)


def _with_line(stage: Stage, old: Line | None, says: Statement, sic: bool) -> list[str]:
    if old:
        return rewritten(stage.lines, old, says, sic)
    return edited(stage.lines, Insert(_end_of_play(stage), [spell_line(Line(0, "", says, sic=sic))]))


def _with_only(stage: Stage, says: Statement, sic: bool) -> list[str]:
    """For what a hand says once."""
    old = next((line for line in stage.hand.written.lines if type(line.says) is type(says)), None)
    return _with_line(stage, old, says, sic)


def _passed_over(stage: Stage) -> list[str]:
    if stage.question.topic != "dealer":
        line = _count_line(stage.hand, stage.question.player, stage.question.topic)
        if line and getattr(line.says, stage.question.topic) is not None:
            return _without_count(stage.lines, line, stage.question.topic)
    return edited(stage.lines, Insert(_end_of_play(stage), [stage.question.passed_over]))


def _plain_cards(text: str) -> tuple[Card, ...]:
    cards = cards_typed(text)
    if not cards or any(part for _, part in cards):
        raise ArchiveError(f"cannot read '{text}'; cards are written like as, 10h, jk or 7")
    return tuple(card for card, _ in cards)


def _dealt(stage: Stage, text: str) -> Dealt:
    """The face-up card alone, or as many of the cards as were seen."""
    before, dots, after = plain(text).replace("…", "...").partition("...")
    cards = _plain_cards(before)
    size = hand_size(stage.rules, len(stage.hand.written.seats), cards[0])
    if size is None:
        raise ArchiveError(_NEEDED_TO_FOLLOW_TURNS)
    last = _plain_cards(after) if after.strip() else ()
    return Dealt(stage.question.player, cards, last if dots or len(cards) < size else None)


def _with_wild(stage: Stage, text: str, sic: bool) -> list[str]:
    try:
        return _with_only(stage, READERS["wild"](text), sic)
    except Misread as misread:
        if len(text.split()) < 2 or stage.rules.wild != "dealt":
            raise ArchiveError(misread.message) from None
    # Several cards were turned up to find the wild, and the first player keeps them all.
    cards, hand = _plain_cards(text), stage.hand
    lines = _with_only(stage, Wild(cards[-1].rank if cards[-1].rank in RANKS else "none"), sic)
    facts = hand.facts
    dealt = facts.dealt.get((facts.seats.index(hand.dealer) + 1) % len(facts.seats)) if hand.dealer else None
    return rewritten(lines, dealt.line, replace(dealt.value, after_dots=cards), sic) if dealt else lines


def with_out(stage: Stage, text: str, sic: bool) -> list[str]:
    if text == "?" and paper_lines(stage.hand, "Score", "Total"):
        return _with_only(stage, Out(SOMEONE), sic)
    if text == "?":
        raise ArchiveError("the cards cannot be counted without that; to give the scores outright, type: score 45 120")
    name = name_among(NOBODY[0] if fold(text) in NOBODY else text, [*stage.hand.written.seats, NOBODY[0]])
    lines = _with_only(stage, Out(None if name == NOBODY[0] else name), sic)
    line = _count_line(stage.hand, name, "caught")
    if line and isinstance(line.says, Counted) and line.says.caught:
        # A correction: whoever went out was caught with nothing. A new `Out:` may have moved that line down.
        number = lines.index(line.text, line.number - 1) + 1
        return _without_count(lines, line._replace(number=number), "caught")
    return lines


def _count_line(hand: HandResult, player: str, part: str) -> Line | None:
    """The player's line that has this part, or else one that has room for it."""
    lines = [line for line in _counts_of(hand, player) if not _is_some(line, "table") and not _is_some(line, "caught")]
    return min(lines, key=lambda line: getattr(line.says, part) is None, default=None)


def _counts_of(hand: HandResult, player: str) -> list[Line]:
    return [line for line in hand.written.lines if isinstance(line.says, Counted) and line.says.player == player]


def _is_some(line: Line, part: str) -> bool:
    tally = getattr(line.says, part)
    return isinstance(tally, tuple) and tally[-1:] == (Named(MORE),)


def _without_count(lines: list[str], line: Line, part: str) -> list[str]:
    assert isinstance(line.says, Counted)
    says = replace(line.says, table=None) if part == "table" else replace(line.says, caught=None)
    return rewritten(lines, line, None if says == Counted(says.player) else says, line.sic)


def _is_card(screen: Screen, number: int, worth: Points) -> bool:
    question = f"  Is {number} the card, worth {worth}, or {number} points?"
    return screen.choose(question, ("card", "points")) == "card"


def _with_count(stage: Stage, text: str, sic: bool, is_card: Asker) -> Answer:
    (topic, player), hand, rules = stage.question, stage.hand, stage.rules
    wild = hand.facts.wild
    wild_known = not rules.wild_varies or bool(hand.wild_rank) or bool(wild and wild.value == "none")
    pack = pack_for(rules, len(hand.written.seats), hand.wild_rank)
    counting = Counting(pack, topic == "table", wild_known, hand.checked == "replayed")
    tally, working, some = reckon(text, counting, is_card)
    line = _count_line(hand, player, topic)
    says = line.says if line and isinstance(line.says, Counted) else Counted(player)
    says = replace(says, table=tally) if topic == "table" else replace(says, caught=tally)
    lines = _with_line(stage, line, says, sic or bool(line and line.sic))
    named = (*some, Named(MORE))
    beside = Counted(player, table=named) if topic == "table" else Counted(player, caught=named)
    if old := next((line for line in _counts_of(hand, player) if _is_some(line, topic)), None):
        lines = rewritten(lines, old, beside, sic) if some else _without_count(lines, old, topic)
    elif some:
        lines = edited(lines, Insert(_end_of_play(stage), [spell_line(Line(0, "", beside, sic=sic))]))
    return Answer(lines, working)


def with_figure(stage: Stage, figure: int | None, sic: bool, key: Literal["Score", "Total"] = "Score") -> list[str]:
    player, paper = stage.question.player, paper_lines(stage.hand, key)
    figures = [(line, dict(line.says.figures)) for line in paper if isinstance(line.says, Figures)]
    line, written = max(figures, key=lambda pair: player in pair[1], default=(None, {}))
    rough = line.says.rough if line and isinstance(line.says, Figures) else ()
    says = Figures(key, tuple((written | {player: figure}).items()), tuple(each for each in rough if each[0] != player))
    if line is None and key == "Total" and (scores := paper_lines(stage.hand, "Score")):
        return edited(stage.lines, Insert(scores[-1].number, [spell(says)]))
    return _with_line(stage, line, says, sic or bool(line and line.sic))
