"""Finds the tapes and photos that records name, and remembers what is known of them."""

from __future__ import annotations

from pathlib import Path, PureWindowsPath

from archive.audio.ffmpeg import BadRecording
from archive.audio.timeline import Recording, measure
from archive.caching import digest_of_text, recall, remember
from archive.errors import ArchiveError, cause_of
from archive.folder import Archive, file_stamp, loose_name

# Raise this when a file should be measured differently. Decoding a shelf of tapes is too slow to do at every upgrade.
_EDITION = "timeline 1"


class MediaNotFound(ArchiveError):
    pass


def find_media(archive: Archive, record: Path, name: str) -> Path:
    """The file that a record means. It has to lie inside the archive, or in a folder that the settings list."""
    parts = PureWindowsPath(name).parts if "\\" in name else Path(name).parts
    extra = archive.settings.media_folders
    root = archive.root if record.absolute().is_relative_to(archive.root) else archive.surroundings
    for folder in (record.absolute().parent, root / "audio", *extra, root / "photos", root):
        if found := _in_folder(folder, parts):
            if not is_inside(archive, found):
                raise MediaNotFound(
                    f"'{name}' is outside the archive; move it in, or list its folder under media-folders"
                )
            return found
    raise MediaNotFound(f"there is no file '{name}' beside the record or in the archive's audio folder")


def is_inside(archive: Archive, path: Path) -> bool:
    folders = (archive.surroundings, *archive.settings.media_folders)
    return any(path.resolve().is_relative_to(folder.resolve()) for folder in folders)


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


def _note_of(archive: Archive, path: Path) -> Path:
    return archive.derived / "recordings" / digest_of_text(str(path))


def remember_recording(archive: Archive, recording: Recording, stamp: str) -> None:
    remember(_note_of(archive, recording.path), (stamp, *recording[1:]), _EDITION)


def recording_at(archive: Archive, path: Path) -> Recording:
    """Raises `BadRecording`. A file that has not changed is not read again."""
    stamp = file_stamp(path)
    if (known := recall(_note_of(archive, path), _EDITION)) and known[0] == stamp:
        return Recording(path, *known[1:])
    try:
        recording = measure(path)
    except OSError as error:
        raise BadRecording(path, f"cannot be read: {cause_of(error)}") from None
    remember_recording(archive, recording, stamp)
    return recording
