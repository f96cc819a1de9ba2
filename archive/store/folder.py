"""An archive: any folder of records, at any depth, with optional settings."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, fields
from pathlib import Path
from typing import NamedTuple

from archive.errors import ArchiveError, cause_of, shown
from archive.store.files import first_free, portable_name, stem_for, write_whole
from archive.store.journal import undo_unfinished
from archive.store.people import bare_name
from archive.store.records import read_record
from archive.store.resources import SAMPLE, TEMPLATES
from archive.store.settings import SETTINGS_NAME, Settings, read_settings
from archive.store.sites import is_built_site, is_download, refuse_inside_site
from engine.checker.game import replay
from engine.checker.results import Replay
from engine.notation.parsing import with_names
from engine.notation.record import Header, Record
from engine.privacy.wishes import wish_in_name
from engine.problems import Code, Problem

RECORD_ENDINGS = (".rummy", ".rummy.txt")

_SYSTEM_FOLDERS = (
    "#recycle", "$recycle.bin", "recycler", "recycled", "@recycle", "#snapshot", "@eadir", "@recently-snapshot",
    "__macosx", "system volume information", "lost+found", "network trash folder", "temporary items",
)  # fmt: skip
# Windows leaves these in Documents, as links that nobody may open.
_WINDOWS_JUNCTIONS = ("my music", "my pictures", "my videos")
# An editor's backups, and what is made from a record but never edited in its place.
_NEVER_A_RECORD = re.compile(
    r"(?:[~#]|\.rummy[a-z0-9].*|\.(?:ba[ck]\w*|old|orig|sw[a-p]|te?mp|lnk|url|pdf|html?|json|csv|vtt|srt|zip|log"
    r"|jpe?g|png|heic|mp[34]|m4a|wav|flac|ogg))$"
)


@dataclass(slots=True, repr=False)
class ArchivedGame(Replay):
    """A replay, with the file that it is of."""

    path: Path = Path()


@dataclass(init=False, slots=True)
class Archive:
    """A folder of records, with the rule sets and the people of its `rummy.toml`, or of the nearest one above it."""

    root: Path
    settings: Settings
    wider: Path | None  # a folder around it whose records' privacy holds here too

    def __init__(
        self, root: str | os.PathLike[str], settings: Settings | None = None, wider: Path | None = None
    ) -> None:
        """Open the archive in a folder. Raises `ArchiveError` if its settings cannot be read."""
        self.root, self.wider = Path(os.path.normpath(Path(root).expanduser().absolute())), wider
        for folder in (self.root, *self.root.parents):
            undo_unfinished(folder)
        found = filter(Path.exists, (folder / SETTINGS_NAME for folder in (self.root, *self.root.parents)))
        self.settings = settings or next(map(read_settings, found), Settings())

    def __repr__(self) -> str:
        return f"Archive({str(self.root)!r})"

    @classmethod
    def around(cls, path: Path) -> Archive:
        """Return the archive that a folder or a file belongs to."""
        return cls(root_of(path))

    def games(self) -> Iterator[ArchivedGame]:
        """Yield every record replayed, in the order of their paths, with each person under their own name.

        Nothing is withheld, and a record that cannot be read is a game that is not `valid`.
        """
        for path in self.records():
            record = read_record(path)
            own = self.settings.people.at_one_table(record.players, record.header.year)
            game = self.replay(with_names(record, own), advise=True)
            yield ArchivedGame(**{field.name: getattr(game, field.name) for field in fields(game)}, path=path)

    @property
    def surroundings(self) -> Path:
        """The folder whose records decide what is private."""
        return self.wider or self.root

    @property
    def derived(self) -> Path:
        """Where the index and the caches live. It can be deleted at any time."""
        own = self.root / ".rummy"
        return (
            own
            if os.access(own if own.exists() else self.root, os.W_OK) and not own.is_file()
            else _elsewhere(self.root)
        )

    def home_of(self, into: Path) -> Path:
        """Return the folder in which to look for a game, before importing it `into` this one."""
        return self.root if (self.root / SETTINGS_NAME).exists() else into

    def records(self) -> list[Path]:
        """Return the paths of its records."""
        return records_in(self.root)

    def name_of(self, path: Path) -> str:
        """A record's path within the archive, the same on every system."""
        return path.absolute().relative_to(self.root).as_posix()

    def replay(self, record: Record, *, advise: bool = False, earlier: Replay | None = None) -> Replay:
        """Replay a record under the archive's own rule sets."""
        settings = self.settings
        return replay(record, settings.default_rules, advise, rule_sets=settings.rule_sets, earlier=earlier)


def _elsewhere(root: Path) -> Path:
    """For a read-only archive: a folder in the user's own cache, since it will hold unpublished sound."""
    from platformdirs import user_cache_path

    from archive.store.caches import digest_of_text

    return user_cache_path("rummy-archive", appauthor=False) / digest_of_text(str(root))


def start_archive(folder: Path, *, sample: bool = False) -> bool:
    """Start an archive, empty or with the sample in it. Return False if it was one already. Nothing is overwritten."""
    refuse_inside_site(folder)
    sources = {path.relative_to(SAMPLE): path for path in files_in(SAMPLE)} if sample else {}
    wanted = {folder / name: path.read_bytes() for name, path in sources.items()}
    if clashes := [path for path, content in wanted.items() if path.exists() and path.read_bytes() != content]:
        raise ArchiveError(f"{clashes[0]} already exists; give the sample a folder of its own")
    wanted.setdefault(folder / SETTINGS_NAME, (TEMPLATES / "new-archive.toml").read_bytes())
    new = {path: content for path, content in wanted.items() if not path.exists()}
    for path, content in new.items():
        write_whole(path, content)
    (folder / "audio").mkdir(exist_ok=True)
    return bool(new)


