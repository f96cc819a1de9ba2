"""Files as people really save them, and writes that happen whole or not at all."""

from __future__ import annotations

import math
import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from charset_normalizer import from_bytes

from archive.errors import ArchiveError, cause_of, shown

# Any text of ours has zero bytes in the wide forms of Unicode, and none otherwise.
_ENCODINGS = {
    False: ["utf_8", "cp1252"],
    True: ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"],
}
_SAME_WITHOUT_A_MARK = {"utf_16": ["utf_16_be"], "utf_32": ["utf_32_be"]}
_CONTROL_CHARACTER = re.compile("[\x00-\x08\x0e-\x19]")
_NOT_PLAIN_TEXT = {b"{\\rtf": "rich text", b"PK\x03\x04": "a Word or Excel file", b"%PDF": "a PDF"}
# Windows has no files of these names, whatever their ending.
WINDOWS_DEVICE = re.compile(r"con(in\$|out\$)?|prn|aux|nul|(com|lpt)[0-9¹²³]", re.IGNORECASE)
_NOT_IN_A_NAME = re.compile(r'[\x00-\x1f<>:"/\\|?*]')
_PAUSES = (0.02, 0.1, 0.3, 0.6)
_LONGEST_SAVE = 3600  # seconds


class UnreadableFile(ArchiveError):
    def __init__(self, path: Path, cause: str, *, too_large: bool = False) -> None:
        super().__init__(f"{shown(path)}: {cause}")
        self.cause = cause
        self.too_large = too_large


class TextFile(NamedTuple):
    text: str
    encoding: str
    raw: bytes

    @property
    def guessed(self) -> str:
        """A word that may be misread, since a file that is not Unicode cannot say how it is meant to be read."""
        word = re.search(r"\w*[^\x00-\x7f]\w*", self.text) if self.encoding == "cp1252" else None
        return word[0][:40] if word else ""

    @property
    def note(self) -> str:
        word = self.guessed
        return word and f"this file is not Unicode, and is read as Windows-1252; if '{word}' is wrong, save it as UTF-8"

    def rewritten(self, text: str) -> TextFile:
        """Return the file with other text, in the same form if that can hold every letter, and otherwise in UTF-8."""
        for encoding in (self.encoding, *_SAME_WITHOUT_A_MARK.get(self.encoding, ())):
            with suppress(UnicodeEncodeError):
                if self.raw.endswith(old := self.text.encode(encoding)):
                    return self._replace(text=text, raw=self.raw[: len(self.raw) - len(old)] + text.encode(encoding))
        return TextFile(text, "utf_8", text.encode())


def read_bytes(path: Path, most_bytes: int) -> bytes:
    try:
        if not path.is_file():
            raise UnreadableFile(path, "this is not a file" if path.exists() else "there is no such file")
        # Asking to read up to the limit would make Windows commit that much memory, for every file.
        raw = path.read_bytes() if path.stat().st_size <= most_bytes else None
    except OSError as error:
        raise UnreadableFile(path, f"the file cannot be read: {cause_of(error)}") from None
    if raw is None or len(raw) > most_bytes:
        raise UnreadableFile(path, f"the file is larger than the limit of {most_bytes / 1e6:g} MB", too_large=True)
    return raw


def read_text(path: Path, most_bytes: int) -> TextFile:
    """Read Unicode in any form, or Windows-1252. Line ends are left as they are."""
    raw = read_bytes(path, most_bytes)
    for start, kind in _NOT_PLAIN_TEXT.items():
        if raw.startswith(start):
            raise UnreadableFile(path, f"this is {kind}; save it as plain text")
    file = decoded(raw)
    if file is None:
        raise UnreadableFile(path, "this is not a text file, or is neither Unicode nor Windows-1252; save it as UTF-8")
    if _CONTROL_CHARACTER.search(file.text):
        raise UnreadableFile(path, "this is not a text file")
    return file


