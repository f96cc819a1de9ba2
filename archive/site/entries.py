"""A record's lines as the entries of its page: turns, talk, notes and photos, each with a link of its own."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from markupsafe import Markup

from archive.site.phrasing import counted_html, dealt_html, replayed_move, written_move
from archive.site.published import Published
from engine.analysis.results import Remark
from engine.cards import RANK_LETTERS
from engine.moves import Discard, Draw, EndTurn, Take
from engine.notation import statements as s
from engine.notation.timeline import sides_of
from engine.problems import Problem
from engine.replay.results import HandResult


class Cue(NamedTuple):
    sound: str
    start: float
    end: float | None


@dataclass(slots=True)
class Entry:
    """`text` is HTML for play, and someone's own words for the rest. `frame` is the replay's position at its end."""

    kind: str  # play, turn, speech, note, story, photo or gap
    line: int
    who: str = ""
    text: str = ""
    anchor: str = ""
    turn: int = 0  # its number, if it starts one
    seat: int = -1
    frame: int = 0
    cue: Cue | None = None
    photo: str = ""
    is_at_fault: bool = False
    problems: list[Problem] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)

    @property
    def start_tag(self) -> Markup:
        """With the link to its turn. None of it is anyone's text, so a large build need not escape it."""
        seat = f' data-seat="{self.seat}"' if self.seat >= 0 else ""
        link = f'<a class="no" href="#{self.anchor}" aria-label="Turn {self.turn}">{self.turn}</a>' if self.turn else ""
        return Markup(f'<li id="{self.anchor}" class="{self.kind}" data-f="{self.frame}"{seat}>{link}')


def cues_of(published: Published) -> dict[int, Cue]:
    """By line, for those lines whose sound is published."""
    return {
        line.number: Cue(side.file, start, end)
        for side in sides_of(published.game.record.lines)
        if side.file in published.sounds
        for line, start, end in side.timed()
    }


def talk_entry(line: s.Line) -> Entry | None:
    match line.says:
        case s.Speech(speaker, text):
            return Entry("speech", line.number, speaker, text)
        case s.Note(text) if text:
            return Entry("note", line.number, text=text)
        case s.Story(title):
            return Entry("story", line.number, text=title)
        case s.Photo(file, caption):
            return Entry("photo", line.number, text=caption, photo=file)
    return None


class EntryMaker:
    def __init__(self, published: Published, remarks: Sequence[Remark]) -> None:
        self.cues = cues_of(published)
        rules = published.game.rules
        self._face_up = rules is not None and rules.deal == "turn-up"
        self._problems: defaultdict[int, list[Problem]] = defaultdict(list)
        for problem in published.game.problems:
            if problem.severity == "note":
                self._problems[problem.line].append(problem)
        self._remarks: defaultdict[int, list[Remark]] = defaultdict(list)
        self.remarks_by_hand: defaultdict[int, list[Remark]] = defaultdict(list)
        for remark in remarks:
            self.remarks_by_hand[remark.hand].append(remark)
            self._remarks[remark.line].append(remark)

    def entries(self, lines: Sequence[s.Line], hand: HandResult | None) -> list[Entry]:
        """`hand` is None for the lines before the first one."""
        prefix = f"h{hand.number if hand else 0}"
        entries, asides = [], 0
        for entry in self._entries(lines, hand):
            asides += not entry.turn
            entry.anchor = f"{prefix}-t{entry.turn}" if entry.turn else f"{prefix}-n{asides}"
            entry.cue = self.cues.get(entry.line)
            entry.problems = self._problems.get(entry.line, entry.problems)
            entry.remarks = self._remarks.get(entry.line, entry.remarks)
            entries.append(entry)
        return entries

    def _entries(self, lines: Sequence[s.Line], hand: HandResult | None) -> Iterator[Entry]:
        replayed, frames = _replayed_lines(hand)
        seats = hand.written.seats if hand else ()
        frame = turn = 0
        player, ended = None, True
        for line in lines:
            says = line.says
            frame = frames.get(line.number, frame)
            entry: Entry | None
            if isinstance(says, s.Turn):
                moves = replayed.get(line.number) or filter(None, map(written_move, says.moves))
                entry = Entry("turn", line.number, says.player, Markup(", ".join(moves)))
                if says.player != player or (ended and isinstance(says.moves[0], Draw | Take)):
                    turn = entry.turn = turn + 1
                player, ended = says.player, isinstance(says.moves[-1], Discard | EndTurn)
            else:
                entry = talk_entry(line) or self._play_entry(line)
                player = None if says == s.GAP else player
            if entry:
                entry.frame = frame
                entry.is_at_fault = bool(hand and hand.failure and hand.failure.line is line)
                entry.seat = seats.index(entry.who) if entry.who in seats else -1
                yield entry

    def _play_entry(self, line: s.Line) -> Entry | None:
        match line.says:
            case s.Dealt(player) as dealt:
                return Entry("play", line.number, player, Markup(dealt_html(dealt, face_up=self._face_up)))
            case s.Counted(player) as count:
                return Entry("play", line.number, player, Markup(counted_html(count)))
            case s.Mark("Gap"):
                return Entry("gap", line.number, text="Some turns are missing here.")
            case s.Upcard(card) if card:
                return Entry("play", line.number, text=f"The pile starts with {card if card.rank else 'a card'}.")
        # The score sheet says the rest, so these lines only show if they have a time or something to add.
        if line.number not in self.cues and line.number not in self._problems:
            return None
        match line.says:
            case s.Dealer(player):
                return Entry("play", line.number, player, "deals")
            case s.Wild(rank) if isinstance(rank, int):
                return Entry("play", line.number, text=f"The wild rank is {RANK_LETTERS[rank]}.")
            case s.Out(out):
                return Entry("play", line.number, out or "Nobody", "is out")
            case s.Figures():
                return Entry("play", line.number, text="The scores are written down.")
        return None


def _replayed_lines(hand: HandResult | None) -> tuple[dict[int, list[str]], dict[int, int]]:
    """For each line that was replayed whole, its moves in words; and the frame at the end of every line."""
    moves: defaultdict[int, list[str]] = defaultdict(list)
    frames = {}
    if hand and hand.opening:
        before = hand.opening
        for frame, (line, _, move, after) in enumerate(hand.moments, 1):
            moves[line].append(f'<span data-f="{frame}">{replayed_move(move, before, after)}</span>')
            frames[line], before = frame, after
        if hand.failure:
            moves.pop(hand.failure.line.number, None)
    return moves, frames
