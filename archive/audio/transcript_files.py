"""Transcripts as tools and people write them: subtitles, JSON, tables, Word files, and lines typed while listening."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, NoReturn
from zipfile import ZipFile

from archive.audio.captions import Caption, is_credit
from archive.audio.voices import Voices, could_be_name
from archive.errors import ArchiveError, shown
from engine.notation.text import LINE_END
from engine.privacy.wishes import wish_in

MOST_LINES = 200_000
MOST_CAPTIONS = 50_000  # as the file has them, with their repeats
LONGEST_PASSAGE = 20_000  # characters, in a line or a caption
MOST_UNPACKED_BYTES = 50_000_000
MOST_MARKUP = 2_000_000  # A Word file's tags and attributes each take some 200 bytes, once they are read.
_CLOCK = r"[0-9]{1,3}(?:[:;][0-5]?[0-9]){1,2}(?:[.,][0-9]{1,3}(?![0-9:])|[:;][0-9]{2})?(?![0-9])"
_TIME = rf"(?:{_CLOCK}|[0-9]{{1,6}}\.[0-9]+s)"
_TIMES = rf"(?P<start>{_TIME})(?: *(?:-->|->|[-–—,]|to) *(?P<end>{_TIME}))?(?! *(?i:[ap]\.?m\b))"
_CUE_TIMES = re.compile(rf"\s*({_CLOCK})\s*-->\s*({_CLOCK})((?:\s+\w+:\S+)*)(?:\s+(.*))?")
_TIME_FIRST = re.compile(rf"(?P<open>[\[(@#] *)?{_TIMES} *[\])#]?(?: *[-–—:|](?= ))?(?:\s+|$|(?<=[\])]))(?P<text>.*)")
_NAME_FIRST = re.compile(
    rf"\[?(?P<name>[^\W\d][^:\[\]()]{{0,40}}?)\]?(?P<gap>[\s:|–—-]+|(?=[\[(]))"
    rf"(?P<open>[\[(])?{_TIMES}[\])]?(?P<colon>:)?(?:\s+(?P<text>.*))?"
)
_TIME_SAID = re.compile(r"[0-9]{1,2}:[0-9]{2},? +(?![a-z]+(?::| +-))[a-z]")
_TIME_WITHIN = re.compile(rf"(?<=[^\s:]) *(?=\[{_CLOCK}\] *\S)")
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_FIELDS = {
    "start": ("start", "start time", "start_time", "starttime", "begin", "from", "time", "timestamp", "timecode"),
    "end": ("end", "end time", "end_time", "endtime", "to"),
    "speaker": ("speaker", "speaker name", "speaker_name", "name", "who"),
    "text": ("text", "transcript", "content", "sentence", "words", "said", "what they said", "what was said"),
}
_LISTS = ("segments", "transcription", "chunks", "utterances")
_MOST_SECONDS_BACK = 15


class TranscriptReader:
    """Reads one file into captions. Whatever is in no caption is kept in `asides`, with its line."""

    def __init__(self, path: Path, voices: Voices) -> None:
        self.path, self.voices = path, voices
        self.asides: list[tuple[int, str]] = []

    def refuse(self, line: int, why: str) -> NoReturn:
        raise ArchiveError(f"{shown(self.path)}{f':{line}' if line else ''}: {why}; nothing was imported")

    def _keep_within(self, most: int, amount: int, of_what: str, line: int = 0) -> None:
        if amount > most:
            self.refuse(line, f"this has more than the limit of {most:,} {of_what}; divide it up")

    def lines_of(self, text: str) -> list[str]:
        lines = LINE_END.split(text.rstrip("\r\n"), MOST_LINES)
        self._keep_within(MOST_LINES, len(lines), "lines")
        for number, line in enumerate(lines, 1):
            self._keep_within(LONGEST_PASSAGE, len(line), "characters in a line", number)
        return lines

    def set_aside(self, line: int, text: str, *, is_reported: bool = True) -> None:
        if wish := wish_in(re.sub(r"^(WEBVTT|NOTE)\b", "", text)):
            self._refuse_wish(line, wish.words)
        self.asides += [(line, text)] * is_reported

    def _refuse_wish(self, line: int, words: str) -> NoReturn:
        advice = "take it out, and end each line that it means with (private)"
        self.refuse(line, f"'{words}' looks like a wish for privacy, and is not among the spoken words; {advice}")

    def read(self, text: str) -> list[Caption] | None:
        """Return the captions of a text, or None if it has no shape of a transcript."""
        captions = list(islice(self._captions(text), MOST_CAPTIONS + 1))
        self._keep_within(MOST_CAPTIONS, len(captions), "captions")
        return captions if captions or _JSON.match(text) or text.startswith("WEBVTT") else None

    def _captions(self, text: str) -> Iterable[Caption]:
        if text.startswith("{\\rtf"):
            self.refuse(0, "this is rich text; save it as plain text, or as a Word document (.docx)")
        if _JSON.match(text):
            return self._json(text)
        lines = self.lines_of(text)
        if any(map(_CUE_TIMES.fullmatch, lines)) or text.startswith("WEBVTT"):
            return self._subtitles(lines)
        return self._table(lines) or self._typed(lines)

    # Subtitles.

    def _subtitles(self, lines: list[str]) -> Iterator[Caption]:
        caption = None
        for block in _blocks(lines):
            timing = next((at for at, (_, line) in enumerate(block[:2]) if _CUE_TIMES.fullmatch(line)), None)
            number, first_line = block[timing or 0]
            is_note = timing is None and re.match(r"(WEBVTT|NOTE|STYLE|REGION)\b", first_line)
            if timing is None and not is_note and any(re.search(rf"--?> *\d|^\s*{_CLOCK}", line) for _, line in block):
                self.refuse(number, "this subtitle has no times that can be read")
            if timing is None and not is_note and caption and not is_credit(first_line):
                # Another paragraph of the last subtitle.
                caption = self._continued(caption, block)
                continue
            for aside in block[:timing]:
                self.set_aside(*aside, is_reported=timing is None and not is_note)
            if times := _CUE_TIMES.fullmatch(first_line):
                yield from [caption] if caption else []
                words = [times[4] or "", *(line for _, line in block[(timing or 0) + 1 :])]
                caption = self._caption(number, _seconds(times[1]), _seconds(times[2]), "\n".join(words))
        yield from [caption] if caption else []

    def _caption(self, line: int, start: float, end: float | None, text: str, speaker: str = "") -> Caption:
        if end and end < start:  # An end of zero is how some programs say that there is none.
            self.refuse(line, "this ends before it starts")
        start, end = round(start, 3), round(end or 0, 3)
        return self._not_too_long(Caption(line, start, end if end > start else None, text, speaker))

    def _continued(self, caption: Caption, lines: Iterable[tuple[int, str]]) -> Caption:
        return self._not_too_long(replace(caption, text="\n".join([caption.text, *self._spoken_lines(lines)])))

    def _not_too_long(self, caption: Caption) -> Caption:
        size = len(caption.speaker) + len(caption.text)
        self._keep_within(LONGEST_PASSAGE, size, "characters from one time to the next", caption.line)
        return caption

    def _spoken_lines(self, lines: Iterable[tuple[int, str]]) -> Iterator[str]:
        """A writer's wish must not pass for more of what was said, where it might not be noticed."""
        for number, line in lines:
            is_set_apart = line.strip().startswith(("[", "(", "*", "#")) or line.isupper()
            if (wish := wish_in(line)) and (is_set_apart or (len(line.split()) < 8 and not wish_in(line, spoken=True))):
                self._refuse_wish(number, wish.words)
            yield line

    # Lists of segments: JSON, and tables with headings.

    def _json(self, text: str) -> Iterator[Caption]:
        try:
            content = json.loads(text)
        except (ValueError, RecursionError) as error:
            self.refuse(getattr(error, "lineno", 0), "this JSON is damaged or cut short")
        segments = next((content[key] for key in _LISTS if key in content), None) if type(content) is dict else content
        if not isinstance(segments, list) or not all(isinstance(segment, dict) for segment in segments):
            self.refuse(0, "this JSON has no list of segments, as Whisper's has")
        in_thousandths = isinstance(content, dict) and "utterances" in content and "audio_duration" in content
        for segment in segments:
            match segment:
                case {"timestamps": {"from": start, "to": end}} | {"timestamp": [start, end]}:
                    segment = {**segment, "start": start, "end": end}
            yield self._segment(0, segment, in_thousandths=in_thousandths)

    def _table(self, lines: list[str]) -> list[Caption]:
        top = next((at for at, line in enumerate(lines[:10]) if _headings_in(line)), None)
        if top is None:
            return []
        for number, line in enumerate(lines[:top], 1):
            self.set_aside(number, line, is_reported=bool(line.strip()))
        delimiter, headings = _headings_in(lines[top]) or ("", [])
        is_whispers = lines[top] == "start\tend\ttext"  # Its times are thousandths, and it quotes nothing.
        body = io.StringIO("\n".join(lines[top + 1 :]))
        rows = csv.reader(body, delimiter=delimiter, quoting=csv.QUOTE_NONE if is_whispers else csv.QUOTE_MINIMAL)
        captions = []
        try:
            for row in (row for row in rows if any(map(str.strip, row))):
                number, cells = top + 1 + rows.line_num, dict(zip(headings, row, strict=False))
                if any(map(str.strip, row[len(headings) :])):
                    self.refuse(number, "this row has more cells than there are headings")
                if not any(cells.get(heading, "").strip() for heading in _FIELDS["text"]):
                    self.set_aside(number, " ".join(row))
                    continue
                for heading in cells.keys() - {name for names in _FIELDS.values() for name in names}:
                    if cells[heading].strip():
                        self.set_aside(number, f"{heading}: {cells[heading]}")
                captions.append(self._segment(number, cells, in_thousandths=is_whispers and row[0].isdigit()))
        except csv.Error as error:
            self.refuse(top + 1 + rows.line_num, str(error))
        return captions

    def _segment(self, line: int, cells: Mapping[str, Any], *, in_thousandths: bool) -> Caption:
        start, end, speaker, text = (next((cells[n] for n in names if n in cells), None) for names in _FIELDS.values())
        if not isinstance(text, str):
            self.refuse(line, "a segment of this has no words")
        name = "" if speaker is None else str(speaker).strip()
        name = f"Speaker {name}" if len(name) == 1 or name.isdigit() else name
        if start == "":
            return self._not_too_long(Caption(line, None, None, text, name))
        try:
            unit = 1000 if in_thousandths else 1
            since, until = _seconds(str(start)) / unit, _seconds(str(end or 0)) / unit
        except ValueError:
            self.refuse(line, f"'{text.strip()[:40]}' has no time that can be read")
        return self._caption(line, since, until, text, name)

    # Text with times in it.

    def _typed(self, lines: list[str]) -> list[Caption]:
        cut_up = ((number, piece.strip()) for number, line in enumerate(lines, 1) for piece in self._pieces(line))
        pieces = list(islice(cut_up, MOST_LINES + 1))
        self._keep_within(MOST_LINES, len(pieces), "lines and times within lines")
        headings = [self._heading(*piece) for piece in pieces]
        # `5:30 in the morning, it was` goes on with a sentence, unless that is how this file gives all its times.
        doubtful = [_TIME_SAID.match(line) is not None for _, line in pieces]
        if 2 * sum(doubtful) <= sum(map(bool, headings)):
            headings = [None if is_doubtful else each for each, is_doubtful in zip(headings, doubtful, strict=True)]
        for number, line in pieces:
            if (dotted := re.match(r"[\[(]?([0-9]{1,2})\.([0-5][0-9])[\])]? +(.*)", line)) and self._names(dotted[3]):
                self.refuse(number, f"write this time with a colon, as {dotted[1]}:{dotted[2]}, and any others like it")
        if not any(headings):
            return []
        self.voices.learn(f"{each.speaker}:" if each.speaker else each.text for each in headings if each)
        captions: list[Caption] = []
        latest = 0.0
        for at, ((number, line), heading) in enumerate(zip(pieces, headings, strict=True)):
            name = self._names(line)
            if heading and heading.start is not None:
                if heading.start < latest - _MOST_SECONDS_BACK:
                    self.refuse(number, "the times go back here; if this is another side, give it a file of its own")
                captions.append(heading)
                latest = heading.start
            elif not line:
                continue
            elif captions and not captions[-1].text and not is_credit(line):
                captions[-1] = replace(captions[-1], text=line)
            elif name and (captions or self.voices.is_known(name)):
                captions.append(Caption(number, None, None, line))
            elif not captions or (is_credit(line) and not (pieces[at - 1][1] and any(headings[at:]))):
                self.set_aside(number, line)
            else:
                captions[-1] = self._continued(captions[-1], [(number, line)])
        return captions

    def _names(self, line: str) -> str | None:
        return self.voices.speaking(line.replace("**", "")).name

    def _pieces(self, line: str) -> list[str]:
        """Some services put a time in brackets in the middle of a paragraph."""
        named = _NAME_FIRST.fullmatch(line.strip())
        start = line.index(named["start"]) if named and self._is_name(named) else 0
        first, *others = _TIME_WITHIN.split(line[start:])
        return [line[:start] + first, *others]

    def _heading(self, number: int, line: str) -> Caption | None:
        found = _TIME_FIRST.fullmatch(line) or _NAME_FIRST.fullmatch(line)
        if found is None or (found.re is _NAME_FIRST and not self._is_name(found)):
            return None
        name, text = found.groupdict().get("name", ""), found["text"] or ""
        before, tab, after = text.partition("\t")
        if tab and not name and could_be_name(before.strip(": ")):
            name, (text, _, more_cells) = before.strip(": "), after.strip().partition("\t")
            if more_cells.strip():
                self.set_aside(number, more_cells)
        return self._caption(number, _seconds(found["start"]), _seconds(found["end"] or "0"), text, name)

    def _is_name(self, found: re.Match[str]) -> bool:
        """Not `Dad: 5:30, it was`, where the time is what was said."""
        is_set_off = found["open"] or found["colon"] or not found["text"] or found["gap"].strip(" ") == "\t"
        is_spaced = "  " in found["gap"] and ":" not in found["gap"]
        return bool(is_set_off or is_spaced) and (self.voices.is_known(found["name"]) or could_be_name(found["name"]))

    # Word.

    def text_of_word_file(self, raw: bytes) -> str:
        """Return a line for each paragraph and table row, with tracked changes accepted and nothing struck out."""
        from docx import Document  # It is slow to import.
        from docx.text.font import Font

        try:
            self._weigh(ZipFile(io.BytesIO(raw)))
            document = Document(io.BytesIO(raw))
            margins = [part for section in document.sections for part in (section.header, section.footer)]
            asides = [each.text for part in (*margins, *document.comments) for each in part.paragraphs]
            for moved in document.element.body.xpath(".//w:moveFrom"):  # Its words are also where they went.
                moved.getparent().remove(moved)
            for run in document.element.body.xpath(".//w:r[w:rPr/w:strike or w:rPr/w:dstrike or w:rPr/w:vanish]"):
                if (font := Font(run)).strike or font.double_strike or font.hidden:
                    asides.append(f"(struck out or hidden) {run.text}")
                    run.getparent().remove(run)
            lines = list(islice(_lines_in(document.element.body), MOST_LINES + 1))
            self._keep_within(MOST_LINES, len(lines), "lines")
        except ArchiveError:
            raise
        except Exception:  # Damage can show as an error of zip, of XML or of a missing part.
            self.refuse(0, "this is not a Word document that can be read; save it as .docx or plain text")
        for text in filter(str.strip, asides):
            self.set_aside(0, text)
        return "\n".join(lines)

    def _weigh(self, package: ZipFile) -> None:
        """Refuse a small file that would unpack to a huge one."""
        parts, markup = package.infolist(), 0
        self._keep_within(MOST_UNPACKED_BYTES, sum(part.file_size for part in parts), "bytes, once it is unpacked")
        for part in parts:
            with package.open(part) as file:
                markup += sum(map(file.read(part.file_size).count, (b"<", b"=")))
        self._keep_within(MOST_MARKUP, markup, "pieces of formatting")


