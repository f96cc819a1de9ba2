"""A recording's one timeline: what a listener hears when it is played from its start.

Timestamps and indexes inside a file can restart, jump or lie, so a time is only ever a count of decoded samples, plus
the pauses during which a video runs on without sound. Marks, the site, clips and transcripts all go by this.
"""

from __future__ import annotations

import hashlib
import mmap
import re
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from archive.audio.ffmpeg import NOT_SOUND, BadRecording, Part, read_packets, reading, running
from archive.audio.levels import best_mix, decibels, is_dead_beside, is_lifeless, levels_of
from archive.errors import Advance, cause_of, ignore
from archive.store.caches import digest_of_text, recall, remember
from archive.store.folder import Archive, file_stamp
from engine.notation.timeline import Stretch

# Holds all that a cassette does, and encodes a quarter faster than 44,100.
RATE = 32_000
SAMPLE_BYTES = 2
_PRINT_BYTES = 8
_SHORTEST_PAUSE = 0.05
# Formats whose players go by timestamps. In the others, one frame of sound simply follows the last.
_TIMESTAMPED = ("asf", "avi", "dv", "flv", "matroska", "mov", "mpeg", "mpegts")
_OGG_FIRST_PAGE = re.compile(b"OggS\0\2" + bytes(8))
_FEWEST_SECONDS_ALIKE = 5
_MOST_TRACKS = 8
_FAINT_TRACK = -45
# Raise this when a file should be measured differently. Decoding a shelf of tapes is too slow to do at every upgrade.
_EDITION = "timeline 2"


class Recording(NamedTuple):
    path: Path
    digest: str  # of the undecoded sound alone, whatever the file's name or tags
    seconds: float
    channels: int
    pauses: tuple[tuple[int, int], ...]  # each after so many frames of sound, and so many frames long
    prints: bytes  # a short digest of each second of decoded sound
    levels: bytes  # of each such second, as `levels_of` gives them
    mix: str  # the best way to make one channel of it
    track: int  # which of the file's sound tracks this is, from 0
    tracks: int

    @property
    def frame_bytes(self) -> int:
        return SAMPLE_BYTES * self.channels

    @property
    def sound_seconds(self) -> float:
        return self.seconds - sum(length for _, length in self.pauses) / RATE

    def is_copy_of(self, other: Recording) -> bool:
        """Return whether both hold the same sound, though one may start late or stop early."""
        return self.digest == other.digest or self._starts_like(other)

    def shares_timeline(self, other: Recording) -> bool:
        """Return whether both have the same sound at every time."""
        slack = 1.0 if self._starts_like(other) else 2 * _SHORTEST_PAUSE
        return self.is_copy_of(other) and self.pauses == other.pauses and abs(self.seconds - other.seconds) <= slack

    def on(self, copy: Recording, stretch: Stretch) -> Stretch:
        """Return where a stretch of this recording is on a copy of it, erring on the wide side."""
        slack = 0.0 if self._starts_like(copy) else abs(self.sound_seconds - copy.sound_seconds)
        slack += 2 * _SHORTEST_PAUSE * (self.pauses != copy.pauses)
        start, end = (copy._time_of(self.sound_by(time)) for time in stretch)
        return max(round(start - slack, 3), 0) if stretch[0] else 0, round(end + slack, 3)

    def _starts_like(self, other: Recording) -> bool:
        # Tags at the end of a file can be decoded as a moment of noise, so the last seconds are not compared.
        length = min(len(self.prints), len(other.prints)) - 2 * _PRINT_BYTES
        if length < _FEWEST_SECONDS_ALIKE * _PRINT_BYTES or self.prints[:length] != other.prints[:length]:
            return False
        return self.prints[_PRINT_BYTES:length] != self.prints[: length - _PRINT_BYTES]  # Any two silences are alike.

    def sound_by(self, time: float) -> float:
        """Return how many seconds of sound have been heard by a time, which is less after a pause."""
        for after, length in self.pauses:
            if time > after / RATE:
                time = max(time - length / RATE, after / RATE)
        return time

    def _time_of(self, sound: float) -> float:
        return sound + sum(length for after, length in self.pauses if after / RATE <= sound) / RATE


