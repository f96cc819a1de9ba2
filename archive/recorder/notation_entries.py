"""Lines of the notation itself, typed at any prompt."""

from __future__ import annotations

import re

from archive.errors import ArchiveError
from archive.recorder.questions import Question, with_next_hand
from archive.recorder.seating import seats_now
from archive.recorder.sitting import Sitting
from engine.notation.lines import LineReader, layout_of
from engine.notation.record import belongs_to_a_hand
from engine.notation.spelling import spell, spell_line
from engine.notation.statements import (
    GAP,
    Dealer,
    Field,
    Figures,
    HandStart,
    Line,
    Players,
    Publish,
    Unreadable,
    Wild,
)
from engine.position import Phase

_ONE_TO_A_RECORD = ("Title", "Date", "Place", "Rules")


def is_notation(text: str) -> bool:
    return text.startswith((">", "#", "@")) or ":" in text or re.fullmatch(r"(?i)hand *[0-9]*", text) is not None


def enter_line(sitting: Sitting, text: str) -> None:
    book = sitting.book
    line = _read(sitting, text)
    says = line.says
    if isinstance(says, Unreadable):
        raise ArchiveError(says.problem.message)
    if line.mark == "private" and isinstance(says, Players | Dealer | Wild):
        raise ArchiveError("that line cannot be private by itself; type Publish: no to withhold the game")
    if isinstance(says, Players):
        reseat(sitting, says.names)
    elif isinstance(says, Publish) or (isinstance(says, Field) and says.key not in ("Told by", "About")):
        sitting.save(_with_header_line(sitting, line))
    elif isinstance(says, Dealer | Wild):
        layout = layout_of(text)
        question = Question("dealer" if isinstance(says, Dealer) else "wild")
        sitting.reply(layout.plain[layout.value : layout.end], line.sic, question)
    elif isinstance(says, HandStart):
        sitting.add([*book.lines, "", spell_line(line)])
    elif belongs_to_a_hand(says):
        sitting.add_play([*sitting.hand_in_play().lines, spell_line(line)])
    else:
        sitting.add([*book.lines, spell_line(line) if says else text])


def _read(sitting: Sitting, text: str) -> Line:
    record = sitting.book.game.record
    reader = LineReader(record.players)
    reader.bare_order = seats_now(record)  # Safe even after the seats change, since the names are then written out.
    line = reader.read(0, text)
    if isinstance(line.says, Figures) and line.says.key == "Score":
        missing = [player for player in reader.bare_order if player not in dict(line.says.figures)]
        if missing:
            raise ArchiveError(f"there is no figure for {missing[0]}; write {missing[0]} ? if nobody knows it")
    return line


def _with_header_line(sitting: Sitting, line: Line) -> list[str]:
    record, lines = sitting.book.game.record, list(sitting.book.lines)
    key = line.says.key if isinstance(line.says, Field) else ""
    if old := next(record.fields(key), None) if key in _ONE_TO_A_RECORD else None:
        lines[old[0].number - 1] = spell_line(
            line._replace(remark=line.remark or old[0].remark, mark=line.mark or old[0].mark)
        )
    else:
        header = [other.number for other in record.opening if isinstance(other.says, Field | Players)]
        lines.insert(max(header, default=0), spell_line(line))
    return lines


def reseat(sitting: Sitting, seats: tuple[str, ...]) -> None:
    book, stage = sitting.book, sitting.stage
    record = book.game.record
    if stage.in_play and not stage.fresh:
        begun = (line for line in stage.hand.written.lines if belongs_to_a_hand(line.says))
        if any(not isinstance(line.says, Dealer | Wild) for line in begun):
            raise ArchiveError(f"the seats can only change between hands; finish hand {stage.hand.number} first")
    seatings = [line for line in record.lines if isinstance(line.says, Players)]
    if seatings and not record.has_game:
        at = seatings[-1].number
        sitting.save([*book.lines[: at - 1], spell(Players(seats)), *book.lines[at:]])
    else:
        sitting.add([*book.lines, spell(Players(seats))])


def needs_gap(sitting: Sitting) -> bool:
    """Whether the hand's turns are being followed, and have not reached its end."""
    stage = sitting.stage
    moments = stage.hand.moments if stage.question.topic == "turn" else []
    return bool(moments) and moments[-1].position.phase is not Phase.OVER


def start_next_hand(sitting: Sitting) -> None:
    """Leaves the last hand as it is: incomplete, broken, or the one that won the game."""
    book, stage = sitting.book, sitting.stage
    if stage.fresh or book.game.rules is None:
        raise ArchiveError("the next hand has already begun" if stage.fresh else "the header needs mending; type fix")
    lines = [*book.lines, spell(GAP)] if needs_gap(sitting) else book.lines
    sitting.add(with_next_hand(book, lines, " (sic)" if stage.question.topic == "won" else ""))
