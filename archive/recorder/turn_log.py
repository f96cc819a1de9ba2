"""One entry of a hand that is logged turn by turn."""

from __future__ import annotations

from archive.errors import ArchiveError
from archive.recorder.questions import Stage, table_now
from archive.recorder.scorebook import Scorebook
from archive.recorder.shorthand import readings
from engine.moves import EndTurn, Move
from engine.notation.spelling import spell_line, spell_move
from engine.notation.statements import Line, Turn
from engine.position import Phase


def with_turn(book: Scorebook, stage: Stage, text: str, sic: bool) -> list[str]:
    """The record with the entry written out in full."""
    position = table_now(stage.rules, stage.hand)
    assert position

    def lines_with(moves: tuple[Move, ...]) -> list[str]:
        return [*stage.lines, spell_line(Line(0, "", Turn(position.player, moves), sic=sic))]

    possible = readings(text, position)
    legal = [moves for moves in possible if not book.errors_in(lines_with(moves))]
    if not legal:
        return lines_with(possible[0])
    if len(legal) > 1 and not sic:  # With `sic` any cards make a spread, so the rules cannot choose.
        one, other = (", ".join(map(spell_move, moves)) for moves in legal)
        raise ArchiveError(f"this could be '{one}' or '{other}'; put x before a discard, or leave out the comma")
    moves = legal[0]
    after = table_now(stage.rules, book.trial(lines_with(moves)).hands[-1])
    if after and not after.hands[position.seat].size and not isinstance(moves[-1], EndTurn):
        moves = (*moves, EndTurn("out" if after.phase is Phase.OVER else "float"))
    return lines_with(moves)
