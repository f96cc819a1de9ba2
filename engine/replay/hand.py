"""One hand, at whatever level of detail it is written."""

from __future__ import annotations

from typing import NamedTuple

from engine.notation.record import HandRecord
from engine.notation.statements import Line, Unreadable
from engine.problems import Code, Problem
from engine.replay.counted import count_hand
from engine.replay.dealing import read_deal
from engine.replay.facts import Facts, facts_of
from engine.replay.ledger import Ledger, odd_figures
from engine.replay.played import SEARCH_BUDGET, replay_turns
from engine.replay.results import Broken, HandResult


class Setting(NamedTuple):
    """All that a hand needs to know of the rest of the game."""

    ledger: Ledger
    dealer: str | None  # by the rotation
    next_heading: Line | None
    won_by: str | None = None
    budget: int = SEARCH_BUDGET


def replay_hand(hand: HandRecord, setting: Setting) -> tuple[HandResult, Ledger]:
    """The hand's result, and the ledger after it. The setting is not changed, so a hand can be tried again."""
    result = HandResult(hand, dict.fromkeys(hand.seats))
    try:
        _judge(hand, setting, result)
    except Broken as broken:
        line, illegal, *_ = result.failure = broken.failure
        result.problems.append(line.problem(illegal.code, illegal.message))
    if result.failure or any(isinstance(line.says, Unreadable) for line in hand.lines):
        result.broken = result.finished = True
        result.scores, result.assumed = dict.fromkeys(hand.seats), set()
        result.out, result.nobody_out = None, False
    ledger = setting.ledger.copy()
    ledger.enter(result)
    return result, ledger


def _judge(hand: HandRecord, setting: Setting, result: HandResult) -> None:
    rules = setting.ledger.rules
    if setting.won_by:
        result.refuse(hand.heading, Code.GAME_OVER, f"the game is over: {setting.won_by} has already won")
    facts = facts_of(hand)
    dealer = _dealer(facts, setting.dealer, result)
    result.dealer = None if dealer is None else hand.seats[dealer]
    deal = read_deal(rules, facts, dealer, result)
    result.wild_rank = deal.wild_rank
    closing = facts.result or setting.next_heading
    if deal.position and (facts.turns or (facts.dealt and not closing)):
        implied = setting.ledger.implied_scores(hand)
        by_totals = {
            seat: implied[player]
            for seat, player in enumerate(hand.seats)
            if player in implied and not implied[player].line.sic and _figure(facts, seat) is None
        }
        must_end = None if facts.gap or facts.unreadable else closing
        replay_turns(deal.position, facts, must_end, by_totals, result, setting.budget)
    elif facts.turns and not facts.unreadable:
        message = f"this hand's turns are kept but not replayed, because the record does not give {deal.missing}"
        result.problems.append(hand.heading.problem(Code.BAD_DEAL, message, "warning"))
    if facts.unreadable:
        return
    if result.checked != "replayed":
        result.finished = bool(closing or facts.last_word_out)
        count_hand(rules, facts, deal, result)
        result.problems += _odd_figures(facts, setting, result)
    for seat, player in enumerate(hand.seats):
        if (figure := _figure(facts, seat)) is not None:
            if (by_cards := result.scores[player]) is not None and by_cards != figure:
                result.right_scores[player] = by_cards
            result.scores[player] = figure


def _figure(facts: Facts, seat: int) -> int | None:
    return facts.scores[seat].value if seat in facts.scores else None


def _dealer(facts: Facts, by_rotation: str | None, result: HandResult) -> int | None:
    if facts.dealer:
        line, seat = facts.dealer
        if by_rotation and by_rotation != facts.seats[seat]:
            message = f"the deal moves one seat to the left, so it is {by_rotation}'s, not {facts.seats[seat]}'s"
            result.refuse(line, Code.WRONG_DEALER, message)
        return seat
    if by_rotation:
        return facts.seats.index(by_rotation)
    return (facts.seats.index(facts.turns[0].value.player) - 1) % len(facts.seats) if facts.turns else None


def _odd_figures(facts: Facts, setting: Setting, result: HandResult) -> list[Problem]:
    by_line: dict[Line, dict[str, int | None]] = {}
    for written in (facts.table, facts.caught, facts.scores):
        for seat, (line, figure) in written.items():
            # A figure that the cards account for, or that has been remarked on, needs nothing more said.
            is_news = result.scores[facts.seats[seat]] is None or written is not facts.scores
            if isinstance(figure, int) and is_news and all(line.number != known.line for known in result.problems):
                by_line.setdefault(line, {})[facts.seats[seat]] = figure
    return [odd for line, figures in by_line.items() for odd in odd_figures(setting.ledger.rules, line, figures)]
