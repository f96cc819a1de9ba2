"""A record's tapes: opening them, what is wrong with them, and attaching one."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from archive.audio.ffmpeg import BadRecording
from archive.audio.timeline import Recording, measure, recording_at, remember_recording
from archive.audio.times import is_named, moved_times
from archive.errors import Advice, ArchiveError, Choice, shown
from archive.store.folder import Archive, file_stamp
from archive.store.media import MediaNotFound, brought_in, find_media, name_for
from archive.store.session import Insert, Session
from engine.notation.record import Record
from engine.notation.spelling import spell
from engine.notation.statements import (
    BLEEP,
    Audio,
    Field,
    HandStart,
    Line,
    Photo,
    Players,
    Private,
    Publish,
    TitleLine,
    Turn,
    Winner,
)
from engine.notation.timeline import Side
from engine.notation.times import spell_time
from engine.problems import Code, Problem

# Players show whole seconds, rounded either way, so a time copied from the very end of a tape may overshoot.
_ROUNDING = 1.0
_OFFSET = Choice("offset")


def media_problems(archive: Archive, path: Path, record: Record) -> list[Problem]:
    problems: list[Problem] = []
    for side in record.timeline.sides:
        problems += side_problems(side, open_side(archive, path, side))
    for line in record.lines:
        if isinstance(line.says, Photo):
            try:
                find_media(archive, path, line.says.file)
            except MediaNotFound as missing:
                problems.append(line.problem(Code.BAD_AUDIO, str(missing), "warning"))
    return problems


def open_side(archive: Archive, record: Path, side: Side) -> Recording | Problem | None:
    """The side's recording, or why it cannot be used. None for the lines above the first `Audio:`."""
    if side.heading is None:
        return None
    try:
        return recording_at(archive, find_media(archive, record, side.file))
    except MediaNotFound as missing:
        return side.heading.problem(Code.BAD_AUDIO, str(missing), "warning")
    except BadRecording as bad:
        return side.heading.problem(Code.BAD_AUDIO, f"'{side.file}' {bad.cause}", "warning")


def recording_of(archive: Archive, record: Path, side: Side) -> Recording:
    """For a command that cannot do without it."""
    recording = open_side(archive, record, side)
    if recording is None:
        raise ArchiveError(f"{shown(record)} has no recording; add one with rummy audio attach")
    if isinstance(recording, Problem):
        raise ArchiveError(f"{shown(record)}:{recording.line}: {recording.message}")
    return recording


def is_past_the_end(time: float, recording: Recording) -> bool:
    return time > recording.seconds + _ROUNDING


def past_the_end(name: str, recording: Recording) -> str:
    return f"this is past the end of '{name}', which is {spell_time(round(recording.seconds, 1))} long"


def is_silencing(line: Line) -> bool:
    return line.says is BLEEP or isinstance(line.says, Private)


def side_problems(side: Side, recording: Recording | Problem | None) -> Iterator[Problem]:
    if isinstance(recording, Problem):
        yield recording
    last_play: tuple[Line, float] | None = None
    for line, start, end in side.timed():
        if isinstance(recording, Recording) and is_past_the_end(max(start, end or 0), recording):
            yield line.problem(Code.BAD_AUDIO, past_the_end(side.file, recording))
        elif recording is None and is_silencing(line):
            message = "no 'Audio:' line above says which recording this is on, so no sound at all will be published"
            yield line.problem(Code.BAD_AUDIO, message, "warning")
        elif isinstance(line.says, Turn | HandStart):
            if last_play and start < last_play[1]:
                message = f"play runs backwards here: line {last_play[0].number} was at {spell_time(last_play[1])}"
                yield line.problem(Code.BAD_AUDIO, message, "warning")
            last_play = line, start


def attach(session: Session, source: Path, offset: float) -> Iterator[str]:
    """Times that have no recording yet become this one's, moved by `offset`. Yields what was done, to tell the user."""
    archive, name, recording = session.archive, shown(session.path), measure(source)
    loose, *sides = session.readable().timeline.sides
    if any(is_named(archive, session.path, side.file, recording) for side in sides):
        if offset:
            raise ArchiveError(f"{name} already has this recording; to move its times, use rummy audio shift")
        yield f"{name} already has this recording."
        return
    has_times = any(loose.timed())
    if offset and not has_times:
        raise ArchiveError(Advice(f"{name} has no times waiting for a recording, so ", _OFFSET, " has nothing to move"))
    for line, start, end in loose.timed():
        if is_past_the_end(max(start, end or 0) + offset, recording):
            raise ArchiveError(Advice(f"{name}:{line.number}: {past_the_end(source.name, recording)}; check ", _OFFSET))
    moved = list(moved_times(session, loose, lambda time: time + offset)) if offset else []
    path = brought_in(archive, source, "audio", source.stem.lstrip(".") or "recording", " ({})")
    if path != source.resolve():
        yield f"Copied {source.name} to {shown(path)}"
    remember_recording(archive, recording._replace(path=path), file_stamp(path))
    after = _end_of_header(loose) if has_times or not sides else len(session.lines)
    yield session.apply(*moved, Insert(after, [spell(Audio(name_for(archive, session.path, path)))])).notice
    yield f"Attached {path.name} to {name}" + (f", and moved {len(moved)} times." if moved else ".")


def _end_of_header(side: Side) -> int:
    end = 0
    for line in side.lines:
        if line.time or not isinstance(line.says, Field | Players | Publish | TitleLine | Winner | None):
            break
        end = line.number if line.says else end
    return end
