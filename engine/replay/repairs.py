"""Repairs: the likeliest small edits that make a broken hand replay and agree with the paper."""

from __future__ import annotations

from dataclasses import replace
from itertools import islice

from engine.notation.lines import LineReader
from engine.notation.record import HandRecord, Record, players_of
from engine.notation.statements import Unreadable
from engine.problems import Code, Fix, has_errors
from engine.replay.hand import Setting, replay_hand
from engine.replay.results import HandResult
from engine.replay.slips import possible_slips

MOST_REPAIRS = 3
# Each trial replays the hand, so this bounds what an error costs.
_MOST_TRIALS = 60
# Once there is one repair, the search for others stops at the work of this many replays of the whole record.
_REPLAYS_FOR_OTHERS = 10


def repairs(record: Record, result: HandResult, setting: Setting) -> tuple[Fix, ...]:
    """Best first. Each has been replayed."""
    hand = result.written
    reader = LineReader(record.players)
    reader.bare_order = hand.seats
    slips = sorted(possible_slips(result, setting), key=lambda slip: slip.unlikeliness)
    found: list[Fix] = []
    lines_left = _REPLAYS_FOR_OTHERS * len(record.lines)
    for fix in islice({(slip.fix.line, slip.fix.text): slip.fix for slip in slips}.values(), _MOST_TRIALS):
        if trial := _replayed_with(fix, hand, reader, setting):
            lines_left -= trial.failure.line.number - hand.heading.number if trial.failure else len(hand.lines)
            if _is_sound(trial):
                found.append(fix)
        if len(found) == MOST_REPAIRS or (found and lines_left < 0):
            break
    return tuple(found)


def _replayed_with(fix: Fix, hand: HandRecord, reader: LineReader, setting: Setting) -> HandResult | None:
    """None if the hand would still have a line that cannot be read there."""
    edited = [reader.read(fix.line, text) for text in fix.text.split("\n")]
    if setting.next_heading and fix.line == setting.next_heading.number:
        lines = [*hand.lines, *edited[:-1]]
    else:
        lines = [new for line in hand.lines for new in (edited if line.number == fix.line else [line])]
    is_seated = all(player in hand.seats for line in edited for player in players_of(line.says))
    if not is_seated or any(isinstance(line.says, Unreadable) for line in lines):
        return None
    return replay_hand(replace(hand, lines=lines), setting)[0]


def _is_sound(trial: HandResult) -> bool:
    doubts = (Code.UNCONFIRMED, Code.BAD_DEAL)
    in_doubt = any(problem.severity == "warning" and problem.code in doubts for problem in trial.problems)
    return not has_errors(trial.problems) and not in_doubt
