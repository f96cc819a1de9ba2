"""Corrections to a record's speech: which lines a new transcript takes the place of, and a speaker's new name."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

from archive.audio.voices import is_placeholder
from archive.errors import ArchiveError, shown
from archive.store.session import Replace, Session
from engine.notation.keys import name_fault
from engine.notation.lines import LineReader
from engine.notation.spelling import spell_line
from engine.notation.statements import Detail, Line, Speech
from engine.notation.text import fold, tidy_name
from engine.notation.timeline import Side, speaking_time
from engine.privacy.marks import marks_of
from engine.privacy.names import hidden_in, plain_words
from engine.wording import did_you_mean, listed

# Two transcripts of one tape put the same words at slightly different times.
_SLACK_SECONDS = 1.5
_SAME_MOMENT = 0.06
_SHARE_OF_WORDS = 0.6
_ALIKE_LETTERS, _NEARLY_THE_SAME = 0.75, 0.85
_MOST_MOVED = 30
_WORDS_BEYOND_CHANCE = 4


class Utterance(NamedTuple):
    """A line of speech. One with no time of its own is `at` that of the line above."""

    line: Line
    says: Speech
    at: float

    @property
    def until(self) -> float:
        return (self.line.time and self.line.time.end) or self.at + speaking_time(self.says.text)

    def could_share_speaker(self, other: Utterance) -> bool:
        names = self.says.speaker, other.says.speaker
        return plain_words(names[0]) == plain_words(names[1]) or any(map(is_placeholder, names))

    def is_beside(self, other: Utterance) -> bool:
        overlap = min(self.until, other.until) - max(self.at, other.at)
        is_near = overlap > _SAME_MOMENT or abs(self.at - other.at) <= _SLACK_SECONDS
        return is_near and bool(self.line.time) == bool(other.line.time)


class Correction(NamedTuple):
    old: list[Utterance]
    new: list[Utterance]


def corrections_among(old: Sequence[Utterance], new: Sequence[Utterance]) -> list[Correction]:
    """Return each run of old lines with the new ones that say the same thing, which may be divided differently."""
    found: dict[int, Correction] = {}
    part_of: dict[Utterance, Correction] = {}
    new = sorted(new, key=lambda each: each.at)
    order, starts = {each: at for at, each in enumerate(new)}, [each.at for each in new]
    latest_ends = list(accumulate((each.until for each in new), max))
    for each in sorted(old, key=lambda each: each.at):
        first = bisect_left(latest_ends, each.at - _SLACK_SECONDS)
        near = new[first : bisect_right(starts, each.until + _SLACK_SECONDS)]
        if correcting := set(_correcting(each, list(filter(each.is_beside, near)))):
            olds = [each]
            for earlier in {id(one): one for other in correcting if (one := part_of.get(other))}.values():
                del found[id(earlier)]
                olds, correcting = [*earlier.old, *olds], correcting.union(earlier.new)
            correction = Correction(olds, sorted(correcting, key=order.__getitem__))
            found[id(correction)] = correction
            part_of |= dict.fromkeys(correcting, correction)
    matched = {each for one in found.values() for each in one.old}
    for each in (each for each in old if each not in matched):
        near = new[bisect_left(starts, each.at - _MOST_MOVED) : bisect_right(starts, each.at + _MOST_MOVED)]
        if moved := next((other for other in near if other not in part_of and _has_moved(each, other)), None):
            part_of[moved] = found[id(each)] = Correction([each], [moved])
    return list(found.values())


def _has_moved(old: Utterance, new: Utterance) -> bool:
    """Return whether a line's time was corrected too. `Your turn` is said again and again, so it has to be longer."""
    words, others = plain_words(old.says.text), plain_words(new.says.text)
    is_alike = SequenceMatcher(None, " ".join(words), " ".join(others)).ratio() >= _NEARLY_THE_SAME
    return len(words) > _WORDS_BEYOND_CHANCE and old.could_share_speaker(new) and is_alike


