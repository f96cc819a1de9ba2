"""Checksums of the archive's tapes and photos, kept beside them in the form that `sha256sum -c` reads."""

from __future__ import annotations

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple
from unicodedata import normalize

from archive.errors import ArchiveError, shown
from archive.store.files import read_text, write_whole
from archive.store.folder import Archive, files_in, loose_name
from archive.store.media import MediaNotFound, find_media
from archive.store.requests import MEDIA_NAME, requests_of
from engine.notation.keys import PHOTO_ENDING
from engine.notation.record import split_lines

LIST_NAME = "SHA256SUMS"
_MOST_BYTES = 20_000_000
_ENTRY = re.compile(r"(\\?)([0-9a-fA-F]{64}) [ *](.+)")


class Finding(NamedTuple):
    path: Path
    state: Literal["ok", "new", "changed", "gone", "unreadable"]


def verify(archive: Archive, *, accept: bool) -> Iterator[Finding]:
    """Lists new files. A file that has changed or gone keeps its old entry, unless the change is `accept`ed."""
    folders: defaultdict[Path, set[str]] = defaultdict(set)
    for root in (archive.root, *filter(Path.is_dir, archive.settings.media_folders)):
        for path in files_in(root):
            if (
                path.name == LIST_NAME
                or MEDIA_NAME.fullmatch(path.suffix)
                or re.fullmatch(PHOTO_ENDING, path.suffix.lower())
            ):
                folders[path.parent.resolve()].add(path.name)
    lost = {}
    for record in archive.records():
        requests = requests_of(record)
        for name in filter(None, (*(side.file for side in requests.sides), *requests.photos)):
            try:
                found = find_media(archive, record, name)
                folders[found.parent].add(found.name)
            except MediaNotFound:
                lost[loose_name(Path(name).name)] = Path(name)
    for folder in sorted(folders):
        for finding in _verify_folder(folder, folders[folder] - {LIST_NAME}, accept):
            lost.pop(loose_name(finding.path.name), None)
            yield finding
    # A whole folder can go, and its list with it, but the records still name what was in it.
    yield from (Finding(path, "gone") for path in lost.values())


def _verify_folder(folder: Path, present: set[str], accept: bool) -> Iterator[Finding]:
    listed = _read_list(folder / LIST_NAME)
    # An archive that has been on a Mac may spell its accents in another way than its list does.
    on_disk = {normalize("NFC", name): name for name in present - listed.keys()}
    listed = {name if name in present else on_disk.get(normalize("NFC", name), name): d for name, d in listed.items()}
    sums = dict(listed)
    for name in sorted(present | set(listed)):
        path = folder / name
        try:
            with path.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
        except OSError:
            if accept and not path.exists():
                del sums[name]
            yield Finding(path, "unreadable" if path.exists() else "gone")
            continue
        if accept or name not in listed:
            sums[name] = digest
        yield Finding(path, "new" if name not in listed else "ok" if listed[name] == digest else "changed")
    if sums != listed:
        entries = "".join(_entry(name, sums[name]) for name in sorted(sums))
        write_whole(folder / LIST_NAME, entries.encode(errors="surrogateescape"))


def _entry(name: str, digest: str) -> str:
    escaped = name.replace("\\", "\\\\").replace("\n", "\\n")
    return ("" if escaped == name else "\\") + f"{digest}  {escaped}\n"


def _read_list(path: Path) -> dict[str, str]:
    sums = {}
    for number, line in enumerate(split_lines(read_text(path, _MOST_BYTES).text) if path.exists() else [], 1):
        if entry := _ENTRY.fullmatch(line):
            name = re.sub(r"\\(.)", lambda m: "\n" if m[1] == "n" else m[1], entry[3]) if entry[1] else entry[3]
            sums[name.removeprefix("./")] = entry[2].lower()
        elif line.strip():
            raise ArchiveError(
                f"{shown(path)}:{number}: this is not a checksum and a name; restore the list from a backup"
            )
    return sums
