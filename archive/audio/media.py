"""Finds the tapes and photos that records name, and remembers what is known of them."""

from __future__ import annotations

import hashlib
import json
import os
import unicodedata
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from archive.audio.ffmpeg import BadRecording, measure
from archive.errors import ArchiveError, cause_of
from archive.folder import Archive, file_stamp
from archive.saving import write_whole


class MediaNotFound(ArchiveError):
    pass


class Recording(NamedTuple):
    """`digest` is of the file's content, so one recording under two names is still one."""

    path: Path
    digest: str
    seconds: float
    channels: int


def find_media(archive: Archive, record: Path, name: str) -> Path:
    """The file that a record means. It has to lie inside the archive, or in a folder that the settings list."""
    parts = PureWindowsPath(name).parts if "\\" in name else Path(name).parts
    extra = archive.settings.media_folders
    for folder in (record.absolute().parent, archive.root / "audio", *extra, archive.root / "photos", archive.root):
        if found := _in_folder(folder, parts):
            if not is_inside(archive, found):
                raise MediaNotFound(
                    f"'{name}' is outside the archive; move it in, or list its folder under media-folders"
                )
            return found
    raise MediaNotFound(f"there is no file '{name}' beside the record or in the archive's audio folder")


def is_inside(archive: Archive, path: Path) -> bool:
    return any(
        path.resolve().is_relative_to(folder.resolve()) for folder in (archive.root, *archive.settings.media_folders)
    )


def _in_folder(folder: Path, parts: tuple[str, ...]) -> Path | None:
    """Letter case and accents' spelling may differ, as they can once an archive has moved between computers."""
    try:
        for part in parts:
            exact = folder / part
            alike = (
                [] if exact.exists() else [entry for entry in folder.iterdir() if _loose(entry.name) == _loose(part)]
            )
            folder = alike[0] if len(alike) == 1 else exact
        return folder.resolve() if folder.is_file() else None
    except (OSError, ValueError):
        return None


def _loose(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def recording_at(archive: Archive, path: Path) -> Recording:
    """Raises `BadRecording`. A file that has not changed is not read again."""
    note = archive.derived / "recordings" / f"{hashlib.sha256(os.fsencode(path)).hexdigest()[:24]}.json"
    try:
        stamp = file_stamp(path)
        with suppress(OSError, ValueError, TypeError, KeyError):
            known = json.loads(note.read_bytes())
            if known["stamp"] == stamp:
                return Recording(path, str(known["digest"]), float(known["seconds"]), int(known["channels"]))
        recording = Recording(path, digest_of(path), *measure(path))
    except OSError as error:
        raise BadRecording(path, f"cannot be read: {cause_of(error)}") from None
    with suppress(ArchiveError):  # The archive may be read-only.
        write_whole(note, json.dumps(recording._asdict() | {"path": "", "stamp": stamp}).encode(), sync=False)
    return recording
