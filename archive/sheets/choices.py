"""What the user has settled about a sheet, and the questions that a sheet leaves open."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from archive.errors import ArchiveError


@dataclass(frozen=True, slots=True)
class Choices:
    """Each is the option of `rummy import` of the same name. What is left empty is worked out from the sheet."""

    players: tuple[str, ...] = ()
    figures: str = ""  # scores or totals
    dates: str = ""  # day-first or month-first
    blank: str = ""  # absent, zero or unknown
    split: str = ""  # a column's heading, or none, empty-rows or target
    tab: str = ""
    skip_rows: frozenset[int] = frozenset()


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
