"""A record in the canonical spelling."""

from __future__ import annotations

from engine.notation.record import LONGEST_LINE, Record
from engine.notation.spelling import spell_line
from engine.notation.statements import Figures, Unreadable
from engine.problems import Code, Problem


def obstacles(record: Record) -> list[Problem]:
    """The problems that leave a record's meaning in doubt, so that it should not be respelled."""
    if record.too_new or not record.lines:
        return record.problems
    unreadable = [line.says.problem for line in record.lines if isinstance(line.says, Unreadable)]
    if not unreadable and not record.players and any(isinstance(line.says, Figures) for line in record.lines):
        return [Problem(Code.BAD_HEADER, 1, "'Players:' is missing, so the figures cannot be read")]
    return unreadable


def canonical_lines(record: Record) -> dict[int, str]:
    """The lines whose spelling changes, by number."""
    spelled = ((line, spell_line(line)) for line in record.lines)
    return {line.number: text for line, text in spelled if text != line.text and len(text) <= LONGEST_LINE}
