"""A game that the score pad sends again, and what that changes in its record at home.

The record keeps a digest of each line as it was last sent. So of any difference it is known whether the pad made it
or someone at home did, and only what both have changed is a conflict.
"""

from __future__ import annotations

import re
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Literal, NamedTuple

from archive.store.caches import digest_of_text
from archive.store.session import Edit, Insert, Replace
from engine.notation import statements as s
from engine.notation.parsing import with_names
from engine.notation.record import Record, belongs_to_a_hand
from engine.notation.spelling import spell, spell_line
from engine.notation.text import plain
from engine.notation.timeline import is_talk

Keep = Literal["home", "pad", ""]

_GAME = re.compile(r"#\s*score\spad\sgame\s([0-9a-f]{8,32}),\sversion\s([0-9]{1,9})")
_HAND = re.compile(r"#\s*pad\s([0-9]{1,9})\b")
_SENT = "# as sent: "
_WHY = "(these lines let the pad send it again)"
_LONGEST_SENT_LINE = 1000
_HEADER = 0
# Of these a game has any number, which both sides may add to. They are not told apart by hand, since one can move.
_NOTES, _ADJUSTMENTS, _OTHERS = "Note", "Adjust", "Other"
_HEADING, _PLAY = "Hand", "Play"


class Sending(NamedTuple):
    game: str
    version: int


class Conflict(NamedTuple):
    hand: int  # by the pad's own number for it
    where: str
    at_home: list[str]
    on_the_pad: list[str]


class _Slot(NamedTuple):
    """What a line says something of: hand 3's score, or Dad's adjustments."""

    hand: int
    kind: str
    player: str = ""

    @property
    def digest(self) -> str:
        return digest_of_text(*map(str, self))[:6]

    @property
    def is_a_list(self) -> bool:
        return self.kind in (_NOTES, _ADJUSTMENTS, _OTHERS)


class _Entry(NamedTuple):
    line: s.Line
    hand: int
    slot: _Slot
    digest: str
    figures: Mapping[str, int | None]  # of a score, by the pad's names


def sending_in(lines: Iterable[str]) -> Sending | None:
    """Return which of the pad's games a record is, if any."""
    found = next(filter(None, map(_GAME.search, lines)), None)
    return found and Sending(found[1], int(found[2]))


def _is_trailer(line: s.Line) -> bool:
    return line.says is None and bool(_GAME.match(line.remark) or line.remark.startswith(_SENT))


def has_come_home(record: Record) -> bool:
    return any(line.remark.startswith(_SENT) for line in record.lines)


def _trailer(sent: Record) -> list[str]:
    sending = sending_in(line.text for line in sent.lines)
    assert sending
    entries = list(_entries(sent, _hand_ids(sent), {}))
    digests = [entry.slot.digest + entry.digest for entry in entries]
    digests += (_figure_digest(entry.hand, *figure) for entry in entries for figure in entry.figures.items())
    text = " ".join([*map(_name_digest, sent.players), *digests])
    said = f"# score pad game {sending.game}, version {sending.version} {_WHY}"
    return [said, *(_SENT + part for part in textwrap.wrap(text, _LONGEST_SENT_LINE))]


def as_first_kept(sent: Record) -> list[str]:
    """Return the lines of a game that is new to the archive."""
    return [*(line.text for line in sent.lines if not _is_trailer(line)), *_trailer(sent)]


def _name_digest(name: str) -> str:
    return digest_of_text(name)[:6]


def _figure_digest(hand: int, player: str, figure: int | None) -> str:
    return digest_of_text(str(hand), player, str(figure))[:7]


def _hand_ids(record: Record, others: Mapping[int, int] | None = None) -> dict[int, int]:
    """Return the pad's number for each hand, by its heading's line. One typed at home goes by `others`."""
    marked = {hand.heading.number: _HAND.match(hand.heading.remark) for hand in record.hands}
    taken = {int(found[1]) for found in marked.values() if found}
    ids: dict[int, int] = {}
    for hand in record.hands:
        found = marked[hand.heading.number]
        guess = hand.number if others is None else others.get(hand.number, 0)
        own = int(found[1]) if found else guess if guess not in taken else 0
        ids[hand.heading.number] = own if own and own not in ids.values() else -hand.heading.number
    return ids


