"""A 90-minute stereo cassette: a clip beside plain pydub, and a build beside a bare ffmpeg transcode."""

from __future__ import annotations

import os
import shutil
import tempfile
from pathlib import Path

from archive.audio.ffmpeg import program
from benchmarks._processes import RUMMY, python, run

_RECORD = """Title: A made-up tape
Audio: tape.mp3
@20:00-22:30 Private
@80:10-80:11 Bleep
@80:00-80:30 Story: Late in the tape
@30:00-36:00 Story: A long one
@31:00-31:20 Skip
@33:05-33:15 Skip
"""
# Hiss under a wavering tone, different on each side, so that the encoder has real work to do.
_SOUND = "anoisesrc=c=pink:a=0.1:seed=1[l];sine=220,tremolo=3,aresample=48000[r];[l][r]join=2:stereo,atrim=0:5400"
# `codec` keeps pydub from asking for ffprobe, which pip does not install.
_PLAIN_PYDUB = """from pydub import AudioSegment
AudioSegment.converter = {ffmpeg!r}
AudioSegment.from_file({tape!r}, codec="mp3")[4_800_000:4_830_000].export({clip!r})
"""


def make_cassette(tape: Path) -> None:
    run(program(), "-filter_complex", _SOUND, "-ar", "44100", "-q:a", "5", "-compression_level", "9", tape)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        archive, site = folder / "archive", folder / "site"
        archive.mkdir()
        tape, record = archive / "tape.mp3", archive / "tape.rummy"
        record.write_text(_RECORD, "utf-8")
        make_cassette(tape)

        plain = python(_PLAIN_PYDUB.format(ffmpeg=program(), tape=str(tape), clip=str(folder / "plain.mp3")))
        print(f"plain pydub, 30 s from minute 80: {plain.seconds:.1f} s, {plain.megabytes:,.0f} MB")
        for number, when in enumerate(("a tape never read before", "a tape already attached or checked")):
            clip = run(RUMMY, "audio", "clip", record, "--story", "late", "-o", folder / f"{number}.mp3")
            print(f"  clip of {when}: {clip.seconds:.2f} s, {plain.seconds / clip.seconds:.0f}x faster")

        shutil.rmtree(archive / ".rummy")
        bare = run(program(), "-i", tape, "-ac", "1", "-c:a", "aac", "-b:a", "48k", folder / "bare.m4a")
        first = run(RUMMY, "build", archive, "-o", site)
        ratio = first.seconds / bare.seconds
        print(f"first build, of a tape never read: {first.seconds:.1f} s, {ratio:.2f}x a bare transcode to mono AAC")
        largest = max(path.stat().st_size for path in site.rglob("*")) / 1e6
        print(f"  largest process {first.megabytes:.0f} MB, largest file {largest:.1f} MB")

        # With an ffmpeg that can only fail, the rebuild succeeds only if it does no audio work.
        (folder / "ffmpeg").write_text("#!/bin/sh\nexit 1\n")
        (folder / "ffmpeg").chmod(0o755)
        record.write_text(_RECORD + "> A new note.\n", "utf-8")
        again = run("env", f"PATH={folder}{os.pathsep}{os.environ['PATH']}", RUMMY, "build", archive, "-o", site)
        print(f"rebuild with no ffmpeg to run: {again.seconds:.2f} s, {len(list(site.glob('sound/*')))} sound files")
