"""A 30-second tape with a secret tone from 0:10 to 0:20, and a way to tell what a site gives away."""

import errno
import io
from pathlib import Path

import numpy
import pytest

from tests.tones import RATE, ffmpeg, published_bytes

SECRET, PUBLIC = 3000, 300


def tone(pitch, seconds, rate=44100):
    """ffmpeg's arguments for a tone. A little hiss makes each second of it unlike the others."""
    return ["-f", "lavfi", "-i", f"aevalsrc=0.4*sin({pitch}*2*PI*t)+0.0003*random(0):d={seconds}:s={rate}"]


def secret_tape(path, *options, starts=0):
    pitch = f"if(between(t+{starts}\\,10.2\\,19.8)\\,{SECRET}\\,{PUBLIC})"
    path.parent.mkdir(parents=True, exist_ok=True)
    ffmpeg("-itsoffset", starts, *tone(pitch, 30 - starts), *options, path)
    return path


def when_heard(path, pitch):
    """The start of each tenth of a second in which a pitch can be heard."""
    samples = numpy.frombuffer(ffmpeg("-i", path, "-f", "s16le", "-ar", RATE, "-ac", 1, "pipe:1"), numpy.int16)
    tenths = samples[: len(samples) // (RATE // 10) * (RATE // 10)].reshape(-1, RATE // 10)
    strength = abs(numpy.fft.rfft(tenths)[:, pitch // 10]) / tenths.shape[1]
    return [index / 10 for index in numpy.flatnonzero(strength > 200)]


def given_away(site):
    sounds = list(site.glob("sound/*"))
    found = {
        "words": b"zebra" in published_bytes(site).lower(),
        "sound": any(when_heard(sound, SECRET) for sound in sounds),
        "rest": any(when_heard(sound, PUBLIC) for sound in sounds),
    }
    return {kind for kind in found if found[kind]}


@pytest.fixture(scope="session")
def _secret_bytes(tmp_path_factory):
    return secret_tape(tmp_path_factory.mktemp("secret") / "a.wav", "-ar", RATE).read_bytes()


@pytest.fixture
def cassette(write, _secret_bytes):
    """An archive with settings, and the tape as `audio/a.wav`."""
    write("rummy.toml", "")
    return write("audio/a.wav", _secret_bytes)


def fill_the_disk(monkeypatch):
    """As on a real one, a file can still be made or emptied, but nothing can be put in it."""
    open_file = Path.open

    class Full(io.RawIOBase):
        def tell(self):
            return 0

        def write(self, content):
            if len(content):
                raise OSError(errno.ENOSPC, "No space left on device")
            return 0

    def opening(path, mode="r", *arguments, **options):
        file = open_file(path, mode, *arguments, **options)
        return file if mode[0] == "r" else file.close() or Full()

    monkeypatch.setattr(Path, "open", opening)
