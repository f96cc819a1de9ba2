"""An archive: any folder of records, at any depth, with optional settings."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from archive.errors import ArchiveError, cause_of, shown
from archive.resources import SITE_MANIFEST
from archive.settings import SETTINGS_NAME, Settings, read_settings
from engine.notation.record import Record
from engine.replay.game import replay
from engine.replay.results import Replay

RECORD_ENDINGS = (".rummy", ".rummy.txt")


@dataclass(frozen=True, slots=True)
class Archive:
    root: Path
    settings: Settings

    @classmethod
    def at(cls, root: Path) -> Archive:
        has_settings = (root / SETTINGS_NAME).exists()
        return cls(root, read_settings(root / SETTINGS_NAME) if has_settings else Settings())

    @classmethod
    def around(cls, path: Path) -> Archive:
        """The archive that a folder or a file belongs to."""
        return cls.at(root_of(path))

    @property
    def derived(self) -> Path:
        """Where the index and the caches live. It can be deleted at any time."""
        own = self.root / ".rummy"
        return (
            own
            if os.access(own if own.exists() else self.root, os.W_OK) and not own.is_file()
            else _elsewhere(self.root)
        )

    def records(self) -> list[Path]:
        return records_in(self.root)

    def name_of(self, path: Path) -> str:
        """A record's path within the archive, the same on every system."""
        return path.absolute().relative_to(self.root).as_posix()

    def replay(self, record: Record, *, advise: bool = False) -> Replay:
        return replay(record, self.settings.rule_sets, self.settings.default_rules, advise=advise)


def _elsewhere(root: Path) -> Path:
    """For a read-only archive: a folder in the user's own cache, since it will hold unpublished sound."""
    from archive.caching import digest_of_text

    cache = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".cache"
    return Path(cache, "rummy-archive", digest_of_text(str(root)))


def root_of(path: Path) -> Path:
    """The nearest folder upwards with settings; else the folder named; else, for a file, the current one or its own."""
    path = Path(os.path.abspath(path))  # noqa: PTH100 (unlike resolve, it leaves links alone)
    folder = path if path.is_dir() else path.parent
    for candidate in (folder, *folder.parents):
        if (candidate / SETTINGS_NAME).exists():
            return candidate
    return Path.cwd() if folder != path and path.is_relative_to(Path.cwd()) else folder


def files_in(folder: Path) -> Iterator[Path]:
    """Every file of an archive. Dot-files, dot-folders and built sites are not part of it."""

    def refuse(error: OSError) -> None:
        # A folder that cannot be read might hold a record that makes something private.
        raise ArchiveError(f"{shown(Path(error.filename))} cannot be read: {cause_of(error)}")

    visited = set()
    for parent, folders, files in os.walk(folder, onerror=refuse, followlinks=True):
        real = os.path.realpath(parent)
        is_skipped = SITE_MANIFEST in files or "pyvenv.cfg" in files or real in visited
        visited.add(real)
        folders[:] = [] if is_skipped else sorted(name for name in folders if not name.startswith("."))
        yield from () if is_skipped else (Path(parent, name) for name in files if not name.startswith("."))


def records_in(folder: Path) -> list[Path]:
    return sorted((path for path in files_in(folder) if path.name.lower().endswith(RECORD_ENDINGS)), key=Path.as_posix)


def record_stem(name: str) -> str:
    """A record's name without its ending."""
    return next((name[: -len(ending)] for ending in RECORD_ENDINGS if name.lower().endswith(ending)), name)


def file_stamp(path: Path) -> str:
    """Changes whenever the file does."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
