"""A record's tapes: opening them, what is wrong with them, and attaching one."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from archive.audio.ffmpeg import BadRecording
from archive.audio.reels import Source
from archive.audio.timeline import Recording, recording_at, remember_recording
from archive.audio.times import is_named, moved_times, no_recording, without_overrun
from archive.errors import Advance, Advice, ArchiveError, Choice, ignore, shown
from archive.store.folder import Archive, file_stamp
from archive.store.media import MediaNotFound, brought_in, find_media, name_for
from archive.store.session import Edit, Insert, MarkPrivate, Replace, Session, edited
from engine.notation.parsing import parse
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
    Speech,
    TitleLine,
    Treatment,
    Turn,
    Winner,
)
from engine.notation.timeline import Side, Timeline
from engine.notation.times import spell_time
from engine.privacy.marks import marks_of, private_line
from engine.privacy.withheld import own_silences, withheld_lines
from engine.problems import Code, Problem
from engine.wording import counted

# Players show whole seconds, rounded either way, so a time copied from the very end of a tape may overshoot.
_ROUNDING = 1.0
_OFFSET = Choice("offset")
TO_OVERRULE = "Nothing need be done. If it sounds wrong, try a line such as 'Sound: both' below its 'Audio:' line."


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


def open_side(archive: Archive, record: Path, side: Side, advance: Advance = ignore) -> Recording | Problem | None:
    """The side's recording, or why it cannot be used. None for the lines above the first `Audio:`."""
    if side.heading is None:
        return None
    try:
        return recording_at(archive, find_media(archive, record, side.file), advance=advance)
    except MediaNotFound as missing:
        return side.heading.problem(Code.BAD_AUDIO, str(missing), "warning")
    except BadRecording as bad:
        return side.heading.problem(Code.BAD_AUDIO, f"'{side.file}' {bad.cause}", "warning")


def recording_of(archive: Archive, record: Path, side: Side, advance: Advance = ignore) -> Recording:
    """For a command that cannot do without it."""
    recording = open_side(archive, record, side, advance)
    if recording is None:
        raise no_recording(record)
    if isinstance(recording, Problem):
        raise ArchiveError(f"{shown(record)}:{recording.line}: {recording.message}")
    return recording


def source_of(archive: Archive, recording: Recording, treatments: Sequence[Treatment]) -> Source:
    """Return a recording as it measures best, but for what these `Sound:` lines say. The first to choose wins."""
    track = next((treatment.track - 1 for treatment in treatments if treatment.track), recording.track)
    if track != recording.track and track < recording.tracks:
        recording = recording_at(archive, recording.path, track)
    mix = next((treatment.channels for treatment in treatments if treatment.channels), recording.mix)
    less = {noise for treatment in treatments for noise in treatment.less}
    return Source(recording, mix, tuple(sorted(less, reverse=True)))


def source_for(archive: Archive, path: Path, record: Record, side: Side, advance: Advance = ignore) -> Source:
    treatments = [*side.treatments, *record.timeline.sides[0].treatments]
    return source_of(archive, recording_of(archive, path, side, advance), treatments)


def what_was_chosen(source: Source) -> str:
    """Return a sentence about a recording that is not heard in the usual way, or nothing."""
    if not (remarks := source.remarks):
        return ""
    return f"{shown(source.recording.path)} is played with {'; '.join(remarks)}"


def is_past_the_end(time: float, recording: Recording) -> bool:
    return time > recording.seconds + _ROUNDING


def past_the_end(name: str, recording: Recording) -> str:
    return f"this is past the end of '{name}', which is {spell_time(round(recording.seconds, 1))} long"


def is_silencing(line: Line) -> bool:
    return line.says is BLEEP or isinstance(line.says, Private)


def side_problems(side: Side, recording: Recording | Problem | None) -> Iterator[Problem]:
    if isinstance(recording, Problem):
        yield recording
    for line in side.lines:
        if isinstance(recording, Recording) and isinstance(line.says, Treatment) and line.says.track > recording.tracks:
            message = f"'{side.file}' has only {counted(recording.tracks, 'sound track')}, so this one is not used"
            yield line.problem(Code.BAD_AUDIO, message, "warning")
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


