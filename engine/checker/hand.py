"""One hand, at whatever level of detail it is written: the dealer, the deal, the turns, the count and the ledger."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from engine.checker.count import count_hand
from engine.checker.deal import DealRead, read_deal
from engine.checker.facts import Facts, facts_of
from engine.checker.findings import Broken, Failure, excused
from engine.checker.ledger import Ledger, odd_figures
from engine.checker.results import HandResult, Outcome
from engine.checker.turns import SEARCH_BUDGET, Play, replay_turns
from engine.notation.record import HandRecord
from engine.notation.statements import Line, Unreadable
from engine.problems import Code, Problem
from engine.rules import Rules


class Setting(NamedTuple):
    """All that a hand needs to know of the rest of the game."""

    ledger: Ledger
    dealer: str | None  # by the rotation
    next_heading: Line | None
    won_by: str | None = None
    budget: int = SEARCH_BUDGET


class _Start(NamedTuple):
    dealer: int | None
    problems: list[Problem]
    failure: Failure | None = None


def replay_hand(hand: HandRecord, setting: Setting) -> HandResult:
    """Return a hand's result. The setting is not changed, so a hand can be tried again."""
    rules, facts = setting.ledger.rules, facts_of(hand)
    closing = facts.result or setting.next_heading
    start = _start(facts, setting)
    deal = DealRead() if start.failure else read_deal(rules, facts, start.dealer)
    play = Play() if start.failure or deal.failure else _play(hand, facts, deal, closing, setting)
    failure = start.failure or deal.failure or play.failure
    outcome = play.outcome or Outcome(dict.fromkeys(hand.seats))
    problems = [*start.problems, *deal.problems, *play.problems]
    is_counted = not (failure or facts.unreadable or play.outcome)
    if is_counted:
        outcome = count_hand(rules, facts, deal)
        failure = outcome.failure
    problems += outcome.problems
    if failure:
        problems.append(failure.problem)
    elif is_counted:
        problems += _odd_figures(rules, facts, outcome.scores, problems)
    on_paper = {} if failure or facts.unreadable else facts.figures
    right_scores = {p: by_cards for p in on_paper if (by_cards := outcome.scores[p]) not in (None, on_paper[p])}
    broken = bool(failure) or any(isinstance(line.says, Unreadable) for line in hand.lines)
    finished = broken or not is_counted or bool(closing or facts.last_word_out)
    if broken:
        outcome, on_paper = Outcome(dict.fromkeys(hand.seats), outcome.checked, possible=outcome.possible), {}
    scores = {**outcome.scores, **on_paper}
    entry = setting.ledger.after(hand, scores, None if broken else outcome.possible, outcome.assumed, finished=finished)
    if entry.failure and not failure:
        failure = entry.failure._replace(position=play.moves[-1].position if play.moves else None)
    return HandResult(
        hand,
        facts,
        entry.scores,
        dict(entry.ledger.totals),
        entry.ledger,
        entry.adjustments,
        dealer=None if start.dealer is None else hand.seats[start.dealer],
        wild_rank=deal.wild_rank,
        out=outcome.out,
        nobody_out=outcome.nobody_out,
        checked=outcome.checked,
        finished=finished,
        broken=broken,
        problems=[*problems, *entry.problems],
        failure=failure,
        dealt=deal.position,
        opening=deal.position if play.is_replayed else None,
        moves=play.moves,
        steps=play.steps,
        right_scores={player: score for player, score in right_scores.items() if score is not None},
        right_totals=entry.right_totals,
        possible=outcome.possible,
        assumed=outcome.assumed,
        unconfirmed=play.unconfirmed,
    )


def _start(facts: Facts, setting: Setting) -> _Start:
    """Return who deals, if this hand can be dealt at all."""
    notes, seats = [], facts.seats
    try:
        if setting.won_by:
            notes.append(excused(facts.heading, Code.GAME_OVER, f"the game is over: {setting.won_by} has already won"))
        if facts.failure:
            return _Start(None, notes, facts.failure)
        if facts.dealer and setting.dealer not in (None, said := seats[facts.dealer.value]):
            message = f"the deal moves one seat to the left, so it is {setting.dealer}'s, not {said}'s"
            notes.append(excused(facts.dealer.line, Code.WRONG_DEALER, message))
    except Broken as broken:
        return _Start(None, notes, broken.failure)
    if facts.dealer or setting.dealer:
        return _Start(facts.dealer.value if facts.dealer else seats.index(setting.dealer), notes)
    return _Start((seats.index(facts.turns[0].player) - 1) % len(seats) if facts.turns else None, notes)


def _play(hand: HandRecord, facts: Facts, deal: DealRead, closing: Line | None, setting: Setting) -> Play:
    if deal.position and (facts.turns or (facts.dealt and not closing)):
        implied, on_paper = setting.ledger.implied_scores(hand), facts.figures
        by_totals = {
            seat: implied[player]
            for seat, player in enumerate(hand.seats)
            if player in implied and not implied[player].line.sic and player not in on_paper
        }
        must_end = None if facts.gap or facts.unreadable else closing
        return replay_turns(deal.position, facts, must_end, by_totals, setting.budget)
    if facts.turns and not facts.unreadable:
        message = f"this hand's turns are kept but not replayed, because the record does not give {deal.missing}"
        return Play(problems=[hand.heading.problem(Code.BAD_DEAL, message, "warning")])
    return Play()


def _odd_figures(rules: Rules, facts: Facts, scores: Mapping[str, int | None], known: list[Problem]) -> list[Problem]:
    by_line: dict[Line, dict[str, int | None]] = {}
    for written in (facts.table, facts.caught, facts.scores):
        for seat, (line, figure) in written.items():
            # A figure that the cards account for, or that has been remarked on, needs nothing more said.
            is_news = scores[facts.seats[seat]] is None or written is not facts.scores
            if isinstance(figure, int) and is_news and all(line.number != problem.line for problem in known):
                by_line.setdefault(line, {})[facts.seats[seat]] = figure
    return [odd for line, figures in by_line.items() for odd in odd_figures(rules, line, figures)]
