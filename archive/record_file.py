"""All reading, editing and writing of records. A person's file is theirs: only the lines concerned change."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from archive.errors import ArchiveError, shown
from archive.sites import refuse_inside_site
from archive.text_files import TextFile, UnreadableFile, read_bytes, read_text
from engine.notation.formatting import obstacles
from engine.notation.record import MOST_BYTES, Record, parse, refused
from engine.notation.text import LINE_END
from engine.problems import Code


class ChangedElsewhere(ArchiveError):
    """The file on disk is no longer the one that was read."""


def read_record(path: Path) -> Record:
    """Never raises: a file that cannot be read gives a record with that one problem."""
    try:
        return parse(read_text(path, MOST_BYTES).text)
    except UnreadableFile as unreadable:
        return refused(Code.TOO_LARGE if unreadable.too_large else Code.SYNTAX, unreadable.cause)


class RecordFile:
    """A record as a lossless list of lines, numbered from 1. Edits stay in memory until `save`."""

    def __init__(self, path: Path, saved: TextFile | None = None) -> None:
        """With nothing `saved`, a record that does not exist yet."""
        self.path = path
        self._saved = saved
        self._load(saved.text if saved else "")

    @classmethod
    def open(cls, path: Path) -> RecordFile:
        return cls(path, read_text(path, MOST_BYTES))

    def _load(self, text: str) -> None:
        *pieces, last = re.split(f"({LINE_END.pattern})", text)
        self._lines = [*zip(pieces[0::2], pieces[1::2], strict=True), *([(last, "")] if last else [])]
        ends = Counter(end for _, end in self._lines if end)
        self._line_end = ends.most_common(1)[0][0] if ends else "\n"

    @property
    def lines(self) -> list[str]:
        return [text for text, _ in self._lines]

    @property
    def text(self) -> str:
        return "".join(text + end for text, end in self._lines)

    @property
    def saved_text(self) -> str:
        return self._saved.text if self._saved else ""

    @property
    def changed(self) -> bool:
        return self._saved is None or self.text != self._saved.text

    def parse(self) -> Record:
        return parse(self.text)

    def parse_readable(self) -> Record:
        """For an edit that depends on what every line means."""
        record = self.parse()
        for problem in obstacles(record):
            raise ArchiveError(f"{shown(self.path)}:{problem.line}: {problem.message}. Mend that first")
        return record

    def replace(self, number: int, *texts: str) -> None:
        """Puts any number of lines, or none, in the place of one."""
        end = self._lines[number - 1][1]
        new = [(line, end or self._line_end) for text in texts for line in LINE_END.split(text)]
        self._lines[number - 1 : number] = [*new[:-1], (new[-1][0], end)] if new else []

    def replace_all(self, texts: Mapping[int, str]) -> None:
        for number in sorted(texts, reverse=True):
            self.replace(number, texts[number])

    def set_lines(self, lines: Sequence[str]) -> None:
        """Makes these the lines. Those that are already right keep their own line ends."""
        from difflib import SequenceMatcher

        for kind, start, end, new_start, new_end in reversed(SequenceMatcher(a=self.lines, b=lines).get_opcodes()):
            if kind != "equal":
                del self._lines[start:end]
                self.insert(start, *lines[new_start:new_end])

    def insert(self, after: int, *texts: str) -> None:
        """Adds lines below line `after`; 0 is the top."""
        if after and texts and not self._lines[after - 1][1]:
            self._lines[after - 1] = (self._lines[after - 1][0], self._line_end)
        self._lines[after:after] = [(line, self._line_end) for text in texts for line in LINE_END.split(text)]

    def append(self, *texts: str) -> None:
        self.insert(len(self._lines), *texts)

    def revert(self) -> None:
        """Drops the edits since the last save."""
        self._load(self.saved_text)

    def check_writable(self) -> None:
        """A rename would replace a read-only file, which whoever made it so did not intend."""
        refuse_inside_site(self.path)
        if self._saved and not os.access(self.path, os.W_OK):
            raise ArchiveError(f"{shown(self.path)} is read-only, and was left alone")

    def save(self) -> str:
        """Never overwrites a file that changed meanwhile. Gives a notice for the user if the encoding had to change."""
        from archive.saving import locked, write_whole  # Reading alone should not pay for these.

        if not self.changed:
            return ""
        new, notice = self._encoded()
        if len(new.raw) > MOST_BYTES:
            raise ArchiveError(f"{shown(self.path)} would be larger than a record can be, so it was not changed")
        with locked(self.path):
            if self._saved is None and os.path.lexists(self.path):
                raise ChangedElsewhere(f"{shown(self.path)} already exists, and was left alone")
            if self._saved and (not self.path.exists() or read_bytes(self.path, MOST_BYTES) != self._saved.raw):
                raise ChangedElsewhere(
                    f"{shown(self.path)} was changed by something else meanwhile, and was left alone"
                )
            self.check_writable()
            write_whole(self.path, new.raw)
        self._saved = new
        return notice

    def _encoded(self) -> tuple[TextFile, str]:
        text = self.text
        encoding, mark = (self._saved.encoding, self._saved.mark) if self._saved else ("utf-8", b"")
        try:
            if self._saved is None or mark + self._saved.text.encode(encoding) == self._saved.raw:
                return TextFile(text, encoding, mark, mark + text.encode(encoding)), ""
        except UnicodeEncodeError:
            pass
        notice = f"{shown(self.path)} is now saved as UTF-8, because its old encoding cannot hold all of its characters"
        return TextFile(text, "utf-8", b"", text.encode("utf-8", errors="replace")), notice
