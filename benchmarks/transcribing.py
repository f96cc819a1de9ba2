"""Whisper's word error rate on the sample's made-up tapes, with hiss added. `WHISPER` names a model or its folder."""

from __future__ import annotations

import os
import re
import tempfile
from pathlib import Path

from archive.audio.ffmpeg import program
from archive.audio.labels import read_labels
from archive.store.resources import SAMPLE
from benchmarks._processes import RUMMY, run
from engine import parse
from engine.notation.statements import Speech

# Hiss as loud as this is about 15 dB below the voices, which is worse than most cassettes.
_HISS = "anoisesrc=a=0.02:seed=1:r=44100[hiss];[0]aresample=44100[talk];[talk][hiss]amix=duration=first:normalize=0"
_WIRINGS = {
    "no hiss": "anull",
    "hiss": _HISS,
    "hiss, and the channels out of phase": f"{_HISS},pan=stereo|c0=c0|c1=-1*c0",
}


def _words(text: str) -> list[str]:
    return re.findall("[a-z0-9']+", text.lower())


def _errors(said: list[str], heard: list[str]) -> int:
    """Return how many words have to be changed, added or taken out."""
    row = list(range(len(heard) + 1))
    for at, word in enumerate(said, 1):
        above, row = row, [at]
        for column, other in enumerate(heard):
            row.append(min(above[column] + (word != other), above[column + 1] + 1, row[-1] + 1))
    return row[-1]


def _transcribed(tape: Path, wiring: str) -> list[str]:
    with tempfile.TemporaryDirectory() as name:
        record = Path(name, "tape.rummy")
        record.write_text("Audio: tape.wav\n", "utf-8")
        run(program(), "-i", tape, "-filter_complex", wiring, Path(name, "tape.wav"))
        run(RUMMY, "audio", "transcribe", record, "--language", "en", "--model", os.environ.get("WHISPER", "base"))
        return [word for label in read_labels(Path(name, "tape.draft.vtt"), (), []) for word in _words(label.text)]


def main() -> None:
    sides = [side for path in SAMPLE.glob("*.rummy") for side in parse(path.read_text("utf-8")).timeline.sides[1:]]
    talk = {side.file: [line.says.text for line in side.lines if isinstance(line.says, Speech)] for side in sides}
    said = {file: _words(" ".join(texts)) for file, texts in talk.items()}
    total = sum(map(len, said.values()))
    for name, wiring in _WIRINGS.items():
        errors = sum(_errors(words, _transcribed(SAMPLE / "audio" / file, wiring)) for file, words in said.items())
        print(f"{name}: {errors} errors in {total} words ({errors / total:.1%})", flush=True)
