"""A whole record: its lines, gathered into a header and hands."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from engine.notation.dates import Date, read_date
from engine.notation.keys import without_stop
from engine.notation.lines import LineReader
from engine.notation.statements import (
    BLEEP,
    GAP,
    Counted,
    Dealer,
    Dealt,
    Field,
    Figures,
    HandStart,
    Line,
    Out,
    Players,
    Private,
    Statement,
    TitleLine,
    Turn,
    Unreadable,
    Upcard,
    Wild,
    Winner,
)
from engine.notation.text import LINE_END, fold, plain
from engine.problems import Code, Problem

NOTATION_VERSION = 1
MOST_BYTES = 5_000_000
MOST_HANDS = 10_000
LONGEST_LINE = 10_000
# Past this many unreadable lines the file is plainly not a record, and listing the rest would help nobody.
MOST_UNREADABLE = 200

_PLAYERS_KEY = re.compile("players", re.IGNORECASE)


@dataclass(slots=True)
class HandRecord:
    number: int
    heading: Line
    seats: tuple[str, ...]
    reseated: bool = False  # whether the seats differ from the last hand's
    lines: list[Line] = field(default_factory=list)


@dataclass(slots=True)
class Record:
    """A record as written. `problems` are those that can be seen without the rules; `replay` finds the rest."""

    lines: list[Line] = field(default_factory=list)
    opening: list[Line] = field(default_factory=list)  # what comes before the first hand
    hands: list[HandRecord] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    title: str = ""
    place: str = ""
    source: str = ""
    date: Date | None = None
    players: tuple[str, ...] = ()  # everyone who ever sat down, in the order of their arrival
    too_new: bool = False

    def fields(self, key: str) -> Iterator[tuple[Line, str]]:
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


def split_lines(text: str) -> list[str]:
    lines = LINE_END.split(text.removeprefix("\ufeff"))
    return lines if lines[-1] else lines[:-1]


def parse(text: str) -> Record:
    """Reads a record. It never raises: whatever is wrong is in the record's `problems`."""
    if len(text) > MOST_BYTES:
        return refused(Code.TOO_LARGE, f"a record can be at most {MOST_BYTES // 1_000_000} MB")
    texts = split_lines(text)
    for number, line in enumerate(texts, 1):
        if len(line) > LONGEST_LINE:
            return refused(Code.TOO_LARGE, f"a line can be at most {LONGEST_LINE:,} characters long", number)
    return _Gatherer(texts).gather()


def belongs_to_a_hand(says: Statement | None) -> bool:
    if isinstance(says, Figures):
        return says.key == "Score"
    return isinstance(says, Turn | Dealt | Counted | Out | Dealer | Wild | Upcard) or says is GAP


def players_in(texts: Sequence[str]) -> list[str] | None:
    """Everyone in any `Players:` line. None if one cannot be read, so that its names cause no further errors."""
    names: list[str] = []
    reader = LineReader()
    for text in filter(_PLAYERS_KEY.search, texts):
        line = reader.read(0, text)
        says = line.says
        if line.mark and isinstance(says, Players) and _is_called_so(f"{says.names[-1]} ({line.mark})", texts):
            says = _players_as_named(text)
        if isinstance(says, Players):
            names += says.names
        elif isinstance(says, Unreadable) and says.problem.code is Code.BAD_HEADER:
            return None
    return names


def _is_called_so(name: str, texts: Sequence[str]) -> bool:
    return sum(fold(name) in plain(text).casefold() for text in texts) > 1


def _players_as_named(text: str) -> Statement | None:
    """For a last player whose name ends like a mark."""
    reader = LineReader()
    reader.reads_marks = False
    return reader.read(0, text).says


