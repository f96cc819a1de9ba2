"""The folder that a site is built in. Only files that a build put there are ever replaced or removed."""

from __future__ import annotations

import filecmp
import hashlib
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath

from archive.errors import Advice, ArchiveError, Choice, cause_of, shown
from archive.pages.published import Files
from archive.store.files import patiently, write_whole
from archive.store.sites import SITE_MANIFEST, built_addresses, is_built_site
from engine.wording import counted, listed

_HEADING = "# The files that rummy build made here. It replaces or removes these, and no others."
_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")
_MOST_NAMED = 5


class SiteFolder:
    """A file is listed in the manifest before it is written, so an interrupted build leaves nothing unaccounted for."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._manifest = path / SITE_MANIFEST
        self._kept: set[str] = set()
        self._removed: dict[str, tuple[bytes, int]] = {}  # each one's digest, and when it was last changed
        self._refuse_if_someone_elses()
        self.built = built_addresses(path)

    def _refuse_if_someone_elses(self) -> None:
        is_someone_elses = self.path.is_dir() and any(entry.name not in _LITTER for entry in self.path.iterdir())
        if is_someone_elses and not is_built_site(self.path):
            raise ArchiveError(
                Advice(
                    f"{shown(self.path)} has other things in it, and was not made by rummy build, so it was "
                    "left alone; name a new or empty folder with ",
                    Choice("output"),
                )
            )

    def keep(self, addresses: set[str]) -> None:
        self._kept |= addresses
        if new := addresses - self.built:
            self.built |= new
            self.path.mkdir(parents=True, exist_ok=True)
            with self._manifest.open("a", encoding="utf-8") as manifest:
                manifest.write("".join(f"\n{a}" for a in sorted(new if manifest.tell() else self.built)) + "\n")

    def _list_again(self) -> None:
        write_whole(self._manifest, "\n".join([_HEADING, *sorted(self.built), ""]).encode(), sync=False)

    def _make_room(self, address: str) -> Path:
        target = self.path / address
        target.parent.mkdir(parents=True, exist_ok=True)
        target.unlink(missing_ok=True)  # So that a link is replaced, and not written through.
        return target

    def write(self, files: Files) -> None:
        """A file that is no different keeps its date, so that uploading the site again sends only what changed."""
        self.keep(set(files))
        for address, content in files.items():
            with suppress(OSError):
                if (self.path / address).read_bytes() == content:
                    continue
            target = self._make_room(address)
            target.write_bytes(content)
            if (old := self._removed.get(address)) and old[0] == hashlib.sha256(content).digest():
                os.utime(target, ns=(old[1], old[1]))

    def copy(self, address: str, source: Path) -> None:
        self.keep({address})
        target = self.path / address
        if not target.is_file() or not filecmp.cmp(source, target):
            shutil.copy2(source, self._make_room(address))

    def withdraw(self, addresses: Iterable[str]) -> None:
        """Remove files that may be written again. It needs no room on the disk."""
        addresses = list(addresses)
        for address in addresses:
            with suppress(OSError):
                if not address.startswith("sound/"):
                    path = self.path / address
                    self._removed[address] = hashlib.sha256(path.read_bytes()).digest(), path.stat().st_mtime_ns
        self.remove(addresses)

    def remove(self, addresses: Iterable[str]) -> None:
        """Remove all that can be removed, and then raise `ArchiveError` for any that cannot."""
        root = self.path.resolve()
        stuck: dict[str, OSError] = {}
        if not (addresses := set(addresses)):
            return
        for address in sorted(addresses):
            path = self.path / address
            if ".." in PurePosixPath(address).parts or not path.parent.resolve().is_relative_to(root):
                continue
            try:
                with suppress(FileNotFoundError, NotADirectoryError, IsADirectoryError):
                    path.unlink() if stuck else patiently(path.unlink)
            except OSError as error:
                stuck[address] = error
            for folder in PurePosixPath(address).parents[:-1]:
                with suppress(OSError):
                    (self.path / folder).rmdir()
        self.built -= addresses - stuck.keys()
        try:
            self._list_again()  # An address can give away a story's title.
        except ArchiveError:
            self._manifest.write_bytes(b"")  # This needs no room, and a site's files can be told without it.
        if stuck:
            named = [shown(self.path / address) for address in list(stuck)[:_MOST_NAMED]]
            others = [counted(len(stuck) - len(named), "other file")] if len(stuck) > len(named) else []
            raise ArchiveError(
                f"{listed([*named, *others])} could not be removed ({cause_of(next(iter(stuck.values())))}); "
                "close any program that has the site open, and build again"
            )

    def finish(self) -> None:
        """Remove whatever an earlier build made and this one did not."""
        self.remove(self.built - self._kept)
        self._list_again()
