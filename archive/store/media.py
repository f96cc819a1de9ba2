"""Finds the tapes and photos that records name, and remembers what is known of them."""

from __future__ import annotations

import filecmp
import os
import shutil
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from archive.errors import ArchiveError
from archive.store.files import clear_litter, first_free, locked, portable_name, replacing
from archive.store.folder import Archive, loose_name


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


def loose_file_name(name: str) -> str:
    """Return what is left to tell a file by when it cannot be found: its name, without any folders."""
    return loose_name(PureWindowsPath(name).name)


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


def brought_in(archive: Archive, source: Path, folder: str, stem: str, numbered: str = "-{}") -> Path:
    """Return a file's place in the archive, copying it to a folder there if need be, and never over another file."""
    if is_inside(archive, source) and not source.resolve().is_relative_to(archive.derived.resolve()):
        return source.resolve()
    home, wanted = archive.root / folder, Path(portable_name(stem + source.suffix))

    def is_free(name: str) -> bool:
        return not os.path.lexists(home / name) or filecmp.cmp(source, home / name, shallow=False)

    with locked(home, wait=600):  # Or two files of one name could both find it free.
        clear_litter(home)
        target = home / first_free(wanted.stem, wanted.suffix, is_free, numbered)
        if not target.exists():
            with replacing(target) as unfinished:
                shutil.copyfile(source, unfinished)
                with unfinished.open("ab") as file:
                    os.fsync(file.fileno())  # The original may be deleted as soon as this is said to be copied.
                shutil.copystat(source, unfinished)
    return target.resolve()


def name_for(archive: Archive, record: Path, file: Path) -> str:
    """Return the shortest name by which a record finds this very file."""
    for depth in range(1, len(file.parts)):
        with suppress(MediaNotFound):
            if find_media(archive, record, name := "/".join(file.parts[-depth:])) == file:
                return name
    return file.as_posix()
