"""A hand with turns: finds the reading that counts, and what it scores."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from engine.checker.ending import Ending
from engine.checker.facts import Passage
from engine.checker.findings import Failure
from engine.checker.results import Outcome, ReplayedMove, ReplayedPassage
from engine.checker.search import Search, Step, hides_card, moves_points, turn_steps, without_shapes
from engine.notation.spelling import spell_move
from engine.notation.statements import Line
from engine.problems import Code, Problem
from engine.table.legal import settled
from engine.table.moves import EndTurn, Take
from engine.table.position import Phase, Position
from engine.wording import listed

# In steps beyond the hand's own, never in seconds, so that a record gives the same result on every computer.
SEARCH_BUDGET = 20_000
TRIAL_BUDGET = 500  # where a hand is tried many times over


class Play(NamedTuple):
    """A passage's turns, as far as they could be replayed. It has an `outcome` if that is to the hand's end."""

    passage: ReplayedPassage | None = None
    problems: Sequence[Problem] = ()
    unconfirmed: bool = False
    failure: Failure | None = None
    outcome: Outcome | None = None


def replay_turns(
    start: Position, passage: Passage, ending: Ending, budget: int, setting_out: Sequence[Step] = ()
) -> Play:
    """Replay one passage. At a `Resume`, `start` is a bare table, and `setting_out` leads to the one that was seen."""
    facts, closing = ending.facts, ending.closing
    certain = [*setting_out, *turn_steps(passage, start, closed=closing is not None), *ending.steps()]
    steps = certain + ending.steering()
    search = Search(start, steps, budget)
    readings = search.readings()
    trail = next(readings, None)
    problems = []
    if trail is None and search.ran_out:
        search = Search(start, without_shapes(steps), budget)
        readings = search.readings()
        trail = next(readings, None)
        if trail is not None or search.ran_out:
            message = "this hand leaves too much open to be sure of; add = to some wilds, or 'on' to some lay-offs"
            problems.append(facts.heading.problem(Code.UNCONFIRMED, message, "warning"))
        if trail is None and search.ran_out:
            unplayed = None if setting_out else ReplayedPassage(passage.start.number, start, (), start, certain)
            return Play(unplayed, problems, unconfirmed=True)
    failure = None
    if trail is None:
        assert search.furthest
        index, illegal, position, trail = search.furthest
        failure = Failure(steps[index].line, illegal, steps[index].action, position) if index < len(certain) else None
    moves, notes = _along(start, steps, trail, len(setting_out))
    replayed = None
    if len(trail) >= len(setting_out):
        opening = trail[len(setting_out) - 1] if setting_out else start
        doubtful = _open_spreads(start, setting_out, trail)
        replayed = ReplayedPassage(passage.start.number, opening, moves, start, certain, doubtful)
    play = Play(replayed, [*problems, *notes], bool(problems), failure)
    end = trail[-1] if trail else start
    is_last = passage is facts.passages[-1]
    if failure or not is_last or facts.unreadable or (closing is None and end.phase is not Phase.OVER):
        return play
    possible = dict(zip(end.players, ending.scores(end), strict=True))
    scores = {player: points.exact for player, points in possible.items()}
    outcome = Outcome(scores, "replayed", None if end.out is None else end.players[end.out], end.out is None, possible)
    return play._replace(outcome=_weighed(outcome, search, readings, trail, ending) if search.met_choices else outcome)


def _open_spreads(start: Position, setting_out: Sequence[Step], trail: list[Position]) -> frozenset[int]:
    stated = ((step, before) for step, before in zip(setting_out, [start, *trail], strict=False) if step.move)
    return frozenset(index for index, (step, before) in enumerate(stated) if len(step.run(step, before)) > 1)


def _along(
    start: Position, steps: Sequence[Step], trail: list[Position], first: int
) -> tuple[list[ReplayedMove], list[Problem]]:
    """Return a reading's moves from step `first` on, and notes on what the table let stand in it."""
    moves, notes = [], []
    for at, (step, (before, after)) in enumerate(zip(steps, pairwise([start, *trail]), strict=False)):
        if step.move and at >= first and (after is not before or not isinstance(step.move, EndTurn)):
            moves.append(ReplayedMove(step.line.number, step.seat, step.move, after))
        if after.excused is not before.excused:
            notes += [illegal.at(step.line.number, "note") for illegal in after.excused[len(before.excused) :]]
    return moves, notes


def _weighed(
    outcome: Outcome, search: Search, others: Iterator[list[Position]], trail: list[Position], ending: Ending
) -> Outcome:
    """A score that another reading would change is `assumed`, or is unknown if an unknown card makes the difference."""
    players, steps, scores = trail[-1].players, search.steps, outcome.scores
    on_paper = {seat for seat, said in ending.facts.scores.items() if said.value is not None} | set(ending.by_totals)
    unsettled = {seat for seat, player in enumerate(players) if seat not in on_paper and scores[player] is not None}
    if not unsettled:
        return outcome
    hidden_plays = any(map(hides_card, steps))
    differing: set[int] = set()
    is_unknown: dict[str, bool] = {}  # for each score that is in doubt
    for other in others:
        theirs = ending.scores(other[-1])
        if changed := {seat for seat in unsettled if theirs[seat].exact != scores[players[seat]]}:
            diverging = _diverging(search, trail, other)
            differing.update(diverging)
            unsettled -= changed
            unseen = hidden_plays or any(_takes_blind(search, trail, index) for index in diverging)
            is_unknown |= {players[seat]: unseen for seat in changed}
        if not unsettled:
            break
    else:
        if search.ran_out:
            open_takes = any(isinstance(step.move, Take) and len(step.move.cards) == 1 for step in steps)
            exposed = {step.seat for step in steps if moves_points(step, search.start)}
            is_unknown |= {players[seat]: hidden_plays for seat in unsettled if open_takes or seat in exposed}
            differing.update(index for index, step in enumerate(steps) if moves_points(step, search.start))
    assumed = [player for player in players if is_unknown.get(player) is False]
    return outcome._replace(
        scores={player: None if is_unknown.get(player) else score for player, score in scores.items()},
        possible={player: points for player, points in outcome.possible.items() if player not in is_unknown},
        assumed=frozenset(assumed),
        problems=[_assumed_warning(search, trail, sorted(differing), ending.facts.heading, assumed)] if assumed else [],
    )


def _settled(search: Search, trail: list[Position], index: int) -> str:
    move = search.steps[index].move
    before = trail[index - 1] if index else search.start
    return ", ".join(map(spell_move, settled(move, before, trail[index]))) if move else ""


def _diverging(search: Search, trail: list[Position], other: list[Position]) -> list[int]:
    return [index for index in range(len(trail)) if _settled(search, trail, index) != _settled(search, other, index)]


def _takes_blind(search: Search, trail: list[Position], index: int) -> bool:
    move = search.steps[index].move
    pile = (trail[index - 1] if index else search.start).pile
    return isinstance(move, Take) and not all(card.known for card in (*pile, *move.cards))


def _assumed_warning(
    search: Search, trail: list[Position], indexes: list[int], heading: Line, players: list[str]
) -> Problem:
    ways = (f"'{_settled(search, trail, index)}' on line {search.steps[index].line.number}" for index in indexes)
    return Problem(
        Code.ASSUMED,
        heading.number,
        f"the score of {listed(players)} depends on how the hand is read; it is taken to mean {listed(ways)}",
        "warning",
        remedy="If that is right, write it so, or add the paper's Score: line.",
    )
