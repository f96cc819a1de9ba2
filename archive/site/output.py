"""The folder that a site is built in. Only files that a build put there are ever replaced or removed."""

from __future__ import annotations

import filecmp
import shutil
from contextlib import suppress
from pathlib import Path, PurePosixPath

from archive.errors import ArchiveError, shown
from archive.resources import SITE_MANIFEST
from archive.saving import write_whole
from archive.site.published import Files

_HEADING = "# The files that rummy build made here. It replaces or removes these, and no others."
_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")


class SiteFolder:
    """A file is listed in the manifest before it is written, so an interrupted build leaves nothing unaccounted for."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._manifest = path / SITE_MANIFEST
        self._kept: set[str] = set()
        self._listed: set[str] = set()
        self._refuse_if_someone_elses()
        if self._manifest.exists():
            lines = self._manifest.read_text("utf-8", errors="replace").splitlines()
            self._listed = {line for line in lines if line and not line.startswith("#")}

    def _refuse_if_someone_elses(self) -> None:
        is_someone_elses = self.path.is_dir() and any(entry.name not in _LITTER for entry in self.path.iterdir())
        if is_someone_elses and not self._manifest.exists():
            raise ArchiveError(
                f"{shown(self.path)} has other things in it, and was not made by rummy build, so it was left alone; "
                "name a new or empty folder with -o"
            )

    def _claim(self, addresses: set[str]) -> None:
        self._kept |= addresses
        if new := addresses - self._listed:
            self.path.mkdir(parents=True, exist_ok=True)
            with self._manifest.open("a", encoding="utf-8") as manifest:
                manifest.write("".join(f"\n{address}" for address in sorted(new)) + "\n")
            self._listed |= new

    def _make_room(self, address: str) -> Path:
        target = self.path / address
        target.parent.mkdir(parents=True, exist_ok=True)
        target.unlink(missing_ok=True)  # So that a link is replaced, and not written through.
        return target

    def write(self, files: Files) -> None:
        """A file that is already right is not touched, so that uploading the site again sends only what changed."""
        self._claim(set(files))
        for address, content in files.items():
            with suppress(OSError):
                if (self.path / address).read_bytes() == content:
                    continue
            self._make_room(address).write_bytes(content)

    def copy(self, address: str, source: Path) -> None:
        self._claim({address})
        target = self.path / address
        if not target.is_file() or not filecmp.cmp(source, target):
            shutil.copy2(source, self._make_room(address))

    def keep(self, addresses: set[str]) -> None:
        self._claim(addresses)

    def finish(self) -> None:
        """Removes whatever an earlier build made and this one did not."""
        root = self.path.resolve()
        for address in self._listed - self._kept:
            stale = self.path / address
            if ".." not in PurePosixPath(address).parts and stale.parent.resolve().is_relative_to(root):
                with suppress(FileNotFoundError, NotADirectoryError, IsADirectoryError):
                    stale.unlink()
                with suppress(OSError):
                    if stale.parent != self.path:
                        stale.parent.rmdir()
        write_whole(self._manifest, "\n".join([_HEADING, *sorted(self._kept), ""]).encode(), sync=False)
