"""Repairs: the likeliest small edits that make a broken hand replay and agree with the paper."""

from __future__ import annotations

from dataclasses import replace
from itertools import islice

from engine.notation.lines import LineReader
from engine.notation.record import HandRecord, Record
from engine.notation.statements import Unreadable
from engine.problems import Code, Fix, has_errors
from engine.replay.hand import Setting, replay_hand
from engine.replay.results import HandResult
from engine.replay.slips import possible_slips

MOST_REPAIRS = 3
# Each trial replays the hand, so this bounds what an error costs.
_MOST_TRIALS = 60


def repairs(record: Record, result: HandResult, setting: Setting) -> tuple[Fix, ...]:
    """Best first. Each has been replayed."""
    hand = result.written
    reader = LineReader(record.players)
    reader.bare_order = hand.seats
    slips = sorted(possible_slips(result, setting), key=lambda slip: slip.unlikeliness)
    trials = islice({(slip.fix.line, slip.fix.text): slip.fix for slip in slips}.values(), _MOST_TRIALS)
    return tuple(islice((fix for fix in trials if _mends(fix, hand, reader, setting)), MOST_REPAIRS))


def _mends(fix: Fix, hand: HandRecord, reader: LineReader, setting: Setting) -> bool:
    edited = [reader.read(fix.line, text) for text in fix.text.split("\n")]
    if setting.next_heading and fix.line == setting.next_heading.number:
        lines = [*hand.lines, *edited[:-1]]
    else:
        lines = [new for line in hand.lines for new in (edited if line.number == fix.line else [line])]
    if any(isinstance(line.says, Unreadable) for line in lines):
        return False
    trial, _ = replay_hand(replace(hand, lines=lines), setting)
    doubts = (Code.UNCONFIRMED, Code.BAD_DEAL)
    return not has_errors(trial.problems) and not any(
        p.severity == "warning" and p.code in doubts for p in trial.problems
    )
