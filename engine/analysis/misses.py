"""Moments of what a player could have done. Each rests on a plan that the engine has played through."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from engine.analysis.hand import Account, named
from engine.analysis.results import Kind
from engine.cards import Card, in_a_row
from engine.checker.certainty import KnownTurn, as_known
from engine.problems import Illegal
from engine.table.glance import Glance, Wants, wants_of
from engine.table.holding import Holding
from engine.table.legal import after_legal, lay_candidates
from engine.table.moves import Discard, Lay, Meld, Move, Swap, Take
from engine.table.play import could_be_forced, play
from engine.table.position import Position
from engine.table.solver import Finish, TooHard, best_play, way_out
from engine.table.spreads import Spread
from engine.wording import counted, listed

_DEEPEST_TAKE_TRIED = 3
_LONGEST_PLAN_TOLD = 4


class Miss(NamedTuple):
    """`moves` were legal from `position`, which is one that the replay passed through."""

    kind: Kind
    turn: KnownTurn
    position: Position
    moves: tuple[Move, ...]
    points: int = 0


def misses_in(account: Account, turns: Sequence[KnownTurn]) -> Iterator[Miss]:
    last_turns = {turn.seat: turn for turn in turns} if account.ended else {}
    spreads: tuple[Spread, ...] = ()
    wants = Wants()
    for turn in turns:
        if not turn.cards_sure:
            return
        if not turn.is_finished or turn.end.out is not None:
            continue
        wants_before = wants if turn.start.spreads is spreads else wants_of(account.pack, turn.start.spreads)
        spreads = turn.end.spreads
        wants = wants_before if spreads is turn.start.spreads else wants_of(account.pack, spreads)
        with suppress(TooHard):
            yield from _missed_outs(turn, wants_before)
            if turn.discard:
                yield from _missed_lay(turn, turn.discard, wants)
                if last_turns.get(turn.seat) is turn:
                    yield from _missed_points(turn, turn.discard, wants)


def _may_judge_going_out(position: Position, doubtful: frozenset[int]) -> bool:
    """Where the last card must not fit the table, that takes knowing the whole table."""
    return not could_be_forced(position) or (not doubtful and all(card.known for card in position.tabled))


def _missed_outs(turn: KnownTurn, wants: Wants) -> Iterator[Miss]:
    start, drawn = turn.start, turn.moves[0].position
    if not _may_judge_going_out(drawn, turn.doubtful):
        return
    if Glance(start.pack, drawn.hand.visible()).might_go_out(wants) and (
        plan := way_out(as_known(drawn, turn.doubtful))
    ):
        yield Miss("missed-out", turn, drawn, plan.moves, plan.points)
    glance = Glance(start.pack, start.hand.visible())
    for count, card in enumerate(start.pile[: -_DEEPEST_TAKE_TRIED - 1 : -1], 1):
        if not card.known:
            return
        glance.add((card,))
        if count != len(turn.taken) and glance.might_go_out(wants) and (plan := _out_by_taking(turn, count)):
            yield Miss("missed-take", turn, start, (Take(count=count), *plan.moves), plan.points)
            return


def _out_by_taking(turn: KnownTurn, count: int) -> Finish | None:
    try:
        return way_out(as_known(play(turn.start, Take(count=count)), turn.doubtful))
    except Illegal:
        return None


def _before_discarding(turn: KnownTurn, discard: Card) -> Holding:
    return Holding((*turn.end.hands[turn.seat].visible(), discard))


def _missed_lay(turn: KnownTurn, card: Card, wants: Wants) -> Iterator[Miss]:
    is_wild = turn.end.pack.could_be_wild(card)
    if card.known and (card.faces & (wants.in_sets | wants.in_runs) or (is_wild and wants.has_room)):
        before = turn.moves[-2].position
        known = as_known(before, turn.doubtful_after)
        if card not in known.hand.cards:
            # It was one of the unknown cards, until it was thrown.
            known.set_hand(turn.seat, _before_discarding(turn, card))
        if known.obligation and known.hand.size == 2 and any(spread.kind == "loose" for spread in known.spreads):
            return  # That would leave only the card just taken, and whether it could go anywhere is a guess.
        for lay in lay_candidates(known):
            assert isinstance(lay.on, int)
            if lay.cards[0].card is card and known.spreads[lay.on - 1].kind != "loose" and after_legal(known, lay):
                yield Miss("missed-lay", turn, before, (lay,), known.pack.values[card])
                return


def _missed_points(turn: KnownTurn, discard: Card, wants: Wants) -> Iterator[Miss]:
    """With the same discard, so that whatever could have been played is what was caught."""
    glance = Glance(turn.end.pack, turn.end.hands[turn.seat].visible())
    if not glance.wilds and not glance.playable(wants):
        return
    before = turn.moves[-2].position
    known = as_known(before, turn.doubtful_after)
    known.set_hand(turn.seat, _before_discarding(turn, discard))
    plan = best_play(known, discard)
    if plan and plan.points > 0 and (plan.end.out is None or _may_judge_going_out(before, turn.doubtful_after)):
        yield Miss("missed-points", turn, before, plan.moves, plan.points)


def tell_of_misses(account: Account, turns: Sequence[KnownTurn]) -> None:
    for kind, turn, position, moves, points in misses_in(account, turns):
        player, line = account.players[turn.seat], turn.moves[-1].line
        regret = 25 if account.result.out not in (None, player) else 0
        if kind == "missed-out":
            sequel = account.once(" It was {out} who went out in the end.", out=account.result.out) if regret else ""
            text, interest = f"{player} could have gone out here{_how(moves)}.{sequel}", 45.0 + regret
        elif kind == "missed-take":
            assert isinstance(moves[0], Take)
            taken = named(position.pile[-moves[0].count :])
            text, interest = f"{player} could have taken {taken} from the pile and gone out.", 30 + regret
            line = turn.moves[0].line
        elif kind == "missed-lay":
            text = f"{player} threw away {named(turn.end.pile[-1:])}, which could have been laid off."
            interest = 12 + 80 * account.weight(points)
        else:
            all_seen = all(card.known for card in turn.end.hands[turn.seat].visible()) and not turn.doubtful_after
            text = (
                f"{player} could have put down {'' if all_seen else 'at least '}{counted(points, 'more point')}"
                f"{_how(moves[:-1])}{account.once(', and never got another turn', ' in that last turn')}."
            )
            interest = 10 + 85 * account.weight(points)
        account.say(kind, line, turn.seat, text, interest, points)


def _how(moves: Sequence[Move]) -> str:
    """A plan in brackets, unless it is too long to read."""
    steps = [f"swap the {move.card}" for move in moves if isinstance(move, Swap)]
    steps += [f"spread {in_a_row(card for card, _ in move.cards)}" for move in moves if isinstance(move, Meld)]
    laid = [move.cards[0].card for move in moves if isinstance(move, Lay)]
    steps += [f"lay off {in_a_row(laid)}"] if laid else []
    steps += [
        f"discard {in_a_row([move.card]) if move.card.known else 'the last card'}"
        for move in moves
        if isinstance(move, Discard)
    ]
    return f" ({listed(steps)})" if 0 < len(steps) <= _LONGEST_PLAN_TOLD else ""
