"""Text files as people really save them."""

from __future__ import annotations

import codecs
import re
from pathlib import Path
from typing import NamedTuple

from archive.errors import ArchiveError, cause_of, shown

# UTF-32 first, because its little-endian mark starts with UTF-16's.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_CONTROL_CHARACTER = re.compile("[\x00-\x08\x0e-\x19]")
_NOT_PLAIN_TEXT = {b"{\\rtf": "rich text", b"PK\x03\x04": "a Word or Excel file", b"%PDF": "a PDF"}


class UnreadableFile(ArchiveError):
    def __init__(self, path: Path, cause: str, *, too_large: bool = False) -> None:
        super().__init__(f"{shown(path)}: {cause}")
        self.cause = cause
        self.too_large = too_large


class TextFile(NamedTuple):
    text: str
    encoding: str
    mark: bytes  # the byte-order mark, if there is one
    raw: bytes


def read_bytes(path: Path, most_bytes: int) -> bytes:
    try:
        if not path.is_file():
            raise UnreadableFile(path, "this is not a file" if path.exists() else "there is no such file")
        with path.open("rb") as file:
            raw = file.read(most_bytes + 1)
    except OSError as error:
        raise UnreadableFile(path, f"the file cannot be read: {cause_of(error)}") from None
    if len(raw) > most_bytes:
        raise UnreadableFile(path, f"the file is larger than the limit of {most_bytes / 1e6:g} MB", too_large=True)
    return raw


def read_text(path: Path, most_bytes: int) -> TextFile:
    """UTF-8, UTF-16 or Windows-1252, with or without a byte-order mark. Line ends are left as they are."""
    raw = read_bytes(path, most_bytes)
    for start, kind in _NOT_PLAIN_TEXT.items():
        if raw.startswith(start):
            raise UnreadableFile(path, f"this is {kind}; save it as plain text")
    mark = next((mark for mark in _BYTE_ORDER_MARKS if raw.startswith(mark)), b"")
    body = raw[len(mark) :]
    encoding = _BYTE_ORDER_MARKS[mark] if mark else _unmarked_encoding(body)
    try:
        text = body.decode(encoding)
    except UnicodeDecodeError:
        if encoding != "utf-8":
            raise UnreadableFile(path, f"this is not text, or is damaged {encoding.upper()}") from None
        # A line pasted from an older program should not garble the others.
        text, encoding = "".join(map(_either_encoding, body.splitlines(keepends=True))), "cp1252"
    if _CONTROL_CHARACTER.search(text):
        raise UnreadableFile(path, "this is not a text file")
    return TextFile(text, encoding, mark, raw)


def _unmarked_encoding(body: bytes) -> str:
    start = body[:400]
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) // 8 > min(even, odd):
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"


def _either_encoding(line: bytes) -> str:
    try:
        return line.decode("utf-8")
    except UnicodeDecodeError:
        return line.decode("cp1252", errors="replace")
