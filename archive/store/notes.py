"""Notes, quotes and photos for a record: their lines, and where they go."""

from __future__ import annotations

import filecmp
import re
from contextlib import suppress
from pathlib import Path

from archive.errors import ArchiveError, shown
from archive.store.folder import Archive
from archive.store.media import MediaNotFound, brought_in, find_media, name_for
from archive.store.pictures import pictures_from
from archive.store.session import Change, Insert, Session
from engine.notation.lines import LineReader
from engine.notation.record import LONGEST_LINE, Record
from engine.notation.spelling import spell
from engine.notation.statements import Line, Note, Photo, Speech, Statement, Unreadable
from engine.notation.text import LINE_END, plain, printable, without_remark
from engine.wording import counted


def note_lines(text: str) -> list[str]:
    return [_line_for(Note(piece)) for piece in _pieces(text)]


def speech_lines(speaker: str, text: str) -> list[str]:
    return [_line_for(Speech(speaker, piece)) for piece in _pieces(text)]


def one_line(text: str) -> str:
    """Return what was typed in a form as it can stand in a record."""
    return without_remark(" ".join(printable(text).split()))


def _pieces(text: str) -> list[str]:
    """A line each, with nothing in it that would be read as a private remark."""
    pieces = [without_remark(printable(line).strip()) for line in LINE_END.split(text)]
    if not any(pieces):
        raise ArchiveError("there is no text to write")
    return list(filter(None, pieces))


def _line_for(says: Statement) -> str:
    text = spell(says)
    if len(text) > LONGEST_LINE:
        raise ArchiveError(f"a line can be at most {LONGEST_LINE:,} characters long; break the text into paragraphs")
    read = LineReader().read(0, text).says
    if isinstance(read, Unreadable):
        raise ArchiveError(read.problem.message)
    if type(read) is not type(says):
        raise ArchiveError(f"'{text}' would be read as something else, so it was not written")
    return text


def photo_lines(archive: Archive, record: Path, photo: Path, caption: str) -> list[str]:
    """A photo from outside the archive is copied into its `photos` folder."""
    notes = note_lines(caption) if caption.strip() else []
    pictures_from(photo)  # What cannot be published is refused now, while another can still be chosen.
    stem = re.sub(r'["\[\]\\]', "", printable(plain(photo.stem))).strip(". ") or "photo"
    name = name_for(archive, record, brought_in(archive, photo, "photos", stem))
    if len(notes) == 1:
        captioned = Photo(name, _pieces(caption)[0])
        if _reads_back(captioned):
            return [spell(captioned)]
    if not _reads_back(Photo(name, "")):
        raise ArchiveError(f"a record cannot name {shown(photo)}; give the file a plainer name")
    return [spell(Photo(name, "")), *notes]


def _reads_back(says: Statement) -> bool:
    text = spell(says)
    return printable(text) == text and len(text) <= LONGEST_LINE and LineReader().read(0, text).says == says


def _line_showing(session: Session, photo: Path) -> Line | None:
    """Return the line of a record that has this very picture already, under any name."""
    for line in session.record.lines:
        with suppress(MediaNotFound, OSError):
            if isinstance(line.says, Photo) and filecmp.cmp(
                find_media(session.archive, session.path, line.says.file), photo, shallow=False
            ):
                return line
    return None


def add_note(session: Session, text: str, hand: int | None, turn: int | None, photo: Path | None) -> tuple[int, Change]:
    """Add a note, or a photo with its caption. Return the line that it went below, and the change.

    A photo can start a record. One that is there already gets only its new caption, as a note.
    """
    session.check_writable()
    with session.editing():
        if session.record.too_new or not (session.record.lines or (photo and not session.exists)):
            raise ArchiveError(f"{shown(session.path)}: {session.record.problems[0].message}")
        if photo and (there := _line_showing(session, photo)):
            is_said = any(text.strip() in line.text for line in session.record.lines[there.number - 1 :])
            return there.number, session.apply(Insert(there.number, [] if is_said else note_lines(text)))
        after = place_for(session.record, hand, turn)
        lines = photo_lines(session.archive, session.path, photo, text) if photo else note_lines(text)
        return after, session.apply(Insert(after, lines))


def place_for(record: Record, hand_number: int | None, turn_number: int | None) -> int:
    """The line that a note goes below: the end of the header, a hand's heading, or a turn, after its earlier notes."""
    if hand_number is None:
        return record.opening[-1].number if record.opening else 0
    hand = next((hand for hand in record.hands if hand.number == hand_number), None)
    if hand is None:
        raise ArchiveError(f"there is no hand {hand_number}: {hands_in(record)}")
    anchor = hand.heading
    if turn_number is not None:
        turns = hand.turns
        if turn_number > len(turns):
            has = f"has only {counted(len(turns), 'turn')}" if turns else "is not written turn by turn"
            raise ArchiveError(f"there is no turn {turn_number}: hand {hand_number} {has}")
        anchor = turns[turn_number - 1].lines[-1][0]
    for line in hand.lines:
        if line.number > anchor.number:
            if not isinstance(line.says, Note | Photo):
                break
            anchor = line
    return anchor.number


def hands_in(record: Record) -> str:
    if len(record.hands) < 2:
        return f"the record has only hand {record.hands[0].number}" if record.hands else "the record has no hands"
    return f"the record has hands {record.hands[0].number} to {record.hands[-1].number}"
