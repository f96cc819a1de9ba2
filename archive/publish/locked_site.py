"""A locked site: built and audited in the open among the archive's caches, and only then sealed into its folder."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from archive.errors import ArchiveError, Notice, Progress, shown
from archive.pages.lock_pages import (
    VISIT_SCRIPT,
    invitation,
    lock_files,
    visit_script,
    with_visit_script,
    worker_version,
)
from archive.publish.build import Built, build_held, holding
from archive.publish.lock import PIECE_BYTES, Keys, Sealed, keep_lock, keys_to, lock_of
from archive.publish.plan import make_plan
from archive.publish.redaction import redact_settings
from archive.publish.site_folder import SiteFolder
from archive.publish.withdrawal import open_copy_of, set_aside
from archive.store.caches import recall, remember
from archive.store.folder import Archive, file_stamp
from archive.store.sites import ARCHIVE_LOCK, SITE_LOCK, built_addresses, is_built_site, is_locked_site
from engine.wording import counted


class _Done(NamedTuple):
    """A file that was sealed, and the stamps by which to know that it need not be again."""

    stamp: str
    sealed: Sealed
    pieces: dict[str, str]


def build_locked(archive: Archive, output: Path, keys: Keys, progress: Progress, only: Path | None = None) -> Built:
    """If this raises, the folder is left with nothing of the site in it."""
    with holding(archive, output):
        site = SiteFolder(output)
        notices = list(_remember_lock(archive, keys))
        try:
            # With its lock file gone, what is left cannot be opened until the build is whole.
            site.withdraw(name for name in site.built if not name.startswith("pieces/"))
            notices += _clear_of_others(archive, site)
            site.write(lock_files(""))
            copy = open_copy_of(archive, output)
            built = build_held(archive, copy, progress, only)
            site.write(lock_files(redact_settings(archive.settings, built.hidden_names).lock_title))
            _seal(copy, site, keys, progress)
            site.finish()
        except BaseException:
            with suppress(ArchiveError, OSError):
                site.remove(site.built - lock_files("").keys())
            raise
    usual = archive.root / "site"
    if is_built_site(usual) and not is_locked_site(usual) and (usual / "index.html").exists():
        notices.append(Notice(f"{shown(usual)} was built with no lock, so do not upload that one", "warning"))
    return built._replace(notices=[*built.notices, *notices])


def _remember_lock(archive: Archive, keys: Keys) -> Iterator[Notice]:
    try:
        keep_lock(archive, keys.lock)
    except ArchiveError as error:
        yield Notice(f"{error}. Without {ARCHIVE_LOCK}, a build in another folder will not know to lock it", "warning")


def _clear_of_others(archive: Archive, site: SiteFolder) -> Iterator[Notice]:
    """What no build made would be readable, and may be the only copy of something."""
    site.remove(site.litter())
    if moved := [set_aside(archive, site.path / address) for address in site.strays()]:
        place = shown(moved[0].parent)
        yield Notice(f"{counted(len(moved), 'file')} in the site's folder could not be locked, and went to {place}")
        site.remove_empty_folders()
    if (site.path / ".git").exists():
        yield Notice(f"{shown(site.path / '.git')} keeps every earlier version, locked or not", "warning")


def _seal(copy: Path, site: SiteFolder, keys: Keys, progress: Progress) -> None:
    def sealed_file(address: str, content: bytes) -> _Done:
        sealed = keys.describe(address, content)
        site.write(pieces := dict(keys.pieces(address, sealed, content)))
        return _Done(file_stamp(copy / address), sealed, {name: file_stamp(site.path / name) for name in pieces})

    note, addresses = copy.with_suffix(".sealed"), sorted(built_addresses(copy))
    known: dict[str, _Done] = (recall(note) or {}).get(keys.lock, {})
    done = {
        address: old
        for address in addresses
        if (old := known.get(address))
        and old.stamp == file_stamp(copy / address)
        and all(file_stamp(site.path / name) == stamp for name, stamp in old.pieces.items())
    }
    site.keep({name for old in done.values() for name in old.pieces})
    with progress("Locking", len(addresses) - len(done)) as advance:
        for address in (address for address in addresses if address not in done):
            done[address] = sealed_file(address, with_visit_script(address, (copy / address).read_bytes()))
            advance(1)
    remember(note, {keys.lock: done})
    files = {address: done[address].sealed for address in addresses}
    files[VISIT_SCRIPT] = sealed_file(VISIT_SCRIPT, visit_script()).sealed
    index = sealed_file("", json.dumps(files, separators=(",", ":")).encode()).sealed
    lock_file = {
        **keys.lock._asdict(),
        "piece": PIECE_BYTES,
        "worker": worker_version(),
        "index": keys.seal("index", json.dumps(index).encode()).hex(),
    }
    # So that a damaged one is not taken for a wrong passphrase.
    digest = hashlib.sha256(" ".join(map(str, lock_file.values())).encode()).hexdigest()
    site.write({SITE_LOCK: json.dumps(lock_file | {"digest": digest}).encode()})


class Invitations:
    """Cards to print. Whatever is wrong, but for the passphrase, is raised before anyone has to type that."""

    def __init__(self, archive: Archive, site: Path, address: str) -> None:
        if (lock := lock_of(archive, site)) is None:
            raise ArchiveError("the cards are for a locked site, and this one has not been locked")
        self.lock, self._address = lock, address
        self._title = redact_settings(archive.settings, make_plan(archive).names).title
        self._blank = invitation(self._title, address, "")

    def page(self, passphrase: str) -> str:
        """With no passphrase, the cards have a line to write it on."""
        if not passphrase:
            return self._blank
        if not keys_to(self.lock, passphrase):
            raise ArchiveError("that is not the site's passphrase")
        return invitation(self._title, self._address, passphrase)
