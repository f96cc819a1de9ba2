"""Measures a finished sound file, to see that its silences are silent and its bleeps are bleeps."""

from __future__ import annotations

import math
from pathlib import Path

from archive.audio.ffmpeg import reading, running
from archive.audio.timeline import Edits
from engine.notation.timeline import touches, without

_RATE, _CHANNELS = 32_000, 2
_SLICE = 0.05
# An encoder smears each edge over a few hundredths of a second.
_EDGE = 0.1
_LOUDEST_SILENCE = 40
# A pure tone's peaks are 1.41 times its average level, and those of speech are much higher.
_PEAK_OF_A_TONE = 1.7


def first_fault(path: Path, edits: Edits) -> float | None:
    """Return the first time at which something can be heard that should not be. Raises `BadRecording`."""
    from archive.audio.pcm import AudioSegment  # pydub is only needed when there is new sound.

    silences = [(start + _EDGE * bool(start), end - _EDGE) for start, end in edits.silences]
    bleeps = [(start + _EDGE, end - _EDGE) for start, end in without(edits.bleeps, edits.silences)]
    last = max((end for _, end in (*silences, *bleeps)), default=0)
    if last <= 0:
        return None
    until = ["-t", str(last)] if last < math.inf else []
    size = round(_SLICE * _RATE) * 2 * _CHANNELS
    faults = []
    with running(
        [*reading(path), *until, "-f", "s16le", "-ar", str(_RATE), "-ac", str(_CHANNELS), "-"], path
    ) as ffmpeg:
        assert ffmpeg.stdout
        second = 0
        while raw := ffmpeg.stdout.read(_RATE * 2 * _CHANNELS):
            for at in range(0, len(raw) - size + 1, size) if touches([*silences, *bleeps], second, second + 1) else ():
                start = second + _SLICE * at / size
                sound = AudioSegment(raw[at : at + size], sample_width=2, frame_rate=_RATE, channels=_CHANNELS)
                if sound.max > _LOUDEST_SILENCE and (
                    _is_within(silences, start)
                    or (_is_within(bleeps, start) and sound.max > _PEAK_OF_A_TONE * sound.rms)
                ):
                    faults.append(start)
            second += 1
    return min(faults, default=None)


def _is_within(stretches: list[tuple[float, float]], start: float) -> bool:
    return any(since <= start and start + _SLICE <= until for since, until in stretches)
