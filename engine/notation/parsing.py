"""Text to a record: its lines are read, and gathered into a header and hands."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from engine.notation.dates import Date, read_date
from engine.notation.keys import without_stop
from engine.notation.lines import LineReader
from engine.notation.record import (
    LONGEST_LINE,
    MOST_BYTES,
    MOST_HANDS,
    MOST_LINES,
    NOTATION_VERSION,
    HandRecord,
    Header,
    HouseLine,
    Record,
    belongs_to_a_hand,
    obstacles,
    players_of,
    refused,
    split_lines,
)
from engine.notation.spelling import spell_line
from engine.notation.statements import (
    BLEEP,
    GAP,
    RESUME,
    Dealer,
    Dealt,
    Field,
    Figures,
    HandStart,
    Line,
    Mark,
    PileSeen,
    Players,
    Private,
    Publish,
    SpreadSeen,
    Statement,
    TitleLine,
    Turn,
    Unreadable,
    Upcard,
    Wild,
    renamed,
)
from engine.notation.text import fold, plain
from engine.notation.timeline import is_edit
from engine.problems import Code, Problem

# Past this many unreadable lines the file is plainly not a record, and listing the rest would help nobody.
MOST_UNREADABLE = 200

# A comma ends a house rule, unless it groups the thousands of a number.
_BETWEEN_HOUSE_RULES = re.compile(r";|,(?![0-9]{3}\b)")


def parse(text: str, *, earlier: Record | None = None) -> Record:
    """Read a record from its text. It never raises: whatever is wrong is in the record's `problems`.

    Given an `earlier` version of the record, the lines that have not changed at its top are not read again.
    """
    if len(text) > MOST_BYTES:
        return refused(Code.TOO_LARGE, f"a record can be at most {MOST_BYTES // 1_000_000} MB")
    texts = split_lines(text, MOST_LINES)
    if len(texts) > MOST_LINES:
        return refused(Code.TOO_LARGE, f"a record can have at most {MOST_LINES:,} lines, counting the blank ones")
    for number, line in enumerate(texts, 1):
        if len(line) > LONGEST_LINE:
            return refused(Code.TOO_LARGE, f"a line can be at most {LONGEST_LINE:,} characters long", number)
    return _Gatherer(texts).gather(earlier)


def players_in(texts: Sequence[str]) -> list[str] | None:
    """Everyone in any `Players:` line. None if one cannot be read, so that its names cause no further errors."""
    names: list[str] = []
    reader = LineReader()
    for text in [text for text in texts if "players" in text.casefold()]:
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

    def gather(self, earlier: Record | None) -> Record:
        record = self.record
        known = earlier.lines if earlier and earlier.players == record.players else []
        nothing_yet = True
        for number, text in enumerate(self.texts, 1):
            if number <= len(known) and known[number - 1].text != text:
                known = []
            if number > len(known) or type((line := known[number - 1]).says) is Unreadable:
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
        record.header = _read_header(record)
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
        if type(says) in (Turn, Dealt) and record.hands and not self.closed_by and not line.time:  # As most lines are.
            self.play_has_begun = True
            record.hands[-1].lines.append(line)
            return line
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

    def _start_hand(self, line: Line, written: int | Literal["?"] | None) -> None:
        hands = self.record.hands
        expected = hands[-1].number + 1 if hands else 1
        number = written if isinstance(written, int) else expected
        reseated = bool(hands) and hands[-1].seats != self.seats
        counts_on = not hands or hands[-1].is_numbered
        is_numbered = isinstance(written, int) or (written is None and counts_on)
        hands.append(HandRecord(number, line, self.seats, reseated, is_numbered=is_numbered))
        self.play_has_begun, self.closed_by = False, None
        is_skip = self.next_numbers and number not in self.next_numbers if counts_on else number < expected
        if number < 1 or (isinstance(written, int) and is_skip):
            due = f"hand {expected}" if counts_on else f"hand {expected} at least"
            skip = line.problem(Code.SYNTAX, f"this should be {due}: the numbers count up, with none skipped")
            self.record.problems.append(skip)
            hands[-1].lines.append(line._replace(says=Unreadable(skip)))
            self.next_numbers = {number + 1, expected + 1}
        else:
            self.next_numbers = {number + 1}

    def _seat(self, line: Line, says: Players) -> Line:
        if not self.record.players:
            return line  # Another `Players:` line cannot be read, so nobody is known to be at the table.
        seats = tuple(self.reader.spelling(name) for name in says.names)
        if " and " in seats[-1] and not any(" and " in name for name in seats[:-1]):
            message = f"'{seats[-1]}' is taken to be one player; if that is two, put a comma in place of 'and'"
            self.record.problems.append(line.problem(Code.BAD_HEADER, message, "warning"))
        if seats != self.seats:
            self.reader.bare_order = None if self.seats else seats
        self.seats = seats
        hands = self.record.hands
        if hands and self.play_has_begun:
            self.closed_by = line
        elif hands:
            hands[-1].seats = seats
            hands[-1].reseated = len(hands) > 1 and hands[-2].seats != seats
        return line if seats == says.names else line._replace(says=Players(seats))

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
        if isinstance(line.says, SpreadSeen | PileSeen) and not _is_resuming(self.record.hands[-1]):
            return _unreadable(
                line, "this states the table as it was seen, so it goes just below a line that says Resume"
            )
        self.play_has_begun = self.play_has_begun or not isinstance(line.says, Dealer | Wild | Upcard)
        return line


def _is_resuming(hand: HandRecord) -> bool:
    play = (line.says for line in reversed(hand.lines) if isinstance(line.says, Turn) or line.says in (GAP, RESUME))
    return next(play, None) is RESUME or any(isinstance(line.says, Unreadable) for line in hand.lines)


def _unreadable(line: Line, message: str) -> Line:
    return line._replace(says=Unreadable(line.problem(Code.SYNTAX, message)))


def _time_problems(line: Line) -> list[Problem]:
    if line.time is None or (is_edit(line) and line.time.end is None):
        example = f"@14:02-14:03 {line.says.word}" if isinstance(line.says, Mark) else "@20:00-22:30 Private"
        return [line.problem(Code.SYNTAX, f"this needs the stretch of tape that it covers, as in {example}")]
    start, end = line.time
    if end is not None and (end < start or (end == start and (is_edit(line) or isinstance(line.says, Private)))):
        return [line.problem(Code.BAD_AUDIO, "this stretch of tape has to end after it starts")]
    return []


def _read_header(record: Record) -> Header:
    found: dict[str, tuple[Line, str]] = {}
    title, sources, house, extents = "", [], [], set()
    for line in record.lines:
        if type(line.says) not in (TitleLine, Publish, Field):
            continue
        match line.says:
            case TitleLine(text):
                title = text
            case Publish(extent):
                extents.add(extent)
            case Field("House", text):
                house.append(HouseLine(line, text, tuple(_house_settings(text))))
            case Field("Source", text) if text:
                sources.append(text)
            case Field(key, text) if text and found.setdefault(key, (line, text))[1] != text:
                message = f"'{key}:' was already given on line {found[key][0].number}; a file holds one game"
                record.problems.append(line.problem(Code.BAD_HEADER, message))
    date = _read_date(record, *found["Date"]) if "Date" in found else None
    if "Notation" in found:
        _check_version(record, *found["Notation"])
    texts = {key: text for key, (_, text) in found.items()}
    return Header(
        texts.get("Title", title),
        texts.get("Place", ""),
        "; ".join(sources),
        date,
        texts.get("Rules", ""),
        found["Rules"][0].number if "Rules" in found else 0,
        tuple(house),
        min(extents, default=""),  # The strictest happens to come first in the alphabet.
        texts.get("Turns") == "some",
    )


def _house_settings(text: str) -> Iterator[tuple[str, str | None]]:
    for setting in filter(str.strip, _BETWEEN_HOUSE_RULES.split(without_stop(text))):
        option, equals, value = setting.partition("=" if "=" in setting else ":")
        yield option.strip(), value.strip() if equals else None


def _read_date(record: Record, line: Line, text: str) -> Date:
    try:
        date = read_date(text)
    except ValueError as error:
        record.problems.append(line.problem(Code.BAD_HEADER, str(error)))
        return Date(text)
    if date.doubt:
        record.problems.append(line.problem(Code.BAD_HEADER, date.doubt, "warning"))
    return date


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


def with_names(record: Record, names: Mapping[str, str]) -> Record:
    """Return a record in which some people have other names. Its lines keep their numbers."""
    if all(old == new for old, new in names.items()) or obstacles(record):
        return record
    lines = (
        line._replace(says=line.says and renamed(line.says, lambda name: names.get(name, name)))
        for line in record.lines
    )
    return parse(
        "".join(
            (new.text if new == old else spell_line(new)) + "\n" for old, new in zip(record.lines, lines, strict=True)
        )
    )