def decoded(raw: bytes) -> TextFile | None:
    matches = from_bytes(raw, cp_isolation=_ENCODINGS[b"\0" in raw], threshold=math.inf, preemptive_behaviour=False)
    # The library's own first choice is made for prose, and takes a short UTF-8 sheet's `−25` for `âˆ’25`.
    match = min(matches, key=lambda match: len(str(match)) - len(str(match).encode("ascii", "ignore")), default=None)
    return None if match is None else TextFile(str(match), match.encoding, raw)


def portable_name(name: str) -> str:
    """Return a file's name, changed only if Windows would refuse it. Archives travel, so this holds everywhere."""
    first, dot, rest = _NOT_IN_A_NAME.sub(" ", name).rstrip(". ").partition(".")
    return f"{first.rstrip()}-file{dot}{rest}" if WINDOWS_DEVICE.fullmatch(first.rstrip()) else first + dot + rest


def stem_for(title: str, fallback: str, longest: int = 60) -> str:
    """Return a title as a file's name without its ending: `up-the-creek` for `Up the Creek!`."""
    stem = "-".join(re.findall(r"\w+", title.lower()))[:longest].strip("-")
    return stem if stem and not WINDOWS_DEVICE.fullmatch(stem) else fallback


def first_free(stem: str, ending: str, is_free: Callable[[str], bool], numbered: str = "-{}") -> str:
    """Return the first of `eve.txt`, `eve-2.txt` and so on that is free."""
    return next(filter(is_free, (f"{stem}{numbered.format(n) if n > 1 else ''}{ending}" for n in count(1))))


class Busy(ArchiveError):
    """Another command has the lock."""


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a temporary file to fill, which then takes the place of `path` all at once."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{os.urandom(6).hex()}-{_digest(path)}.saving")
    try:
        yield temporary
        patiently(lambda: temporary.replace(path))
    finally:
        with suppress(OSError):
            temporary.unlink()


def clear_litter(folder: Path) -> None:
    """Remove the temporary files of saves that were killed. A record that is being saved has its lock."""
    for litter in folder.glob(".*-*.saving"):
        records = (path for path in folder.glob("*.[rR][uU][mM][mM][yY]*") if _digest(path) in litter.name)
        with suppress(OSError, Busy):
            if record := next(records, None):
                with locked(record, wait=0):
                    litter.unlink()
            elif time.time() - litter.stat().st_ctime > _LONGEST_SAVE:
                litter.unlink()


def patiently(action: Callable[[], object]) -> None:
    """Windows refuses to move or remove a file that is open, as virus scanners and backups briefly have them."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            action()
            return
        time.sleep(pause)
    action()


def write_whole(path: Path, content: bytes, *, sync: bool = True) -> None:
    """Temporary file, sync, rename. Only derived files, which can be made again, may do without the sync."""
    path = path.resolve()
    try:
        with replacing(path) as temporary:
            with temporary.open("wb") as file:
                file.write(content)
                if sync:
                    file.flush()
                    os.fsync(file.fileno())
            with suppress(OSError):  # A new file, or a memory stick with no permissions to copy.
                temporary.chmod(path.stat().st_mode)
    except OSError as error:
        raise ArchiveError(f"{shown(path)} could not be saved ({cause_of(error)}), and is as it was") from None
    if sync:
        _sync_folder(path.parent)


def _sync_folder(folder: Path) -> None:
    """Makes the rename itself survive a power cut. Windows cannot open a folder, and does not need to."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _digest(path: Path) -> str:
    import hashlib  # Reading alone should not pay for this.

    return hashlib.sha256(os.fsencode(os.path.normcase(path.resolve()))).hexdigest()[:16]


@contextmanager
def locked(path: Path, purpose: str = "write", wait: float = 10) -> Iterator[None]:
    """Keeps other commands from doing the same to `path`. The system drops the lock if the process dies."""
    import tempfile

    from filelock import FileLock, Timeout  # Slow to import, and most commands write nothing.

    # Kept out of the archive, which may be read-only or synced to other computers.
    lock = FileLock(Path(tempfile.gettempdir(), f"rummy-{purpose}-{_digest(path)}.lock"), mode=0o666)
    try:
        lock.acquire(timeout=wait)
    except Timeout:
        raise Busy(f"{shown(path)} is in use by another rummy command; try again when that has finished") from None
    try:
        yield
    finally:
        lock.release()