def root_of(path: Path) -> Path:
    """The nearest folder upwards with settings; else the folder named; else, for a file, the current one or its own."""
    path = Path(os.path.abspath(path))  # noqa: PTH100 (unlike resolve, it leaves links alone)
    folder = path if path.is_dir() else path.parent
    for candidate in (folder, *folder.parents):
        if (candidate / SETTINGS_NAME).exists():
            return candidate
    return Path.cwd() if folder != path and path.is_relative_to(Path.cwd()) else folder


class Survey(NamedTuple):
    """What a folder holds."""

    records: list[Path]
    unread: dict[Path, str]  # what may be a record but cannot be read as one, and why
    sites: list[Path]


def files_in(folder: Path, sites: list[Path] | None = None) -> Iterator[Path]:
    """Every file of an archive. Dot-files, bins and built sites are not part of it; `sites` is given the last."""

    def refuse(error: OSError) -> None:
        # A folder that cannot be read might hold a record that makes something private.
        if Path(error.filename).name.casefold() not in _WINDOWS_JUNCTIONS:
            raise ArchiveError(f"{shown(Path(error.filename))} cannot be read: {cause_of(error)}")

    visited = set()
    for parent, folders, files in os.walk(folder, onerror=refuse, followlinks=True):
        real = os.path.realpath(parent)
        is_site = is_built_site(Path(parent))
        if is_site and sites is not None:
            sites.append(Path(parent))
        is_skipped = is_site or "pyvenv.cfg" in files or real in visited
        visited.add(real)
        folders[:] = [] if is_skipped else sorted(name for name in folders if not _is_the_systems(Path(parent, name)))
        for name in () if is_skipped else files:
            if name.endswith(".icloud") or not name.startswith((".", "~$")):
                yield Path(parent, name)
        # Apple's Pages saves a document as a folder.
        yield from (Path(parent, name) for name in folders if name.casefold().endswith((".rummy.pages", ".rummy.rtfd")))


def _is_the_systems(folder: Path) -> bool:
    name = folder.name.casefold()
    is_junction = name in _WINDOWS_JUNCTIONS and folder.resolve() != folder.parent.resolve() / folder.name
    return name.startswith(".") or name in _SYSTEM_FOLDERS or is_junction


def survey(folder: Path) -> Survey:
    found = Survey([], {}, [])
    by_identity: dict[object, Path] = {}
    for path in sorted(files_in(folder, found.sites), key=Path.as_posix):
        if not path.name.lower().endswith(RECORD_ENDINGS):
            if why := _why_unread(path):
                found.unread[path] = why
        elif not is_download(path):
            # A record that is linked to counts once, under its own name.
            identity = _identity(path)
            if identity not in by_identity or (
                _is_linked(by_identity[identity], folder) and not _is_linked(path, folder)
            ):
                by_identity[identity] = path
    found.records.extend(sorted(by_identity.values(), key=Path.as_posix))
    return found


def _identity(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return path
    return (status.st_dev, status.st_ino) if status.st_ino else path.resolve()


def _is_linked(path: Path, folder: Path) -> bool:
    return path.resolve() != folder.resolve() / path.relative_to(folder)


def _why_unread(path: Path) -> str:
    name = path.name.casefold()
    original = Path(name.removesuffix(".icloud").removeprefix("."))
    may_be_a_record = ".rummy" in f".{original}" and not _NEVER_A_RECORD.search(original.name)
    if name.endswith(".icloud") and (may_be_a_record or not original.suffix):
        return "iCloud has taken this off the computer; open its folder, and download it again"
    if not original.suffix and path.is_symlink() and not path.exists() and name not in _WINDOWS_JUNCTIONS:
        return "this is a link to something that is not there; if that is on another disk, plug it in"
    if may_be_a_record and ".rummy" in original.name:
        return (
            "this looks like a record, but is not saved as one; save it as plain text, with a name that ends in .rummy"
        )
    return ""


def records_in(folder: Path) -> list[Path]:
    return survey(folder).records


def wish_in_path(archive: Archive, record: Path) -> Problem | None:
    """Return a warning if the name of a record, or of a folder that it is in, asks for privacy."""
    path = record.absolute()
    name = path.relative_to(archive.root).as_posix() if path.is_relative_to(archive.root) else path.name
    if wish := wish_in_name(record_stem(name)):
        message = f"'{wish.words}' in this file's name or folder may mean the record, so it is withheld, with its tapes"
        remedy = "To withhold the record, add this line: Publish: no\nIf it can be published, add: Publish: yes"
        return Problem(Code.PRIVACY, 1, message, "warning", remedy=remedy)
    return None


def loose_name(name: str) -> str:
    """Return the form in which two spellings of a file's name are equal, on any computer."""
    return unicodedata.normalize("NFC", portable_name(name)).casefold()


def record_stem(name: str) -> str:
    """A record's name without its ending."""
    return next((name[: -len(ending)] for ending in RECORD_ENDINGS if name.lower().endswith(ending)), name)


def name_for_record(header: Header, fallback: str, taken: set[str]) -> str:
    """Return a file's name from a record's date and title, and add it to those that are `taken`."""
    date = header.date.sort_key if header.date else ""
    # A title may have hidden words, which a file's name would give away.
    title = "" if "[[" in header.title else header.title
    words = re.findall(r"[^\W_]+", bare_name(title or ("" if date else fallback)))
    stem = stem_for(" ".join([date, *(word for word in words if word != date)]), "game")
    taken.add(name := first_free(stem, ".rummy", lambda name: name not in taken))
    return name


def file_stamp(path: Path) -> str:
    """Changes whenever the file does."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
