"""Words with times: into a record's lines, out again, and drafted on this computer by a Whisper model."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from archive.audio.labels import Label
from archive.audio.tapes import is_past_the_end, past_the_end
from archive.audio.timeline import Edits, Recording
from archive.audio.times import Places, keeping_private
from archive.errors import ArchiveError
from archive.store.files import first_free
from archive.store.folder import record_stem
from archive.store.session import Edit, Insert, MarkPrivate, Replace, Retime, Session, edited
from engine.notation.keys import name_fault, privacy_word_like
from engine.notation.lines import LineReader
from engine.notation.record import LONGEST_LINE, Record, parse
from engine.notation.spelling import spell, spell_line
from engine.notation.statements import BLEEP, Line, Note, Private, Span, Speech, Statement, Story, Unreadable
from engine.notation.text import HIDDEN_WORDS, without_remark
from engine.notation.timeline import Side, Stretch, touches
from engine.notation.times import spell_span, spell_time
from engine.privacy.marks import WHOLE_TAPE, marks_of
from engine.privacy.names import hidden_in
from engine.privacy.wishes import wish_in

# A label at a point has no length, and a bleep needs one.
_POINT_BLEEP_SECONDS = 1.0
# Two transcripts of one tape put the same words at slightly different times.
_SLACK_SECONDS = 3
_PRIVATE_STARTS = re.compile(r"(?i)\W*(?:start\W+|begin\W+)?private(?:\W+(?:starts?|begins?|from))?(?: here)?\W*")
_PRIVATE_ENDS = re.compile(r"(?i)\W*(?:(?:end|stop)(?: of)?\W+private|private\W+(?:ends?|stops?))(?: here)?\W*")
DRAFT_NOTE = "A machine's draft, with mistakes in it. Correct it, and put <v Name> before each speaker's words."
_WHISPER_RATE = 16_000


@dataclass(slots=True)
class Imported:
    added: int = 0
    timed: int = 0  # lines that were already there, and got their time
    already: int = 0
    notices: list[str] = field(default_factory=list)


def labels_of(record: Record, side: Side) -> list[Label]:
    """Each says `(private)` if its line is, so that it stays private wherever it is imported."""
    private = marks_of(record).lines
    timed = (
        Label(line.time, spell_line(Line(0, "", line.says, mark="private" if line.number in private else line.mark)))
        for line in side.lines
        if line.time and line.says
    )
    return sorted(timed, key=lambda label: label.time.start)


def import_labels(
    session: Session,
    side: Side,
    recording: Recording | None,
    labels: list[Label],
    unnamed_speaker: str,
    private_elsewhere: Sequence[Stretch] = (),
) -> Imported:
    """Add labels to a side, and save the record. Nothing that was withheld becomes public."""
    done = Imported()
    before = session.record
    labels, edits = _hide_alike(side, _with_ends(labels), done)
    side = parse("\n".join(edited(session.lines, *edits))).timeline.sides[side.number] if edits else side
    reader = LineReader(before.players)
    reader.bare_order = before.players
    present: dict[object, Line] = {(line.says, _rounded(line.time)): line for line in side.lines if line.time}
    present |= {line.remark: line for line in side.lines}
    candidates: defaultdict[Statement | None, list[Line]] = defaultdict(list)
    for line in side.lines:
        candidates[line.says].append(line)
    times_labelled = Counter(label.text for label in labels)
    new: dict[object, tuple[float, str]] = {}
    for label in labels:
        start, end = label.time
        if recording and is_past_the_end(max(start, end or 0), recording):
            raise ArchiveError(
                f"the label at {spell_time(start)}: {past_the_end(side.file, recording)}; nothing was imported"
            )
        written = reader.read(0, without_remark(label.text)) if label.speaker is None else Line(0, "")
        line = _line_for(label, written, reader, unnamed_speaker, done, recording)
        key = (line.says, _rounded(line.time)) if line.time else line.remark
        old = present.get(key) or present.get((written.says, _rounded(label.time)))
        if old or key in new:
            done.already += 1
        elif old := _line_to_time(candidates, written.says, line, is_only_label=times_labelled[label.text] == 1):
            present[key] = old
            edits.append(Retime(old.number, line.time))
            done.timed += 1
        else:
            done.added += 1
        if old is None and (key not in new or line.mark == "private"):
            new[key] = start, line.text
        elif old and line.mark == "private" != old.mark:
            edits.append(MarkPrivate(old.number))
            done.notices.append(f"Line {old.number} is now marked (private), as its label is.")
    places = Places(parse("\n".join(edited(session.lines, *edits))).timeline.sides[side.number])
    edits += (Insert(places.below(start), [text]) for start, text in new.values())
    draft, told = keeping_private(before, edits, side.number, private_elsewhere)
    done.notices += filter(None, [*told, session.commit(draft).notice])
    return done


def _with_ends(labels: list[Label]) -> list[Label]:
    """Make one label of a `private starts` and the `private ends` that follows it."""
    joined: list[Label] = []
    opened = None
    for label in labels:
        if opened is not None and _PRIVATE_ENDS.fullmatch(label.text) and label.time.start > joined[opened].time.start:
            joined[opened] = Label(Span(joined[opened].time.start, label.time.end or label.time.start), "Private")
            opened = None
            continue
        if opened is None and label.time.end is None and _PRIVATE_STARTS.fullmatch(label.text):
            opened = len(joined)
        joined.append(label)
    return joined


def _hide_alike(side: Side, labels: list[Label], done: Imported) -> tuple[list[Label], list[Edit]]:
    """Hide a word in the record and in the labels alike, if either hides it at about that time."""
    talk = [(line, line.says.text) for line in side.lines if isinstance(line.says, Speech | Note)]
    texts = [*((line.time, text) for line, text in talk), *((label.time, label.text) for label in labels)]
    hidden = [(_about(time), word) for time, text in texts for word in hidden_in(text)]

    def hide(text: str, time: Span | None) -> str:
        for word in dict.fromkeys(word for stretch, word in hidden if touches([stretch], *_about(time))):
            pattern = rf"(?i){HIDDEN_WORDS.pattern}|(?<!\w)({re.escape(word)})(?!\w)"
            text = re.sub(pattern, lambda found: f"[[{found[1]}]]" if found[1] else found[0], text)
        return text

    edits: list[Edit] = []
    for line, text in talk if hidden else ():
        if isinstance(line.says, Speech | Note) and (new := hide(text, line.time)) != text:
            edits.append(Replace(line.number, spell_line(line._replace(says=replace(line.says, text=new)))))
            done.notices.append(f"Line {line.number} now hides a word, as its label does.")
    return [label._replace(text=hide(label.text, label.time)) for label in labels], edits


def _about(time: Span | None) -> Stretch:
    return (time.start - _SLACK_SECONDS, (time.end or time.start) + _SLACK_SECONDS) if time else WHOLE_TAPE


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
    label: Label, written: Line, reader: LineReader, unnamed_speaker: str, done: Imported, recording: Recording | None
) -> Line:
    time, text, speaker = label.time, without_remark(label.text), label.speaker
    if not text:
        done.notices.append(f"The label at {spell_time(time.start)} has no text, so it is kept as a private remark.")
        remark = f"# {spell_span(time)} (a label with no text)"
        return Line(0, remark, remark=remark)
    is_notation = isinstance(written.says, Speech | Note | Story) or (
        written.mark and not isinstance(written.says, Unreadable | Private)
    )
    says = None if is_notation else _privacy_mark(text, speaker)
    if says and says != written.says:
        done.notices.append(f"'{text}' at {spell_time(time.start)} is taken to mean {spell(says).split(':')[0]}.")
    if says is BLEEP and time.end is None:
        time = Span(
            time.start, round(min(time.start + _POINT_BLEEP_SECONDS, recording.seconds if recording else 1e9), 3)
        )
    mark = written.mark
    if says is None:
        # A subtitle's mark would otherwise end up inside the quotes.
        if not mark and (tag := re.search(r"(?i)(?<=\S) *[(\[](private|public)[)\]][ .]*$", text)):
            text, mark = text[: tag.start()], tag[1].lower()
        says = _talk(text, speaker, written.says, reader, unnamed_speaker)
    line = reader.read(0, spell_line(Line(0, "", says, time, mark="" if isinstance(says, Private) else mark)))
    if isinstance(line.says, Unreadable) or len(line.text) > LONGEST_LINE:
        why = line.says.problem.message if isinstance(line.says, Unreadable) else "it is too long for one line"
        raise ArchiveError(f"the label at {spell_time(time.start)} cannot be used: {why}; nothing was imported")
    return line


def _privacy_mark(text: str, speaker: str | None) -> Statement | None:
    """Return the line for a label that asks for privacy in any words, or for a subtitle that is headed so."""
    heading = text if speaker is None else speaker or text
    first, rest = (re.split(r"[\W_]+", heading.strip("[(*! "), maxsplit=1) + [""])[:2]  # noqa: RUF005
    rest, like = rest.strip("])"), privacy_word_like(first)
    if speaker is not None and (rest or (not speaker and first.lower() not in ("private", "bleep"))):
        return None  # Any wish among the spoken words is found when the record is checked or published.
    if like == "Bleep" and first.lower().startswith("b"):
        return BLEEP
    if speaker:
        return Private(text) if like == "Private" or wish_in(speaker) else None
    wish = wish_in(text)
    is_describing = not wish and first.lower() == "private" and re.match(r"(?i)private \w", text)
    if like == "Private" and not is_describing:
        return Private(rest)
    is_speech = re.match(r"[^:]{1,30}: *\S", text) and not wish_in(text.partition(":")[0])
    return Private(text) if wish and not wish.is_sweeping and not is_speech else None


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
    return record.with_name(first_free(f"{stem}.draft", ".vtt", lambda name: not record.with_name(name).exists()))
