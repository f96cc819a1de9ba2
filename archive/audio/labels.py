"""Label tracks and subtitles, as files."""

from __future__ import annotations

import html
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from archive.errors import ArchiveError, shown
from archive.store.files import read_text
from engine.notation.statements import Span
from engine.notation.text import LINE_END
from engine.privacy.wishes import wish_in

MOST_BYTES = 5_000_000
MOST_LABELS = 20_000

_SECONDS = re.compile(r"[0-9]{1,7}(?:[.,][0-9]+)?(?:[eE][+-]?0?[0-6])?")
_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*)"')
_CUE_CLOCK = r"(?:([0-9]{1,3}):)?([0-5]?[0-9]):([0-5]?[0-9])(?:[.,]([0-9]{1,3}))?"
_CUE_TIMES = re.compile(rf"\s*{_CUE_CLOCK}\s*-->\s*{_CUE_CLOCK}(?:\s.*)?")
_VOICE = re.compile(r"<v(?:\.[^ >]*)? +([^>]*)>")
_MARKUP = re.compile(r"</?(?:[ibuv]|c|font|lang|ruby|rt)(?:[ .][^>]*)?>|<[0-9:.]+>|\{\\[^}]*\}", re.IGNORECASE)
_NAMED = re.compile(r"(?:- *|>> *)?(?:\[([^\[\]]{1,30})\]:?|([^\W\d][\w.'’ -]{0,29}):) +(.+)", re.DOTALL)


class Label(NamedTuple):
    time: Span
    text: str
    speaker: str | None = None  # for a subtitle, who says it, or "" if the file does not tell


def read_labels(path: Path, told: list[str]) -> list[Label]:
    """In order of time, whatever the file's order. The kind of file is told from its content."""
    file = read_text(path, MOST_BYTES)
    told += [f"{shown(path)}: {file.note}"] if file.note else []
    lines = LINE_END.split(file.text)
    is_subtitles = any(_CUE_TIMES.fullmatch(line) for line in lines) or lines[0].startswith("WEBVTT")
    labels = list(_subtitles(path, lines) if is_subtitles else _audacity_labels(path, lines))
    if len(labels) > MOST_LABELS:
        raise ArchiveError(f"{shown(path)} has more than the limit of {MOST_LABELS:,} labels")
    if not labels:
        raise ArchiveError(f"{shown(path)} has no labels or subtitles in it")
    return sorted(labels, key=lambda label: label.time.start)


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
                f"{shown(path)}:{number}: this is not a label (start, end and text, with tabs between) or a subtitle; "
                "nothing was imported"
            )
        start, end = (float(seconds.replace(",", ".")) for seconds in cells[:2])
        yield Label(_span(path, number, start, end), " ".join("".join(cells[2:]).split()))


def _unquoted(cell: str) -> str:
    """A track that has been through a spreadsheet has quotes around its cells."""
    quoted = _QUOTED_CELL.fullmatch(cell.strip())
    return quoted[1].replace('""', '"') if quoted else cell.strip()


def _subtitles(path: Path, lines: list[str]) -> Iterator[Label]:
    for block in _blocks(lines):
        timing = next((at for at, (_, line) in enumerate(block[:2]) if _CUE_TIMES.fullmatch(line)), None)
        number, first_line = block[timing or 0]
        for aside_number, aside in block[:timing]:
            if wish := wish_in(re.sub(r"^(WEBVTT|NOTE)\b", "", aside)):
                raise ArchiveError(
                    f"{shown(path)}:{aside_number}: '{wish.words}' looks like a wish for privacy, but is in no "
                    "subtitle; take it out, and end each subtitle that it means with (private). Nothing was imported"
                )
        if timing is None and re.match(r"(WEBVTT|NOTE|STYLE|REGION)\b", first_line):
            continue
        if timing is None or (times := _CUE_TIMES.fullmatch(first_line)) is None:
            raise ArchiveError(
                f"{shown(path)}:{number}: this subtitle has no times that can be read; nothing was imported"
            )
        if cue := "\n".join(line.strip() for _, line in block[timing + 1 :]):
            span = _span(path, number, _cue_seconds(*times.groups()[:4]), _cue_seconds(*times.groups()[4:]))
            mark = " (private)" if re.search(r"(?i)<\w+(?:\.\w+)*\.private\b", cue) else ""
            yield from (Label(span, text + mark, speaker) for speaker, text in _speeches(cue) if text)


def _blocks(lines: list[str]) -> Iterator[list[tuple[int, str]]]:
    """Blank lines end a block, but people leave them out and put in extra ones, so times also start one."""
    block: list[tuple[int, str]] = []
    for number, line in enumerate([*lines, "", ""], 1):
        has_times = any("-->" in text for _, text in block)
        if _CUE_TIMES.fullmatch(line) and (has_times or len(block) > 1):
            counter = [block.pop()] if block[-1][1].strip().isdigit() else []
            yield block
            block = counter
        if line.strip():
            block.append((number, line))
        elif block and not (len(block) == 1 and block[0][1].strip().isdigit() and number <= len(lines)):
            yield block
            block = []


def _cue_seconds(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> float:
    return int(hours or 0) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction or 0}")


def _speeches(cue: str) -> Iterator[tuple[str, str]]:
    """A cue can hold several voices: `<v Dad>`, or lines that start `Dad:` or `[Dad]`."""
    unvoiced, *voiced = _VOICE.split(cue)
    turns: list[tuple[str, str]] = []
    for line in _MARKUP.sub("", unvoiced).splitlines():
        if (named := _NAMED.fullmatch(line.strip())) and _looks_like_a_name(named[1] or named[2]):
            turns.append((named[1] or named[2], named[3]))
        else:
            speaker, text = turns.pop() if turns else ("", "")
            turns.append((speaker, f"{text} {line}"))
    for speaker, text in (*turns, *zip(voiced[0::2], (_MARKUP.sub("", text) for text in voiced[1::2]), strict=True)):
        yield " ".join(html.unescape(speaker).split()), " ".join(html.unescape(text).split())


def _looks_like_a_name(words: str) -> bool:
    """Not the start of `And then he said: no`."""
    return len(words.split()) <= 3 and not any(word[0].islower() for word in words.split())


def audacity_track(labels: Iterable[Label]) -> str:
    return "".join(f"{start:.6f}\t{end or start:.6f}\t{' '.join(text.split())}\n" for (start, end), text, _ in labels)


def webvtt_text(labels: Iterable[Label], note: str) -> str:
    def clock(seconds: float) -> str:
        minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
        return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"

    cues = (
        f"{clock(start)} --> {clock(end or start)}\n{html.escape(text, quote=False)}"
        for (start, end), text, _ in labels
    )
    return "\n\n".join(["WEBVTT", f"NOTE {note}", *cues]) + "\n"
