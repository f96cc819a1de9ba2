"""Notes, quotes and photos for a record: their lines, and where they go."""

from __future__ import annotations

import filecmp
import os
import re
from contextlib import suppress
from itertools import count
from pathlib import Path

from archive.audio.media import MediaNotFound, find_media, is_inside
from archive.errors import ArchiveError, shown
from archive.folder import Archive
from archive.reports import printable
from archive.saving import write_whole
from engine.moves import Discard, Draw, EndTurn, Take
from engine.notation.lines import LineReader
from engine.notation.record import LONGEST_LINE, HandRecord, Record
from engine.notation.spelling import spell
from engine.notation.statements import Line, Note, Photo, Speech, Statement, Turn, Unreadable
from engine.notation.text import LINE_END, plain, without_remark
from engine.wording import counted

# Pillow cannot open these without a plug-in, and phones take them.
_TAKEN_ON_TRUST = (".heic", ".heif")


def note_lines(text: str) -> list[str]:
    return [_line_for(Note(piece)) for piece in _pieces(text)]


def speech_lines(speaker: str, text: str) -> list[str]:
    return [_line_for(Speech(speaker, piece)) for piece in _pieces(text)]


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
    _check_picture(photo)
    name = _name_for(archive, record, photo if is_inside(archive, photo) else _copied_in(archive, photo))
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


def _check_picture(photo: Path) -> None:
    from PIL import Image  # Most notes have no photo.

    if not photo.is_file():
        raise ArchiveError(f"there is no file {shown(photo)}")
    if photo.suffix.lower() not in _TAKEN_ON_TRUST:
        try:
            with Image.open(photo) as picture:
                picture.verify()
        except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
            raise ArchiveError(f"{shown(photo)} cannot be read as a picture; a JPEG or PNG will do") from None


def _copied_in(archive: Archive, photo: Path) -> Path:
    stem = re.sub(r'["\[\]\\]', "", printable(plain(photo.stem))).strip(". ") or "photo"
    copies = (archive.root / "photos" / f"{stem}{f'-{n}' if n > 1 else ''}{photo.suffix}" for n in count(1))
    copy = next(path for path in copies if not os.path.lexists(path) or filecmp.cmp(path, photo, shallow=False))
    if not copy.exists():
        write_whole(copy, photo.read_bytes())
    return copy


def _name_for(archive: Archive, record: Path, file: Path) -> str:
    """The shortest name by which the record finds this very file."""
    file = file.resolve()
    names = ["/".join(file.parts[-depth:]) for depth in range(1, len(file.parts))]
    for name in names:
        with suppress(MediaNotFound):
            if find_media(archive, record, name) == file:
                return name
    return Path(os.path.relpath(file, record.resolve().parent)).as_posix()


def place_for(record: Record, hand_number: int | None, turn_number: int | None) -> int:
    """The line that a note goes below: the end of the header, a hand's heading, or a turn, after its earlier notes."""
    if hand_number is None:
        return record.opening[-1].number if record.opening else 0
    hand = next((hand for hand in record.hands if hand.number == hand_number), None)
    if hand is None:
        raise ArchiveError(f"there is no hand {hand_number}: {hands_in(record)}")
    anchor = hand.heading
    if turn_number is not None:
        turns = _last_lines_of_turns(hand)
        if turn_number > len(turns):
            has = f"has only {counted(len(turns), 'turn')}" if turns else "is not written turn by turn"
            raise ArchiveError(f"there is no turn {turn_number}: hand {hand_number} {has}")
        anchor = turns[turn_number - 1]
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


def _last_lines_of_turns(hand: HandRecord) -> list[Line]:
    last_lines: list[Line] = []
    previous: Turn | None = None
    for line in hand.lines:
        if isinstance(turn := line.says, Turn):
            if previous and previous.player == turn.player and _continues(previous, turn):
                last_lines.pop()
            last_lines.append(line)
            previous = turn
    return last_lines


def _continues(previous: Turn, turn: Turn) -> bool:
    if isinstance(turn.moves[0], Draw | Take | EndTurn):
        return isinstance(turn.moves[0], EndTurn)
    return not isinstance(previous.moves[-1], Discard | EndTurn)
