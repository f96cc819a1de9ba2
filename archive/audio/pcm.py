"""A reel as raw sound, a second at a time: silenced, mixed, cleaned, levelled, bleeped, spliced and encoded."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import IO

from archive.audio.ffmpeg import BadRecording, read_packets, running
from archive.audio.levels import MIXES, audioop, decibels, gains, noise_floor
from archive.audio.reels import CROSSFADE, FADE, KILOBITS_A_CHANNEL, Excerpt, Reel, Source
from archive.audio.timeline import RATE, SAMPLE_BYTES, Edits, heard, in_pieces, raw_format
from engine.notation.timeline import Stretch, merged, near

with warnings.catch_warnings():
    # pydub warns on import of its regular expressions, of audioop, and that ffmpeg is not on the PATH.
    warnings.simplefilter("ignore")
    from pydub import AudioSegment
    from pydub.generators import Sine

__all__ = ["ENCODINGS", "RATE", "AudioSegment", "Stream", "encode", "rendered", "resampled", "segment"]

_ENCODER_SLACK = 0.25
_BLEEP_HERTZ = 1000
_BLEEP_DECIBELS = -16
_GAIN_STEPS_A_SECOND = 40
# Raw sound is kept this far down, so that a slap on the table reaches the limiter whole.
_HEADROOM = 12
_LIMITER = f"volume={_HEADROOM}dB,alimiter=limit=0.84:level=0:attack=2"
# Mains is 50 or 60 Hz. The notches are wide enough for a deck that ran a little fast, and too narrow to thin a voice.
_LESS_HUM = ",".join(["highpass=f=70", *(f"bandreject=f={f}:t=h:w=8" for f in (50, 60, 100, 120, 150, 180))])
_LESS_HISS = "afftdn=nr=10:nf={floor:.0f}"
# Browsers seek exactly in AAC and in constant-rate MP3, and up to half a minute out in variable-rate MP3.
ENCODINGS = {
    ".m4a": ["-c:a", "aac", "-aac_coder", "fast", "-movflags", "+faststart", "-f", "ipod"],
    ".mp3": ["-c:a", "libmp3lame", "-id3v2_version", "3", "-f", "mp3"],  # Windows shows no later kind of tag.
    ".wav": ["-f", "wav"],
}


def segment(raw: bytes, channels: int) -> AudioSegment:
    return AudioSegment(raw, sample_width=SAMPLE_BYTES, frame_rate=RATE, channels=channels)


class Stream:
    """Raw sound that is handed out by length, however it came."""

    def __init__(self, pieces: Iterable[bytes], channels: int) -> None:
        self._pieces, self._channels, self._held = iter(pieces), channels, b""

    def take(self, seconds: float) -> Iterator[bytes]:
        left = round(seconds * 1000) * (RATE // 1000) * SAMPLE_BYTES * self._channels
        while left > 0 and (held := self._held or next(filter(None, self._pieces), b"")):
            piece, self._held = held[:left], held[left:]
            left -= len(piece)
            yield piece

    def read(self, seconds: float) -> AudioSegment:
        return segment(b"".join(self.take(seconds)), self._channels)

    def drop(self, seconds: float) -> None:
        for _ in self.take(seconds):
            pass

    def finish(self) -> None:
        """Let whatever makes the sound come to its end, and raise if it has failed."""
        for _ in self._pieces:
            pass


def rendered(reel: Reel) -> Iterator[bytes]:
    """Yield a reel's sound. Nothing else reads a recording for others to hear, so nothing else can leak it."""
    for excerpt in reel.excerpts:
        yield from _spliced(excerpt, reel.channels, FADE * reel.is_faded)


def _spliced(excerpt: Excerpt, channels: int, fade: float) -> Iterator[bytes]:
    stream, reached = Stream(_treated(excerpt, channels), channels), excerpt.stretch[0]
    tail = None
    for start, end in excerpt.kept:
        stream.drop(start - reached)
        at_an_end = round(min(fade, (end - start) / 4), 3)
        lead = at_an_end if tail is None else CROSSFADE
        trail = at_an_end if end == excerpt.stretch[1] else CROSSFADE
        if head := stream.read(lead):
            joint = head.fade_in(len(head)) if tail is None else tail.append(head, min(len(tail), len(head)))
            yield joint.raw_data
        yield from stream.take(end - start - lead - trail)
        tail, reached = stream.read(trail), end
    stream.finish()
    if tail:
        yield tail.fade_out(len(tail)).raw_data


def _treated(excerpt: Excerpt, channels: int) -> Iterator[bytes]:
    """What is private goes before any filter can smear it, and again afterwards, so that its silence is clean."""
    source, edits = excerpt.source, Edits(*map(merged, excerpt.edits))
    first, unheard = round(excerpt.stretch[0] * RATE), Edits(merged([*edits.silences, *edits.bleeps]))
    seconds = heard(source.recording, excerpt.stretch, RATE)
    mixed: Iterator[bytes] = (_mixed(second, source, channels) for second in seconds)
    if source.less:
        cleaned = _filtered(_edited(mixed, first, channels, unheard), channels, ["-af", _cleaning(source)], source)
        mixed = in_pieces(cleaned, RATE * SAMPLE_BYTES * channels)
    return _edited(_levelled(mixed, gains(excerpt.levels()), channels), first, channels, edits)