def _entries(record: Record, ids: Mapping[int, int], names: Mapping[str, str]) -> Iterator[_Entry]:
    """A digest is of what a line means, so its spelling, time, mark and remark can change at home."""
    hand = _HEADER
    for line in record.lines:
        hand = ids.get(line.number, hand)
        says = line.says and s.renamed(line.says, lambda name: names.get(name, name))
        if _is_trailer(line) or not (says or line.remark):
            continue
        if isinstance(says, s.Figures):
            says = replace(says, figures=tuple(sorted(says.figures, key=lambda figure: figure[0])))
        says = s.Field("Title", says.text) if isinstance(says, s.TitleLine) else says
        meaning = line.remark if says is None else "" if isinstance(says, s.HandStart) else spell(says)
        meaning += str(line.time) * isinstance(says, s.Private)  # It has nothing else.
        figures = dict(says.figures) if isinstance(says, s.Figures) and says.key == "Score" else {}
        yield _Entry(line, hand, _slot_of(says, hand), digest_of_text(plain(meaning), str(line.sic))[:8], figures)


def _slot_of(says: s.Statement | None, hand: int) -> _Slot:
    match says:
        case s.Field("Title" | "Date" | "Rules" | "House" as key):
            return _Slot(_HEADER, key)
        case s.HandStart():
            return _Slot(hand, _HEADING)
        case s.Players() | s.Dealer() | s.Wild() | s.Out() | s.Figures("Score"):
            return _Slot(hand, type(says).__name__)
        case s.Counted(player):
            return _Slot(hand, "Count", player)
        case s.Figures("Adjust", ((player, _), *_)):
            return _Slot(_HEADER, _ADJUSTMENTS, player)
        case s.Note():
            return _Slot(_HEADER, _NOTES)
    return _Slot(hand, _PLAY) if belongs_to_a_hand(says) else _Slot(_HEADER, _OTHERS)


def _digests(entries: Iterable[_Entry]) -> Counter[str]:
    return Counter(entry.digest for entry in entries)


def _some(entries: Iterable[_Entry], digests: Counter[str]) -> list[_Entry]:
    """Return as many of the entries of each digest as are counted."""
    left, chosen = digests.copy(), []
    for entry in entries:
        left[entry.digest] -= 1
        chosen += [entry] * (left[entry.digest] >= 0)
    return chosen


