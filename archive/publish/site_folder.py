"""The folder that a site is built in. Only files that a build put there are ever replaced or removed."""

from __future__ import annotations

import filecmp
import hashlib
import os
import shutil
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath

from archive.errors import Advice, ArchiveError, Choice, Notice, Progress, cause_of, shown
from archive.pages.published import Files
from archive.store.files import locked, patiently, replacing, write_whole
from archive.store.sites import SITE_MANIFEST, addresses_in, built_addresses, is_built_site, refuse_inside_site
from engine.wording import counted, listed

_HEADING = "# The files that rummy build made here. It replaces or removes these, and no others."
_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")
# These tell a host how to serve a site, and say nothing of what is in it.
_FOR_THE_HOST = ("CNAME", ".nojekyll", ".htaccess", "_headers", "robots.txt", ".git", ".gitignore", ".gitattributes")
_MOST_NAMED = 5
_MOST_FILES_DROPPED = 1000


class SiteFolder:
    """A file is listed in the manifest before it is written, so an interrupted build leaves nothing unaccounted for."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._manifest = path / SITE_MANIFEST
        self._kept: set[str] = set()
        self._removed: dict[str, tuple[bytes, int]] = {}  # each one's digest, and when it was last changed
        self._refuse_if_someone_elses()
        # A build that was killed can leave a copy of the manifest, whose addresses give away stories' titles.
        self.built = built_addresses(path) | {litter.name for litter in path.glob(".*.saving")}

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

    def litter(self) -> list[str]:
        """Return what file managers leave, which has the names of files and small copies of pictures."""
        return [address for address in addresses_in(self.path) if PurePosixPath(address).name in _LITTER]

    def strays(self) -> list[str]:
        """Return the files that no build made, and that no host needs."""
        return sorted(set(addresses_in(self.path)) - self.built - {SITE_MANIFEST, *_FOR_THE_HOST})

    def remove_empty_folders(self) -> None:
        for folder in sorted(self.path.glob("[!.]*/**/"), reverse=True):
            with suppress(OSError):
                folder.rmdir()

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


def remove_old_zip(target: Path, site: Path) -> None:
    """One that a failed build left in place might be uploaded, with what is now private."""
    refuse_inside_site(target)
    if target.resolve().is_relative_to(site.resolve()):
        raise ArchiveError(f"{shown(target)} would be inside the site that it packs; put it beside that folder")
    is_ours = not target.exists()
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(target) as old:
        is_ours = SITE_MANIFEST in old.namelist()
    if not is_ours:
        raise ArchiveError(f"{shown(target)} already exists, and is not a site, so it was left alone")
    target.unlink(missing_ok=True)


def pack(site: Path, target: Path, progress: Progress) -> int:
    """Write a site as a zip file with its first page at the top, as hosts want it. Return the number of files."""
    with locked(site, "site", wait=600):
        own = [name for name in _FOR_THE_HOST if (site / name).is_file() and not name.startswith(".git")]
        addresses = sorted(built_addresses(site).intersection(addresses_in(site)) | {SITE_MANIFEST, *own})
        with (
            progress("Packing", len(addresses)) as advance,
            replacing(target) as unfinished,
            zipfile.ZipFile(unfinished, "w", strict_timestamps=False) as packed,
        ):
            for address in addresses:
                is_dense = address.endswith((".bin", ".m4a", ".jpg"))
                packed.write(site / address, address, zipfile.ZIP_STORED if is_dense else zipfile.ZIP_DEFLATED)
                advance(1)
    return len(addresses)


def zip_advice(files: int) -> list[Notice]:
    too_many = (
        f"this has {files:,} files, and Cloudflare's upload page takes {_MOST_FILES_DROPPED:,}; Netlify's takes more"
    )
    return [Notice(too_many)] if files > _MOST_FILES_DROPPED else []