def _mixed(raw: bytes, source: Source, channels: int) -> bytes:
    if source.recording.channels > source.channels:
        raw = audioop().tomono(raw, SAMPLE_BYTES, *MIXES[source.mix])
    return raw if source.channels == channels else bytes(segment(raw, 1).set_channels(channels).raw_data)


def _cleaning(source: Source) -> str:
    floor = min(max(noise_floor(decibels(source.recording.levels, source.mix)), -80), -20)
    return ",".join({"hum": _LESS_HUM, "hiss": _LESS_HISS.format(floor=floor)}[noise] for noise in source.less)


def _levelled(seconds: Iterable[bytes], gain_by_second: list[float], channels: int) -> Iterator[bytes]:
    step_bytes = RATE // _GAIN_STEPS_A_SECOND * SAMPLE_BYTES * channels
    wanted, gain = iter(gain_by_second), gain_by_second[0]
    for second in seconds:
        before, gain = gain, next(wanted, gain)
        size = len(second) if gain == before else step_bytes
        yield b"".join(
            segment(second[at : at + size], channels)
            .apply_gain(before + (gain - before) * at / len(second) - _HEADROOM)
            .raw_data
            for at in range(0, len(second), size)
        )


def _edited(pieces: Iterable[bytes], first: int, channels: int, edits: Edits) -> Iterator[bytes]:
    frame_bytes = SAMPLE_BYTES * channels
    for piece in pieces:
        frames = len(piece) // frame_bytes
        edited = bytearray(piece)
        for start, end in _overlaps(edits.bleeps, first, frames):
            wave = _one_wave(channels)
            phase, size = (first + start) * frame_bytes % len(wave), (end - start) * frame_bytes
            edited[start * frame_bytes : end * frame_bytes] = (wave * (size // len(wave) + 2))[phase : phase + size]
        for start, end in _overlaps(edits.silences, first, frames):
            edited[start * frame_bytes : end * frame_bytes] = bytes((end - start) * frame_bytes)
        yield bytes(edited)
        first += frames


def _overlaps(stretches: Sequence[Stretch], first: int, frames: int) -> Iterator[tuple[int, int]]:
    """The frames of a piece that each stretch covers, rounded outwards."""
    for start, end in near(stretches, (first - 1) / RATE, (first + frames + 1) / RATE):
        since, until = max(math.floor(start * RATE) - first, 0), math.ceil(min(end * RATE - first, frames))
        if since < until:
            yield since, until


@cache
def _one_wave(channels: int) -> bytes:
    tone = Sine(_BLEEP_HERTZ, sample_rate=RATE).to_audio_segment(1000 / _BLEEP_HERTZ, _BLEEP_DECIBELS - _HEADROOM)
    return bytes(tone.set_channels(channels).raw_data)


def _filtered(pieces: Iterable[bytes], channels: int, options: Sequence[str], source: Source) -> Iterator[bytes]:
    def feed(pipe: IO[bytes]) -> None:
        with suppress(BrokenPipeError), pipe:
            pipe.writelines(pieces)

    command = [*raw_format(channels), "-i", "pipe:0", *raw_format(channels), *options, "pipe:1"]
    with ThreadPoolExecutor(1) as thread, running(command, source.recording.path, feed=True) as ffmpeg:
        assert ffmpeg.stdin and ffmpeg.stdout
        feeding, ffmpeg.stdin = thread.submit(feed, ffmpeg.stdin), None
        while piece := ffmpeg.stdout.read(RATE):
            yield piece
        feeding.result()


def resampled(reel: Reel, rate: int) -> Iterator[bytes]:
    """Yield a reel as one channel at a lower rate. pydub would fold the hiss above that rate down into the speech."""
    options = ["-af", _LIMITER, "-ar", str(rate), "-ac", "1"]
    return _filtered(rendered(reel), reel.channels, options, reel.excerpts[0].source)


def encode(
    pieces: Iterable[bytes], channels: int, target: Path, ending: str = ".m4a", tags: Mapping[str, str] | None = None
) -> None:
    """The encoder is only ever given raw sound, so none of the original's tags can come along."""
    no_tags = ["-map_metadata", "-1", "-fflags", "+bitexact", "-flags:a", "+bitexact"]
    own_tags = [part for key, text in (tags or {}).items() if text for part in ("-metadata", f"{key}={text}")]
    rate = f"{channels * (64 if ending == '.mp3' else KILOBITS_A_CHANNEL)}k"
    output = [*no_tags, *own_tags, "-af", _LIMITER, "-b:a", rate, *ENCODINGS[ending], f"file:{target.absolute()}"]
    size = 0
    with running([*raw_format(channels), "-i", "pipe:0", *output], target, feed=True) as ffmpeg:
        assert ffmpeg.stdin
        for piece in pieces:
            size += len(piece)
            ffmpeg.stdin.write(piece)
    # Some versions of ffmpeg report no error when the disk fills as they finish.
    if read_packets(target).seconds < size / (RATE * SAMPLE_BYTES * channels) - _ENCODER_SLACK:
        raise BadRecording(target, "was cut short")
