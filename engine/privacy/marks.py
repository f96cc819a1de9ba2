"""What one record marks as private, in the notation or in its writer's own words, and the warnings that go with it."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from itertools import takewhile
from types import UnionType

from engine.notation.lines import with_mark
from engine.notation.record import Record
from engine.notation.statements import (
    BLEEP,
    Audio,
    Dealer,
    Dealt,
    Detail,
    Field,
    Figures,
    HandStart,
    Line,
    Note,
    Photo,
    Players,
    Private,
    Publish,
    Span,
    Speech,
    Story,
    TitleLine,
    Treatment,
    Turn,
    Unreadable,
)
from engine.notation.text import HIDDEN_WORDS, fold, plain
from engine.notation.timeline import Side, Stretch, is_edit, is_talk, merged, near, touches, without
from engine.notation.times import spell_span, spell_stretch
from engine.privacy.names import hides_words
from engine.privacy.wishes import Wish, wish_in, wish_in_label, wish_in_name, wish_in_remark
from engine.problems import Code, Problem
from engine.wording import listed

WHOLE_TAPE = (0.0, math.inf)
_WITHOUT_WORDS = frozenset({Turn, Dealt, Dealer, Figures, HandStart})  # most of a game's lines
_BESIDE_THE_GAME = Speech | Note | Photo | Story | Detail | TitleLine | Audio | Treatment | Private | Publish | None


class Reason(StrEnum):
    """Why a line is withheld."""

    MARKED = "it is marked (private)"
    WISHED = "it seems to ask for privacy"
    IN_STORY = "it belongs to a private story or hand"
    IN_GAME = "it belongs to a game with a private line"
    IN_STRETCH = "it is in a private stretch of the tape"
    UNDER_PRIVATE = "it is written under a private line"
    NEAR_STRETCH = "it could be in a private stretch of the tape"
    WITH_ABOVE = "it goes with the line above it"
    OFF_STORY = "it is not in a story, and only the stories are published"
    TAPE_IN_DOUBT = "its tape is withheld until something is mended"
    IN_TWIN = "a copy of this record keeps it back, or words it differently"


@dataclass(slots=True)
class Marks:
    """A record's own wishes. Those of other records on its tapes are the publication plan's to add."""

    extent: str = "yes"  # as `Publish:` has it
    doubt: int = 0  # the line of a wish that may mean the whole record and its tapes
    game: int = 0  # a private line without which the game cannot be shown
    lines: dict[int, Reason] = field(default_factory=dict)
    private: list[list[Stretch]] = field(default_factory=list)  # for each side
    first_silencing: dict[int, int] = field(default_factory=dict)  # by side, the first line that silences or bleeps
    loose_times: list[int] = field(default_factory=list)  # lines whose words name a private time
    warnings: list[Problem] = field(default_factory=list)


def marks_of(record: Record) -> Marks:
    return _Reader(record).read()


def is_of_the_game(line: Line) -> bool:
    """Return whether a line is play, figures, or something that they depend on."""
    if isinstance(line.says, Field):
        return line.says.key in ("Rules", "House", "Turns")
    return not isinstance(line.says, _BESIDE_THE_GAME) and not is_edit(line)


def private_line(stretch: Stretch) -> str:
    start, end = stretch
    return f"{spell_span(Span(start, None if end == math.inf else end))} Private"


def audible_warning(line: Line, reach: Stretch) -> Problem:
    remedy = f"Add this line, with its times cut down to that word: {spell_span(Span(*reach))} Bleep"
    return Problem(Code.PRIVACY, line.number, "a word that is hidden here can still be heard", "warning", remedy=remedy)


def _key(line: Line) -> str:
    return (
        line.says.key if isinstance(line.says, Field | Detail) else "Title" if isinstance(line.says, TitleLine) else ""
    )


def _wishes(line: Line) -> Iterator[Wish | None]:
    """Yield what each part of a line asks for, apart from its remark."""
    match line.says:
        case Speech(speaker, text):
            yield wish_in(text, spoken=True)
            yield (wish := wish_in_name(speaker)) and wish._replace(is_tag=True)
        case Note(text) | Story(text) | TitleLine(text) | Detail(_, text) | Field(_, text) if _key(line) not in (
            "Rules",
            "House",
        ):
            yield wish_in(text)
        case Photo(file, caption):
            yield from (wish_in(caption), wish_in_name(file))
        case Audio(file):
            yield wish_in_name(file)
        case Players(names):
            yield from map(wish_in_name, names)
        case Private(label):
            yield wish_in_label(label)


class _Reader:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.timeline, self.sides = record.timeline, record.timeline.sides
        self.marks = Marks(private=[[] for _ in self.sides])
        self.spelled_out: list[tuple[Stretch, ...]] = []  # for each side, what its proper marks silence
        self.written = [line for line in record.lines if line.says or line.remark]

    def read(self) -> Marks:
        marks = self.marks
        marks.extent = self.record.header.publish or "yes"
        for line in self.written:
            if line.says is BLEEP or isinstance(line.says, Private):
                marks.first_silencing.setdefault(self.timeline.side_of(line).number, line.number)
            if isinstance(line.says, Private) and line.time:
                self._silence(line, (line.time.start, line.time.end or math.inf))
            elif line.mark == "private":
                self._marked(line)
        self.spelled_out = [merged(stretches) for stretches in marks.private]
        for at, line in enumerate(self.written):
            if isinstance(line.says, Unreadable):
                self._misspelled(line)
            elif type(line.says) in _WITHOUT_WORDS and not line.remark:
                continue
            elif line.mark != "public" and not re.search(r"(?i)[(\[]public[)\]]\W*$", line.remark):
                for wish in filter(None, _wishes(line)):
                    self._heed(at, line, wish)
                read = wish_in_label if isinstance(line.says, Private) else wish_in_remark
                if line.remark and (aside := read(line.remark.lstrip("# "))):
                    self._heed(at, line, aside, in_remark=True)
        if marks.extent == "no":
            marks.doubt, marks.warnings = (
                0,
                [warning for warning in marks.warnings if warning.line in marks.loose_times],
            )
        else:
            marks.warnings += (warning for side in self.sides[1:] for warning in self._bleep_warnings(side))
        marks.warnings = sorted(dict.fromkeys(marks.warnings), key=lambda warning: warning.line)
        return marks

    def _silence(self, line: Line, stretch: Stretch, *, if_taped: bool = False) -> list[Stretch]:
        """With `if_taped`, the line has no time of its own, and so says nothing of tapes that its record lacks."""
        side = self.timeline.side_of(line).number
        if if_taped and len(self.sides) == 1:
            return []
        side = max(side, 1) if if_taped else side
        self.marks.private[side].append(stretch)
        self.marks.first_silencing.setdefault(side, line.number)
        return [stretch]

    def _hide(self, line: Line, reason: Reason) -> list[Stretch]:
        """Withhold a line's words, and return the sound that goes with them."""
        self.marks.lines.setdefault(line.number, reason)
        if line.time or isinstance(line.says, Speech):
            return self._silence(line, self.timeline.reach(line), if_taped=not line.time)
        return []

    def _hide_story(self, story: Line, reason: Reason) -> None:
        telling = self.timeline.story_of(story)
        # Two that are each called `A story` are shown apart, but may be one.
        namesakes = self._by_title.get(fold(story.says.title), ()) if isinstance(story.says, Story) else ()
        for part in dict.fromkeys([*(telling.parts if telling else ()), *namesakes]):
            self._hide(part, reason if part is story else Reason.IN_STORY)
            if not part.time:
                self._silence(part, self.timeline.window(part), if_taped=True)
                self._hide_talk_below(part, Story | HandStart)

    @cached_property
    def _by_title(self) -> dict[str, list[Line]]:
        """The lines that announce a story, where it has a title."""
        lines = defaultdict(list)
        for line in self.written:
            if isinstance(line.says, Story) and (title := fold(line.says.title)):
                lines[title].append(line)
        return lines

    def _story_above(self, detail: Line) -> Line | None:
        telling = self.timeline.story_of(detail)
        return max((part for part in telling.parts if part.number < detail.number), default=None) if telling else None

    def _hide_talk_below(self, heading: Line, until: type | UnionType) -> None:
        for line in takewhile(lambda line: not isinstance(line.says, until), self.record.lines[heading.number :]):
            if line.mark != "public" and (is_talk(line) or isinstance(line.says, Story)):
                self._hide(line, Reason.IN_STORY)

    def _warn(self, line: Line, message: str, *remedies: str) -> None:
        self.marks.warnings.append(Problem(Code.PRIVACY, line.number, message, "warning", remedy="\n".join(remedies)))

    def _marked(self, line: Line) -> None:
        says = line.says
        if isinstance(says, Story):
            self._hide_story(line, Reason.MARKED)
        elif isinstance(says, Audio):
            self._silence(line, WHOLE_TAPE)
        elif _key(line) in ("Title", "Notation") or isinstance(says, Publish | Treatment):
            self._doubt(line, "(private) here")
        elif _key(line) == "About" and (story := self._story_above(line)):
            self._wished_story(story, line, "(private) here")
        elif is_of_the_game(line):
            self._private_play(line)
        elif (sound := self._hide(line, Reason.MARKED)) and not line.time:
            self._warn(
                line,
                f"this is private but has no time, so the tape is silenced from {spell_stretch(sound[0])}",
                "To silence less, start the line with its own stretch, as in @12:41-12:50",
            )

    def _private_play(self, line: Line) -> None:
        self.marks.game = self.marks.game or line.number
        sound = self._hide(line, Reason.MARKED)
        if isinstance(line.says, HandStart):
            self._hide_talk_below(line, HandStart)
        self._warn(
            line,
            "a game cannot be shown without this line, so all of its play and scores are withheld",
            "To withhold the whole record, add this line: Publish: no",
            "To hide only a name, write it in double brackets, as in [[Ray]], and take (private) out.",
            *(f"To silence only the tape, take (private) out and add this line: {private_line(s)}" for s in sound),
        )

    def _heed(self, at: int, line: Line, wish: Wish, *, in_remark: bool = False) -> None:
        """Withhold all that a wish may mean."""
        quoted = f"'{wish.words[:60]}'"
        if fold(wish.words).endswith("stories") and wish.is_sweeping and self.marks.extent == "stories":
            return
        if wish.stretches:
            self._wished_stretches(line, wish, in_remark)
        if wish.is_sweeping:
            self._doubt(line, quoted)
        elif isinstance(line.says, Private):
            if wish.looks_ahead and line.time:
                self._wished_sound(line, quoted, [(line.time.start, math.inf)])
        elif wish.stretches and not line.time and not isinstance(line.says, Story | Detail | TitleLine | Field):
            return
        elif (line.mark == "private" and _is_settled_by_mark(line, wish, in_remark)) or self._only_explains(
            at, line, wish
        ):
            self.marks.lines.setdefault(line.number, Reason.WISHED)
        elif isinstance(line.says, Story):
            self._wished_story(line, line, quoted)
        elif isinstance(line.says, Detail) and (story := self._story_above(line)):
            self._wished_story(story, line, quoted)
        elif isinstance(line.says, Audio):
            self._wished_sound(line, quoted, [WHOLE_TAPE])
        elif line.time or isinstance(line.says, Speech):
            self._wished_talk(line, wish, in_remark)
        elif (
            isinstance(line.says, Photo)
            or _key(line) in ("Place", "Date")
            or (is_talk(line) and (wish.is_tag or in_remark) and not wish.looks_ahead)
        ):
            self._wished_talk(line, wish._replace(is_tag=True), in_remark)
        else:
            self._doubt(line, quoted, may_be_own=wish.may_be_own)

    def _only_explains(self, at: int, line: Line, wish: Wish) -> bool:
        """Return whether a wish just describes a mark beside it, or is said within a private stretch."""
        if line.says is BLEEP:
            return not wish.looks_ahead
        if line.time:
            return is_talk(line) and touches(self.spelled_out[self.timeline.side_of(line).number], line.time.start)
        above = (other for other in reversed(self.written[:at]) if other.time or not (is_talk(other) or not other.says))
        is_below = isinstance(next(above, line).says, Private) and (
            isinstance(line.says, Speech) or not wish.looks_ahead
        )
        is_above = not line.says and any(isinstance(other.says, Private) for other in self.written[at + 1 : at + 2])
        return (is_talk(line) or not line.says) and (is_below or is_above)

    def _doubt(self, line: Line, words: str, *, may_be_own: bool = False) -> None:
        self.marks.doubt = self.marks.doubt or line.number
        remedies = ["To withhold the record, add this line: Publish: no"]
        if may_be_own and isinstance(line.says, Note):
            remedies.append(f"To withhold this note and nothing else, write: {with_mark(line.text, 'private')}")
        else:
            remedies.append("To withhold some lines, take this out, and end each of them with (private)")
        if len(self.sides) > 1:
            remedies.append("To withhold some of the tape, put a line like this in its place: @12:41-15:02 Private")
        self._warn(
            line, f"{words} may mean the whole record, so it is withheld, with its tapes", *remedies, _if_ordinary(line)
        )

    def _misspelled(self, line: Line) -> None:
        """The error of an unreadable line says what is wrong with it, which is no help in saying what was meant."""
        text = plain(line.text).strip()
        speech, quote, after = text.rpartition('"')
        if quote and ":" in speech and after.strip(" .,") and wish_in(after):
            remedies = [f"To withhold this line, write: {line.text.strip()[: len(speech) + 1]} (private)"]
        elif wish := wish_in(text):
            remedies = [f"To say so plainly, write in its place: {private_line(s)}" for s in wish.stretches] or [
                "To withhold some of a tape, put one line like this in its place: @12:41-15:02 Private",
                "To withhold some lines, end each of them with (private). To withhold the record: Publish: no",
            ]
        else:
            return
        self._warn(line, "this looks like a wish for privacy", *remedies)

    def _wished_story(self, story: Line, line: Line, words: str) -> None:
        self.marks.lines.setdefault(line.number, Reason.WISHED)
        if story.mark != "private":
            self._hide_story(story, Reason.WISHED)
            self._warn(
                line,
                f"{words} looks like a wish for privacy, so the whole story is withheld",
                f"To say so plainly, write on line {story.number}: {with_mark(story.text, 'private')}",
                _if_ordinary(line),
            )

    def _wished_stretches(self, line: Line, wish: Wish, in_remark: bool) -> None:
        if not in_remark and not isinstance(line.says, Audio):
            self.marks.lines.setdefault(line.number, Reason.WISHED)
        if without(wish.stretches, self.spelled_out[self.timeline.side_of(line).number]):
            self.marks.loose_times.append(line.number)
            self._wished_sound(line, f"'{wish.words[:60]}'", wish.stretches)

    def _wished_sound(self, line: Line, words: str, stretches: Sequence[Stretch]) -> None:
        if not without(stretches, self.spelled_out[self.timeline.side_of(line).number]):
            return
        for stretch in stretches:
            self._silence(line, stretch)
        times = listed(map(spell_stretch, stretches))
        self._warn(
            line,
            f"{words} looks like a wish for privacy, so the tape is silenced from {times}",
            *(f"To say so plainly, add this line: {private_line(stretch)}" for stretch in stretches),
            _if_ordinary(line),
        )

    def _wished_talk(self, line: Line, wish: Wish, in_remark: bool) -> None:
        """A line that asks may mean itself. One that is spoken, or that has no end, may mean what follows as well."""
        is_spoken = isinstance(line.says, Speech)
        has_no_end = line.time is not None and line.time.end is None and not is_spoken
        goes_on = wish.looks_ahead or (not wish.is_tag and (has_no_end or (is_spoken and not in_remark)))
        if is_of_the_game(line) and line.time:
            sound = self._silence(line, self.timeline.reach(line))
        else:
            sound = self._hide(line, Reason.WISHED)
        what = "this line is withheld"
        if goes_on:
            sound = self._silence(line, (self.timeline.reach(line)[0], math.inf), if_taped=not line.time)
            self._hide_talk_below(line, Audio)
            what = "it is withheld, with the talk that follows"
        silenced = f", and the tape is silenced from {spell_stretch(sound[0])}" if sound else ""
        if sound and not is_spoken and not wish.is_tag and not in_remark:
            remedy = f"To say so plainly, write in its place: {private_line(sound[0])}"
        elif not goes_on:
            remedy = f"To say so plainly, write: {with_mark(line.text, 'private')}"
        elif sound and line.time:
            remedy = f"To say so plainly, and with an end if there is one, add this line: {private_line(sound[0])}"
        else:
            remedy = "To say so plainly, take this out, and end each line that it means with (private)"
        message = f"'{wish.words[:60]}' looks like a wish for privacy, so {what}{silenced}"
        self._warn(line, message, remedy, _if_ordinary(line))

    def _bleep_warnings(self, side: Side) -> Iterator[Problem]:
        """Words and sound are hidden separately, and it is easy to do only one."""
        private = merged(self.marks.private[side.number])
        bleeps = [(line, (start, end or start)) for line, start, end in side.timed() if line.says is BLEEP]
        spoken = [
            (line, self.timeline.reach(line), bool(HIDDEN_WORDS.search(line.says.text)))
            for line in side.lines
            if isinstance(line.says, Speech) and (bleeps or "[[" in line.text) and line.number not in self.marks.lines
        ]
        bleeped = merged(stretch for _, stretch in bleeps)
        runs: dict[Stretch, list[tuple[Line, Stretch]]] = {run: [] for run in bleeped}  # of bleeps that overlap
        for bleep, stretch in bleeps:
            runs[max(near(bleeped, stretch[0]))].append((bleep, stretch))
        under: defaultdict[int, list[tuple[Line, bool]]] = defaultdict(list)  # what is said, by each bleep's line
        for line, reach, has_hidden in spoken:
            if has_hidden and line.time and not touches(bleeped, *reach) and not touches(private, *reach):
                yield audible_warning(line, reach)
            for bleep, stretch in (each for run in near(bleeped, *reach) for each in runs[run]):
                if touches([reach], *stretch):
                    under[bleep.number].append((line, has_hidden))
        for bleep, stretch in bleeps:
            over = under[bleep.number]
            timed = [line for line, _ in over if line.time]
            if timed and not any(has_hidden for _, has_hidden in over) and not touches(private, *stretch):
                message = f"this bleeps the words of line {timed[-1].number}, but none of them is hidden there"
                remedy = f"Put the word in double brackets on line {timed[-1].number}, as in [[word]]"
                yield Problem(Code.PRIVACY, bleep.number, message, "warning", remedy=remedy)


def _is_settled_by_mark(line: Line, wish: Wish, in_remark: bool) -> bool:
    """`> Keep the next bit private (private)` would withhold the wish, and publish what it was about."""
    has_own_stretch = isinstance(line.says, Story) or (line.time and line.time.end and isinstance(line.says, Note))
    return not wish.looks_ahead and bool(wish.may_be_own or in_remark or has_own_stretch)


def _if_ordinary(line: Line) -> str:
    if line.mark == "private" or isinstance(line.says, Private | Players):
        return "If it means no such thing, take those words out."
    return f"If it can be published, write: {with_mark(line.text, 'public').strip()}"


def keeps_back(record: Record, marks: Marks | None = None) -> bool:
    """Return whether a record asks for anything to be left out of a site. Give its `marks` if they are at hand."""
    marks = marks or marks_of(record)
    is_marked = marks.extent != "yes" or marks.doubt or marks.lines or any(marks.private)
    return bool(is_marked) or hides_words(record.lines)
