"""A whole game: the hands in turn, the rotation of the deal, and who won."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import zip_longest

from engine.notation.record import Record
from engine.notation.statements import Players, Unreadable, Winner
from engine.problems import Code, Problem
from engine.replay.hand import Setting, replay_hand
from engine.replay.header import rules_of
from engine.replay.ledger import Ledger
from engine.replay.results import HandResult, Replay
from engine.rules import BUILT_IN, Rules
from engine.scoring import could_have_won, winner_after_hand

# Advice costs many replays of a hand. Past this many broken hands, one cause is probably behind them all.
_MOST_HANDS_ADVISED = 25


def replay(
    record: Record, rule_sets: Mapping[str, Rules] = BUILT_IN, default_rules: str | None = None, *, advise: bool = True
) -> Replay:
    """Checks and scores a record. With `advise`, each error also gets its explanation, remedy and repairs."""
    game = Replay(record, problems=list(record.problems), totals=dict.fromkeys(record.players))
    if not record.too_new and record.lines:
        game.rules, problems = rules_of(record, rule_sets, default_rules)
        game.problems += problems
    if game.rules is None:
        game.hands = [
            HandResult(hand, dict.fromkeys(hand.seats), dict(game.totals), broken=True) for hand in record.hands
        ]
    else:
        _play_out(game, game.rules, _MOST_HANDS_ADVISED if advise else 0)
    game.problems.sort(key=lambda problem: (problem.line, problem.column))
    return game


def _play_out(game: Replay, rules: Rules, advice_left: int) -> None:
    record = game.record
    ledger = _opening_ledger(game, rules)
    game.winner = won_by = winner_after_hand(rules, ledger.certain(_first_seats(record)), None)
    dealer = None
    played_on = win_stands = False
    for hand, next_heading in zip_longest(record.hands, [hand.heading for hand in record.hands[1:]]):
        setting = Setting(ledger, None if hand.reseated else dealer, next_heading, won_by)
        result, ledger = replay_hand(hand, setting)
        if advice_left and (result.failure or result.broken):
            from engine.replay.advice import advise  # Most records need none, and start-up time matters.

            advise(game, result, setting)
            advice_left -= 1
        game.hands.append(result)
        game.problems += result.problems
        dealer = _next_dealer(result)
        if won_by:
            # This is reported once. Where the table let it stand, the win is judged again by the hands that follow.
            played_on, win_stands = True, not hand.heading.sic
        if result.finished and not win_stands:
            game.winner = winner_after_hand(rules, {player: ledger.totals[player] for player in hand.seats}, result.out)
        won_by = None if played_on or ledger.assumed else game.winner
    game.totals = ledger.totals
    _check_stated_winner(game, rules, ledger)


def _first_seats(record: Record) -> tuple[str, ...]:
    return next(line.says.names for line in record.lines if isinstance(line.says, Players))


def _opening_ledger(game: Replay, rules: Rules) -> Ledger:
    record = game.record
    ledger = Ledger(rules, dict.fromkeys(record.players, 0))
    from_zero = record.hands[0].number == 1 if record.hands else not record.has_game
    game.problems += ledger.carry_forward(record.opening, _first_seats(record), from_zero=from_zero)
    game.carried = dict(ledger.totals)
    return ledger


def _next_dealer(result: HandResult) -> str | None:
    """None if an error leaves it in doubt, so that the error causes no others."""
    code = result.failure.illegal.code if result.failure else None
    lead_in_doubt = code is Code.WRONG_TURN and not result.moments
    hands_merged = result.broken and any(isinstance(line.says, Unreadable) for line in result.written.lines)
    if result.dealer is None or lead_in_doubt or hands_merged:
        return None
    seats = result.written.seats
    return seats[(seats.index(result.dealer) + 1) % len(seats)]


def _check_stated_winner(game: Replay, rules: Rules, ledger: Ledger) -> None:
    last = game.hands[-1] if game.hands else None
    seats = last.written.seats if last else game.record.players
    totals = ledger.certain(seats) if last is None or last.finished else dict.fromkeys(seats)
    outs = [last.out] if last and (last.out or last.nobody_out) else seats
    for line in game.record.lines:
        if not isinstance(line.says, Winner):
            continue
        stated = line.says.player
        if game.winner and not ledger.assumed:
            fault = "" if stated == game.winner else f"{game.winner} won, not {stated}"
        else:
            fault = "" if could_have_won(rules, stated, totals, outs) else f"by these totals {stated} has not won"
        if fault:
            how = "going out with" if rules.win == "going-out" else "the highest total, once someone reaches"
            aim = f" (the game is won by {how} {rules.target:,})" if rules.target else ""
            game.problems.append(Problem(Code.WRONG_RESULT, line.number, fault + aim, "note" if line.sic else "error"))
        if line.sic or not fault:
            game.winner = stated
