"""Labels into a record's lines, and back."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from archive.audio.checks import is_past_the_end, past_the_end
from archive.audio.label_files import Label
from archive.audio.media import Recording
from archive.audio.placing import Places
from archive.audio.retiming import with_time
from archive.errors import ArchiveError
from archive.record_file import RecordFile
from engine.notation.keys import name_fault, privacy_word_like
from engine.notation.lines import LineReader
from engine.notation.record import LONGEST_LINE
from engine.notation.spelling import spell, spell_line
from engine.notation.statements import BLEEP, Line, Note, Private, Span, Speech, Statement, Story, Unreadable
from engine.notation.tape import Side, sides_of
from engine.notation.text import without_remark
from engine.notation.times import spell_span, spell_time

# A label at a point has no length, and a bleep needs one.
_POINT_BLEEP_SECONDS = 1.0


@dataclass(slots=True)
class Imported:
    added: int = 0
    timed: int = 0  # lines that were already there, and got their time
    already: int = 0
    notices: list[str] = field(default_factory=list)


def labels_of(side: Side) -> list[Label]:
    timed = (Label(line.time, spell(line.says)) for line in side.lines if line.time and line.says)
    return sorted(timed, key=lambda label: label.time.start)


def import_labels(
    file: RecordFile, side: Side, recording: Recording | None, labels: list[Label], unnamed_speaker: str
) -> Imported:
    """Edits `file`, which the caller saves."""
    players = file.parse().players
    reader = LineReader(players)
    reader.bare_order = players
    done = Imported()
    present = {(line.says, _rounded(line.time)) for line in side.lines if line.time} | {
        line.remark for line in side.lines
    }
    candidates: defaultdict[Statement | None, list[Line]] = defaultdict(list)
    for line in side.lines:
        candidates[line.says].append(line)
    times_labelled = Counter(label.text for label in labels)
    new: list[tuple[float, str]] = []
    for label in labels:
        start, end = label.time
        if recording and is_past_the_end(max(start, end or 0), recording):
            raise ArchiveError(
                f"the label at {spell_time(start)}: {past_the_end(side.file, recording)}; nothing was imported"
            )
        written = reader.read(0, without_remark(label.text)).says if label.speaker is None else None
        line = _line_for(label, written, reader, unnamed_speaker, done, recording)
        key = (line.says, _rounded(line.time)) if line.time else line.remark
        if key in present or (written, _rounded(label.time)) in present:
            done.already += 1
        elif old := _line_to_time(candidates, written, line, is_only_label=times_labelled[label.text] == 1):
            file.replace(old.number, with_time(old, line.time))
            done.timed += 1
        else:
            new.append((start, line.text))
            done.added += 1
        present.add(key)
    places = Places(sides_of(file.parse().lines)[side.number])
    for start, text in reversed(new):
        file.insert(places.below(start), text)
    return done


def _rounded(time: Span) -> tuple[float, ...]:
    return tuple(round(seconds, 3) for seconds in time if seconds is not None)


def _line_to_time(
    candidates: dict[Statement | None, list[Line]], written: Statement | None, new: Line, *, is_only_label: bool
) -> Line | None:
    """The line of the record that a label is for: the next such one with no time, or one whose label was dragged."""
    if new.says is None or new.says is BLEEP or isinstance(new.says, Private):
        return None  # What is private is only ever added to.
    alike = candidates.get(written or new.says) or candidates.get(new.says) or []
    untimed = next((line for line in alike if not line.time), None)
    was_dragged = is_only_label and len(alike) == 1 and not isinstance(alike[0].says, Speech | Note | Story)
    old = untimed or (alike[0] if was_dragged else None)
    if old:
        alike.remove(old)
    return old


def _line_for(
    label: Label,
    written: Statement | None,
    reader: LineReader,
    unnamed_speaker: str,
    done: Imported,
    recording: Recording | None,
) -> Line:
    time, text, speaker = label.time, without_remark(label.text), label.speaker
    if not text:
        done.notices.append(f"The label at {spell_time(time.start)} has no text, so it is kept as a private remark.")
        remark = f"# {spell_span(time)} (a label with no text)"
        return Line(0, remark, remark=remark)
    says = _privacy_mark(f"{speaker} {text}" if speaker else text, is_subtitle=speaker is not None)
    if says and says != written:
        done.notices.append(f"'{text}' at {spell_time(time.start)} is taken to mean {spell(says).split(':')[0]}.")
    if says is BLEEP and time.end is None:
        time = Span(
            time.start, round(min(time.start + _POINT_BLEEP_SECONDS, recording.seconds if recording else 1e9), 3)
        )
    says = says or _talk(text, speaker, written, reader, unnamed_speaker)
    line = reader.read(0, spell_line(Line(0, "", says, time)))
    if isinstance(line.says, Unreadable) or len(line.text) > LONGEST_LINE:
        why = line.says.problem.message if isinstance(line.says, Unreadable) else "it is too long for one line"
        raise ArchiveError(f"the label at {spell_time(time.start)} cannot be used: {why}; nothing was imported")
    return line


def _privacy_mark(text: str, *, is_subtitle: bool) -> Statement | None:
    """Anything like `Private` or `Bleep` counts, except as the first word of a sentence that someone says."""
    first, rest = (re.split(r"[\W_]+", text.strip("[(*! "), maxsplit=1) + [""])[:2]  # noqa: RUF005
    if is_subtitle and (rest or first.lower() not in ("private", "bleep")):
        return None
    if privacy_word_like(first) == "Bleep" and first.lower().startswith("b"):
        return BLEEP
    if privacy_word_like(first) == "Private":
        return Private(rest.strip("])"))
    return Private(text) if not is_subtitle and re.search(r"(?i)[(\[]private[)\]]|[-:,] *private$", text) else None


def _talk(text: str, speaker: str | None, written: Statement | None, reader: LineReader, unnamed: str) -> Statement:
    if speaker and speaker.lower() == "story":
        return Story(text)
    if speaker is not None:
        if speaker and (name_fault(speaker) or privacy_word_like(speaker)):
            speaker, text = "", f"{speaker}: {text}"
        return Speech(reader.spelling(speaker or unnamed), text)
    if isinstance(written, Speech | Note | Story):
        return written
    name, colon, said = text.partition(":")
    is_unquoted_speech = isinstance(written, Unreadable) and colon and said.strip() and len(name.split()) <= 3
    if is_unquoted_speech and name.strip() and not name_fault(name.strip()) and not privacy_word_like(name):
        return Speech(reader.spelling(name.strip()), said.strip())
    return Note(text)
