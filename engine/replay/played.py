"""A hand with turns: finds the reading that counts, and what it scores."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from engine.moves import EndTurn, Take
from engine.notation.spelling import spell_move
from engine.notation.statements import Line
from engine.position import Phase, Position
from engine.problems import Code, Problem
from engine.replay.ending import Ending
from engine.replay.facts import Facts, Said
from engine.replay.results import Broken, Failure, HandResult, Moment
from engine.replay.search import Search, hides_card, moves_points
from engine.replay.settling import settled
from engine.replay.shapeless import without_shapes
from engine.replay.steps import Step, turn_steps
from engine.wording import listed

# In steps beyond the hand's own, never in seconds, so that a record gives the same result on every computer.
SEARCH_BUDGET = 20_000


def replay_turns(
    start: Position,
    facts: Facts,
    closing: Line | None,
    by_totals: Mapping[int, Said[int]],
    result: HandResult,
    budget: int = SEARCH_BUDGET,
) -> None:
    """Fills in `result`. `closing` is the line that takes the hand to be over, if its turns must reach its end."""
    ending = Ending(facts, closing, by_totals)
    steps = turn_steps(facts, closed=closing is not None) + ending.steps()
    result.opening = start
    search = Search(start, steps, budget)
    readings = search.readings()
    trail = next(readings, None)
    if trail is None and search.ran_out:
        search = Search(start, without_shapes(steps), budget)
        readings = search.readings()
        trail = next(readings, None)
        if trail is not None or search.ran_out:
            message = "this hand leaves too much open to be sure of; add = to some wilds, or 'on' to some lay-offs"
            result.problems.append(result.written.heading.problem(Code.UNCONFIRMED, message, "warning"))
        if trail is None and search.ran_out:
            return
    if trail is None:
        assert search.furthest
        index, illegal, position, trail = search.furthest
        if not ending.is_steering(steps[index]):
            _record(start, steps, trail, result)
            raise Broken(Failure(steps[index].line, illegal, steps[index].action, position))
    _record(start, steps, trail, result)
    end = trail[-1] if trail else start
    if facts.gap or facts.unreadable or (closing is None and end.phase is not Phase.OVER):
        return
    result.checked = "replayed"
    result.out, result.nobody_out = (None, True) if end.out is None else (end.players[end.out], False)
    result.possible = dict(zip(end.players, ending.scores(end), strict=True))
    result.scores = {player: points.exact for player, points in result.possible.items()}
    if search.met_choices:
        _weigh_other_readings(search, readings, trail, ending, result)


def _record(start: Position, steps: Sequence[Step], trail: list[Position], result: HandResult) -> None:
    for step, (before, after) in zip(steps, pairwise([start, *trail]), strict=False):
        if step.move and (after is not before or not isinstance(step.move, EndTurn)):
            result.moments.append(Moment(step.line.number, step.seat, step.move, after))
        if after.excused is not before.excused:
            excused = after.excused[len(before.excused) :]
            result.problems += [step.line.problem(illegal.code, illegal.message, "note") for illegal in excused]


def _weigh_other_readings(
    search: Search, others: Iterator[list[Position]], trail: list[Position], ending: Ending, result: HandResult
) -> None:
    """A score that another reading would change is `assumed`, or is unknown if an unknown card makes the difference."""
    players, steps = trail[-1].players, search.steps
    on_paper = {seat for seat, said in ending.facts.scores.items() if said.value is not None} | set(ending.by_totals)
    unsettled = {
        seat for seat, player in enumerate(players) if seat not in on_paper and result.scores[player] is not None
    }
    if not unsettled:
        return
    hidden_plays = any(map(hides_card, steps))
    differing: set[int] = set()
    for other in others:
        scores = ending.scores(other[-1])
        if changed := {seat for seat in unsettled if scores[seat].exact != result.scores[players[seat]]}:
            diverging = _diverging(search, trail, other)
            differing.update(diverging)
            unsettled -= changed
            unseen = hidden_plays or any(_takes_blind(search, trail, index) for index in diverging)
            _doubt(result, [players[seat] for seat in changed], unknown=unseen)
        if not unsettled:
            break
    else:
        if search.ran_out:
            open_takes = any(isinstance(step.move, Take) and len(step.move.cards) == 1 for step in steps)
            exposed = {step.seat for step in steps if moves_points(step, search.start)}
            _doubt(result, [players[seat] for seat in unsettled if open_takes or seat in exposed], unknown=hidden_plays)
            differing.update(index for index, step in enumerate(steps) if moves_points(step, search.start))
    if result.assumed:
        result.problems.append(_assumed_warning(search, trail, sorted(differing), result))


def _doubt(result: HandResult, players: list[str], *, unknown: bool) -> None:
    for player in players:
        del result.possible[player]
        if unknown:
            result.scores[player] = None
        else:
            result.assumed.add(player)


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


def _assumed_warning(search: Search, trail: list[Position], indexes: list[int], result: HandResult) -> Problem:
    players = [player for player in result.scores if player in result.assumed]
    ways = (f"'{_settled(search, trail, index)}' on line {search.steps[index].line.number}" for index in indexes)
    return Problem(
        Code.ASSUMED,
        result.written.heading.number,
        f"the score of {listed(players)} depends on how the hand is read; it is taken to mean {listed(ways)}",
        "warning",
        remedy="If that is right, write it so, or add the paper's Score: line.",
    )
