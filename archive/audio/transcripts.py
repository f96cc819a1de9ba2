"""Labels into a record's lines, and out again."""

from __future__ import annotations

import math
import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from archive.audio.corrections import Correction, Utterance, corrected_lines, corrections_among
from archive.audio.labels import Label
from archive.audio.tapes import is_past_the_end, past_the_end
from archive.audio.timeline import Recording
from archive.audio.times import TAKEN_OUT, Places, keeping_private
from archive.errors import ArchiveError, shown
from archive.store.files import locked, write_whole
from archive.store.folder import record_stem
from archive.store.session import Edit, Insert, MarkPrivate, Replace, Retime, Session, edited
from engine.notation.keys import name_fault, privacy_word_like
from engine.notation.lines import LineReader
from engine.notation.parsing import parse
from engine.notation.record import LONGEST_LINE, Record
from engine.notation.spelling import spell, spell_line
from engine.notation.statements import BLEEP, SKIP, Line, Note, Private, Span, Speech, Statement, Story, Unreadable
from engine.notation.text import HIDDEN_WORDS, fold, without_remark
from engine.notation.timeline import Side, Stretch, is_edit, touches
from engine.notation.times import spell_span, spell_time
from engine.notation.tokens import is_standard
from engine.privacy.marks import WHOLE_TAPE, marks_of, private_line
from engine.privacy.names import hidden_in
from engine.privacy.wishes import wish_in
from engine.wording import counted

# A label at a point has no length, and a bleep needs one.
_POINT_BLEEP_SECONDS = 1.0
# Two transcripts of one tape put the same words at slightly different times.
_SLACK_SECONDS = 3
_PRIVATE_STARTS = re.compile(r"(?i)\W*(?:start\W+|begin\W+)?private(?:\W+(?:starts?|begins?|from))?(?: here)?\W*")
_PRIVATE_ENDS = re.compile(r"(?i)\W*(?:(?:end|stop)(?: of)?\W+private|private\W+(?:ends?|stops?))(?: here)?\W*")
# A program may invent a few words for the silence after the end. More than that is the transcript of another tape.
_MOST_PAST_THE_END = 0.1
_TYPING_LATE_SECONDS = 2
_MOST_LISTED = 10


@dataclass(slots=True)
class Imported:
    added: int = 0
    timed: int = 0  # lines that were already there, and got their time
    already: int = 0
    corrected: int = 0
    notices: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        counts = f"{counted(self.added, 'line')} added, {self.timed} given a time, {self.already} already there"
        return counts + (f", {self.corrected} corrected." if self.corrected else ".")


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
    done, before = Imported(), session.record
    labels = _on_the_tape(_with_ends(labels), side, recording, done) if recording else _with_ends(labels)
    labels, edits = _hide_alike(side, labels, done)
    record = parse("\n".join(edited(session.lines, *edits))) if edits else before
    merger = _Merger(record, side.number, labels, done)
    for label in labels:
        merger.take(label, unnamed_speaker, recording)
    replaced = merger.correct()
    done.added = len(merger.new)
    merger.start_privacy_early()
    edits += merger.edits
    places = Places(parse("\n".join(edited(session.lines, *edits))).timeline.sides[side.number])
    edits += (
        Insert(places.below(start), [line.text])
        for start, line in sorted(merger.new.values(), key=lambda each: each[0])
    )
    draft, told = keeping_private(before, edits, side.number, private_elsewhere)
    if replaced:
        session.check_writable()
        told.append(f"The lines that were corrected are kept in {shown(_keep(session.path, replaced))}")
    draft = [text for text in draft if text != TAKEN_OUT]
    done.notices += filter(None, [*told, session.commit(draft).notice])
    return done


def _keep(record: Path, lines: list[Line]) -> Path:
    """An old draft, imported again by mistake, must not cost anyone their corrections."""
    path = record.with_name(f"{record_stem(record.name)}.replaced.txt")
    going = "".join(f"{line.text}\n" for line in lines).encode() + b"\n"
    with locked(path):
        earlier = path.read_bytes() if path.exists() else b""
        if not earlier.endswith(going):  # An import that was cut short has kept them already.
            write_whole(path, earlier + going)
    return path


