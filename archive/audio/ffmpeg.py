"""The one place that runs ffmpeg."""

from __future__ import annotations

import io
import re
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from archive.errors import ArchiveError, shown

# Only formats that hold their own sound. A playlist, whatever its name, could lead to any file or address.
_FORMATS = "aac,ac3,aiff,amr,asf,au,avi,caf,dv,flac,flv,matroska,mov,mp3,mpeg,mpegts,ogg,w64,wav,wv"
_DURATION_SLACK = 2.0
_RIFF_SLACK = 1024
# A camcorder's sound can start later than ffmpeg would look for it.
_PATIENCE = ("-analyzeduration", "120M", "-probesize", "100M")
NOT_SOUND = "is not a recording, or is too damaged to read"

# From one byte of a file to another.
Part = tuple[int, int]


class BadRecording(ArchiveError):
    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"{shown(path)} {cause}")
        self.path, self.cause = path, cause


class Packets(NamedTuple):
    """What can be told of a file's sound without decoding it."""

    digest: str
    seconds: float
    channels: int
    format: str
    tracks: int


@cache
def program() -> str:
    """The system's ffmpeg, or else the one that pip installed."""
    if found := shutil.which("ffmpeg"):
        return found
    import imageio_ffmpeg

    try:
        return str(imageio_ffmpeg.get_ffmpeg_exe())
    except RuntimeError:
        raise ArchiveError(
            "sound needs the program ffmpeg, which could not be found; install it and try again"
        ) from None


def reading(path: Path, part: Part | None = None, track: int = 0) -> list[str]:
    """The arguments that open one sound track of a recording. `file:` keeps any name from being an option or a URL."""
    limits = ["-protocol_whitelist", "file,subfile" if part else "file", "-format_whitelist", _FORMATS]
    within = "subfile,,start,{},end,{},,:".format(*part) if part else ""
    return [*limits, *_PATIENCE, "-i", f"{within}file:{path.absolute()}", "-map", f"0:a:{track}"]


@contextmanager
def running(arguments: Sequence[str], about: Path, *, feed: bool = False) -> Iterator[subprocess.Popen[bytes]]:
    """ffmpeg with its output piped, and with `feed` its input too. Raises `BadRecording` if it fails."""
    command = [program(), "-hide_banner", "-nostats", "-v", "error", "-y", *([] if feed else ["-nostdin"]), *arguments]
    source = subprocess.PIPE if feed else subprocess.DEVNULL
    with TemporaryFile() as log, subprocess.Popen(command, stdin=source, stdout=subprocess.PIPE, stderr=log) as process:
        try:
            yield process
        except BrokenPipeError:
            pass  # It stopped early, and its log says why.
        except BaseException:
            process.kill()
            raise
        process.communicate()
        if process.returncode:
            log.write(b"\n" * io.DEFAULT_BUFFER_SIZE)
            log.flush()  # On a full disk ffmpeg cannot even say so. This does, and the recording is not blamed.
            raise BadRecording(about, f"could not be converted: {_last_words(log)}")


def _last_words(log: IO[bytes]) -> str:
    log.seek(0)
    lines = log.read(100_000).decode(errors="replace").strip().splitlines()
    return re.sub(r"^\[.*?\] *", "", lines[-1]) if lines else "ffmpeg stopped without saying why"


def read_packets(path: Path, part: Part | None = None, track: int = 0) -> Packets:
    """Reads every packet, because the header of a variable-rate MP3 can be wrong by half."""
    output = ["-c", "copy", "-progress", "pipe:1", "-f", "hash", "pipe:1"]
    command = [program(), "-hide_banner", "-nostdin", "-nostats", *reading(path, part, track), *output]
    run = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=False)
    times = re.findall(r"^out_time_us=(\d+)", run.stdout, re.MULTILINE)
    digest = re.search(r"SHA256=([0-9a-f]{64})", run.stdout)
    if run.returncode or not digest or not times or not int(times[-1]):
        has_no_sound = "matches no streams" in run.stderr
        raise BadRecording(path, "has no sound in it" if has_no_sound else NOT_SOUND)
    seconds = int(times[-1]) / 1e6
    if _is_cut_short(path, seconds, run.stderr):
        raise BadRecording(path, "is cut short; copy it again from the original")
    # The tracks of a transport stream are listed under each program that has them.
    source = re.split("^(?:Stream mapping|Output #0)", run.stderr, flags=re.MULTILINE)[0]
    tracks = list(dict(re.findall(r"^ +Stream #0:(\d+)\S*: Audio: (.*)", source, re.MULTILINE)).values()) or [""]
    is_mono = re.search("mono|1 channels", tracks[min(track, len(tracks) - 1)])
    format_name = re.search(r"^Input #0, (\w+)", run.stderr, re.MULTILINE)
    return Packets(digest[1], seconds, 1 if is_mono else 2, format_name[1] if format_name else "", len(tracks))


def _is_cut_short(path: Path, seconds: float, log: str) -> bool:
    with path.open("rb") as file:
        start = file.read(8)
    if start.startswith(b"RIFF"):
        # A recorder that could not go back to its header leaves a length of 2 or 4 GB there.
        return path.stat().st_size + _RIFF_SLACK < int.from_bytes(start[4:], "little") < 0x7FFF0000
    promised = re.search(r"^  Duration: (\d+):(\d+):([\d.]+)(?:, start: ([\d.]+))?", log, re.MULTILINE)
    moving_picture = re.search(r": Video: (?!.*attached pic)", log)
    if promised and "Estimating duration" not in log and not moving_picture:
        lacking = int(promised[1]) * 3600 + int(promised[2]) * 60 + float(promised[3]) - seconds
        # ffmpeg 5 counts a late start as part of the length.
        return min(lacking, abs(lacking - float(promised[4] or 0))) > _DURATION_SLACK
    return bool(re.search("partial file|File ended prematurely", log))
