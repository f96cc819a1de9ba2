"""Moves a recording's times in every record that uses it, in all of them or in none."""

from __future__ import annotations

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from archive.audio.ffmpeg import BadRecording
from archive.audio.media import MediaNotFound, find_media, recording_at
from archive.audio.retiming import move_times
from archive.audio.timeline import Recording
from archive.caching import digest_of_text
from archive.errors import ArchiveError, shown
from archive.folder import Archive, loose_name, survey
from archive.publication.requests import requests_of
from archive.record_file import RecordFile
from archive.saving import locked, write_whole
from engine.notation.timeline import sides_of

# While this file is in the archive, some records may have the old times and some the new, so no sound is published.
UNFINISHED_SHIFT = ".unfinished-shift.json"


def shift(archive: Archive, recording: Recording, move: Callable[[float], float]) -> dict[Path, int]:
    """Gives how many lines moved in each record."""
    with locked(archive.root, "shift"):
        files, moved = [], {}
        found = survey(archive.root)
        for path, why in found.unread.items():
            raise ArchiveError(f"{shown(path)}: {why}. Mend that first; nothing was changed")
        for path in found.records:
            requests = requests_of(path)
            names = [
                *(side.file for side in requests.sides),
                *(name for names in requests.maybe_named for name in names),
            ]
            if not requests.blind and not any(is_named(archive, path, name, recording) for name in names):
                continue
            if requests.fault:
                place = f"{shown(path)}:{requests.fault.line}"
                raise ArchiveError(f"{place}: {requests.fault.message}. Mend that first; nothing was changed")
            files.append(file := RecordFile.open(path))
            file.check_writable()
            sides = [side for side in sides_of(file.parse().lines) if is_named(archive, path, side.file, recording)]
            moved[path] = sum(move_times(file, side, move) for side in sides)
        pending = {archive.name_of(file.path): (digest_of_text(file.saved_text), file.lines) for file in files}
        write_whole(archive.root / UNFINISHED_SHIFT, json.dumps(pending).encode())
        finish_shift(archive)
    return moved


def finish_shift(archive: Archive) -> bool:
    """Saves what a shift has yet to save. False if none was under way."""
    journal = archive.root / UNFINISHED_SHIFT
    if not journal.exists():
        return False
    by_hand = f"check the times in those records, then delete {shown(journal)}"
    try:
        pending = {
            archive.root / name: (old, list(new)) for name, (old, new) in json.loads(journal.read_bytes()).items()
        }
    except (ValueError, TypeError, AttributeError):
        raise ArchiveError(f"a shift was interrupted, and its list of records is damaged; {by_hand}") from None
    for path in pending.keys() - archive.records():
        raise ArchiveError(
            f"{shown(path)} was renamed or removed while a shift was unfinished, so it may have the old times; "
            f"give it that name back and run this again, or {by_hand}"
        )
    for path, (old, new) in pending.items():
        file = RecordFile.open(path)
        if file.lines == new:
            continue
        if digest_of_text(file.text) != old:
            raise ArchiveError(f"{shown(path)} was edited while a shift was unfinished; {by_hand}")
        file.replace_all(dict(enumerate(new, 1)))
        file.save()
    journal.unlink()
    return True


def is_named(archive: Archive, record: Path, name: str, recording: Recording) -> bool:
    """Whether a name in a record means this recording, or a copy of it."""
    if not name:
        return False
    with suppress(MediaNotFound, BadRecording):
        return recording_at(archive, find_media(archive, record, name)).shares_timeline(recording)
    return loose_name(PureWindowsPath(name).name) == loose_name(recording.path.name)
