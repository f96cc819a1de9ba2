"""Raw sound in short pieces, with its private stretches silenced and its bleeps put in."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from archive.audio.ffmpeg import BadRecording, read_packets, running
from archive.audio.timeline import RATE, SAMPLE_BYTES, Edits, Recording, heard, raw_format
from engine.notation.timeline import Stretch

with warnings.catch_warnings():
    # pydub warns on import of its regular expressions, of audioop, and that ffmpeg is not on the PATH.
    warnings.simplefilter("ignore")
    from pydub import AudioSegment
    from pydub.generators import Sine

__all__ = ["ENCODINGS", "RATE", "AudioSegment", "decoded", "encode", "segment"]

_ENCODER_SLACK = 0.25
_BLEEP_HERTZ = 1000
_BLEEP_DECIBELS = -16
# Browsers seek exactly in AAC and in constant-rate MP3, and up to half a minute out in variable-rate MP3.
ENCODINGS = {
    ".m4a": ["-c:a", "aac", "-aac_coder", "fast", "-movflags", "+faststart", "-f", "ipod"],
    ".mp3": ["-c:a", "libmp3lame", "-f", "mp3"],
    ".wav": ["-f", "wav"],
}


def segment(raw: bytes, channels: int) -> AudioSegment:
    return AudioSegment(raw, sample_width=SAMPLE_BYTES, frame_rate=RATE, channels=channels)


def decoded(
    recording: Recording, edits: Edits, stretch: Stretch = (0, math.inf), piece_seconds: float = 5
) -> Iterator[bytes]:
    """A stretch of a recording, edited. Nothing else reads its sound, so nothing else can leak it."""
    first = round(stretch[0] * RATE)
    for piece in heard(recording, stretch, max(round(piece_seconds * RATE), 1)):
        yield _edited(piece, first, recording.channels, edits)
        first += len(piece) // recording.frame_bytes


def _edited(piece: bytes, first: int, channels: int, edits: Edits) -> bytes:
    frame_bytes = SAMPLE_BYTES * channels
    frames = len(piece) // frame_bytes
    edited = bytearray(piece)
    for start, end in _overlaps(edits.bleeps, first, frames):
        wave = _one_wave(channels)
        phase, size = (first + start) * frame_bytes % len(wave), (end - start) * frame_bytes
        edited[start * frame_bytes : end * frame_bytes] = (wave * (size // len(wave) + 2))[phase : phase + size]
    for start, end in _overlaps(edits.silences, first, frames):
        edited[start * frame_bytes : end * frame_bytes] = bytes((end - start) * frame_bytes)
    return bytes(edited)


def _overlaps(stretches: Sequence[Stretch], first: int, frames: int) -> Iterator[tuple[int, int]]:
    """The frames of a piece that each stretch covers, rounded outwards."""
    for start, end in stretches:
        since, until = max(math.floor(start * RATE) - first, 0), math.ceil(min(end * RATE - first, frames))
        if since < until:
            yield since, until


@cache
def _one_wave(channels: int) -> bytes:
    tone = Sine(_BLEEP_HERTZ, sample_rate=RATE).to_audio_segment(1000 / _BLEEP_HERTZ, volume=_BLEEP_DECIBELS)
    return bytes(tone.set_channels(channels).raw_data)


def encode(pieces: Iterable[bytes], channels: int, target: Path, ending: str = ".m4a") -> None:
    """The encoder is only ever given raw sound, so none of the original's tags can come along."""
    no_tags = ["-map_metadata", "-1", "-fflags", "+bitexact", "-flags:a", "+bitexact"]
    output = [*no_tags, "-b:a", "64k" if channels == 1 else "96k", *ENCODINGS[ending], f"file:{target.absolute()}"]
    size = 0
    with running([*raw_format(channels), "-i", "pipe:0", *output], target, feed=True) as ffmpeg:
        assert ffmpeg.stdin
        for piece in pieces:
            size += len(piece)
            ffmpeg.stdin.write(piece)
    # Some versions of ffmpeg report no error when the disk fills as they finish.
    if read_packets(target).seconds < size / (RATE * SAMPLE_BYTES * channels) - _ENCODER_SLACK:
        raise BadRecording(target, "was cut short")
