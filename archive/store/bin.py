"""The bin: what was removed from an archive, and versions that gave way to others. Nothing empties it."""

from __future__ import annotations

import datetime
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from archive.errors import ArchiveError, shown
from archive.store.files import first_free, locked, patiently, write_whole
from archive.store.folder import record_stem

BIN_NAME = ".bin"
_LABEL = ".from.json"


class Binned(NamedTuple):
    file: Path  # in the bin
    name: str  # where it was, within the archive
    when: str
    why: str  # empty for something removed; otherwise this is a version of a file that is still there

    @property
    def id(self) -> str:
        return self.file.parent.name


def _new_place(root: Path, path: Path, why: str) -> Path:
    now = datetime.datetime.now()
    folder = root / BIN_NAME / f"{now:%Y-%m-%d-%H%M%S-%f}-{os.urandom(2).hex()}"
    label = {"name": path.relative_to(root).as_posix(), "when": f"{now:%Y-%m-%d %H:%M}", "why": why}
    write_whole(folder / _LABEL, json.dumps(label).encode())
    return folder / path.name


def move_to_bin(root: Path, path: Path) -> None:
    with locked(path):
        place = _new_place(root, path, "")
        patiently(lambda: path.rename(place))


def keep_version(root: Path, path: Path, content: bytes, why: str) -> None:
    write_whole(_new_place(root, path, why), content)


def bin_contents(root: Path) -> list[Binned]:
    """The latest comes first."""
    contents = []
    for label in sorted((root / BIN_NAME).glob(f"*/{_LABEL}"), reverse=True):
        with suppress(OSError, ValueError, KeyError, TypeError):
            said = json.loads(label.read_bytes())
            file, home = label.with_name(Path(said["name"]).name), (root / said["name"]).resolve()
            if file.is_file() and not file.is_symlink() and home.is_relative_to(root.resolve()):
                contents.append(Binned(file, said["name"], str(said["when"]), str(said["why"])))
    return contents


def find_in_bin(root: Path, binned_id: str) -> Binned:
    binned = next((each for each in bin_contents(root) if each.id == binned_id), None)
    if binned is None:
        raise ArchiveError(f"that is no longer in {shown(root / BIN_NAME)}")
    return binned


def restore(root: Path, binned_id: str) -> Path:
    """Put something back, and return where. A version changes places with the file; nothing else is replaced."""
    binned = find_in_bin(root, binned_id)
    home = root / binned.name
    with locked(home):
        if binned.why and home.is_file():
            keep_version(root, home, home.read_bytes(), "as it was before another version was put back")
        elif os.path.lexists(home):
            stem = record_stem(home.name) if record_stem(home.name) != home.name else home.stem
            home = home.with_name(
                first_free(
                    stem, home.name[len(stem) :], lambda name: not os.path.lexists(home.with_name(name)), " ({})"
                )
            )
        home.parent.mkdir(parents=True, exist_ok=True)
        patiently(lambda: binned.file.replace(home))
    with suppress(OSError):
        os.utime(home)  # So that the site is seen to be out of date.
        binned.file.with_name(_LABEL).unlink()
        binned.file.parent.rmdir()
    return home
