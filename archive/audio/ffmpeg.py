"""The one place that runs ffmpeg."""

from __future__ import annotations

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


class BadRecording(ArchiveError):
    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"{shown(path)} {cause}")
        self.cause = cause


class Sound(NamedTuple):
    seconds: float
    channels: int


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


def reading(path: Path) -> list[str]:
    """The arguments that open a recording's first sound track. `file:` keeps any name from being an option or a URL."""
    limits = ["-protocol_whitelist", "file", "-format_whitelist", _FORMATS]
    return [*limits, "-i", f"file:{path.absolute()}", "-map", "0:a:0"]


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
            raise BadRecording(about, f"could not be converted: {_last_words(log)}")


def _last_words(log: IO[bytes]) -> str:
    log.seek(0)
    lines = log.read(100_000).decode(errors="replace").strip().splitlines()
    return re.sub(r"^\[.*?\] *", "", lines[-1]) if lines else "ffmpeg stopped without saying why"


def measure(path: Path) -> Sound:
    """Reads every packet, because the header of a variable-rate MP3 can be wrong by half."""
    command = [program(), "-hide_banner", "-nostdin", "-nostats", *reading(path), "-c", "copy", "-f", "null"]
    run = subprocess.run(
        [*command, "-progress", "pipe:1", "-"], capture_output=True, text=True, errors="replace", check=False
    )
    times = re.findall(r"^out_time_us=(\d+)", run.stdout, re.MULTILINE)
    if run.returncode or not times or not int(times[-1]):
        has_no_sound = "matches no streams" in run.stderr
        raise BadRecording(
            path, "has no sound in it" if has_no_sound else "is not a recording, or is too damaged to read"
        )
    if re.search(r"partial file|Packet corrupt|File ended prematurely", run.stderr) and "wav" not in _format(
        run.stderr
    ):
        raise BadRecording(path, "is cut short; copy it again from the original")
    is_mono = re.search(r"Stream #0:\d+.*: Audio: .*(mono|1 channels)", run.stderr)
    return Sound(int(times[-1]) / 1e6, 1 if is_mono else 2)


def _format(log: str) -> str:
    match = re.search(r"^Input #0, (\S+),", log, re.MULTILINE)
    return match[1] if match else ""
