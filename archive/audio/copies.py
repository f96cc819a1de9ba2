"""The copy of a recording that a browser plays: edited, transcoded, and kept until the sound or its edits change."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from archive.audio.timeline import Edits, Recording
from archive.store.caches import digest_of_text, recall, remember
from archive.store.files import replacing
from archive.store.folder import file_stamp

# Raise this when the same recording and edits should give a different copy. Transcoding a shelf of tapes takes hours,
# so unlike the other caches these outlive a new version of the program.
_EDITION = "2"
_PEAKS = 400
_SHORTEST_PEAK = 0.05


class Copy(NamedTuple):
    path: Path
    peaks: bytes  # the loudness along it, from 0 to 255


def copy_name(recording: Recording, edits: Edits) -> str:
    """Says nothing of the original's name, and changes with the edits, so no browser keeps an old copy."""
    return digest_of_text(_EDITION, recording.digest, repr(recording.pauses), repr(edits)) + ".m4a"


def playable_copy(
    recording: Recording, edits: Edits, folder: Path, progress: Callable[[float], None] = lambda seconds: None
) -> Copy:
    """`progress` is told how many more seconds are done. Raises `BadRecording`."""
    path = folder / copy_name(recording, edits)
    note = path.with_suffix(".note")
    if (known := recall(note, _EDITION)) and (stamp := file_stamp(path)):
        known_stamp, digest, peaks = known
        if stamp == known_stamp or _digest_of(path) == digest:
            if stamp != known_stamp:
                remember(note, (stamp, digest, peaks), _EDITION)
            return Copy(path, peaks)
    with replacing(path) as unfinished:
        peaks = _transcode(recording, edits, unfinished, progress)
    remember(note, (file_stamp(path), _digest_of(path), peaks), _EDITION)
    return Copy(path, peaks)


def _digest_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def _transcode(recording: Recording, edits: Edits, target: Path, progress: Callable[[float], None]) -> bytes:
    from archive.audio.pcm import decoded, encode, segment  # pydub is only needed when there is work to do.

    levels: list[int] = []
    piece_seconds = max(recording.seconds / _PEAKS, _SHORTEST_PEAK)

    def pieces() -> Iterator[bytes]:
        # Loudness is measured after the edits, so that the waveform shows nothing private.
        for piece in decoded(recording, edits, piece_seconds=piece_seconds):
            levels.append(segment(piece, recording.channels).rms)
            progress(piece_seconds)
            yield piece

    encode(pieces(), recording.channels, target)
    loudest = max(levels, default=0) or 1
    return bytes(round(255 * level / loudest) for level in levels)


def discard_others(folder: Path, wanted: set[str]) -> None:
    """An older copy may hold what has since been made private."""
    stems = {name.split(".")[0] for name in wanted}
    for path in folder.glob("*"):
        if path.name.split(".")[0] not in stems:
            path.unlink(missing_ok=True)
