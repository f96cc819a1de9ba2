"""Help with a record as it is typed: completions, the table at a line, a grid of its scores, and stamping a time."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from archive.audio.times import keeping_private
from archive.errors import ArchiveError
from archive.pages.frames import guesses_of, hand_frames
from archive.recorder.answers import with_figure, with_out
from archive.recorder.counts import read_sum
from archive.recorder.questions import Prompt, Stage, table_now
from archive.recorder.shorthand import move_completions
from archive.store.renaming import names_in
from archive.store.session import Replace, Retime, Session, edited
from engine.checker.results import Replay
from engine.notation.keys import KEYS
from engine.notation.lines import layout_of
from engine.notation.spelling import spell, spell_line
from engine.notation.statements import Figures, HandStart, Misread, Span
from engine.notation.text import fold
from engine.rules.options import OPTIONS
from engine.table.position import Phase

_TAKE_NAMES = ("players", "dealer", "out", "winner", "score", "total", "adjust", "told by")
_WITHOUT_A_COLON = ("hand", "gap", "bleep")
_MOST_NEW_HANDS = 20


class Completions(NamedTuple):
    replaced: int  # how many characters before the cursor
    choices: list[str]


def completions(session: Session, lines: list[str], number: int, typed: str) -> Completions:
    """Return the ways to go on with a line, of which `typed` is the part before the cursor."""
    try:
        layout = layout_of(typed)
    except Misread:
        return Completions(0, [])
    if layout.remark < len(typed) or '"' in layout.plain or layout.plain.startswith(">", layout.start):
        return Completions(0, [])
    above = session.trial(lines[: number - 1])
    position = table_now(above.hands[-1]) if above.hands else None
    settings, key = session.archive.settings, fold(layout.key)
    names = list(dict.fromkeys([*names_in(above.record), *settings.people.every_name]))
    if ":" not in layout.plain[layout.start :]:
        keys = (word if folded in _WITHOUT_A_COLON else f"{word}: " for folded, word in KEYS.items())
        speakers = dict.fromkeys([*([position.player] if position else []), *above.record.players, *names])
        return _starting(typed[layout.start :].lstrip(), [*(f"{name}: " for name in speakers), *keys])
    value = typed.partition(":")[2].lstrip() if not layout.time else typed[layout.start :].partition(":")[2].lstrip()
    if not position and above.hands and not above.hands[-1].facts.turns and key in map(fold, above.record.players):
        position = session.trial([*lines[: number - 1], f"{layout.key}: draw"]).hands[-1].dealt  # So she is first.
    if position and key == fold(position.player):
        replaced, moves = move_completions(position, value)
        is_to_draw = position.phase is Phase.DRAW and not re.search("[,;]", value)
        return Completions(replaced, [move for move in moves if move.startswith(("draw", "take")) or not is_to_draw])
    choices = {"rules": list(settings.rule_sets), "house": [f"{option} = " for option in OPTIONS]}
    choices |= dict.fromkeys(_TAKE_NAMES, names) | {"publish": ["yes", "stories", "no"]}
    return _starting(re.split("[,;]", value)[-1].lstrip(), choices.get(key, []))


def _starting(start: str, choices: list[str]) -> Completions:
    return Completions(len(start), [choice for choice in choices if choice.casefold().startswith(start.casefold())])


class TableView(NamedTuple):
    hand: dict[str, Any]  # as `frames` describes it
    frame: int
    line: int  # up to which it is known


def table_at(game: Replay, number: int) -> TableView | None:
    hand = game.hand_at(number)
    if hand is None or not hand.passages:
        return None
    lines = [line for passage in hand.passages for line in (passage.line, *(move.line for move in passage.moves))]
    frame = max((at for at, line in enumerate(lines) if line <= number), default=0)
    return TableView(hand_frames(hand, guesses_of(hand)), frame, lines[frame])


def with_cell(
    session: Session, lines: list[str], hand: int, column: str, text: str, key: Literal["Score", "Total"]
) -> list[str]:
    """Return the record with one player's figure, or with no `column` who went out. Hands are added as need be."""
    game = session.trial(lines)
    if game.rules is None:
        raise ArchiveError("the grid needs the record's Rules and Players lines; mend those first")
    if hand >= len(game.hands):
        first, count = game.hands[-1].number + 1 if game.hands else 1, hand + 1 - len(game.hands)
        if count > _MOST_NEW_HANDS:
            raise ArchiveError("the game has no such hand")
        for number in range(first, first + count):
            lines = [*lines, *[""] * bool(lines[-1].strip()), spell(HandStart(number))]
        game = session.trial(lines)
    stage = Stage(Prompt("score", column), lines, game, hand)
    if not column:
        return with_out(stage, text or "?", sic=False)
    if column not in stage.hand.written.seats:
        raise ArchiveError(f"{column} is not at the table in that hand")
    return with_figure(stage, None if text.strip() in ("", "?") else read_sum(text), sic=False, key=key)


def with_stamp(session: Session, lines: list[str], number: int, side: int, time: float) -> tuple[list[str], list[str]]:
    """Return the record with a time on a line, and what else that took. A blank line gets just the time."""
    lines = [*lines, *[""] * (number - len(lines))]
    record = session.trial(lines).record
    line = record.lines[number - 1]
    if (own := record.timeline.side_of(line)).number != side or line is own.heading:
        raise ArchiveError("that line is not below the Audio line of the tape that is playing")
    end = line.time.end if line.time and line.time.end and line.time.end > time else None
    try:
        return keeping_private(record, [Retime(number, Span(round(time, 1), end))], side, None)
    except Misread as misread:
        raise ArchiveError(misread.message) from None


def with_figures_as(session: Session, lines: list[str], key: Literal["Score", "Total"]) -> list[str]:
    """Return the record with the same figures taken the other way, in each hand that has only one of the two."""
    edits = []
    for hand in session.trial(lines).record.hands:
        paper = {line: line.says for line in hand.lines if isinstance(line.says, Figures) and line.says.key != "Adjust"}
        if all(says.key != key for says in paper.values()):
            respelled = (line._replace(says=replace(says, key=key)) for line, says in paper.items())
            edits += [Replace(line.number, spell_line(line)) for line in respelled]
    return edited(lines, *edits)