def attach(session: Session, source: Path, offset: float, from_line: int | None = None) -> Iterator[str | Advice]:
    """Give a record a recording, and yield what was done, to tell the user.

    The times from `from_line` to the end of its side become this one's, or else those that have no recording yet.
    They are moved by `offset`.
    """
    archive, name, recording = session.archive, shown(session.path), recording_at(session.archive, source)
    session.check_writable()
    timeline = session.readable().timeline if session.lines else Timeline([])
    loose, *sides = timeline.sides
    own = next((side for side in sides if is_named(archive, session.path, side.file, recording)), None)
    if own and from_line is None:
        if offset:
            raise ArchiveError(f"{name} already has this recording; to move its times, use rummy audio shift")
        yield f"{name} already has this recording."
        return
    if not (from_line or sides) and loose.lines:
        draft, told = without_overrun(session.record, loose, recording.seconds - offset)
        if told and any(start + offset > 0 for _, start, _ in parse("\n".join(draft)).timeline.sides[0].timed()):
            session.commit(draft)
            yield from told
            loose = (timeline := session.record.timeline).sides[0]
    taken = _lines_to_take(session, timeline, from_line, own) if from_line else loose
    has_times = any(taken.timed())
    if offset and not has_times:
        raise ArchiveError(Advice(f"{name} has no times waiting for a recording, so ", _OFFSET, " has nothing to move"))
    for line, start, end in taken.timed():
        if is_past_the_end(max(start, end or 0) + offset, recording):
            cause = f"{name}:{line.number}: {past_the_end(source.name, recording)}; check "
            other_side = ", or if the rest is on another side, attach that first with "
            raise ArchiveError(Advice(cause, _OFFSET, other_side, Choice("from-line", line.number)))
    moved = list(moved_times(session, taken, lambda time: time + offset)) if offset else []
    path = brought_in(archive, source, "audio", source.stem.lstrip(".") or "recording", " ({})")
    if path != source.resolve():
        yield f"Copied {source.name} to {shown(path)}"
    remember_recording(archive, recording._replace(path=path), file_stamp(path))
    heading, was_new = spell(Audio(name_for(archive, session.path, path))), not session.exists
    if from_line:
        yield from _take_over(session, taken, own, [*moved], heading, offset)
    else:
        after = _end_of_header(loose) if has_times or not sides else len(session.lines)
        yield session.apply(*moved, Insert(after, [heading])).notice
    done = f"Started {name}, with {path.name}" if was_new else f"Attached {path.name} to {name}"
    yield done + (f", and moved {len(moved)} times." if moved else ".")
    if chosen := what_was_chosen(source_of(archive, recording._replace(path=path), ())):
        yield f"{chosen}\n{TO_OVERRULE}"
    if sides and not from_line and not has_times and (restart := _where_times_restart(sides[-1])):
        hint = f"The times start again at line {restart}. If that is this side, attach it again with "
        yield Advice(hint, Choice("from-line", restart))


def _lines_to_take(session: Session, timeline: Timeline, first: int, own: Side | None) -> Side:
    if not 0 < first <= len(session.lines):
        raise ArchiveError(f"{shown(session.path)} has no line {first}")
    side = timeline.side_of(session.record.lines[first - 1])
    if side.heading and side.heading.number == first:
        raise ArchiveError(f"line {first} names a recording; give the first of the lines that are on the new one")
    if own and own.number != side.number + 1:
        raise ArchiveError(f"this recording starts at line {own.lines[0].number}, so it cannot take line {first}")
    return side._replace(lines=[line for line in side.lines if line.number >= first])


def _take_over(
    session: Session, taken: Side, own: Side | None, edits: list[Edit], heading: str, offset: float
) -> Iterator[str]:
    """Start a side above some lines. What was withheld stays so, and a private stretch goes on across the turn."""
    before, first = session.record, taken.lines[0].number
    marks = marks_of(before)
    withheld = withheld_lines(before, marks, own_silences(marks))
    above = [line for line in before.timeline.sides[taken.number].lines if line.number < first]
    ends = [
        (line.time.start, line.time.end or math.inf) for line in above if line.time and isinstance(line.says, Private)
    ]
    carried = [private_line((max(start + offset, 0), end + offset)) for start, end in ends if offset < 0 < end + offset]
    settings = [line for line in own.lines if line is own.heading or isinstance(line.says, Treatment)] if own else []
    new = [*([line.text for line in settings] or [heading]), *carried]
    draft = edited(session.lines, *edits, *(Replace(line.number, None) for line in settings), Insert(first - 1, new))
    after = parse("\n".join(draft))
    still = withheld_lines(after, marks_of(after), own_silences(marks_of(after)))
    shifted = (line.number + len(new) for line in taken.lines if line.number in withheld)
    uncovered = [number for number in shifted if number not in still]
    yield session.commit(edited(draft, *map(MarkPrivate, uncovered))).notice
    yield from (f"This goes on from the side before: {text}" for text in carried)
    yield from (f"Line {number} was withheld, so it is now marked (private)." for number in uncovered)
    for line in taken.lines:
        if is_silencing(line):
            number = line.number + len(new)
            yield f"Line {number} now silences this recording, and not the one before: {draft[number - 1].strip()}"


def _where_times_restart(side: Side) -> int:
    starts = [
        (line.number, start) for line, start, _ in side.timed() if isinstance(line.says, Turn | Speech | HandStart)
    ]
    return next((number for (_, last), (number, start) in pairwise(starts) if start < last / 2), 0)


def _end_of_header(side: Side) -> int:
    end = 0
    for line in side.lines:
        if line.time or not isinstance(line.says, Field | Players | Publish | TitleLine | Winner | None):
            break
        end = line.number if line.says else end
    return end
