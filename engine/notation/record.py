"""A whole record: its lines, gathered into a header, hands and turns."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from engine.notation.dates import Date
from engine.notation.spelling import spell_line
from engine.notation.statements import (
    GAP,
    RESUME,
    Counted,
    Dealer,
    Dealt,
    Field,
    Figures,
    HandStart,
    Held,
    Line,
    Out,
    PileSeen,
    SpreadSeen,
    Statement,
    TitleLine,
    Turn,
    Unreadable,
    Upcard,
    Wild,
    Winner,
)
from engine.notation.text import LINE_END
from engine.notation.timeline import Timeline
from engine.notation.tokens import Tokens, tokens_of
from engine.problems import Code, Problem
from engine.table.moves import Call, Discard, Draw, EndTurn, Move, Take
from engine.wording import ordinal

NOTATION_VERSION = 1
MOST_BYTES = 5_000_000
MOST_HANDS = 10_000
MOST_LINES = 500_000
LONGEST_LINE = 10_000
_IN_A_HAND = Turn | Dealt | Held | Counted | Out | Dealer | Wild | Upcard | SpreadSeen | PileSeen


class NumberedTurn(NamedTuple):
    """One turn, which may take several lines. They count from 1 in each hand."""

    number: int
    player: str
    lines: list[tuple[Line, tuple[Move, ...]]]


@dataclass
class HandRecord:
    """One hand, as it is written."""

    number: int
    heading: Line
    seats: tuple[str, ...]
    reseated: bool = False  # whether the seats differ from the last hand's
    lines: list[Line] = field(default_factory=list)
    is_numbered: bool = True  # if not, `number` only tells it apart from the record's other hands

    @property
    def label(self) -> str:
        """Its number as a reader should see it."""
        return str(self.number) if self.is_numbered else "?"

    @property
    def name(self) -> str:
        """What a sentence calls it."""
        return f"hand {self.number}" if self.is_numbered else f"the record's {ordinal(self.number)} hand"

    @property
    def follows_on(self) -> bool:
        """False if hands may be missing before it."""
        return self.heading.says != HandStart("?")

    @cached_property
    def turns(self) -> list[NumberedTurn]:
        """A player's lines are one turn until it has ended and they draw again, or a gap comes between."""
        turns: list[NumberedTurn] = []
        player, ended = None, True
        for line in self.lines:
            if type(says := line.says) is Turn:
                moves = says.moves
                if says.player != player or (ended and type(moves[0]) in (Draw, Take)) or type(moves[0]) is Call:
                    turns.append(NumberedTurn(len(turns) + 1, says.player, [(line, moves)]))
                else:
                    turns[-1].lines.append((line, moves))
                player = None if type(moves[0]) is Call else says.player
                ended = type(moves[-1]) in (Discard, EndTurn)
            elif says is GAP or says is RESUME:
                player = None
        return turns


class HouseLine(NamedTuple):
    line: Line
    text: str
    settings: tuple[tuple[str, str | None], ...]  # each option, with its value if it has one


class Header(NamedTuple):
    """What a record says of itself as a whole."""

    title: str = ""
    place: str = ""
    source: str = ""
    date: Date | None = None
    rules: str = ""
    rules_line: int = 0
    house: tuple[HouseLine, ...] = ()
    publish: str = ""  # the strictest that any `Publish:` line says
    some_turns: bool = False  # whether turns may be missing anywhere

    @property
    def year(self) -> int | None:
        return self.date.year or None if self.date else None


@dataclass
class Record:
    """A record as written. `problems` are those that can be seen without the rules; `replay` finds the rest."""

    lines: list[Line] = field(default_factory=list)
    opening: list[Line] = field(default_factory=list)  # what comes before the first hand
    hands: list[HandRecord] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    header: Header = Header()  # noqa: RUF009 (it is immutable)
    players: tuple[str, ...] = ()  # everyone who ever sat down, in the order of their arrival
    too_new: bool = False

    @property
    def title(self) -> str:
        """Its title, or an empty string."""
        return self.header.title

    @property
    def place(self) -> str:
        """Where the game was played, or an empty string."""
        return self.header.place

    @property
    def source(self) -> str:
        """Where the record comes from, or an empty string."""
        return self.header.source

    @property
    def date(self) -> Date | None:
        """When the game was played, as exactly as the record says."""
        return self.header.date

    @cached_property
    def timeline(self) -> Timeline:
        """Its sides, stories and talk."""
        return Timeline(self.lines)

    def tokens(self, line: int) -> Tokens:
        """Return the columns of the key, actions, cards and figures on a line."""
        return tokens_of(self.lines[line - 1])

    def fields(self, key: str) -> Iterator[tuple[Line, str]]:
        """Yield each line of the header that has this key, with its text."""
        return ((line, line.says.text) for line in self.lines if isinstance(line.says, Field) and line.says.key == key)

    @property
    def has_key(self) -> bool:
        """False if it has nothing but a title line, remarks and blank lines."""
        return not all(isinstance(line.says, TitleLine | None) for line in self.lines)

    @property
    def has_game(self) -> bool:
        """False for a tape of stories, which needs no players or rules."""
        return bool(self.hands) or any(isinstance(line.says, Figures | Winner) for line in self.opening)


def refused(code: Code, message: str, line: int = 1) -> Record:
    """A record of which nothing could be read."""
    return Record(problems=[Problem(code, line, message)])


def split_lines(text: str, most: int = 0) -> list[str]:
    """Return a text's lines. All that is past the `most` is left as one more."""
    lines = LINE_END.split(text.removeprefix("\ufeff"), most)
    return lines if lines[-1] else lines[:-1]


def belongs_to_a_hand(says: Statement | None) -> bool:
    if isinstance(says, Figures):
        return says.key == "Score"
    return isinstance(says, _IN_A_HAND) or says is GAP or says is RESUME


def players_of(says: Statement | None) -> list[str]:
    """Return those who have to be at the table for a line to be so."""
    if isinstance(says, Figures):
        return [player for player, _ in says.figures if says.key == "Score"]
    if isinstance(says, SpreadSeen):
        return [player for player, _ in says.parts]
    return [says.player] if isinstance(says, Turn | Dealt | Held | Counted | Out | Dealer) and says.player else []


def obstacles(record: Record) -> list[Problem]:
    """The problems that leave a record's meaning in doubt, so that it should not be respelled."""
    if record.too_new or not record.lines:
        return record.problems
    unreadable = [line.says.problem for line in record.lines if isinstance(line.says, Unreadable)]
    if not unreadable and not record.players and any(isinstance(line.says, Figures) for line in record.lines):
        return [Problem(Code.BAD_HEADER, 1, "'Players:' is missing, so the figures cannot be read")]
    return unreadable


def canonical_lines(record: Record, settled: Iterable[Line] = ()) -> dict[int, str]:
    """The lines whose spelling changes, by number. `settled` has those whose words a replay has settled."""
    lines = {line.number: line for line in (*record.lines, *settled)}
    spelled = ((line, spell_line(line)) for line in lines.values())
    return {line.number: text for line, text in spelled if text != line.text and len(text) <= LONGEST_LINE}
