"""How loud a recording is, second by second, and what follows from that: which channels to hear, and how much gain."""

from __future__ import annotations

import math
import warnings
from array import array
from collections.abc import Sequence
from functools import cache
from statistics import median
from types import ModuleType

# Each way to make one channel of two, as the share of the left and of the right.
MIXES = {"left": (1, 0), "right": (0, 1), "both": (0.5, 0.5), "opposed": (0.5, -0.5)}
# Levels are in decibels below full scale.
TARGET = -18.0
SILENT = -96.0
_TOO_FAINT = -66.0
_STRIDE = 7  # Every seventh sample has the same power as all of them.
_CLICKS = 2  # so many of the loudest seconds may be only the deck's buttons
_STEADY = 4.0  # Hiss and hum vary by less than this, and talk by far more.
_DEAD = 24.0  # A channel so far below the other has nothing on it but crosstalk.
_CANCELLED = 6.0
_MOST_GAIN = 30.0
_MOST_RIDING = 18.0  # up or down from the gain for the whole
_SECONDS_AROUND = 7
_STEEPEST = 4.0  # decibels a second


@cache
def audioop() -> ModuleType:
    with warnings.catch_warnings(action="ignore"):  # Newer Pythons get it from audioop-lts.
        import audioop
    return audioop


def levels_of(second: bytes, channels: int) -> bytes:
    """Return a byte for each of the `MIXES`: how many half decibels it is below full scale."""
    frames = array("I" if channels == 2 else "H", second)[::_STRIDE].tobytes()
    mixed = [audioop().tomono(frames, 2, *shares) for shares in MIXES.values()] if channels == 2 else [frames]
    levels = bytes(round(-40 * math.log10(max(audioop().rms(sound, 2), 0.52) / 2**15)) for sound in mixed)
    return levels * (len(MIXES) // len(levels))


def decibels(levels: bytes, mix: str) -> list[float]:
    return [-level / 2 for level in levels[list(MIXES).index(mix if mix in MIXES else "both") :: len(MIXES)]]


def _loud(seconds: Sequence[float]) -> float:
    return sorted(seconds)[-1 - _CLICKS * (len(seconds) > 20 * _CLICKS)]


def noise_floor(seconds: Sequence[float]) -> float:
    """Return the level of the pauses, apart from any stretch of nothing at all before the tape starts or after it."""
    heard = [at for at, level in enumerate(seconds) if level > SILENT + 6]
    levels = sorted(seconds[heard[0] : heard[-1] + 1]) if heard else [SILENT]
    return levels[len(levels) // 10]


def is_lifeless(seconds: Sequence[float]) -> bool:
    return _loud(seconds) < max(noise_floor(seconds) + _STEADY, _TOO_FAINT)


def is_dead_beside(seconds: Sequence[float], other: Sequence[float]) -> bool:
    """Return whether a channel or a track has nothing to hear, where another has."""
    is_only_noise = is_lifeless(seconds) and not is_lifeless(other)
    return _loud(other) > _TOO_FAINT and (is_only_noise or _loud(seconds) < _loud(other) - _DEAD)


def best_mix(levels: bytes) -> str:
    """Mixing costs a little hiss, and dropping a channel could lose a voice, so in doubt both are kept."""
    left, right, both, opposed = (decibels(levels, mix) for mix in MIXES)
    if is_dead_beside(right, left) != is_dead_beside(left, right):
        return "left" if is_dead_beside(right, left) else "right"
    audible = [one - other for one, other in zip(both, opposed, strict=True) if max(one, other) > _TOO_FAINT]
    cancelled, added = (sum(sign * gap > _CANCELLED for gap in audible) for sign in (-1, 1))
    if cancelled <= len(audible) / 50:
        return "both"
    # One side of the cassette may be out of phase and the other not, and then either sum would lose one.
    return "opposed" if added <= len(audible) / 50 else "left" if _loud(left) >= _loud(right) else "right"


def gains(seconds: Sequence[float | None]) -> list[float]:
    """Return the gain for each second that brings talk to the target. None is a second that nobody will hear.

    It follows the median of the talk nearby, so a laugh does not duck it, and it holds through a pause.
    """
    heard = sorted(level for level in seconds if level is not None and level > _TOO_FAINT)
    if not heard:
        return [0.0] * len(seconds)
    loud, floor = heard[len(heard) * 9 // 10], noise_floor([level for level in seconds if level is not None])
    gate = max(min(floor + 2 * _STEADY, loud - 2 * _STEADY), loud - 30)
    talk = [level if level is not None and level > gate else None for level in seconds]
    usual = TARGET - median(level for level in talk if level is not None)
    wanted: list[float | None] = []
    for at, level in enumerate(talk):
        near = [each for each in talk[max(at - _SECONDS_AROUND, 0) : at + _SECONDS_AROUND + 1] if each is not None]
        is_talk = level is not None and len(near) > 2
        wanted.append(min(max(TARGET - median(near), usual - _MOST_RIDING), usual + _MOST_RIDING) if is_talk else None)
    ridden = [next((gain for gain in wanted if gain is not None), usual)]
    for gain in wanted:
        ridden.append(min(ridden[-1] if gain is None else gain, ridden[-1] + _STEEPEST, _MOST_GAIN))
    for at in reversed(range(1, len(seconds))):  # It is already down when something louder starts.
        ridden[at] = min(ridden[at], ridden[at + 1] + _STEEPEST)
    return ridden[1:]
