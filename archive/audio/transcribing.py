"""A draft transcript, made on this computer by a Whisper model. No sound leaves it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from typing import Any

from archive.audio.copies import Edits
from archive.audio.label_files import Label
from archive.audio.timeline import Recording
from archive.errors import ArchiveError
from archive.folder import record_stem
from engine.notation.statements import Span

DRAFT_NOTE = "A machine's draft, with mistakes in it. Correct it, and put <v Name> before each speaker's words."
_WHISPER_RATE = 16_000


def load_model(name: str) -> Any:
    try:
        from faster_whisper import WhisperModel
    except ImportError:
        raise ArchiveError(
            "transcribing needs an extra that is not installed. In the folder that you installed from, run\n"
            '  pipx install --force ".[transcribe]"\nor, without pipx,\n  pip install ".[transcribe]"'
        ) from None
    try:
        return WhisperModel(name, device="cpu", compute_type="int8")
    except Exception as error:  # The libraries below it raise all sorts, for a wrong name, no network or a bad folder.
        cause = (str(error).splitlines() or [type(error).__name__])[0]
        raise ArchiveError(
            f"the model '{name}' could not be loaded: {cause}\nGive a name such as base or small, which is downloaded "
            "once, or the folder of a faster-whisper model."
        ) from None


def transcribe(
    model: Any, recording: Recording, edits: Edits, language: str | None, progress: Callable[[float], None]
) -> Iterator[Label]:
    """What is already marked private is silenced first, so it is not written down."""
    import numpy

    from archive.audio.pcm import decoded, segment

    pieces = decoded(recording, edits, piece_seconds=30)
    mono = b"".join(
        segment(piece, recording.channels).set_channels(1).set_frame_rate(_WHISPER_RATE).raw_data for piece in pieces
    )
    samples = numpy.frombuffer(mono, dtype=numpy.int16).astype(numpy.float32) / 2**15
    try:
        passages, _ = model.transcribe(samples, language=language, vad_filter=True, condition_on_previous_text=False)
    except ValueError as error:
        raise ArchiveError(f"this cannot be transcribed: {error}") from None
    reached = 0.0
    for passage in passages:
        progress(passage.end - reached)
        reached = passage.end
        if passage.text.strip() and passage.start < recording.seconds:
            yield Label(
                Span(round(passage.start, 2), round(min(passage.end, recording.seconds), 2)), passage.text.strip()
            )


def draft_path(record: Path, side_number: int) -> Path:
    """Beside the record, and never over an earlier draft, which someone may have corrected."""
    stem = record_stem(record.name) + (f".tape-{side_number}" if side_number > 1 else "")
    names = (f"{stem}.draft{'' if number == 1 else f'-{number}'}.vtt" for number in count(1))
    return next(path for path in map(record.with_name, names) if not path.exists())
