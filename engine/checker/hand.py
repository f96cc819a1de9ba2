"""One hand, at whatever level of detail it is written: the dealer, the deal, the turns, the count and the ledger."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from engine.checker.count import count_hand
from engine.checker.deal import DealRead, read_deal
from engine.checker.ending import Ending
from engine.checker.facts import Facts, Passage, Said, facts_of
from engine.checker.findings import Broken, Failure, excused
from engine.checker.fragments import Fragments
from engine.checker.ledger import Ledger, beyond_the_pack, odd_figures
from engine.checker.results import HandResult, Outcome, ReplayedPassage
from engine.checker.resume import bare_table, lacking, setting_out
from engine.checker.turns import SEARCH_BUDGET, TRIAL_BUDGET, Play, replay_turns
from engine.notation.record import HandRecord
from engine.notation.statements import (
    RESUME,
    Counted,
    Dealt,
    Held,
    Line,
    PileSeen,
    SpreadSeen,
    Turn,
    Unreadable,
    Upcard,
)
from engine.problems import Code, Illegal, Problem
from engine.rules import Rules
from engine.wording import listed


class Setting(NamedTuple):
    """All that a hand needs to know of the rest of the game."""

    ledger: Ledger
    dealer: str | None  # by the rotation
    next_heading: Line | None
    won_by: tuple[str, ...] = ()
    some_turns: bool = False
    budget: int = SEARCH_BUDGET


class _Start(NamedTuple):
    dealer: int | None
    problems: list[Problem]
    failure: Failure | None = None


@dataclass(slots=True)
class _Played:
    """All of a hand's play: the passages that were replayed, and the fragments between them."""

    heard: Fragments | None = None  # None for a hand that is replayed from its deal to its end
    passages: list[ReplayedPassage] = field(default_factory=list)
    heard_lines: list[int] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    unconfirmed: bool = False
    failure: Failure | None = None
    outcome: Outcome | None = None

    @property
    def is_decided(self) -> bool:
        """Tested in place, these fields would be narrowed to None, and mypyc would hold them to that later."""
        return bool(self.failure or self.outcome)

    def add(self, play: Play) -> None:
        self.passages += [play.passage] if play.passage else []
        self.problems += play.problems
        self.unconfirmed |= play.unconfirmed
        self.failure, self.outcome = play.failure, play.outcome


def replay_hand(hand: HandRecord, setting: Setting) -> HandResult:
    """Return a hand's result. The setting is not changed, so a hand can be tried again."""
    facts = facts_of(hand)
    if not setting.ledger.rules.has_cards:
        return _tally(hand, facts, setting)
    if not facts.has_words:
        return _replay(hand, facts, setting)
    from engine.checker.meanings import settle  # Most records need none of it, and start-up time matters.

    def trial(lines: list[Line], is_whole: bool) -> HandResult:
        tried, budget = replace(hand, lines=lines), min(setting.budget, TRIAL_BUDGET)
        next_heading = setting.next_heading if is_whole else None
        return _replay(tried, facts_of(tried), setting._replace(next_heading=next_heading, budget=budget))

    settled, problems = settle(hand, trial)
    result = _replay(settled, facts_of(settled), setting)
    return replace(result, problems=[*result.problems, *problems])