class Homecoming:
    """Conflicts go the way of `keep`. In the `disputed` hands every difference is one."""

    def __init__(self, home: Record, sent: Record, keep: Keep = "", disputed: Iterable[int] = ()) -> None:
        self.home, self.sent, self.keep = home, sent, keep
        self.conflicts: list[Conflict] = []
        self.told: list[str] = []
        self.corrected: set[int] = set()  # the hands at home that the pad changes
        words = [word for line in home.lines if line.remark.startswith(_SENT) for word in line.remark.split()[3:]]
        self._last_sent: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for word in (word for word in words if len(word) == 14):
            self._last_sent[word[:6]][word[6:]] += 1
        self._last_figures = set(words)
        self._names = self._renamed_at_home([word for word in words if len(word) == 6])
        self._sent_ids = _hand_ids(sent)
        self._home_ids = _hand_ids(home, {hand.number: self._sent_ids[hand.heading.number] for hand in sent.hands})
        self._ours = list(_entries(home, self._home_ids, {new: old for old, new in self._names.items()}))
        self._theirs = list(_entries(sent, self._sent_ids, {}))
        self._slots: defaultdict[_Slot, tuple[list[_Entry], list[_Entry]]] = defaultdict(lambda: ([], []))
        for side, entries in enumerate((self._ours, self._theirs)):
            for entry in entries:
                self._slots[entry.slot][side].append(entry)
        # By line numbers: what goes from home, what comes from the pad, and each pad's line's own at home.
        self._dropped: set[int] = set()
        self._added: set[int] = set()
        self._twins: dict[int, s.Line] = {}
        self._in_doubt: set[int] = set()
        self._blended: dict[int, s.Figures] = {}  # scores with some figures from each side
        disputed = {*disputed, *self._changed_and_removed()}
        for slot, (ours, theirs) in self._slots.items():
            if slot.is_a_list:
                self._merge_list(slot, ours, theirs)
            else:
                self._merge_one(slot, ours, theirs, slot.hand in disputed)

    def _renamed_at_home(self, last_names: list[str]) -> dict[str, str]:
        seats = zip(self.sent.players, self.home.players, last_names, strict=False)
        return {
            old: new
            for old, new, digest in seats
            if _name_digest(old) == digest and old not in self.home.players and new not in self.sent.players
        }

    def _has_changed(self, slot: _Slot, side: int) -> bool:
        return _digests(self._slots[slot][side]) != self._last_sent[slot.digest]

    def changed_at_home(self) -> set[int]:
        return {slot.hand for slot in self._slots if not slot.is_a_list and self._has_changed(slot, 0)}

    def _changed_and_removed(self) -> Iterator[int]:
        """Yield the hands that one side has taken out, and the other has changed."""
        for side, other in (0, 1), (1, 0):
            headings = (slot for slot in self._slots if slot.kind == _HEADING and self._last_sent[slot.digest])
            gone = {slot.hand for slot in headings if not self._slots[slot][side]}
            yield from (slot.hand for slot in self._slots if slot.hand in gone and self._has_changed(slot, other))

    def _merge_one(self, slot: _Slot, ours: list[_Entry], theirs: list[_Entry], is_disputed: bool) -> None:
        is_hand_sent = slot.hand in self._sent_ids.values()
        is_same = _digests(ours) == _digests(theirs) or (slot.kind == _PLAY and is_hand_sent and not theirs)
        takes = not is_same and self._has_changed(slot, 1)
        if not is_same and (is_disputed or (takes and self._has_changed(slot, 0))):
            is_one_score = len(ours) == len(theirs) == 1 and theirs[0].figures and not is_disputed
            if is_one_score and ours[0].figures.keys() == theirs[0].figures.keys():
                self._blend(ours[0], theirs[0])
            else:
                takes = self._conflict(slot.hand, *self._said(ours, theirs))
        self._twins |= {their.line.number: our.line for our, their in zip(ours, theirs, strict=False)}
        if takes:
            self._take(ours, theirs)
            self.corrected |= {slot.hand} if slot.hand in (_HEADER, *self._home_ids.values()) else set()

    def _blend(self, ours: _Entry, theirs: _Entry) -> None:
        """Both have corrected a score, but perhaps not the same player's."""
        figures = []
        for name in self.sent.players:
            if name in theirs.figures:
                both = ours.figures[name], theirs.figures[name]
                is_old = [_figure_digest(ours.hand, name, figure) in self._last_figures for figure in both]
                name, takes = self._names.get(name, name), is_old[0]
                if both[0] != both[1] and not any(is_old):
                    takes = self._conflict(ours.hand, *([s.Figures("Score", ((name, each),))] for each in both))
                figures.append((name, both[takes]))
        self._blended[theirs.line.number] = s.Figures("Score", tuple(figures))

    def _said(self, *sides: list[_Entry]) -> Iterator[list[s.Statement]]:
        for entries in sides:
            statements = (entry.line.says for entry in entries if entry.line.says)
            yield [s.renamed(says, lambda name: self._names.get(name, name)) for says in statements]

    def _merge_list(self, slot: _Slot, ours: list[_Entry], theirs: list[_Entry]) -> None:
        last, here, there = self._last_sent[slot.digest], _digests(ours), _digests(theirs)
        # Of lines that are alike, those in the same hand on both sides are the last to count as new or as gone.
        places = {(entry.hand, entry.digest) for entry in ours} & {(entry.hand, entry.digest) for entry in theirs}
        ours, theirs = (sorted(side, key=lambda e: (e.hand, e.digest) in places) for side in (ours, theirs))
        withdrawn = last - there if slot.kind != _OTHERS else Counter()
        gone, new = _some(ours, withdrawn - (last - here)), _some(theirs, there - (last | here))
        staying = [entry for entry in ours[::-1] if entry not in gone]
        for their in (entry for entry in theirs[::-1] if entry not in new):
            if our := next((entry for entry in staying if entry.digest == their.digest), None):
                self._twins[their.line.number] = staying.pop(staying.index(our)).line
        is_contested = bool(withdrawn & (last - here))
        own = _some(ours, here - (last | there))
        if slot.kind == _ADJUSTMENTS and is_contested and (own or new):
            gone, new = ([*gone, *own], new) if self._conflict(_HEADER, *self._said(own, new)) else ([], [])
        if slot.kind == _NOTES:
            is_guarded = is_contested or any(entry.line.mark == "private" or "[[" in entry.line.text for entry in gone)
            old_hands = () if has_come_home(self.home) else self._home_ids.values()
            self._in_doubt = {entry.line.number for entry in new if is_guarded or entry.hand in old_hands}
            if is_contested and own:
                self.told.append("a note was taken back on the pad, but it had been changed here, so read the notes")
        self._take(gone, new)

    def _take(self, gone: list[_Entry], new: list[_Entry]) -> None:
        self._dropped |= {entry.line.number for entry in gone}
        self._added |= {entry.line.number for entry in new}

    def _conflict(self, hand: int, ours: Iterable[s.Statement], theirs: Iterable[s.Statement]) -> bool:
        """Note it, and return whether the pad's side is taken."""
        if all(conflict.hand != hand for conflict in self.conflicts):
            sides = (self.home, self._home_ids), (self.sent, self._sent_ids)
            names = (each.name for record, ids in sides for each in record.hands if ids[each.heading.number] == hand)
            self.conflicts.append(Conflict(hand, next(names, "the game as a whole"), [], []))
        conflict = next(conflict for conflict in self.conflicts if conflict.hand == hand)
        conflict.at_home.extend(map(spell, ours))
        conflict.on_the_pad.extend(map(spell, theirs))
        return self.keep == "pad"

    def hand_at(self, merged: Record, line: int) -> int:
        """Return the pad's number for the hand that a line of the merged record is in."""
        ids = _hand_ids(merged, {hand.number: self._sent_ids[hand.heading.number] for hand in self.sent.hands})
        return ids[max(above)] if (above := [heading for heading in ids if heading <= line]) else _HEADER

    def edits(self, taken_out: str) -> list[Edit]:
        """A line that goes is replaced by `taken_out`, or by the remark that was put on it at home."""
        home, below = self.home.lines, defaultdict[int, list[s.Line]](list)
        texts = {line.number: taken_out for line in home if _is_trailer(line)}
        for line in (home[number - 1] for number in self._dropped):
            texts[line.number] = line.remark if line.remark and not _HAND.fullmatch(line.remark) else taken_out
        changed = dict(self._placed(below))
        headings = [
            line
            for number in range(len(home) + 1)
            for line in (changed.get(number) or (number and number not in texts and home[number - 1]), *below[number])
            if line and isinstance(line.says, s.HandStart)
        ]
        first = self.home.hands[0].number if self.home.hands else 1
        numbers = {id(line): number for number, line in enumerate(headings, first)}

        def written(line: s.Line) -> str:
            return spell_line(line._replace(says=s.HandStart(numbers[id(line)])) if id(line) in numbers else line)

        texts |= {number: written(line) for number, line in changed.items()}
        is_renumbered = (
            line for line in headings if line.says not in (s.HandStart(numbers[id(line)]), s.HandStart(None))
        )
        texts |= {line.number: written(line) for line in is_renumbered if home[line.number - 1 : line.number] == [line]}
        added = {
            number: [text for line in lines for text in ([""] if id(line) in numbers else []) + [written(line)]]
            for number, lines in below.items()
        }
        added[len(home)] = [*added.get(len(home), ()), *_trailer(self.sent)]
        return [*(Replace(*edit) for edit in texts.items()), *(Insert(*edit) for edit in added.items() if edit[1])]

    def _placed(self, below: defaultdict[int, list[s.Line]]) -> Iterator[tuple[int, s.Line]]:
        """Yield the pad's lines that take the place of one at home, and put its new ones `below` theirs."""
        sent, home = with_names(self.sent, self._names).lines, self.home.lines
        ends = {entry.hand: entry.line.number for entry in self._ours}
        paired = {line.number for line in self._twins.values()}
        after, end, shift = 0, 0, 0.0
        for entry in self._theirs:
            line, twin = sent[entry.line.number - 1], self._twins.get(entry.line.number)
            line = line._replace(says=self._blended.get(line.number, line.says))
            if entry.slot.kind == _HEADING:
                after = twin.number if twin else max(after, end)
            end = ends.get(entry.hand, end)
            # The times at home may have been moved, to fit the recording.
            shift = 0 if isinstance(line.says, s.Audio) else shift
            shift = twin.time.start - line.time.start if twin and twin.time and line.time else shift
            if line.number in self._in_doubt and line.mark != "private":
                line = line._replace(mark="private")
                self.told.append(f"this may repeat a note that was kept back here, so it is private: {line.text[:80]}")
            if twin:
                after = max(after, twin.number) if twin.number <= end else after
                mark = "private" if line.mark == "private" else twin.mark or line.mark
                if line.number in self._added:
                    yield twin.number, line._replace(time=twin.time, mark=mark, remark=twin.remark)
                elif mark != twin.mark and twin.number not in self._dropped:
                    yield twin.number, twin._replace(mark=mark)
            elif line.number in self._added:
                # A note is about the line above it, so nothing may come between the two.
                while after < end and after + 1 not in paired and is_talk(home[after]):
                    after += 1
                time = line.time and s.Span(*(round(max(each + shift, 0), 3) for each in line.time if each is not None))
                below[after].append(line._replace(time=time if shift else line.time))
