"""What a line of a record can say. Players' names are spelled as in `Players:`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from engine.cards import Card
from engine.problems import Code, Problem, Severity
from engine.table.moves import Move, Tally


@dataclass(frozen=True, slots=True)
class Field:
    """A key and its text: `Title`, `Date`, `Place`, `Source`, `Notation`, `Rules` or `House`."""

    key: str
    text: str


@dataclass(frozen=True, slots=True)
class TitleLine:
    """A title with no key, above everything else."""

    text: str


@dataclass(frozen=True, slots=True)
class Players:
    names: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Winner:
    player: str


@dataclass(frozen=True, slots=True)
class HandStart:
    number: int | None


@dataclass(frozen=True, slots=True)
class Dealer:
    player: str


@dataclass(frozen=True, slots=True)
class Wild:
    rank: int | Literal["none", "?"]


@dataclass(frozen=True, slots=True)
class Upcard:
    card: Card | None


@dataclass(frozen=True, slots=True)
class Dealt:
    player: str
    cards: tuple[Card, ...]
    after_dots: tuple[Card, ...] | None = None  # None where there is no `...`


@dataclass(frozen=True, slots=True)
class Turn:
    """A turn, or as much of one as is on this line."""

    player: str
    moves: tuple[Move, ...]


@dataclass(frozen=True, slots=True)
class Counted:
    """What a player had played and still held at the end of a hand. None is a part left out."""

    player: str
    table: Tally | None = None
    caught: Tally | None = None
    out: bool = False


@dataclass(frozen=True, slots=True)
class Out:
    player: str | None


@dataclass(frozen=True, slots=True)
class Figures:
    """A line of the score paper. None is an illegible figure."""

    key: Literal["Score", "Total", "Adjust"]
    figures: tuple[tuple[str, int | None], ...]


@dataclass(frozen=True, slots=True)
class Mark:
    """A word on its own."""

    word: Literal["Gap", "Bleep"]


@dataclass(frozen=True, slots=True)
class Note:
    text: str


@dataclass(frozen=True, slots=True)
class Speech:
    speaker: str
    text: str


@dataclass(frozen=True, slots=True)
class Photo:
    file: str
    caption: str


@dataclass(frozen=True, slots=True)
class Audio:
    file: str


@dataclass(frozen=True, slots=True)
class Story:
    title: str


@dataclass(frozen=True, slots=True)
class Detail:
    """Who tells the story above, or what it is about."""

    key: Literal["Told by", "About"]
    text: str

    @property
    def items(self) -> list[str]:
        text = self.text.replace(" and ", ",") if self.key == "Told by" else self.text
        return list(filter(None, (item.strip(" .") for item in text.replace(";", ",").split(","))))


@dataclass(frozen=True, slots=True)
class Private:
    label: str


@dataclass(frozen=True, slots=True)
class Publish:
    extent: Literal["yes", "stories", "no"]


@dataclass(frozen=True, slots=True)
class Unreadable:
    problem: Problem


GAP, BLEEP = Mark("Gap"), Mark("Bleep")

Statement = (
    Field | TitleLine | Players | Winner | HandStart | Dealer | Wild | Upcard | Dealt | Turn | Counted | Out | Figures
    | Mark | Note | Speech | Photo | Audio | Story | Detail | Private | Publish | Unreadable
)  # fmt: skip


def renamed(says: Statement, name_of: Callable[[str], str]) -> Statement:
    """Return a statement with each player and speaker under another name."""
    match says:
        case Speech(speaker, text):
            return Speech(name_of(speaker), text)
        case Players(names):
            return Players(tuple(map(name_of, names)))
        case Figures(key, figures):
            return Figures(key, tuple((name_of(name), figure) for name, figure in figures))
        case Turn() | Dealt() | Counted() | Dealer() | Winner() | Out() if says.player:
            return says if (name := name_of(says.player)) == says.player else replace(says, player=name)
    return says


class Span(NamedTuple):
    """A moment or a stretch of a recording, in seconds."""

    start: float
    end: float | None = None


class Line(NamedTuple):
    """One line of the file, exactly as written, and what it says. A blank line or a bare remark says None."""

    number: int
    text: str
    says: Statement | None = None
    time: Span | None = None
    sic: bool = False
    remark: str = ""
    mark: str = ""  # `private` or `public`, if it says so in brackets

    def problem(self, code: Code, message: str, severity: Severity = "error") -> Problem:
        return Problem(code, self.number, message, severity)


class Misread(Exception):
    """Text that cannot be read. `at` and `width` place it within the text that was being read."""

    def __init__(self, message: str, at: int = 0, width: int = 0, code: Code = Code.SYNTAX) -> None:
        super().__init__(message)
        self.message = message
        self.at = at
        self.width = width
        self.code = code
