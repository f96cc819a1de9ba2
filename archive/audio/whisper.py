"""A draft transcript, made on this computer by a Whisper model."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from archive.audio.labels import Label
from archive.audio.reels import Source, whole_tape
from archive.audio.timeline import Edits
from archive.errors import ArchiveError, first_line_of, missing_extra
from archive.store.files import first_free
from archive.store.folder import record_stem
from engine.notation.statements import Span

DRAFT_NOTE = "A machine's draft, with mistakes in it. Correct it, and put Name: where the speaker changes."
_RATE = 16_000


def load_model(name: str) -> Any:
    try:
        from faster_whisper import WhisperModel
    except ImportError:
        raise missing_extra("transcribing") from None
    try:
        return WhisperModel(name, device="cpu", compute_type="int8")
    except Exception as error:  # The libraries below it raise all sorts, for a wrong name, no network or a bad folder.
        raise ArchiveError(
            f"the model '{name}' could not be loaded: {first_line_of(error)}\nA model needs the internet once, to "
            "be downloaded. Give a name such as base or small, or the folder of a faster-whisper model."
        ) from None


def transcribe(
    model: Any, source: Source, edits: Edits, language: str | None, progress: Callable[[float], None]
) -> Iterator[Label]:
    """What is already marked private is silenced first, so it is not written down."""
    import numpy

    from archive.audio.pcm import resampled

    # Whisper learnt from noisy sound, and has no use for the filters that help a listener.
    if (reel := whole_tape(source._replace(less=()), edits)) is None:
        return
    samples = numpy.frombuffer(b"".join(resampled(reel, _RATE)), dtype=numpy.int16).astype(numpy.float32) / 2**15
    try:
        passages, _ = model.transcribe(samples, language=language, vad_filter=True, condition_on_previous_text=False)
    except ValueError as error:
        raise ArchiveError(f"this cannot be transcribed: {error}") from None
    reached = 0.0
    for passage in passages:
        progress(passage.end - reached)
        reached = passage.end
        if passage.text.strip() and passage.start < reel.seconds:
            yield Label(Span(round(passage.start, 2), round(min(passage.end, reel.seconds), 2)), passage.text.strip())


def draft_path(record: Path, side_number: int) -> Path:
    """Beside the record, and never over an earlier draft, which someone may have corrected."""
    stem = record_stem(record.name) + (f".tape-{side_number}" if side_number > 1 else "")
    return record.with_name(first_free(f"{stem}.draft", ".vtt", lambda name: not record.with_name(name).exists()))
