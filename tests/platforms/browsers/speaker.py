"""A sound card with nothing plugged in but a recorder, so that a test hears what a browser really plays."""

import wave
from itertools import groupby

from tests.tones import BLEEP, RATE, SECONDS, Heard, make_tape, tone_at

SOUNDS = {BLEEP: "bleep"} | {tone_at(second): second for second in range(SECONDS)}
STEP = 0.05


def make_long_tape(path, rounds):
    return make_tape(path, "-af", f"aloop=loop={rounds - 1}:size={SECONDS * RATE}")


class Speaker:
    def __init__(self, recording):
        self.recording, self.since = recording, 0

    def forget(self):
        self.since = self.recording.stat().st_size // 2 * 2

    def played(self):
        """Return which seconds of the tape of tones have sounded, in order, since it last forgot."""
        with wave.open(str(path := self.recording.with_suffix(".wav")), "wb") as lately:
            lately.setparams((1, 2, RATE, 0, "NONE", ""))
            lately.writeframes(self.recording.read_bytes()[self.since :])
        heard = Heard(path)
        times = [step * STEP for step in range(1, int(heard.seconds / STEP) - 1)]
        pitches = [heard.pitch(time) for time in times if heard.loudest(time - 0.01, time + 0.01) > 200]
        # A click, or the edge of a neighbouring second, is over sooner than this.
        held = [pitch for pitch, steps in groupby(pitches) if len(list(steps)) >= 4]
        return [SOUNDS[pitch] for pitch, _ in groupby(held)]