class _Gatherer:
    def __init__(self, texts: list[str]) -> None:
        self.texts = texts
        self.reader = LineReader(players_in(texts) or ())
        self.record = Record(players=tuple(self.reader.players.values()))
        self.seats: tuple[str, ...] = ()
        self.play_has_begun = False  # in the current hand
        self.closed_by: Line | None = None  # the `Players:` line that came after the current hand's play
        self.next_numbers: set[int] = set()  # empty where any would do
        self.unreadable = 0

    def gather(self) -> Record:
        record = self.record
        nothing_yet = True
        for number, text in enumerate(self.texts, 1):
            line = self.reader.read(number, text, title_allowed=nothing_yet)
            nothing_yet = nothing_yet and line.says is None
            if line.says is not None:
                line = self._place(line)
            record.lines.append(line)
            if len(record.hands) > MOST_HANDS:
                return refused(Code.TOO_LARGE, f"a record can have at most {MOST_HANDS:,} hands", number)
            if self.unreadable > MOST_UNREADABLE:
                record.problems.append(line.problem(Code.TOO_LARGE, "too many unreadable lines; the rest was not read"))
                break
        said = [line for line in record.lines if line.says]
        if not said:
            return refused(Code.SYNTAX, "the file is empty; a record starts with lines like 'Players: Mom, Dad'")
        if len(said) == 1 and isinstance(said[0].says, TitleLine):
            record.problems.append(said[0].problem(Code.SYNTAX, "this is not a record: it has no line with a key"))
        for hand in record.hands:
            if hand.seats and len(hand.seats) < len(record.players):
                self._refuse_absentees(hand)
        _read_header(record)
        return record

    def _refuse_absentees(self, hand: HandRecord) -> None:
        for index, line in enumerate(hand.lines):
            if absent := [player for player in players_of(line.says) if player not in hand.seats]:
                message = f"{absent[0]} is not at the table in this hand; a 'Players:' line seats them"
                hand.lines[index] = self.record.lines[line.number - 1] = _unreadable(line, message)
                self.record.problems.append(line.problem(Code.SYNTAX, message))
                return

    def _place(self, line: Line) -> Line:
        record, says = self.record, line.says
        if isinstance(says, HandStart):
            self._start_hand(line, says.number)
        elif isinstance(says, Players):
            line = self._seat(line, says)
        elif belongs_to_a_hand(says):
            line = self._check_in_hand(line)
        if isinstance(line.says, Unreadable):
            record.problems.append(line.says.problem)
            self.unreadable += 1
            self.next_numbers = set()  # It may have been a `Hand` line.
        if line.time or says is BLEEP or isinstance(says, Private):
            record.problems += _time_problems(line)
        if not isinstance(says, HandStart):
            (record.hands[-1].lines if record.hands else record.opening).append(line)
        if isinstance(says, Figures) and says.key == "Total":
            self.play_has_begun = True
        return line

    def _start_hand(self, line: Line, written: int | None) -> None:
        hands = self.record.hands
        expected = hands[-1].number + 1 if hands else 1
        number = expected if written is None else written
        reseated = bool(hands) and hands[-1].seats != self.seats
        hands.append(HandRecord(number, line, self.seats, reseated))
        self.play_has_begun, self.closed_by = False, None
        if number < 1 or (self.next_numbers and written is not None and number not in self.next_numbers):
            skip = line.problem(Code.SYNTAX, f"this should be hand {expected}: the numbers count up, with none skipped")
            self.record.problems.append(skip)
            hands[-1].lines.append(line._replace(says=Unreadable(skip)))
            self.next_numbers = {number + 1, expected + 1}
        else:
            self.next_numbers = {number + 1}

    def _seat(self, line: Line, says: Players) -> Line:
        if not self.record.players:
            return line  # Another `Players:` line cannot be read, so nobody is known to be at the table.
        seats = tuple(self.reader.spelling(name) for name in says.names)
        if seats != self.seats:
            self.reader.bare_order = None if self.seats else seats
        self.seats = seats
        hands = self.record.hands
        if hands and self.play_has_begun:
            self.closed_by = line
        elif hands:
            hands[-1].seats = seats
            hands[-1].reseated = len(hands) > 1 and hands[-2].seats != seats
        return line._replace(says=Players(seats))

    def _check_in_hand(self, line: Line) -> Line:
        if not self.record.hands:
            # One error, and the lines that follow are that hand's.
            self._start_hand(line._replace(says=HandStart(None)), None)
            if self.unreadable:
                self.record.hands[0].lines += [old for old in self.record.opening if isinstance(old.says, Unreadable)]
                return line
            return _unreadable(line, "this belongs to a hand, so a line that says 'Hand 1' has to come before it")
        if self.closed_by:
            message = (
                f"this hand ended at line {self.closed_by.number}, where the seats changed; is a Hand line missing?"
            )
            self.closed_by = None
            return _unreadable(line, message)
        self.play_has_begun = self.play_has_begun or not isinstance(line.says, Dealer | Wild | Upcard)
        return line


