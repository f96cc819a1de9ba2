"""Changes to several files that happen whole or not at all, even if the power goes.

The old contents are first saved in a journal. Whoever next opens the archive, and finds one, puts them back.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from archive.errors import ArchiveError, shown
from archive.store.files import locked, patiently, write_whole
from archive.store.records import ChangedElsewhere, RecordFile

JOURNAL_NAME = ".rummy-unfinished"
_LONGEST_CHANGE = 120  # seconds


def save_together(root: Path, changes: Sequence[tuple[RecordFile, list[str]]]) -> list[str]:
    """Save each file's new lines, and return any notices. If one fails, all are as they were."""
    journal = root / JOURNAL_NAME
    entries = {}
    for file, lines in changes:
        file.check_writable()
        contents = (file.raw, file.content_with(lines).raw)
        entries[file.path.relative_to(root).as_posix()] = [None if raw is None else raw.hex() for raw in contents]
    with locked(journal, wait=_LONGEST_CHANGE):
        # If another command has just made the same change, rolling this one back would undo that.
        for path in (file.path for file, _ in changes if file.path.is_file() and file.path.read_bytes() != file.raw):
            raise ChangedElsewhere(f"{shown(path)} was changed by something else meanwhile, so nothing was changed")
        write_whole(journal, json.dumps(entries).encode())
        try:
            notices = [file.saved_as(lines)[1] for file, lines in changes]
            patiently(journal.unlink)
        except BaseException:
            with suppress(ArchiveError, OSError):  # The journal then stays, for the next command.
                _roll_back(journal)
            raise
    return list(filter(None, notices))


def undo_unfinished(folder: Path) -> None:
    """Take back a change that was cut off. One that is still being made is waited for."""
    if (journal := folder / JOURNAL_NAME).exists():
        with locked(journal, wait=_LONGEST_CHANGE):
            if journal.exists():
                _roll_back(journal)


def _roll_back(journal: Path) -> None:
    try:
        entries = [
            (Path(name), old and bytes.fromhex(old), bytes.fromhex(new))
            for name, (old, new) in json.loads(journal.read_bytes()).items()
        ]
    except (ValueError, TypeError, AttributeError):
        raise ArchiveError(f"{shown(journal)} is damaged; delete it, and see that the last renaming is whole") from None
    for name, old, new in entries:
        path = journal.parent / name
        # A file that has been edited since is someone's work.
        if not name.anchor and ".." not in name.parts and path.is_file() and path.read_bytes() == new:
            if old is None:
                path.unlink()
            else:
                write_whole(path, old or b"")
    patiently(journal.unlink)
