"""A whole game: its rules, the hands in turn, the rotation of the deal, and who won."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from itertools import takewhile, zip_longest

from engine.checker.facts import Facts
from engine.checker.hand import Setting, replay_hand
from engine.checker.ledger import Ledger
from engine.checker.results import HandResult, Replay
from engine.notation.keys import without_stop
from engine.notation.record import Record
from engine.notation.statements import Line, Players, Unreadable, Winner
from engine.notation.text import fold
from engine.problems import Code, Problem
from engine.rules import Rules, RulesError, rules_named, with_option
from engine.rules.ruleset import OFFERED
from engine.table.scoring import could_have_won, winners_after_hand
from engine.wording import counted, listed, nearest

# Advice costs many replays of a hand. Past this many broken hands, one cause is probably behind them all.
_MOST_HANDS_ADVISED = 25


def replay(
    record: Record,
    default_rules: str | None = None,
    advise: bool = True,
    *,
    rule_sets: Mapping[str, Rules] = OFFERED,
    earlier: Replay | None = None,
) -> Replay:
    """Check and score a record. It never raises: whatever is wrong is in the replay's `problems`.

    `default_rules` names the game for a record with no `Rules:` line. With `advise`, each error also gets its
    explanation, remedy and repairs. Given the replay of an `earlier` version that this one was parsed from, checking
    resumes at the first hand that has changed.
    """
    game = Replay(record, problems=list(record.problems), totals=dict.fromkeys(record.players))
    if not record.too_new and record.lines:
        game.rules, problems = rules_of(record, rule_sets, default_rules)
        game.problems += problems
    if game.rules is None:
        game.hands = [
            HandResult(hand, Facts(hand.heading, hand.seats), dict.fromkeys(hand.seats), dict(game.totals), broken=True)
            for hand in record.hands
        ]
    else:
        _play_out(game, game.rules, _MOST_HANDS_ADVISED if advise else 0, earlier)
    game.problems.sort(key=lambda problem: (problem.line, problem.column))
    return game


def _unchanged_hands(game: Replay, earlier: Replay | None) -> Iterator[HandResult]:
    """Yield the results that still hold. A hand depends on all that is above it, and on the heading below it."""
    if earlier and _basis(earlier) == _basis(game):
        record = game.record
        same = (old is new for old, new in zip(earlier.record.lines, record.lines, strict=False))
        unchanged = sum(takewhile(bool, same))
        for result, following in zip(earlier.hands[:-1], record.hands[1:], strict=False):
            if following.heading.number > unchanged or result.broken or result.failure:
                return
            yield result


def _basis(game: Replay) -> object:
    return game.rules, game.carried, game.record.header.some_turns


def _play_out(game: Replay, rules: Rules, advice_left: int, earlier: Replay | None) -> None:
    record = game.record
    ledger = _opening_ledger(game, rules)
    game.winners = won_by = winners_after_hand(rules, ledger.certain(_first_seats(record)), None, 0)
    dealer = None
    played_on = win_stands = False
    headings = [hand.heading for hand in record.hands[1:]]
    for hand, next_heading, known in zip_longest(record.hands, headings, _unchanged_hands(game, earlier)):
        if game.hands and not hand.follows_on:
            ledger, dealer = ledger.forgetting(hand.seats), None
        setting = Setting(ledger, None if hand.reseated else dealer, next_heading, won_by, record.header.some_turns)
        result = known or replay_hand(hand, setting)
        if advice_left and (result.failure or result.broken):
            from engine.checker.explanations import advised  # Most records need none, and start-up time matters.

            result, game.problems = advised(record, result, game.problems, setting)
            advice_left -= 1
        game.hands.append(result)
        game.problems += result.problems
        ledger, dealer = result.ledger or ledger, _next_dealer(result)
        if won_by:
            # This is reported once. Where the table let it stand, the win is judged again by the hands that follow.
            played_on, win_stands = True, not hand.heading.sic
        if result.finished and not win_stands:
            totals = {player: ledger.totals[player] for player in hand.seats}
            game.winners = winners_after_hand(rules, totals, result.out, hand.number)
        won_by = () if played_on or ledger.assumed else game.winners
    game.totals = dict(ledger.totals)
    _check_stated_winner(game, rules, ledger)
    game.winner = game.winners[0] if len(game.winners) == 1 else None


def _first_seats(record: Record) -> tuple[str, ...]:
    return next(line.says.names for line in record.lines if isinstance(line.says, Players))


def _opening_ledger(game: Replay, rules: Rules) -> Ledger:
    record = game.record
    ledger = Ledger(rules, dict.fromkeys(record.players, 0))
    from_zero = record.hands[0].label == "1" if record.hands else not record.has_game
    game.problems += ledger.carry_forward(record.opening, _first_seats(record), from_zero=from_zero)
    game.carried = dict(ledger.totals)
    return ledger


def _next_dealer(result: HandResult) -> str | None:
    """None if an error leaves it in doubt, so that the error causes no others."""
    code = result.failure.illegal.code if result.failure else None
    lead_in_doubt = code is Code.WRONG_TURN and not result.moves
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
    hands = last.number if last and game.are_hands_known else None
    for line in game.record.lines:
        if not isinstance(line.says, Winner):
            continue
        stated = line.says.players
        if game.winners and not ledger.assumed:
            fault = "" if set(stated) == set(game.winners) else f"{listed(game.winners)} won, not {listed(stated)}"
        elif could_have_won(rules, stated, totals, outs, hands):
            fault = ""
        else:
            fault = f"by these totals {listed(stated)} {'has' if len(stated) == 1 else 'have'} not won"
        if fault:
            sharing = "; a win is shared only under House: tie = shared" * (len(stated) > 1 and rules.tie != "shared")
            message = f"{fault} (the game is won by {_aim(rules)}){sharing}"
            game.problems.append(Problem(Code.WRONG_RESULT, line.number, message, "note" if line.sic else "error"))
        if line.sic or not fault:
            game.winners = tuple(player for player in game.record.players if player in stated)


def _aim(rules: Rules) -> str:
    best = f"the {'lowest' if rules.win == 'lowest' else 'highest'} total"
    how = "going out with" if rules.win == "going-out" else f"{best}, once someone reaches"
    ways = [rules.target and f"{how} {rules.target:,}", rules.hands and f"{best} after {counted(rules.hands, 'hand')}"]
    return ", or by ".join(way for way in ways if way)


def rules_of(record: Record, known: Mapping[str, Rules], default: str | None) -> tuple[Rules | None, list[Problem]]:
    """None, with the reasons, where the hands cannot be judged."""
    problems: list[Problem] = []
    rules = None
    if name := record.header.rules or default:
        try:
            rules = rules_named(without_stop(name), known)
        except RulesError as error:
            problems.append(Problem(Code.BAD_HEADER, record.header.rules_line or 1, str(error)))
    elif record.has_game and not _unreadable_as(record, "rules"):
        problems.append(Problem(Code.BAD_HEADER, 1, f"'Rules:' is missing; the choices are {', '.join(known)}"))
    for line, _, settings in record.header.house:
        try:
            if record.hands and line.number > record.hands[0].heading.number:
                raise RulesError("house rules hold for the whole game, so they go above the first hand")
            for option, value in settings if rules else ():
                if value is None or rules is None:
                    raise RulesError(f"'{option}' is not a house rule; write it like ace = either")
                rules = with_option(rules, option, value)
        except RulesError as error:
            problems.append(line.problem(Code.BAD_HEADER, str(error)))
    problems += _seating_problems(record, rules)
    mistyped = _unreadable_as(record, "rules", "house", "players")
    return None if problems or mistyped or not record.players else rules, problems


def _seating_problems(record: Record, rules: Rules | None) -> list[Problem]:
    seatings = [(line, line.says.names) for line in record.lines if isinstance(line.says, Players)]
    unseated = record.has_game and (not seatings or any(not hand.seats for hand in record.hands))
    if unseated and not _unreadable_as(record, "players"):
        return [Problem(Code.BAD_HEADER, 1, "'Players:' is missing; list them clockwise, above the first hand")]
    return [
        line.problem(Code.BAD_HEADER, f"{rules.title} seats at most {rules.most_players}, not {len(names)}")
        for line, names in seatings
        if rules and len(names) > rules.most_players
    ]


def _unreadable_as(record: Record, *keys: str) -> bool:
    """Whether a line that could not be read was probably meant to have one of these keys."""
    return bool(record.problems) and any(
        isinstance(line.says, Unreadable) and _like(line, keys) for line in record.lines
    )


def _like(line: Line, keys: tuple[str, ...]) -> bool:
    return nearest(re.split("[ :]", fold(line.text))[0], keys, cutoff=0.75) is not None
