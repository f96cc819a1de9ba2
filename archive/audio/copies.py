"""The files that a browser plays for a reel, kept until its sound or its edits change."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from archive.audio.reels import EDITION, Reel, Source, whole_tape
from archive.audio.timeline import RATE, SAMPLE_BYTES, Edits, in_pieces
from archive.errors import Advance, ignore
from archive.store.caches import recall, remember
from archive.store.files import replacing
from archive.store.folder import Archive, file_stamp

_PEAKS = 400
_SHORTEST_PEAK = 0.05


class Copy(NamedTuple):
    paths: list[Path]
    starts: list[float]  # of each file, on the reel
    peaks: bytes  # the loudness along it, from 0 to 255


def working_copy(archive: Archive, source: Source, progress: Advance = ignore) -> Copy:
    """Return a whole tape for its owner to mark, with nothing silenced, and with peaks close enough to show words."""
    reel = whole_tape(source, Edits())
    assert reel  # Nothing of it is silenced.
    return playable_copy(reel, archive.derived / "working", progress, in_one_file=True, most_peaks=math.inf)


def playable_copy(
    reel: Reel, folder: Path, progress: Advance = ignore, *, in_one_file: bool = False, most_peaks: float = _PEAKS
) -> Copy:
    """`progress` is told how many more seconds are done. Raises `BadRecording`."""
    paths = [folder / name for name in reel.files[: 1 if in_one_file else None]]
    note, stamps = paths[0].with_suffix(".note"), list(map(file_stamp, paths))
    if (known := recall(note, EDITION)) and all(stamps):
        known_stamps, digests, starts, peaks = known
        if stamps == known_stamps or list(map(_digest_of, paths)) == digests:
            if stamps != known_stamps:
                remember(note, (stamps, digests, starts, peaks), EDITION)
            return Copy(paths, starts, peaks)
    starts = reel.file_starts()[: len(paths)]
    peaks = _transcode(reel, paths, starts, progress, most_peaks)
    remember(note, (list(map(file_stamp, paths)), list(map(_digest_of, paths)), starts, peaks), EDITION)
    return Copy(paths, starts, peaks)


def _digest_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def _transcode(reel: Reel, paths: list[Path], starts: list[float], progress: Advance, most_peaks: float) -> bytes:
    from archive.audio.pcm import Stream, encode, rendered, segment  # pydub is only needed when there is work to do.

    levels: list[int] = []
    piece_seconds, channels = max(reel.seconds / most_peaks, _SHORTEST_PEAK), reel.channels

    def measured(sound: Iterable[bytes]) -> Iterator[bytes]:
        # Loudness is measured after the edits, so that the waveform shows nothing private.
        for piece in in_pieces(sound, round(piece_seconds * RATE) * SAMPLE_BYTES * channels):
            levels.append(segment(piece, channels).rms)
            progress(piece_seconds)
            yield piece

    stream = Stream(measured(rendered(reel)), channels)
    for path, (start, end) in zip(paths, pairwise([*starts, reel.seconds + 1]), strict=True):
        with replacing(path) as unfinished:
            encode(stream.take(end - start), channels, unfinished)
    loudest = max(levels, default=0) or 1
    return bytes(round(255 * level / loudest) for level in levels)


def discard_others(folder: Path, wanted: set[str]) -> None:
    """An older copy may hold what has since been made private."""
    stems = {name.split(".")[0] for name in wanted}
    for path in folder.glob("*"):
        if path.name.split(".")[0] not in stems:
            path.unlink(missing_ok=True)