def players_of(says: Statement | None) -> list[str]:
    """Return those who have to be at the table for a line to be so."""
    if isinstance(says, Figures):
        return [player for player, _ in says.figures if says.key == "Score"]
    return [says.player] if isinstance(says, Turn | Dealt | Counted | Out | Dealer) and says.player else []


def _unreadable(line: Line, message: str) -> Line:
    return line._replace(says=Unreadable(line.problem(Code.SYNTAX, message)))


def _time_problems(line: Line) -> list[Problem]:
    if line.time is None or (line.says is BLEEP and line.time.end is None):
        example = "@14:02-14:03 Bleep" if line.says is BLEEP else "@20:00-22:30 Private"
        return [line.problem(Code.SYNTAX, f"this needs the stretch of tape that it covers, as in {example}")]
    start, end = line.time
    if end is not None and (end < start or (end == start and (line.says is BLEEP or isinstance(line.says, Private)))):
        return [line.problem(Code.BAD_AUDIO, "this stretch of tape has to end after it starts")]
    return []


def _read_header(record: Record) -> None:
    found: dict[str, tuple[Line, str]] = {}
    sources = []
    for line in record.lines:
        if isinstance(line.says, TitleLine):
            record.title = line.says.text
        elif isinstance(line.says, Field) and line.says.text:
            key, text = line.says.key, line.says.text
            if key == "Source":
                sources.append(text)
            elif key not in ("House", "Told by", "About") and found.setdefault(key, (line, text))[1] != text:
                message = f"'{key}:' was already given on line {found[key][0].number}; a file holds one game"
                record.problems.append(line.problem(Code.BAD_HEADER, message))
    record.source = "; ".join(sources)
    record.title = found["Title"][1] if "Title" in found else record.title
    record.place = found["Place"][1] if "Place" in found else ""
    if "Date" in found:
        _read_date(record, *found["Date"])
    if "Notation" in found:
        _check_version(record, *found["Notation"])


def _read_date(record: Record, line: Line, text: str) -> None:
    try:
        record.date = read_date(text)
    except ValueError as error:
        record.date = Date(text)
        record.problems.append(line.problem(Code.BAD_HEADER, str(error)))
    if record.date.doubt:
        record.problems.append(line.problem(Code.BAD_HEADER, record.date.doubt, "warning"))


def _check_version(record: Record, line: Line, text: str) -> None:
    version = without_stop(text)
    if version == str(NOTATION_VERSION):
        return
    if re.fullmatch(r"[1-9][0-9.]*", version):
        # What a later version added would only be misread, so this is the one thing to say.
        message = (
            f"this record is in notation {version}, and this program reads {NOTATION_VERSION}; upgrade Rummy Archive"
        )
        record.problems = [line.problem(Code.BAD_HEADER, message)]
        record.too_new = True
    else:
        record.problems.append(line.problem(Code.BAD_HEADER, f"'Notation:' takes a number, such as {NOTATION_VERSION}"))