def _replay(hand: HandRecord, facts: Facts, setting: Setting) -> HandResult:
    rules = setting.ledger.rules
    closing = facts.result or setting.next_heading
    start = _start(facts, setting)
    start, deal = (start, DealRead()) if start.failure else _deal(facts, start, setting)
    play = _Played() if start.failure or deal.failure else _play(hand, facts, deal, closing, setting)
    moves = play.passages[0].moves if len(play.passages) == 1 else [m for each in play.passages for m in each.moves]
    failure = start.failure or deal.failure or play.failure
    outcome = play.outcome or Outcome(dict.fromkeys(hand.seats))
    problems = [*start.problems, *deal.problems, *play.problems]
    is_counted = not (failure or facts.unreadable or play.outcome)
    wild_rank = play.heard.packs[0].wild_rank if play.heard and len(play.heard.packs) == 1 else deal.wild_rank
    if is_counted and play.heard:
        outcome = count_hand(facts, play.heard, _by_totals(hand, facts, setting))
        failure = outcome.failure
    problems += outcome.problems
    if failure:
        problems.append(failure.problem)
    elif is_counted:
        problems += _odd_figures(rules, facts, outcome.scores, problems)
    on_paper = {} if failure or facts.unreadable else facts.figures
    right_scores = {p: by_cards for p in on_paper if (by_cards := outcome.scores[p]) not in (None, on_paper[p])}
    broken = bool(failure) or any(isinstance(line.says, Unreadable) for line in hand.lines)
    finished = broken or not is_counted or bool(closing or facts.is_called_out or outcome.out)
    if broken:
        outcome, on_paper = Outcome(dict.fromkeys(hand.seats), outcome.checked, possible=outcome.possible), {}
    scores = {**outcome.scores, **on_paper}
    entry = setting.ledger.after(hand, scores, None if broken else outcome.possible, outcome.assumed, finished=finished)
    if entry.failure and not failure:
        failure = entry.failure._replace(position=moves[-1].position if moves and play.outcome else None)
    if is_counted and not failure and (fault := beyond_the_pack(rules, entry.scores)):
        paper = [line for line, _ in (*facts.scores.values(), *_by_totals(hand, facts, setting).values())]
        line = max(paper, default=facts.result or hand.heading)
        if all(problem.line != line.number for problem in (*problems, *entry.problems)):
            problems.append(fault.at(line.number, "warning"))
    return HandResult(
        hand,
        facts,
        entry.scores,
        dict(entry.ledger.totals),
        entry.ledger,
        entry.adjustments,
        dealer=None if start.dealer is None else hand.seats[start.dealer],
        wild_rank=wild_rank,
        out=outcome.out,
        nobody_out=outcome.nobody_out,
        checked=outcome.checked,
        finished=finished,
        broken=broken,
        problems=[*problems, *entry.problems],
        failure=failure,
        dealt=deal.position,
        passages=play.passages,
        moves=moves,
        heard=frozenset(play.heard_lines),
        right_scores={player: score for player, score in right_scores.items() if score is not None},
        right_totals=entry.right_totals,
        possible=outcome.possible,
        assumed=outcome.assumed,
        unconfirmed=play.unconfirmed,
    )


def _tally(hand: HandRecord, facts: Facts, setting: Setting) -> HandResult:
    """Return a hand of some other game, of which only the figures can be checked."""
    start = _start(facts, setting._replace(dealer=None))
    failure = start.failure
    of_cards = (line for line in hand.lines if isinstance(line.says, Turn | Dealt | Held | Counted | Upcard))
    if not failure and (line := next(of_cards, None)):
        message = "a plain tally has no cards; name the game in 'Rules:', or keep this as a note, after a >"
        failure = Failure(line, Illegal(Code.BAD_TURN, message))
    broken = bool(failure) or facts.unreadable
    finished = broken or bool(facts.result or setting.next_heading)
    scores = dict.fromkeys(hand.seats) | ({} if broken else facts.figures)
    entry = setting.ledger.after(hand, scores, None if broken else {}, (), finished=finished)
    outs = [said.value for said in facts.outs[:1]]
    return HandResult(
        hand,
        facts,
        entry.scores,
        dict(entry.ledger.totals),
        entry.ledger,
        entry.adjustments,
        dealer=None if start.dealer is None else hand.seats[start.dealer],
        wild_rank=facts.wild.value if facts.wild and isinstance(facts.wild.value, int) else None,
        out=next((hand.seats[seat] for seat in outs if seat is not None), None),
        nobody_out=outs == [None],
        finished=finished,
        broken=broken,
        problems=[*start.problems, *([failure.problem] if failure else []), *entry.problems],
        failure=failure or entry.failure,
        right_totals=entry.right_totals,
    )


def _start(facts: Facts, setting: Setting) -> _Start:
    """Return who deals, if this hand can be dealt at all."""
    notes, seats = [], facts.seats
    try:
        if setting.won_by:
            won = f"{listed(setting.won_by)} {'has' if len(setting.won_by) == 1 else 'have'} already won"
            notes.append(excused(facts.heading, Code.GAME_OVER, f"the game is over: {won}"))
        if facts.failure:
            return _Start(None, notes, facts.failure)
        if facts.dealer and setting.dealer not in (None, said := seats[facts.dealer.value]):
            message = f"the deal moves one seat to the left, so it is {setting.dealer}'s, not {said}'s"
            notes.append(excused(facts.dealer.line, Code.WRONG_DEALER, message))
    except Broken as broken:
        return _Start(None, notes, broken.failure)
    if facts.dealer or setting.dealer:
        return _Start(facts.dealer.value if facts.dealer else seats.index(setting.dealer), notes)
    return _Start(None, notes)


def _deal(facts: Facts, start: _Start, setting: Setting) -> tuple[_Start, DealRead]:
    """Read the deal. Whoever plays first shows who dealt, but only where no turn can be missing."""
    rules, seats = setting.ledger.rules, facts.seats
    if start.dealer is None and facts.turns and facts.turns[0].player and not setting.some_turns:
        dealer = (seats.index(facts.turns[0].player) - 1) % len(seats)
        if not (deal := read_deal(rules, facts, dealer)).missing:
            return start._replace(dealer=dealer), deal
    return start, read_deal(rules, facts, start.dealer)


