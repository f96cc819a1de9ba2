"""Zip files and shared files that were made earlier. No build mends them, so each says which are no longer right."""

from __future__ import annotations

import shutil
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from archive.errors import Advice, ArchiveError, Choice, Notice, shown
from archive.publish.audit import Auditor
from archive.store.caches import digest_of_text, recall, remember
from archive.store.files import write_whole
from archive.store.folder import Archive, file_stamp
from archive.store.sites import built_addresses

# The lists are kept through upgrades.
_EDITION = "handouts 1"
_SHARED, _PACKED = "shared", "packed"
_NAMED_BY_CONTENT = ("pieces/", "sound/")


def _note(archive: Archive, kind: str, file: Path, about: object) -> Path:
    """Return a folder for a copy of what the file holds."""
    folder = archive.derived / kind / digest_of_text(str(file.resolve()))
    remember(folder.with_suffix(".note"), (str(file.resolve()), file_stamp(file), about), _EDITION)
    return folder


def _still_there(archive: Archive, kind: str) -> Iterator[tuple[Path, Any, Path]]:
    """Yield each file that is as it was made, what was noted of it, and its folder. The app minds its own."""
    for note in sorted((archive.derived / kind).glob("*.note")):
        name, stamp, about = recall(note, _EDITION) or ("", None, None)
        if file_stamp(Path(name)) == stamp and not Path(name).is_relative_to(archive.derived.resolve()):
            yield Path(name), about, note.with_suffix("")
        else:
            shutil.rmtree(note.with_suffix(""), ignore_errors=True)
            with suppress(OSError):
                note.unlink()


def note_shared(archive: Archive, file: Path, record: Path, html: str, media: Iterable[str]) -> None:
    """`html` is the page before its sound and photos went in, as the audit can read it."""
    folder = _note(archive, _SHARED, file, (str(record.resolve()), list(media)))
    with suppress(ArchiveError):
        write_whole(folder / "page.html", html.encode(), sync=False)


def shared_file_warnings(auditor: Auditor, site: Path) -> Iterator[Notice]:
    """Yield a warning for each file that has something which the site, newly built, has not."""
    published = {str(entry.path.resolve()) for entry in auditor.plan.entries if entry.is_published}
    for file, (record, media), folder in _still_there(auditor.plan.archive, _SHARED):
        if record not in published or not built_addresses(site).issuperset(media) or auditor.finds(folder):
            yield Notice(
                # Its name may be a private story's title, and a preview leaves out what is quoted.
                f"'{shown(file)}' was made earlier, and holds something that is no longer published.",
                "warning",
                remedy="Delete it or share it again, and take down any copy that is on the web.",
            )


def note_packed(archive: Archive, file: Path, site: Path) -> None:
    _note(archive, _PACKED, file, str(site.resolve()))


def zip_warnings(archive: Archive, site: Path) -> Iterator[Notice]:
    for file, packed_from, _ in _still_there(archive, _PACKED):
        if packed_from == str(site.resolve()) and not _holds(file, site):
            yield Notice(
                f"{shown(file)} still has the site as it was, with any old passphrase or private part.",
                "warning",
                remedy=Advice("It must not be uploaded. Delete it, or build again with ", Choice("zip", shown(file))),
            )


def _holds(file: Path, site: Path) -> bool:
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(file) as packed:
        return built_addresses(site).issubset(packed.namelist()) and all(
            (site / each.filename).exists()
            if each.filename.startswith(_NAMED_BY_CONTENT)
            else zlib.crc32((site / each.filename).read_bytes()) == each.CRC
            for each in packed.infolist()
        )
    return False