def _lines_in(element: Any) -> Iterator[str]:
    for child in element:
        kind = child.tag.rpartition("}")[2]
        if kind == "p":
            parts = (part for part in child.iter("{*}t", "{*}tab", "{*}br") if part.getparent().tag.endswith("}r"))
            yield "".join({"tab": "\t", "br": "\n"}.get(p.tag.rpartition("}")[2], p.text or "") for p in parts)
        elif kind == "tr":
            yield "\t".join(" ".join(" ".join(_lines_in(cell)).split()) for cell in child.iterchildren("{*}tc"))
        else:
            yield from _lines_in(child)


def _headings_in(line: str) -> tuple[str, list[str]] | None:
    for delimiter in "\t,;":
        headings = [cell.strip('" ').lower() for cell in line.split(delimiter)]
        if all(any(heading in _FIELDS[field] for heading in headings) for field in ("start", "text")):
            return delimiter, headings
    return None


def _seconds(time: str) -> float:
    """Read `1:02:03.5`, `62.5` or `62.5s`. A video's frames, in a fourth field, are dropped. Raises ValueError."""
    text = time.strip(" []()").removesuffix("s").replace(",", ".").replace(";", ":")
    if not re.fullmatch(r"[0-9]{1,9}(?::[0-9]{1,2}){0,3}(?:\.[0-9]+)?", text):
        raise ValueError(time)
    return float(sum(float(part) * 60**power for power, part in enumerate(reversed(text.split(":")[:3]))))


def _blocks(lines: Sequence[str]) -> Iterator[list[tuple[int, str]]]:
    """Blank lines end a block, but people leave them out and put in extra ones, so times also start one."""
    block: list[tuple[int, str]] = []
    for number, line in enumerate([*lines, "", ""], 1):
        if _CUE_TIMES.fullmatch(line) and (len(block) > 1 or any("-->" in text for _, text in block)):
            counter = [block.pop()] if block[-1][1].strip().isdigit() else []
            yield block
            block = counter
        if line.strip():
            block.append((number, line))
        elif block and not (len(block) == 1 and block[0][1].strip().isdigit() and number <= len(lines)):
            yield block
            block = []
