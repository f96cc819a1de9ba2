"""A story or a hand as a sound file of its own, with the same silences and bleeps as the site."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from archive.audio.ffmpeg import BadRecording
from archive.audio.pcm import ENCODINGS, RATE, decoded, encode, segment
from archive.audio.timeline import Edits, Recording
from archive.audio.times import chosen_side
from archive.errors import Advice, ArchiveError, Choice, cause_of, shown
from archive.publish.plan import Planned, Tape, entry_for
from archive.store.files import replacing
from archive.store.folder import record_stem
from archive.store.session import Session
from engine.notation.record import Record
from engine.notation.statements import BLEEP, Line, Private
from engine.notation.text import HIDDEN_WORDS, fold
from engine.notation.timeline import Stretch, touches
from engine.wording import did_you_mean, listed

_FADE_MILLISECONDS = 400
_PEAK_DECIBELS = -1.5
# More than this only makes hiss loud.
_MOST_GAIN_DECIBELS = 24
_PIECE_SECONDS = 10


class Part(NamedTuple):
    recording: Recording
    edits: Edits
    stretch: Stretch


class Cut(NamedTuple):
    """What to cut: a story, a hand, or a stretch of one tape."""

    story: str | None = None
    hand: int | None = None
    since: float | None = None
    until: float | None = None
    tape: str | None = None


def make_clip(session: Session, cut: Cut, target: Path | None = None) -> Path:
    """Write a clip, named after what it is unless a `target` is given, and return its path."""
    record, stem = session.readable(), record_stem(session.path.name)
    if cut.story is not None:
        name, stretches = HIDDEN_WORDS.sub("", cut.story), story_stretches(record, cut.story)
    elif cut.hand is not None:
        name, stretches = f"{stem} hand {cut.hand}", hand_stretches(record, cut.hand)
    else:
        stretch = max(cut.since or 0, 0), math.inf if cut.until is None else cut.until
        name, stretches = f"{stem} clip", [(chosen_side(session, cut.tape).number, stretch)]
    target = target or Path("-".join(re.findall(r"\w+", name.lower()))[:80] + ".mp3")
    if target.exists():
        advice = f"{target} already exists, and was left alone; give the clip another name with "
        raise ArchiveError(Advice(advice, Choice("output")))
    write_clip(parts_of(entry_for(session.archive, session.path), stretches, are_stories=cut.story is not None), target)
    return target


def story_stretches(record: Record, title: str) -> list[tuple[int, Stretch]]:
    """Return each part of a story, with the number of its side."""
    timeline = record.timeline
    found = {story.title: parts for story in timeline.stories if (parts := [p for p in story.parts if p.time])}
    exact = [name for name in found if fold(name) == fold(title)]
    matching = exact or [name for name in found if fold(title) in fold(name)]
    if len(matching) != 1:
        stories_here = f"its stories are {listed(map(repr, matching or found))}" if found else "it has no timed stories"
        raise ArchiveError(
            f"no one story in this record is called '{title}'{did_you_mean(title, found)}; {stories_here}"
        )
    return sorted((timeline.side_of(part).number, timeline.reach(part)) for part in found[matching[0]])


def hand_stretches(record: Record, number: int) -> list[tuple[int, Stretch]]:
    """From the hand's first time to the next hand's, or else to the end of the tape."""
    hand = next((hand for hand in record.hands if hand.number == number), None)
    if hand is None:
        raise ArchiveError(f"this record has no hand {number}")
    first, last = hand.heading.number, max(line.number for line in (hand.heading, *hand.lines))
    stretches = []
    for side in record.timeline.sides:
        times = [(line.number, start) for line, start, _ in side.timed() if _is_at_its_place(line)]
        if own := [start for at, start in times if first <= at <= last]:
            until = min((start for at, start in times if at > last and start > max(own)), default=math.inf)
            stretches.append((side.number, (min(own), until)))
    if not stretches:
        raise ArchiveError(f"hand {number} has no times; add some with rummy audio mark")
    return stretches


def _is_at_its_place(line: Line) -> bool:
    return line.says is not BLEEP and not isinstance(line.says, Private)


def parts_of(entry: Planned, stretches: Sequence[tuple[int, Stretch]], *, are_stories: bool) -> list[Part]:
    """What the publication plan lets through of these stretches."""
    parts = []
    for number, (start, end) in stretches:
        tape = entry.tapes[number] if entry.tapes else Tape()
        # A record that is not published keeps what it has timed from other records, and not from itself.
        tape = replace(tape, silences=[s for s in tape.silences if s.is_marked or s.record != entry.path])
        if tape.withheld:
            raise ArchiveError(f"this recording is withheld, because {tape.withheld}")
        if tape.recording is None:
            raise ArchiveError(f"the recording of {shown(entry.path)} cannot be found or read; rummy check says more")
        end = min(end, tape.recording.seconds)
        if start >= end:
            raise ArchiveError("that stretch is not on the recording")
        is_silent = any(since <= start and end <= until for since, until in tape.edits.silences)
        if not is_silent and not (are_stories and touches(tape.private, start)):
            parts.append(Part(tape.recording, tape.edits, (start, end)))
    if not parts:
        raise ArchiveError("that is marked private, so there is nothing to put in a clip")
    return parts


def write_clip(parts: Sequence[Part], target: Path) -> None:
    """Levelled as a whole, with each part faded in and out. pydub is only ever given a few seconds at a time."""
    ending = target.suffix.lower()
    if ending not in ENCODINGS:
        raise ArchiveError(f"a clip's name has to end in {listed(ENCODINGS, 'or')}")
    channels = max(part.recording.channels for part in parts)
    try:
        _write(parts, channels, target)
    except (BadRecording, OSError) as error:
        if isinstance(error, BadRecording) and error.path in [part.recording.path for part in parts]:
            raise
        cause = cause_of(error) if isinstance(error, OSError) else f"it {error.cause}"
        raise ArchiveError(
            f"{shown(target)} could not be written, and is not there ({cause}); is the disk full?"
        ) from None


def _write(parts: Sequence[Part], channels: int, target: Path) -> None:
    with TemporaryFile() as raw:
        sizes, peak = [], -math.inf
        for recording, edits, stretch in parts:
            before = raw.tell()
            for piece in decoded(recording, edits, stretch, _PIECE_SECONDS):
                sound = segment(piece, recording.channels).set_channels(channels)
                peak = max(peak, sound.max_dBFS)
                raw.write(sound.raw_data)
            sizes.append(raw.tell() - before)
        raw.seek(0)
        gain = min(_PEAK_DECIBELS - peak, _MOST_GAIN_DECIBELS)
        with replacing(target) as unfinished:
            encode(_finished(raw, sizes, channels, gain), channels, unfinished, target.suffix.lower())


def _finished(raw: IO[bytes], sizes: Sequence[int], channels: int, gain: float) -> Iterator[bytes]:
    piece_bytes = _PIECE_SECONDS * RATE * 2 * channels
    for size in sizes:
        left = size
        while left:
            # The last piece takes the remainder too, so that it is long enough for its fade.
            length = piece_bytes if left >= 2 * piece_bytes else left
            sound = segment(raw.read(length), channels).apply_gain(gain)
            if fade := min(_FADE_MILLISECONDS, len(sound) // 4):
                sound = sound.fade_in(fade) if left == size else sound
                sound = sound.fade_out(fade) if left == length else sound
            left -= length
            yield sound.raw_data
