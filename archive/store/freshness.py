"""Whether a site or a handout was made from the archive as it now is. If not, it may hold what is now private."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from archive.store.bin import BIN_NAME
from archive.store.caches import digest_of_text, recall, remember
from archive.store.folder import Archive, file_stamp, files_in
from archive.store.sites import ARCHIVE_LOCK


def _is_handout(path: Path) -> bool:
    return path.suffix == ".zip" or (path.suffix == ".html" and "templates" not in path.parts)


def _sources(archive: Archive) -> list[Path]:
    return [path for path in files_in(archive.root) if not _is_handout(path)]


def _stamps(sources: list[Path]) -> dict[str, str]:
    return {str(path): file_stamp(path) for path in sources if path.name != ARCHIVE_LOCK}  # A build writes that one.


def _note_of(archive: Archive, folder: Path) -> Path:
    return archive.derived / "made-from" / digest_of_text(str(folder.resolve()))


@contextmanager
def noting_sources(archive: Archive, folder: Path) -> Iterator[None]:
    """Note what a folder is filled from, since no date shows that a file was deleted or an older copy put back."""
    stamps = _stamps(_sources(archive))
    yield
    remember(_note_of(archive, folder), stamps)


def is_up_to_date(archive: Archive, made: Path) -> bool:
    """Return whether the archive is as it was when a file was made. With no note, there is only its date to go by."""
    sources, note = _sources(archive), _note_of(archive, made.parent)
    with suppress(OSError):
        built = made.stat().st_mtime_ns
        if note.exists() and note.stat().st_mtime_ns >= built and recall(note) != _stamps(sources):
            return False
        return all(path.stat().st_mtime_ns <= built for path in (archive.root / BIN_NAME, *sources) if path.exists())
    return False