def _on_the_tape(labels: list[Label], side: Side, recording: Recording, done: Imported) -> list[Label]:
    late = [label for label in labels if is_past_the_end(label.time.start, recording)]
    is_invented = len(late) <= max(len(labels) * _MOST_PAST_THE_END, 1) and len(late) < len(labels)
    for label in late:
        when = spell_time(label.time.start)
        if label.speaker is None or not is_invented or wish_in(f"{label.speaker}. {label.text}"):
            hint = " (times count from the tape's start, and are not the time of day)" * (len(late) == len(labels))
            raise ArchiveError(f"the line at {when}: {past_the_end(side.file, recording)}{hint}; nothing was imported")
        done.notices.append(f"This is at {when}, past the end of the tape, and is left out: {label.text[:100]}")
    last = math.floor(recording.seconds * 10) / 10

    def cut_short(time: Span) -> Span:
        is_late = time.end and is_past_the_end(time.end, recording)
        return Span(time.start, last if last > time.start else None) if is_late else time

    return [label._replace(time=cut_short(label.time)) for label in labels if label not in late]


class _Merger:
    """Works out which labels a side has already, which give a line its time or correct it, and which are new."""

    def __init__(self, record: Record, side_number: int, labels: list[Label], done: Imported) -> None:
        self.record, self.side, self.done = record, record.timeline.sides[side_number], done
        self.edits: list[Edit] = []
        self.new: dict[object, tuple[float, Line]] = {}
        self._reader = LineReader(record.players)
        self._reader.bare_order = record.players
        self._times_labelled = Counter(label.text for label in labels)
        self._present: dict[object, Line] = {line.remark: line for line in self.side.lines}
        self._candidates: defaultdict[Statement | None, list[Line]] = defaultdict(list)
        self._matched: set[int] = set()
        self._brought: list[Line] = []  # the file's speech
        self._last_spoken: float | None = None  # the start of the latest of that to have a time
        for line in self.side.lines:
            self._candidates[line.says].append(line)
            self._present[_key(line, record.timeline.time_of(line) or 0)] = line
        self._starts = [0, *sorted(line.time.start for line in self.side.lines if line.time and not is_edit(line))]

    def take(self, label: Label, unnamed_speaker: str, recording: Recording | None) -> None:
        written = self._reader.read(0, without_remark(label.text)) if label.speaker is None else Line(0, "")
        line = _line_for(label, written, self._reader, unnamed_speaker, self.done, recording)
        if isinstance(line.says, Speech):
            self._brought.append(line)
            self._last_spoken = label.time.start if line.time else self._last_spoken
        key = _key(line, label.time.start) if line.says else line.remark
        old = self._present.get(key) or (written.says and self._present.get(_key(written._replace(time=label.time), 0)))
        if not old and not line.time and label.time.start != self._last_spoken:
            # The time that it follows in the file is not of speech, but of something like `[Music]`.
            above = (self._starts[find(self._starts, label.time.start, 1) - 1] for find in (bisect_right, bisect_left))
            old = next(filter(None, (self._present.get(_key(line, start)) for start in above)), None)
        is_only_label = self._times_labelled[label.text] == 1
        if old or key in self.new:
            self.done.already += 1
        elif line.time and (old := _line_to_time(self._candidates, written.says, line, is_only_label=is_only_label)):
            self._present[key] = old
            self.edits.append(Retime(old.number, line.time))
            self.done.timed += 1
        if old:
            self._matched.add(old.number)
        if not old and (key not in self.new or line.mark == "private"):
            self.new[key] = label.time.start, line
        elif old and line.mark == "private" != old.mark:
            self.edits.append(MarkPrivate(old.number))
            self.done.notices.append(f"Line {old.number} is now marked (private), as its label is.")

    def correct(self) -> list[Line]:
        """Put new speech in the place of the speech that it corrects, and return the lines that go."""
        timeline, withheld, replaced = self.record.timeline, marks_of(self.record).lines, list[Line]()
        old = [
            Utterance(line, line.says, timeline.time_of(line) or 0)
            for line in self.side.lines
            if isinstance(line.says, Speech) and line.number not in self._matched
        ]
        new = {
            Utterance(line, line.says, at): key for key, (at, line) in self.new.items() if isinstance(line.says, Speech)
        }
        corrections = corrections_among(old, list(new))
        self._tell_of_others(old, corrections)
        for correction in corrections:
            was = [each.line for each in correction.old]
            keys = [new[each] for each in correction.new]
            lines = corrected_lines(correction, is_withheld=any(line.number in withheld for line in was))
            for key in keys:
                del self.new[key]
            if lines is None:
                self.done.notices.append(
                    f"Line {was[0].number} hides a word that its correction lacks; correct it by hand."
                )
            elif list(map(spell_line, lines)) == list(map(spell_line, was)):
                self.done.already += len(lines)
            else:
                texts = [*map(spell_line, lines), *[TAKEN_OUT] * len(was)]
                self.edits += (Replace(line.number, text) for line, text in zip(was, texts, strict=False))
                for key, each, line in list(zip(keys, correction.new, lines, strict=True))[len(was) :]:
                    self.new[key] = each.at, line._replace(text=spell_line(line))
                self.done.corrected += len(was)
                replaced += was
        return replaced

    def _tell_of_others(self, unmatched: list[Utterance], corrections: list[Correction]) -> None:
        """Among lines that a file has again, one that it lacks may be an old form of one that is new."""
        corrected = {each for correction in corrections for each in correction.old}
        again = [*self._matched, *(each.line.number for each in corrected)]
        first, last = min(again, default=0), max(again, default=0)
        others = [each.line for each in unmatched if each not in corrected and first < each.line.number < last]
        for line in others[:_MOST_LISTED]:
            self.done.notices.append(f"This is not in the file, and stays in the record: {line.text[:100]}")

    def start_privacy_early(self) -> None:
        """Whoever types a time while listening is a little late, and the first words would be heard."""
        timeline = self.record.timeline
        lines = [*(line for _, line in self.new.values()), *self.side.lines]
        spoken = [line for line in lines if line.time and isinstance(line.says, Speech)]
        marked = [line for line in self._brought if line.mark == "private" and line.time and not line.time.end]
        for start in (line.time.start for line in marked if line.time and line.time.start % 1 == 0):
            ends = (timeline.heard(line)[1] for line in spoken if line.time and line.time.start < start)
            since = round(max([start - _TYPING_LATE_SECONDS, 0, *ends]), 3)
            text = private_line((since, start))
            if since < start and text not in (line.text for line in self.side.lines):
                self.new[text] = since, Line(0, text)
            self.done.notices.append(
                f"The private line at {spell_time(start)} is silenced from {spell_time(min(since, start))}. "
                "Listen there before you share the site, in case it starts sooner."
            )


