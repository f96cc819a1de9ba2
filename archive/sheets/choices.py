"""What the user has settled about a sheet, and the questions that a sheet leaves open."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass

from archive.errors import ArchiveError

MOST_ROWS = 100_000


@dataclass(frozen=True, slots=True)
class Choices:
    """Each is the option of `rummy import` of the same name. What is left empty is worked out from the sheet."""

    players: tuple[str, ...] = ()
    figures: str = ""  # scores or totals
    dates: str = ""  # day-first or month-first
    blank: str = ""  # absent, zero or unknown
    split: str = ""  # a column's heading, or none, empty-rows or target
    tab: str = ""
    rows: str = ""  # hands or games
    game: str = ""  # the one to take from a sheet that names several, or all
    skip_rows: frozenset[int] = frozenset()


def row_numbers(text: str) -> frozenset[int]:
    """Read `7,12-15`. Raises ValueError."""
    spans = [re.fullmatch(r" *([0-9]{1,7})(?: *- *([0-9]{1,7}))? *", part) for part in text.split(",") if part]
    rows = [range(int(span[1]), int(span[2] or span[1]) + 1) if span else range(0) for span in spans]
    if not all(rows) or sum(map(len, rows)) > MOST_ROWS:
        raise ValueError("write the rows' numbers like 7,12-15")
    return frozenset(number for span in rows for number in span)


class SheetError(ArchiveError):
    """A sheet that cannot be read as it stands."""


class Question(SheetError):
    """A sheet that reads more than one way. The answer goes in the field `about` of the choices."""

    def __init__(self, doubt: str, about: str, answers: Mapping[str, str], suggestion: str = "") -> None:
        """`answers` has the meaning of each. With none, the answer is a list of names."""
        super().__init__(doubt)
        self.about = about
        self.answers = answers
        self.suggestion = suggestion