def raw_format(channels: int) -> list[str]:
    return ["-f", "s16le", "-ar", str(RATE), "-ac", str(channels)]


def measure(path: Path, advance: Advance = ignore) -> Recording:
    """Return the first of a file's sound tracks that has something on it. Raises `BadRecording`."""
    best = _measure_track(path, 0, advance)
    for track in range(1, min(best.tracks, _MOST_TRACKS)):
        if is_lifeless(levels := decibels(best.levels, best.mix)) or max(levels) < _FAINT_TRACK:
            with suppress(BadRecording):
                other = _measure_track(path, track, advance)
                best = other if is_dead_beside(levels, decibels(other.levels, other.mix)) else best
    return best


def _measure_track(path: Path, track: int, advance: Advance) -> Recording:
    """Decode it from end to end, since no header can be trusted for its length."""
    parts = [read_packets(path, part, track) for part in _parts(path)]
    channels = max(part.channels for part in parts)
    size, prints, levels = 0, bytearray(), bytearray()
    with TemporaryDirectory() as folder:
        listing = Path(folder, "frames") if parts[0].format in _TIMESTAMPED else None
        for second in _seconds(path, track, channels, listing=listing):
            advance(1)
            size += len(second)
            prints += _print_of(second)
            levels += levels_of(second, channels)
        pauses = tuple(_pauses(listing)) if listing and size else ()
    if not size:
        raise BadRecording(path, NOT_SOUND)
    frames = size // (SAMPLE_BYTES * channels) + sum(length for _, length in pauses)
    digest, mix = " ".join(part.digest for part in parts), best_mix(bytes(levels))
    return Recording(
        path, digest, frames / RATE, channels, pauses, bytes(prints), bytes(levels), mix, track, parts[0].tracks
    )


def heard(recording: Recording, stretch: Stretch, piece_frames: int) -> Iterator[bytes]:
    """Yield a stretch of the timeline as raw sound, unedited, in pieces of a given length."""
    size = recording.frame_bytes
    first, last = (round(min(time, recording.seconds) * RATE) for time in stretch)
    second = 0 if recording.pauses else first // RATE
    with closing(_seconds_from(recording, second)) as seconds:
        sound = _between(_with_pauses(seconds, recording), (first - second * RATE) * size, (last - first) * size)
        yield from in_pieces(sound, piece_frames * size)


def _parts(path: Path) -> Sequence[Part | None]:
    """Ogg files can be chained end to end, and ffmpeg stops at the first one that is unlike the last."""
    with path.open("rb") as file:
        if file.read(4) != b"OggS":
            return [None]
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            firsts = [page.start() for page in _OGG_FIRST_PAGE.finditer(content)]
            # A file with several streams opens with a first page for each.
            starts = [at for at in firsts if not at or content.rfind(b"OggS", 0, at) not in firsts]
            return list(zip(starts, [*starts[1:], len(content)], strict=True)) if len(starts) > 1 else [None]


def _seconds(path: Path, track: int, channels: int, *, seek: int = 0, listing: Path | None = None) -> Generator[bytes]:
    """Yield the decoded sound a second at a time. `listing` gets the timestamp of every frame."""
    # The picture is read along with it, or ffmpeg would start the clock at the first sound.
    picture = ["-map", "0:v:0?", "-map", f"0:a:{track}", "-c", "copy", "-f", "null", "-"]
    extra = ["-map", f"0:a:{track}", "-f", "framecrc", f"file:{listing}", *picture] if listing else []

    def decode() -> Iterator[bytes]:
        for part in _parts(path):
            source = [*(["-ss", str(seek)] if seek else []), *reading(path, part, track)]
            with running(["-max_error_rate", "1", *source, *raw_format(channels), "pipe:1", *extra], path) as ffmpeg:
                assert ffmpeg.stdout
                while piece := ffmpeg.stdout.read(second_bytes):
                    yield piece

    second_bytes = RATE * SAMPLE_BYTES * channels
    yield from in_pieces(decode(), second_bytes)