def _by_totals(hand: HandRecord, facts: Facts, setting: Setting) -> dict[int, Said[int]]:
    """Return the scores that only a `Total:` gives."""
    implied = setting.ledger.implied_scores(hand)
    on_paper = facts.figures if implied else {}
    return {
        seat: implied[player]
        for seat, player in enumerate(hand.seats)
        if player in implied and not implied[player].line.sic and player not in on_paper
    }


def _play(hand: HandRecord, facts: Facts, deal: DealRead, closing: Line | None, setting: Setting) -> _Played:
    def ending(passage: Passage) -> Ending:
        must_end = passage is facts.passages[-1] and passage.turns and not facts.unreadable
        return Ending(facts, closing if must_end else None, _by_totals(hand, facts, setting))

    first, played = facts.passages[0], _Played()
    is_followed = first.turns or (facts.dealt and not closing and not first.holds)
    if deal.position and is_followed and not setting.some_turns:
        played.add(replay_turns(deal.position, first, ending(first), setting.budget))
    elif first.turns and not setting.some_turns and not facts.unreadable:
        problem = _only_heard(hand.heading, Code.BAD_DEAL, deal.missing or "who played first")
        played.problems.append(replace(problem, remedy=_how_to_give(deal, setting.ledger.rules, hand.seats[0])))
    if not played.is_decided:
        played.heard = Fragments(facts, deal.packs(setting.ledger.rules, len(hand.seats)))
        try:
            for passage in facts.passages:
                if not played.failure:
                    _hear(passage, played, played.heard, ending(passage), setting.budget)
        except Broken as broken:
            if not played.failure or broken.failure.line.number < played.failure.line.number:
                played.failure, played.outcome = broken.failure, None
    return played


def _hear(passage: Passage, played: _Played, heard: Fragments, ending: Ending, budget: int) -> None:
    """Check a passage against all that came before it, and replay it if it starts with a `Resume`."""
    seats, noted = ending.facts.seats, len(heard.notes)
    if passage.start.says is RESUME:
        heard.hear_table(passage)
        if lacks := lacking(passage, seats, heard.packs):
            if not ending.facts.unreadable:  # The lines below an unreadable one may say just what is lacking.
                played.problems.append(_only_heard(passage.start, Code.UNCONFIRMED, lacks))
        else:
            if not any(isinstance(line.says, PileSeen) for line in passage.stated):
                message = "there is no 'Pile:' line, so the pile is taken to be empty; if it was, write Pile: none"
                played.problems.append(passage.start.problem(Code.ASSUMED, message, "warning"))
            table = bare_table(heard.packs[0], seats)
            played.add(replay_turns(table, passage, ending, budget, setting_out(passage, seats)))
    replayed = next((each for each in played.passages if each.line == passage.start.number), None)
    if not replayed and not played.failure:
        played.heard_lines += (
            line.number for line in passage.lines if isinstance(line.says, Turn | Held | SpreadSeen | PileSeen)
        )
    heard.hear(passage)
    if not replayed:
        played.problems += heard.notes[noted:]
    elif replayed.moves:
        last = replayed.moves[-1]
        heard.take_in(last.position, next(line for line in passage.lines if line.number == last.line))


def _only_heard(line: Line, code: Code, lacks: str) -> Problem:
    message = f"these turns are checked as fragments, and not replayed, because the record does not give {lacks}"
    return line.problem(code, message, "warning")


def _how_to_give(deal: DealRead, rules: Rules, player: str) -> str:
    examples = [f"'{player}: dealt 2C ...'"] * (rules.deal == "turn-up") + ["'Wild: 7'"] * (not deal.wild_known)
    how = f"Give that above the turns, as in {listed(examples)}. " if deal.missing and examples else ""
    return f"{how}If only some turns were heard, say so above the first hand: Turns: some"


def _odd_figures(rules: Rules, facts: Facts, scores: Mapping[str, int | None], known: list[Problem]) -> list[Problem]:
    by_line: dict[int, tuple[Line, dict[str, int | None]]] = {}
    remarked = {problem.line for problem in known}
    for written in (facts.table, facts.caught, facts.scores):
        for seat, (line, figure) in written.items():
            # A figure that the cards account for, or that has been remarked on, needs nothing more said.
            is_news = scores[facts.seats[seat]] is None or written is not facts.scores
            if isinstance(figure, int) and is_news and line.number not in remarked:
                by_line.setdefault(line.number, (line, {}))[1][facts.seats[seat]] = figure
    return [odd for line, figures in by_line.values() for odd in odd_figures(rules, line, figures)]
