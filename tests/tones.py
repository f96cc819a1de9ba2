"""Tapes made of known tones, and ways to hear what is on a published one."""

import math
import struct
import subprocess
from functools import cache

from archive.audio.ffmpeg import program

RATE = 8000
SECONDS = 12
BLEEP = 1000


def tone_at(second):
    """Each second of a tape has a pitch of its own, in hertz, and none is the bleep's."""
    return 1200 + 200 * second


@cache
def _tones():
    wave = (math.sin(2 * math.pi * tone_at(at // RATE) * at / RATE) for at in range(SECONDS * RATE))
    return struct.pack(f"<{SECONDS * RATE}h", *(round(12_000 * level) for level in wave))


def ffmpeg(*arguments, feed=b""):
    command = [program(), "-v", "error", "-y", *map(str, arguments)]
    return subprocess.run(command, input=feed, capture_output=True, check=True).stdout


def make_tape(path, *options):
    path.parent.mkdir(parents=True, exist_ok=True)
    ffmpeg("-f", "s16le", "-ar", RATE, "-i", "pipe:0", *options, "-ar", 44100, f"file:{path}", feed=_tones())
    return path


class Heard:
    def __init__(self, path):
        raw = ffmpeg("-i", f"file:{path}", "-f", "s16le", "-ar", RATE, "-ac", 1, "pipe:1")
        self.samples = struct.unpack(f"<{len(raw) // 2}h", raw)
        self.seconds = len(self.samples) / RATE

    def loudest(self, start, end):
        return max(map(abs, self.samples[round(start * RATE) : round(end * RATE)]))

    def is_silent(self, start, end):
        """But for the hundredths of a second over which an encoder smears an edge."""
        return self.loudest(start + 0.04, end - 0.04) < 20

    def pitch(self, time):
        """Which of the known pitches is strongest in the fiftieth of a second around a time."""
        window = self.samples[round((time - 0.01) * RATE) : round((time + 0.01) * RATE)]

        def strength(hertz):
            turn = 2j * math.pi * hertz / RATE
            return abs(sum(sample * math.e ** (turn * at) for at, sample in enumerate(window)))

        return max([BLEEP, *map(tone_at, range(SECONDS))], key=strength)


def published_bytes(site):
    """Every name and every byte of a built site."""
    files = [path for path in sorted(site.rglob("*")) if path.is_file()]
    return b"\n".join(str(path.relative_to(site)).encode() + b"\n" + path.read_bytes() for path in files)