def _seconds_from(recording: Recording, second: int) -> Generator[bytes]:
    """A seek is only a short cut: each second that it gives has to be the very one that was measured there."""
    what = recording.path, recording.track, recording.channels
    if second > 1:
        with suppress(BadRecording), closing(_seconds(*what, seek=second - 1)) as sought:
            for sound in islice(sought, 1, None):  # A decoder takes a moment to settle.
                if _print_of(sound) != recording.prints[second * _PRINT_BYTES :][:_PRINT_BYTES]:
                    break
                yield sound
                second += 1
    if second * _PRINT_BYTES < len(recording.prints):
        with closing(_seconds(*what)) as everything:
            yield from islice(everything, second, None)


def _print_of(second: bytes) -> bytes:
    return hashlib.sha256(second).digest()[:_PRINT_BYTES]


def _pauses(listing: Path) -> Iterator[tuple[int, int]]:
    tick = sound = paused = 0.0
    with listing.open(encoding="ascii", errors="replace") as lines:
        for line in lines:
            if base := re.match(r"#tb 0: (\d+)/(\d+)", line):
                tick = int(base[1]) / int(base[2])
            elif not line.startswith("#"):
                stamp, length = (int(cell) * tick for cell in line.split(",")[2:4])
                late = stamp - sound - paused
                if late > _SHORTEST_PAUSE:
                    yield round(sound * RATE), round(late * RATE)
                if abs(late) > _SHORTEST_PAUSE:  # A clock that goes back starts again there, and no sound is lost.
                    paused += late
                sound += length


def _with_pauses(sound: Iterable[bytes], recording: Recording) -> Iterator[bytes]:
    size = recording.frame_bytes
    waiting = list(reversed(recording.pauses))
    done = 0
    for piece in sound:
        while waiting and (before := waiting[-1][0] * size - done) < len(piece):
            _, length = waiting.pop()
            yield piece[:before]
            yield from (bytes(min(RATE, length - at) * size) for at in range(0, length, RATE))
            piece, done = piece[before:], done + before
        yield piece
        done += len(piece)


def _between(pieces: Iterable[bytes], skipped: int, length: int) -> Iterator[bytes]:
    for piece in pieces:
        wanted = piece[skipped : skipped + length]
        skipped, length = max(skipped - len(piece), 0), length - len(wanted)
        yield wanted
        if not length:
            return


def in_pieces(sound: Iterable[bytes], size: int) -> Iterator[bytes]:
    held = bytearray()
    for piece in sound:
        held += piece
        while len(held) >= size:
            yield bytes(held[:size])
            del held[:size]
    if held:
        yield bytes(held)


def _note_of(archive: Archive, path: Path, track: int | None = None) -> Path:
    return archive.derived / "recordings" / digest_of_text(str(path), *([] if track is None else [str(track)]))


def remember_recording(archive: Archive, recording: Recording, stamp: str, track: int | None = None) -> None:
    remember(_note_of(archive, recording.path, track), (stamp, *recording[1:]), _EDITION)


def recording_at(archive: Archive, path: Path, track: int | None = None, advance: Advance = ignore) -> Recording:
    """Raises `BadRecording`. A file that has not changed is not read again."""
    stamp = file_stamp(path)
    if (known := recall(_note_of(archive, path, track), _EDITION)) and known[0] == stamp:
        return Recording(path, *known[1:])
    try:
        recording = measure(path, advance) if track is None else _measure_track(path, track, advance)
    except OSError as error:
        raise BadRecording(path, f"cannot be read: {cause_of(error)}") from None
    remember_recording(archive, recording, stamp, track)
    return recording


class Edits(NamedTuple):
    """What is taken out of a recording before anyone else hears it. Silence wins where it overlaps a bleep."""

    silences: tuple[Stretch, ...] = ()
    bleeps: tuple[Stretch, ...] = ()
