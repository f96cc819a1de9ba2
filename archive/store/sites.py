"""Telling a built site from the archive. Nothing in one is a record, and nothing unredacted is ever saved in one."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from archive.errors import ArchiveError, shown
from archive.store.settings import SETTINGS_NAME

SITE_MANIFEST = "rummy-site.txt"
SITE_LOCK, SITE_WORKER = "lock.json", "lock-worker.js"
ARCHIVE_LOCK = "rummy-lock.json"
DOWNLOAD_ENDING = ".rummy.txt"

_ADDRESSES = re.compile(
    r"(?:index|games|people|records|rules|search|stories)(?:\.\d+)?\.html|(?:assets|pad)/.+|data/(?:games|search)\.js"
    r"|(?:games|people|rules|stories|stories-by-\w+|years)/[a-z0-9_.-]+\.(?:html|js|rummy\.txt)"
    r"|(?:sound|photos|photos/small)/[0-9a-f]{20}(?:\.\d+)?\.(?:m4a|jpg)"
    r"|404\.html|lock\.json|lock-worker\.js|pieces/[0-9a-f]{32}\.bin"
)


def is_built_site(folder: Path) -> bool:
    """Return whether `rummy build` made this folder. Uploading or tidying one can lose its manifest."""
    with suppress(OSError):
        if (folder / SITE_MANIFEST).exists() or is_locked_site(folder):
            return True
        if (folder / SETTINGS_NAME).exists() or (folder / ".rummy").is_dir():
            return False  # An archive with a site's files spilled into it.
        with (folder / "data" / "search.js").open("rb") as data:
            return data.read(20).startswith(b"rummy.provide(")
    return False


def is_locked_site(folder: Path) -> bool:
    return os.path.exists(folder / SITE_WORKER)  # noqa: PTH110 (it does not raise for a folder that cannot be read)


def is_lone_pad(folder: Path) -> bool:
    """Return whether a built folder is `rummy pad`'s."""
    return "pad.css" in built_addresses(folder)


def is_download(path: Path) -> bool:
    """Return whether a file is a site's redacted record, as the page beside it shows."""
    if path.name.endswith(DOWNLOAD_ENDING):
        with suppress(OSError):
            page = path.with_name(path.name.removesuffix(DOWNLOAD_ENDING) + ".html")
            return f'games/{path.name}"'.encode() in page.read_bytes()
    return False


def addresses_in(site: Path) -> Iterator[str]:
    """Yield every file in a site's folder, whoever put it there, apart from those of a version control system."""
    folders = [""]
    while folders:
        folder = folders.pop()
        with suppress(FileNotFoundError, NotADirectoryError, PermissionError), os.scandir(site / folder) as entries:
            for entry in list(entries):
                if not (os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()):  # noqa: PTH112 (never raises)
                    yield folder + entry.name
                elif not entry.is_symlink() and entry.name not in (".git", ".hg", ".svn"):
                    folders.append(f"{folder}{entry.name}/")


def built_addresses(site: Path) -> set[str]:
    """Return the files that builds have put in a folder."""
    with suppress(FileNotFoundError, NotADirectoryError):
        lines = (site / SITE_MANIFEST).read_text("utf-8", errors="replace").splitlines()
        if listed := {line for line in lines if line and not line.startswith("#")}:
            return listed
    return set(filter(_ADDRESSES.fullmatch, addresses_in(site))) if is_built_site(site) else set()


def refuse_inside_site(path: Path) -> None:
    """Raise `ArchiveError` for a place in a built site, where a file would be uploaded just as it is."""
    place = path.resolve()
    if site := next(filter(is_built_site, (place, *place.parents)), None):
        raise ArchiveError(
            f"{shown(path)} is inside the built site {shown(site)}, where all is public and is replaced by the next "
            "build; work in the archive's own folder"
        )
