"""Writes that happen whole or not at all."""

from __future__ import annotations

import hashlib
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from archive.errors import ArchiveError, cause_of, shown

_PAUSES = (0.02, 0.1, 0.3, 0.6)


class Busy(ArchiveError):
    """Another command has the lock."""


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a temporary file to fill, which then takes the place of `path` all at once."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{os.getpid()}-{_digest(path)}.saving")
    try:
        yield temporary
        patiently(lambda: temporary.replace(path))
    finally:
        with suppress(OSError):
            temporary.unlink()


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
                shutil.copymode(path, temporary)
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
    return hashlib.sha256(os.fsencode(os.path.normcase(path.resolve()))).hexdigest()[:16]


@contextmanager
def locked(path: Path, purpose: str = "write", wait: float = 10) -> Iterator[None]:
    """Keeps other commands from doing the same to `path`. The system drops the lock if the process dies."""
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