def _correcting(old: Utterance, beside: list[Utterance]) -> list[Utterance]:
    words = plain_words(old.says.text)
    owners = [other for other in beside for _ in plain_words(other.says.text)]
    theirs = [word for other in beside for word in plain_words(other.says.text)]
    blocks = SequenceMatcher(None, words, theirs, autojunk=False).get_matching_blocks()
    shared = [owners[at] for _, start, size in blocks for at in range(start, start + size)]
    is_their_own = len(shared) >= _WORDS_BEYOND_CHANCE or all(map(old.could_share_speaker, shared))
    if shared and len(shared) >= _SHARE_OF_WORDS * len(words) and is_their_own:
        return list(dict.fromkeys(shared))
    # A short line can be corrected beyond recognition, and then only its times tell.
    return [other for other in beside if len(words) <= 2 * len(theirs) + 2 and _is_same_line(old, other)]


def _is_same_line(old: Utterance, new: Utterance) -> bool:
    if old.line.time and old.line.time.end and old.line.time == new.line.time:
        return True
    is_alike = SequenceMatcher(None, fold(old.says.text), fold(new.says.text)).ratio() >= _ALIKE_LETTERS
    starts_with_it = abs(old.at - new.at) <= _SAME_MOMENT
    return (starts_with_it and is_alike) or ((starts_with_it or is_alike) and old.could_share_speaker(new))


def corrected_lines(correction: Correction, *, is_withheld: bool) -> list[Line] | None:
    """Return the new lines, with what only the old ones had: a name, a mark, a remark.

    None if they would show a word that is now hidden.
    """
    old, lines = correction.old, []
    remark = " ".join(each.line.remark for each in old if each.line.remark)
    for at, new in enumerate(correction.new):
        was = min(old, key=lambda each: (not each.could_share_speaker(new), abs(each.at - new.at)))
        keeps_name = is_placeholder(new.says.speaker) or plain_words(new.says.speaker) == plain_words(was.says.speaker)
        says = replace(new.says, speaker=was.says.speaker) if keeps_name else new.says
        mark = "private" if is_withheld else new.line.mark or (was.line.mark if says.text == was.says.text else "")
        lines.append(new.line._replace(says=says, mark=mark, remark="" if at else remark))
    hidden = {fold(word) for line in lines for word in hidden_in(spell_line(line))}
    return lines if all(fold(word) in hidden for each in old for word in hidden_in(each.line.text)) else None


def rename_speaker(session: Session, sides: Sequence[Side], old: str, new: str) -> int:
    """Give a speaker and teller another name, and save the record. Return how many lines changed."""
    new = LineReader(session.record.players).spelling(tidy_name(new))
    if fault := name_fault(new) or (
        "" if LineReader().read(0, f'{new}: "x"').says == Speech(new, "x") else "cannot be a name"
    ):
        raise ArchiveError(f"'{new}' {fault}")
    lines = [line for side in sides for line in side.lines]
    withheld = marks_of(session.record).lines
    edits = [
        Replace(
            line.number, spell_line(line._replace(says=says, mark="private" if line.number in withheld else line.mark))
        )
        for line in lines
        for says in _renamed(line, old, new)
    ]
    if not edits:
        speakers = dict.fromkeys(line.says.speaker for line in lines if isinstance(line.says, Speech))
        hint = did_you_mean(old, speakers) or (f"; its speakers are {listed(speakers)}" if speakers else "")
        raise ArchiveError(f"nobody in {shown(session.path)} speaks as '{old}'{hint}")
    session.apply(*edits)
    return len(edits)


def _renamed(line: Line, old: str, new: str) -> Iterator[Speech | Detail]:
    def name_for(name: str) -> str:
        if plain_words(name) != plain_words(old):
            return name
        return f"[[{new}]]" if hidden_in(name) and not hidden_in(new) else new

    if isinstance(says := line.says, Speech) and name_for(says.speaker) != says.speaker:
        yield replace(says, speaker=name_for(says.speaker))
    elif isinstance(says, Detail) and says.key == "Told by" and list(map(name_for, says.items)) != says.items:
        yield replace(says, text=", ".join(map(name_for, says.items)))
