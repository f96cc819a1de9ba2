"""One turn's two decisions, and the luck of a deal and of a draw."""

from __future__ import annotations

from engine.review.options import Alternative, option_of, ways_to_go_on, ways_to_start
from engine.review.results import Showing
from engine.review.sight import CARDS_UNKNOWN, SeenTurn, Unreviewable, known_at_the_start
from engine.review.stakes import Stakes
from engine.review.verdicts import Trials
from engine.table.moves import Draw, Take
from engine.table.play import play
from engine.table.position import Position


def review_turn(turn: SeenTurn, stakes: Stakes, seed: str, effort: float) -> Showing:
    """What cannot be reviewed is `skipped`. A choice that was the only one is no decision."""
    found, before = Showing(), None
    seed = f"{seed} {turn.before.position.turns} {turn.seat}"
    try:
        if turn.is_excused:
            raise Unreviewable("the table let a break of the rules stand")
        if turn.has_start:
            before = Trials(turn.before.sight_of(turn.seat), stakes, f"{seed} start", effort)
            own, others = _starts(turn, before)
            if others:
                decision = before.judge([*own, *others], len(own))
                found = Showing((decision._replace(moves=(turn.first_move, turn.first_move)),), rollouts=before.count)
        after = Trials(turn.started.sight_of(turn.seat), stakes, f"{seed} rest", effort)
        if before and isinstance(turn.moves[0], Draw):
            expected = before.worth(by_drawing=True)
            luck = after.worth().plus(expected._replace(value=-expected.value))
            found = found._replace(draw_luck=luck, rollouts=before.count)
        rest = turn.moves[turn.has_start :]
        if turn.is_whole and option_of(after.sight.position, rest) is None:
            raise Unreviewable("the record does not say just which cards {} played")
        if turn.is_whole and len(options := ways_to_go_on(after.sight.position, rest)) > 1:
            decision = after.judge(options, 1)._replace(moves=(turn.first_move + turn.has_start, turn.last_move))
            found = found.plus(Showing((decision,)))
        return found.plus(Showing(rollouts=after.count))
    except Unreviewable as why:
        return found._replace(skipped=(str(why),))


def _starts(turn: SeenTurn, trials: Trials) -> tuple[list[Alternative], list[Alternative]]:
    """Return the player's own start, and the others. A take is as good as the best way to go on from it."""
    position, first = trials.sight.position, turn.moves[0]
    depth = first.count if isinstance(first, Take) else 0
    if not all(card.known for card in position.pile[len(position.pile) - depth :]):
        raise Unreviewable(CARDS_UNKNOWN)
    options = ways_to_start(position)
    own = [option for option in options if len(option.taken) == depth]
    if depth:
        ways = ways_to_go_on(play(position, first), turn.moves[1:] if option_of(position, turn.moves) else ())
        own += (Alternative((first, *way.moves), position, way.end) for way in ways)
    if not own:
        raise Unreviewable("the record does not say how {} went on from a take")
    return list({option.outcome: option for option in own}.values()), [
        each for each in options if len(each.taken) != depth
    ]


def deal_luck(dealt: Position, seat: int, stakes: Stakes, seed: str, effort: float) -> Showing:
    """A deal's luck is what the player could expect from it, and from their seat, before anyone has played."""
    try:
        trials = Trials(
            known_at_the_start(dealt, is_deal=True).sight_of(seat), stakes, f"{seed} deal {seat}", 4 * effort
        )
    except Unreviewable:
        return Showing()
    return Showing(deal_luck=trials.worth(), rollouts=trials.count)
