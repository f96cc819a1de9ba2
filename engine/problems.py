"""What can be wrong with a record, as values."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, NamedTuple

from engine.cards import Card

Severity = Literal["error", "warning", "note"]


class Code(StrEnum):
    SYNTAX = "syntax"
    BAD_HEADER = "bad-header"
    WRONG_DEALER = "wrong-dealer"
    WRONG_TURN = "wrong-turn"
    BAD_DEAL = "bad-deal"
    TOO_MANY_COPIES = "too-many-copies"
    NOT_HELD = "not-held"
    NOT_IN_PILE = "not-in-pile"
    BAD_TURN = "bad-turn"
    BAD_SPREAD = "bad-spread"
    NO_FIT = "no-fit"
    BAD_SWAP = "bad-swap"
    TAKE_NOT_PLAYED = "take-not-played"
    FLOATER_MUST_DRAW = "floater-must-draw"
    MUST_PLAY = "must-play"
    FIRST_TURN_OUT = "first-turn-out"
    HAND_OVER = "hand-over"
    HAND_UNFINISHED = "hand-unfinished"
    GAME_OVER = "game-over"
    WRONG_COUNT = "wrong-count"
    WRONG_SCORE = "wrong-score"
    WRONG_RESULT = "wrong-result"
    ODD_SCORE = "odd-score"
    BAD_AUDIO = "bad-audio"
    PRIVACY = "privacy"
    TOO_LARGE = "too-large"
    UNCONFIRMED = "unconfirmed"
    ASSUMED = "assumed"


class Fix(NamedTuple):
    """A repair: `text` takes the place of line `line`, and may be more than one line.

    `reason` asks whether it is so, and says what becomes of the hand's replay.
    """

    line: int
    text: str
    reason: str


class Dispute(NamedTuple):
    """A figure that cannot be right, and what it could have been if that is known."""

    player: str
    written: int
    right: tuple[int, ...] = ()


class Ways(NamedTuple):
    """The ways out of an error, other than correcting the line."""

    sic: bool = False
    sic_with_place: bool = False  # a lay-off has to say where it went, before it can stand
    gap: bool = False
    tally: bool = False
    house_rule: str = ""
    seating: bool = False

    def worded(self, to_let_it_stand: str = "end the line with (sic)") -> str:
        placed = "say where it went ('on spread 1') and end the line with (sic)"
        sentences = {
            f"If the table let it stand, {to_let_it_stand}.": self.sic,
            f"If the table let it stand, {placed}.": self.sic_with_place,
            "If turns are missing, put a line that says Gap in their place.": self.gap,
            "If they sat in another order, put that order in the Players line.": self.seating,
            "If this is a running tally: House: target = none": self.tally,
            f"If your family allows it: House: {self.house_rule}": self.house_rule,
        }
        return " ".join(sentence for sentence, applies in sentences.items() if applies)


@dataclass(frozen=True, slots=True)
class Problem:
    """Something to tell the author of a record.

    Lines and columns count from 1; a `width` of 0 is the whole line. `message`, `details` and `remedy` are for people
    to read, and a program goes by `code` and `fixes`. `disputes` and `ways` serve our own front ends, and may change.
    """

    code: Code
    line: int
    message: str
    severity: Severity = "error"
    column: int = 1
    width: int = 0
    details: tuple[str, ...] = ()
    remedy: str = ""
    fixes: tuple[Fix, ...] = ()
    disputes: tuple[Dispute, ...] = ()
    ways: Ways = Ways()  # noqa: RUF009 (it is immutable)

    def __str__(self) -> str:
        return f"line {self.line}: {self.severity}[{self.code}]: {self.message}"


def has_errors(problems: Iterable[Problem]) -> bool:
    return any(problem.severity == "error" for problem in problems)


class Illegal(Exception):
    """A move, deal or figure that the rules or the cards do not allow.

    `excusable` says whether the table could have let it stand, which a record marks with `(sic)`.
    """

    def __init__(
        self,
        code: Code,
        message: str,
        card: Card | None = None,
        *,
        excusable: bool = False,
        disputes: tuple[Dispute, ...] = (),
    ) -> None:
        super().__init__(code, message, card)
        self.code = code
        self.message = message
        self.card = card
        self.excusable = excusable
        self.disputes = disputes

    def at(self, line: int, severity: Severity = "error") -> Problem:
        return Problem(self.code, line, self.message, severity, disputes=self.disputes)

    def __str__(self) -> str:
        return self.message
