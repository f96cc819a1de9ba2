"""Replays an edited record without replaying the hands that come before the edit."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from archive.folder import Archive
from engine.notation.record import parse
from engine.notation.spelling import spell
from engine.notation.statements import Dealer, Field, Figures, HandStart, Line, Out, Players, Winner
from engine.problems import Code
from engine.replay.results import HandResult, Replay


def replay_lines(archive: Archive, lines: Sequence[str], *, advise: bool = False) -> Replay:
    return archive.replay(parse("\n".join([*lines, ""])), advise=advise)


def shared_start(old: Sequence[str], new: Sequence[str]) -> int:
    """How many lines are the same, from the top."""
    shorter = min(len(old), len(new))
    return next((at for at in range(shorter) if old[at] != new[at]), shorter)


def caught_up(archive: Archive, game: Replay, lines: Sequence[str], *, advise: bool = False) -> Replay:
    """What a replay of `lines` gives, where `game` is the replay of an earlier version of them.

    The untouched hands are swapped for a few lines that leave the game in the same state, so the engine still does all
    of the judging. Blank lines make up the difference, to keep the line numbers true.
    """
    unchanged = shared_start([line.text for line in game.record.lines], lines)
    settled = [hand for hand in game.hands if hand.written.heading.number <= unchanged][:-1]
    if not settled or not _can_be_summed_up(game, settled):
        return replay_lines(archive, lines, advise=advise)
    cut = game.hands[len(settled)].written.heading.number - 1
    summary = _summary(game, settled)
    if len(summary) > cut:
        return replay_lines(archive, lines, advise=advise)
    rest = replay_lines(archive, [*summary, *[""] * (cut - len(summary)), *lines[cut:]], advise=advise)
    if rest.rules != game.rules or rest.record.players != game.record.players or _has_fields(rest.record.lines[cut:]):
        return replay_lines(archive, lines, advise=advise)
    record = replace(
        game.record,
        lines=game.record.lines[:cut] + rest.record.lines[cut:],
        hands=game.record.hands[: len(settled)] + rest.record.hands[1:],
        problems=[p for p in game.record.problems if p.line <= cut] + [p for p in rest.record.problems if p.line > cut],
    )
    problems = [p for p in game.problems if p.line <= cut] + [p for p in rest.problems if p.line > cut]
    return replace(rest, record=record, hands=settled + rest.hands[1:], carried=game.carried, problems=problems)


def _has_fields(lines: Sequence[Line]) -> bool:
    """Whether any line says something of the whole game."""
    return any(isinstance(line.says, Field) and line.says.key not in ("Told by", "About") for line in lines)


def _can_be_summed_up(game: Replay, settled: list[HandResult]) -> bool:
    """Whether a dealer, who went out and the totals are all that later hands need to know of these."""
    last = settled[-1]
    later_lines = game.record.lines[settled[0].written.heading.number :]
    return not (
        game.rules is None
        or game.record.problems
        or any(hand.broken or hand.assumed for hand in settled)
        or any(problem.code is Code.GAME_OVER for problem in game.problems)
        or any(total is None and player not in last.written.seats for player, total in last.totals.items())
        or any(isinstance(line.says, Winner) for line in game.record.lines)
        or _has_fields(later_lines)
    )


def _summary(game: Replay, settled: list[HandResult]) -> list[str]:
    last = settled[-1]
    start, end = last.written.heading.number, game.hands[len(settled)].written.heading.number
    lines = game.record.lines
    return [
        *(line.text for line in lines[:start] if isinstance(line.says, Field | Players)),
        spell(Players(last.written.seats)),
        spell(HandStart(last.number)),
        *([spell(Dealer(last.dealer))] if last.dealer else []),
        *([spell(Out(last.out))] if last.out else []),
        spell(Figures("Total", tuple(last.totals.items()))) + " (sic)",
        *(line.text for line in lines[start:end] if isinstance(line.says, Players)),
    ]
