"""Records as files. A person's file is theirs: a save changes only the lines concerned."""

from __future__ import annotations

import operator
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path

from archive.errors import ArchiveError, shown
from archive.store.files import TextFile, UnreadableFile, locked, read_bytes, read_text, write_whole
from archive.store.sites import refuse_inside_site
from engine.notation.parsing import parse
from engine.notation.record import MOST_BYTES, Record, refused
from engine.notation.text import LINE_END
from engine.problems import Code, Problem

_EMPTY = TextFile("", "utf_8", b"")


class ChangedElsewhere(ArchiveError):
    """The file on disk is no longer the one that was read."""


def read_record(path: Path, *, noting_encoding: bool = False) -> Record:
    """Never raises: a file that cannot be read gives a record with that one problem."""
    try:
        file = read_text(path, MOST_BYTES)
        record = parse(file.text)
        if noting_encoding and file.note:
            number = next((line.number for line in record.lines if not line.text.isascii()), 1)
            record.problems.append(Problem(Code.SYNTAX, number, file.note, "note"))
        return record
    except UnreadableFile as unreadable:
        return refused(Code.TOO_LARGE if unreadable.too_large else Code.SYNTAX, unreadable.cause)


class RecordFile:
    """A record as it is on disk, line by line. Saving it changes only the lines that differ."""

    def __init__(self, path: Path, saved: TextFile | None = None, note: str = "") -> None:
        """With nothing `saved`, a record that does not exist yet. The `note` is told once, at the first save."""
        self.path, self._saved, self._note = path, saved, note
        pieces = re.split(f"({LINE_END.pattern})", saved.text if saved else "")
        self.lines: list[str] = pieces[0::2] if pieces[-1] else pieces[:-1:2]
        self._ends = [*pieces[1::2], ""][: len(self.lines)]

    @classmethod
    def open(cls, path: Path) -> RecordFile:
        file = read_text(path, MOST_BYTES)
        return cls(path, file, file.note)

    def check_writable(self) -> None:
        """A rename would replace a read-only file, which whoever made it so did not intend."""
        refuse_inside_site(self.path)
        if self._saved and not os.access(self.path, os.W_OK):
            raise ArchiveError(f"{shown(self.path)} is read-only, and was left alone")

    @property
    def raw(self) -> bytes | None:
        return self._saved.raw if self._saved else None

    def content_with(self, lines: Sequence[str]) -> TextFile:
        return (self._saved or _EMPTY).rewritten(self._text_of(lines))

    def saved_as(self, lines: Sequence[str]) -> tuple[RecordFile, str]:
        """Save these lines, and return the file as it then is, with a notice if it was not Unicode.

        It never overwrites a file that has changed since it was read.
        """
        old, name = self._saved or _EMPTY, shown(self.path)
        new = self.content_with(lines)
        if self._saved and new == old:
            return self, ""
        if len(new.raw) > MOST_BYTES:
            raise ArchiveError(f"{name} would be larger than a record can be, so it was not changed")
        with locked(self.path):
            if self._saved is None and os.path.lexists(self.path):
                raise ChangedElsewhere(f"{name} already exists, and was left alone")
            if self._saved and (not self.path.exists() or read_bytes(self.path, MOST_BYTES) != old.raw):
                raise ChangedElsewhere(f"{name} was changed by something else meanwhile, and was left alone")
            self.check_writable()
            write_whole(self.path, new.raw)
        if new.encoding == old.encoding:
            return RecordFile(self.path, new), self._note and f"{name}: {self._note}"
        notice = f"{name} is now saved as UTF-8, because its old encoding cannot hold all of its characters"
        return RecordFile(self.path, new), notice + (f"; check that '{old.guessed}' is right" if old.guessed else "")

    def _text_of(self, lines: Sequence[str]) -> str:
        """A line that stays, or is only reworded, keeps its own line end."""
        ends, usual = list(self._ends), Counter(filter(None, self._ends)).most_common(1)
        line_end = usual[0][0] if usual else "\n"
        for old, new in reversed(list(differences(self.lines, lines))):
            ends[old] = [*ends[old], *[line_end] * len(lines[new])][: len(lines[new])]
        ends[:-1] = [end or line_end for end in ends[:-1]]
        return "".join(map(operator.add, lines, ends))


def differences(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[slice, slice]]:
    """Yield each run of old lines that has gone, with the new lines in its place."""
    same = sum(takewhile(bool, map(operator.eq, old, new)))
    if same == len(old) < len(new):  # As in a new record, and in one that is being kept at the table.
        yield slice(same, same), slice(same, len(new))
        return
    from difflib import SequenceMatcher  # Reading alone should not pay for this.

    for kind, *bounds in SequenceMatcher(None, old[same:], new[same:]).get_opcodes():
        if kind != "equal":
            start, end, new_start, new_end = (same + bound for bound in bounds)
            yield slice(start, end), slice(new_start, new_end)
