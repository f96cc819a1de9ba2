"""Measures a finished sound file, to see that its silences are silent and its bleeps are bleeps."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from archive.audio.ffmpeg import reading, running
from archive.audio.timeline import Edits
from engine.notation.timeline import Stretch, without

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
        for second, silent, bleeped in zip(count(), _by_second(silences), _by_second(bleeps), strict=False):
            if not (raw := ffmpeg.stdout.read(_RATE * 2 * _CHANNELS)):
                break
            for at in range(0, len(raw) - size + 1, size) if silent or bleeped else ():
                start = second + _SLICE * at / size
                sound = AudioSegment(raw[at : at + size], sample_width=2, frame_rate=_RATE, channels=_CHANNELS)
                if sound.max > _LOUDEST_SILENCE and (
                    _is_within(silent, start)
                    or (_is_within(bleeped, start) and sound.max > _PEAK_OF_A_TONE * sound.rms)
                ):
                    faults.append(start)
    return min(faults, default=None)


def _by_second(stretches: list[Stretch]) -> Iterator[list[Stretch]]:
    """Yield, for each second in turn, the stretches that have some of it."""
    to_come = sorted(stretches, reverse=True)
    begun: list[Stretch] = []
    for second in count():
        while to_come and to_come[-1][0] < second + 1:
            begun.append(to_come.pop())
        yield (begun := [stretch for stretch in begun if stretch[1] > second])


def _is_within(stretches: list[Stretch], start: float) -> bool:
    return any(since <= start and start + _SLICE <= until for since, until in stretches)
