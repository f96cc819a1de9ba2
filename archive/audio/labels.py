"""Labels: words with a time, read from a label track or any transcript, and written out again."""

from __future__ import annotations

import html
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from archive.audio.captions import is_speech, may_be_two, spoken
from archive.audio.transcript_files import TranscriptReader
from archive.audio.voices import Voices
from archive.errors import ArchiveError, shown
from archive.store.files import read_bytes, read_text
from engine.notation.statements import Span
from engine.notation.text import printable
from engine.wording import counted

MOST_BYTES = 20_000_000
MOST_LABELS = 20_000
_MOST_QUOTED = 10

_SECONDS = re.compile(r"[0-9]{1,7}(?:[.,][0-9]+)?(?:[eE][+-]?0?[0-6])?")
_LIKE_A_LABEL = re.compile(rf"(?m)^(?:{_SECONDS.pattern}[\t,;]){{2}}")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")  # as a program prints it in a terminal
_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*)"')


class Label(NamedTuple):
    time: Span
    text: str
    speaker: str | None = None  # for a transcript, who says it, or "" if the file does not tell
    is_timed: bool = True  # or else `time` is only that of the words before it


def read_labels(path: Path, known_names: Iterable[str], told: list[str]) -> list[Label]:
    """Return a file's labels in order of time. Its kind is told from its content."""
    reader = TranscriptReader(path, Voices(known_names))
    if (raw := read_bytes(path, MOST_BYTES)).startswith(b"PK\3\4"):
        text = reader.text_of_word_file(raw)
    else:
        file = read_text(path, MOST_BYTES)
        text = _COLOUR.sub("", file.text)
        told += [f"{shown(path)}: {file.note}"] if file.note else []
    is_track = len(first := text.split(None, 2)[:2]) == 2 and all(_SECONDS.fullmatch(_unquoted(c)) for c in first)
    captions = None if is_track else reader.read(text)
    if captions is None and re.search(r"[^\W\d]", "".join(first)) and not _LIKE_A_LABEL.search(text):
        advice = "put the time before the first words (0:00 will do), and before as many others as you can"
        reader.refuse(0, f"no line starts with a time such as 12:41, so the words have no place on the tape; {advice}")
    labels = list(_audacity_labels(path, reader.lines_of(text))) if captions is None else []
    start, doubts = 0.0, []
    for caption in spoken(captions or [], reader.voices):
        start = start if caption.start is None else caption.start
        if is_speech(caption):
            labels.append(Label(Span(start, caption.end), caption.text, caption.speaker, caption.start is not None))
            if may_be_two(caption):
                doubts.append(f"{shown(path)}:{caption.line}: check whether this is two lines: {caption.text[:200]}")
        else:
            reader.set_aside(caption.line, caption.text)
    if len(labels) > MOST_LABELS:
        raise ArchiveError(f"{shown(path)} has more than the limit of {MOST_LABELS:,} labels")
    if not labels:
        raise ArchiveError(f"{shown(path)} has no labels or subtitles in it")
    told += [*_left_out(path, sorted(reader.asides)), *map(printable, doubts)]
    return sorted(labels, key=lambda label: label.time.start)


def _left_out(path: Path, asides: list[tuple[int, str]]) -> Iterator[str]:
    for line, text in asides[:_MOST_QUOTED]:
        place = f"{shown(path)}:{line}" if line else shown(path)
        yield printable(f"{place}: this is not speech, and is left out: {text.strip()[:100]}")
    if more := asides[_MOST_QUOTED:]:
        yield f"So is what is on {counted(len(more), 'more line')}."


def _span(path: Path, number: int, start: float, end: float) -> Span:
    if end < start:
        raise ArchiveError(f"{shown(path)}:{number}: this ends before it starts; nothing was imported")
    start, end = round(start, 3), round(end, 3)
    return Span(start, end if end > start else None)


def _audacity_labels(path: Path, lines: list[str]) -> Iterator[Label]:
    for number, line in enumerate(lines, 1):
        # A line that starts with a backslash holds the frequencies of the label above it.
        if not line.strip() or line.lstrip().startswith("\\"):
            continue
        # Only a line with no tabs, as from an email, is split at its spaces.
        cells = [_unquoted(cell) for cell in line.strip().split("\t" if "\t" in line else None, 2)]
        if len(cells) < 2 or not all(map(_SECONDS.fullmatch, cells[:2])):
            raise ArchiveError(
                f"{shown(path)}:{number}: this is not a label (start, end and text, with tabs between); "
                "nothing was imported"
            )
        start, end = (float(seconds.replace(",", ".")) for seconds in cells[:2])
        yield Label(_span(path, number, start, end), " ".join("".join(cells[2:]).split()))


def _unquoted(cell: str) -> str:
    """A track that has been through a spreadsheet has quotes around its cells."""
    quoted = _QUOTED_CELL.fullmatch(cell.strip())
    return quoted[1].replace('""', '"') if quoted else cell.strip()


def audacity_track(labels: Iterable[Label]) -> str:
    rows = ((start, end or start, " ".join(printable(text).split())) for (start, end), text, *_ in labels)
    return "".join(f"{start:.6f}\t{end:.6f}\t{text}\n" for start, end, text in rows)


def webvtt_text(labels: Iterable[Label], note: str) -> str:
    def clock(seconds: float) -> str:
        minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
        return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"

    cues = (
        f"{clock(start)} --> {clock(end or start)}\n{html.escape(text, quote=False)}"
        for (start, end), text, *_ in labels
    )
    return "\n\n".join(["WEBVTT", f"NOTE {note}", *cues]) + "\n"
