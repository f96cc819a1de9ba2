"""What a line of a record can say. Players' names are spelled as in `Players:`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from engine.cards import Card
from engine.problems import Code, Problem, Severity
from engine.table.moves import Described, Lay, Move, Named, Swap, Tally


@dataclass(frozen=True, slots=True)
class Field:
    """A key and its text: `Title`, `Date`, `Place`, `Source`, `Notation`, `Rules`, `House` or `Turns`."""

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
    players: tuple[str, ...]  # several, if they shared the win


@dataclass(frozen=True, slots=True)
class HandStart:
    number: int | Literal["?"] | None  # None is the next, and `?` one that may not be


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
    is_count: bool = False  # `dealt 21 cards`


@dataclass(frozen=True, slots=True)
class Words:
    """A turn's own words, kept while the position has yet to settle them, or while they name someone."""

    pieces: tuple[str, ...]  # the text, in which every second piece is a player's name
    readings: tuple[tuple[Move, ...], ...]  # the likeliest first
    first_is_standard: bool = False  # then it counts wherever it is legal


@dataclass(frozen=True, slots=True)
class Turn:
    """A turn, or as much of one as is on this line. With `words`, its moves are only the likeliest reading."""

    player: str  # or `SOMEONE`
    moves: tuple[Move, ...]
    words: Words | None = None


@dataclass(frozen=True, slots=True)
class Held:
    player: str
    cards: tuple[Card, ...]  # may end in `MORE`


@dataclass(frozen=True, slots=True)
class SpreadSeen:
    """A spread as it lay at a `Resume`: the cards in front of each player, its owner first."""

    parts: tuple[tuple[str, tuple[Named, ...]], ...]


@dataclass(frozen=True, slots=True)
class PileSeen:
    cards: tuple[Card, ...]  # deepest first


@dataclass(frozen=True, slots=True)
class Counted:
    """What a player had played and still held at the end of a hand. None is a part left out.

    A list of cards may end in `MORE`.
    """

    player: str
    table: Tally | None = None
    caught: Tally | None = None
    out: bool = False


@dataclass(frozen=True, slots=True)
class Out:
    player: str | None  # None is nobody, and `SOMEONE` is not known


@dataclass(frozen=True, slots=True)
class Figures:
    """A line of the score paper. None is a figure that is illegible, or only `rough`."""

    key: Literal["Score", "Total", "Adjust"]
    figures: tuple[tuple[str, int | None], ...]
    rough: tuple[tuple[str, int], ...] = ()  # `June about 1200`


@dataclass(frozen=True, slots=True)
class Mark:
    """A word on its own."""

    word: Literal["Gap", "Resume", "Bleep", "Skip"]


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
class Treatment:
    """A `Sound:` line: how the recording above is to be heard. What it leaves out is measured, or is not done."""

    track: int = 0  # from 1
    channels: str = ""  # left, right, both, opposed or stereo
    less: tuple[str, ...] = ()  # hum, hiss


@dataclass(frozen=True, slots=True)
class Story:
    title: str  # empty if it has none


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
    guesses: tuple[Statement, ...] = ()  # what it may have meant, the likeliest first


GAP, RESUME, BLEEP, SKIP = Mark("Gap"), Mark("Resume"), Mark("Bleep"), Mark("Skip")
# In place of the name of a player who was not made out.
SOMEONE = ""

Statement = (
    Field | TitleLine | Players | Winner | HandStart | Dealer | Wild | Upcard | Dealt | Turn | Held | SpreadSeen
    | PileSeen | Counted | Out | Figures | Mark | Note | Speech | Photo | Audio | Story | Detail | Private | Publish
    | Treatment | Unreadable
)  # fmt: skip


def renamed(says: Statement, name_of: Callable[[str], str]) -> Statement:
    """Return a statement with each player and speaker under another name."""
    match says:
        case Speech(speaker, text):
            return Speech(name_of(speaker), text)
        case Players(names) | Winner(names):
            return type(says)(tuple(map(name_of, names)))
        case Figures(key, figures, rough):
            about = tuple((name_of(name), figure) for name, figure in rough)
            return Figures(key, tuple((name_of(name), figure) for name, figure in figures), about)
        case SpreadSeen(parts):
            return SpreadSeen(tuple((name_of(name), cards) for name, cards in parts))
        case Turn(player, moves, words) if words:
            pieces = tuple(name_of(piece) if at % 2 else piece for at, piece in enumerate(words.pieces))
            changed = Turn(player and name_of(player), moves, replace(words, pieces=pieces))
            return says if changed == says else changed
        case Turn(player, moves):
            changed = Turn(player and name_of(player), tuple(_with_owner(move, name_of) for move in moves))
            return says if changed == says else changed
        case Dealt() | Counted() | Held() | Dealer() | Out() if says.player:
            return says if (name := name_of(says.player)) == says.player else replace(says, player=name)
    return says


def _with_owner(move: Move, name_of: Callable[[str], str]) -> Move:
    if isinstance(move, Lay | Swap) and isinstance(move.on, Described) and move.on.owner:
        return replace(move, on=move.on._replace(owner=name_of(move.on.owner)))
    return move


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
        self.guesses: tuple[Statement, ...] = ()

    def moved(self, by: int, width: int = 0) -> Misread:
        """Return this error, placed in a text that has `by` more characters in front. `width` is for one with none."""
        self.at, self.width = self.at + by, self.width or width
        return self
