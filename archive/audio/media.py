"""Finds the tapes and photos that records name, and remembers what is known of them."""

from __future__ import annotations

import unicodedata
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from archive.audio.ffmpeg import BadRecording, Sound, measure
from archive.caching import digest_of_text, recall, remember
from archive.errors import ArchiveError, cause_of
from archive.folder import Archive, file_stamp


class MediaNotFound(ArchiveError):
    pass


class Recording(NamedTuple):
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
                []
                if exact.exists()
                else [entry for entry in folder.iterdir() if loose_name(entry.name) == loose_name(part)]
            )
            folder = alike[0] if len(alike) == 1 else exact
        return folder.resolve() if folder.is_file() else None
    except (OSError, ValueError):
        return None


def loose_name(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _note_of(archive: Archive, path: Path) -> Path:
    return archive.derived / "recordings" / digest_of_text(str(path))


def remember_sound(archive: Archive, path: Path, stamp: str, sound: Sound) -> None:
    remember(_note_of(archive, path), (stamp, sound))


def recording_at(archive: Archive, path: Path) -> Recording:
    """Raises `BadRecording`. A file that has not changed is not read again."""
    stamp = file_stamp(path)
    match recall(_note_of(archive, path)):
        case (known_stamp, Sound() as sound) if known_stamp == stamp:
            return Recording(path, *sound)
    try:
        sound = measure(path)
    except OSError as error:
        raise BadRecording(path, f"cannot be read: {cause_of(error)}") from None
    remember_sound(archive, path, stamp, sound)
    return Recording(path, *sound)
