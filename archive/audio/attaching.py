"""Gives a record its recording."""

from __future__ import annotations

import filecmp
import shutil
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from archive.audio.checks import is_past_the_end, past_the_end
from archive.audio.media import MediaNotFound, find_media, is_inside, remember_recording
from archive.audio.retiming import move_times
from archive.audio.shifting import is_named
from archive.audio.timeline import measure
from archive.errors import ArchiveError, shown
from archive.folder import Archive, file_stamp
from archive.record_file import RecordFile
from archive.saving import replacing
from engine.notation.spelling import spell
from engine.notation.statements import Audio, Field, Players, Publish, TitleLine, Winner
from engine.notation.timeline import Side, sides_of


def attach(archive: Archive, file: RecordFile, source: Path, offset: float) -> Iterator[str]:
    """Times that have no recording yet become this one's, moved by `offset`. Gives what was done, to tell the user."""
    recording = measure(source)
    loose, *sides = sides_of(file.parse_readable().lines)
    if any(is_named(archive, file.path, side.file, recording) for side in sides):
        if offset:
            raise ArchiveError(
                f"{shown(file.path)} already has this recording; to move its times, use rummy audio shift"
            )
        yield f"{shown(file.path)} already has this recording."
        return
    has_times = any(loose.timed())
    if offset and not has_times:
        raise ArchiveError(f"{shown(file.path)} has no times waiting for a recording, so --offset has nothing to move")
    for line, start, end in loose.timed():
        if is_past_the_end(max(start, end or 0) + offset, recording):
            raise ArchiveError(
                f"{shown(file.path)}:{line.number}: {past_the_end(source.name, recording)}; check --offset"
            )
    moved = move_times(file, loose, lambda time: time + offset) if offset else 0
    path = source.resolve()
    if not is_inside(archive, path):
        path = _copy_in(source, archive.root / "audio")
        yield f"Copied {source.name} to {shown(path)}"
    remember_recording(archive, recording._replace(path=path), file_stamp(path))
    after = _end_of_header(loose) if has_times or not sides else len(file.lines)
    file.insert(after, spell(Audio(_name_for(archive, file.path, path))))
    yield file.save()
    yield f"Attached {path.name} to {shown(file.path)}" + (f", and moved {moved} times." if moved else ".")


def _end_of_header(side: Side) -> int:
    end = 0
    for line in side.lines:
        if line.time or not isinstance(line.says, Field | Players | Publish | TitleLine | Winner | None):
            break
        end = line.number if line.says else end
    return end


def _copy_in(source: Path, folder: Path) -> Path:
    """Never replaces a different file of the same name."""
    stem = source.stem.lstrip(".") or "recording"
    names = (f"{stem}{source.suffix}" if number == 1 else f"{stem} ({number}){source.suffix}" for number in count(1))
    target = next(
        folder / n for n in names if not (folder / n).exists() or filecmp.cmp(source, folder / n, shallow=False)
    )
    if not target.exists():
        with replacing(target) as unfinished:
            shutil.copy2(source, unfinished)
    return target.resolve()


def _name_for(archive: Archive, record: Path, path: Path) -> str:
    """The shortest name by which the record finds this very file."""
    for depth in range(1, len(path.parts) + 1):
        name = Path(*path.parts[-depth:]).as_posix()
        with suppress(MediaNotFound):
            if find_media(archive, record, name) == path:
                return name
    return path.as_posix()
