"""What `rummy check` says of a record's tapes and photos."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from archive.audio.ffmpeg import BadRecording
from archive.audio.media import MediaNotFound, find_media, recording_at
from archive.audio.timeline import Recording
from archive.errors import ArchiveError, shown
from archive.folder import Archive
from engine.notation.record import Record
from engine.notation.statements import BLEEP, HandStart, Line, Photo, Private, Turn
from engine.notation.timeline import Side, sides_of
from engine.notation.times import spell_time
from engine.problems import Code, Problem

# Players show whole seconds, rounded either way, so a time copied from the very end of a tape may overshoot.
_ROUNDING = 1.0


def media_problems(archive: Archive, path: Path, record: Record) -> list[Problem]:
    problems: list[Problem] = []
    for side in sides_of(record.lines):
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