def _key(line: Line, after: float) -> object:
    """A line with no time is known by the time of the one before it."""
    return line.says, _rounded(line.time) if line.time else round(after, 3)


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
    if new.says is None or is_edit(new) or isinstance(new.says, Private):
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
        is_skip = time.end and fold(text).strip("[]() ") == "skip"
        says = SKIP if is_skip else _talk(text, speaker, written, reader, unnamed_speaker)
    own_time = time if label.is_timed or not isinstance(says, Speech) else None
    line = reader.read(0, spell_line(Line(0, "", says, own_time, mark="" if isinstance(says, Private) else mark)))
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


def _talk(text: str, speaker: str | None, written: Line, reader: LineReader, unnamed: str) -> Statement:
    if speaker and speaker.lower() == "story":
        return Story(text)
    if speaker is not None:
        if speaker and (name_fault(speaker) or privacy_word_like(speaker)):
            speaker, text = "", f"{speaker}: {text}"
        return Speech(reader.spelling(speaker or unnamed), text)
    if isinstance(written.says, Speech | Note | Story):
        return written.says
    name, colon, said = text.partition(":")
    is_unquoted_speech = not is_standard(written) and colon and said.strip() and len(name.split()) <= 3
    if is_unquoted_speech and name.strip() and not name_fault(name.strip()) and not privacy_word_like(name):
        return Speech(reader.spelling(name.strip()), said.strip())
    return Note(text)
