"""A sheet as rows of text, whatever kind of file it came from."""

from __future__ import annotations

import datetime
import re
import unicodedata
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from archive.sheets.cells import unguarded
from archive.sheets.choices import MOST_ROWS, SheetError
from engine.notation.dates import MONTHS

MOST_BYTES = 10_000_000
MOST_COLUMNS = 200
MOST_CELLS = 2_000_000
MOST_CHARACTERS = 20_000_000
LONGEST_CELL = 5_000
MOST_TABS = 200
MOST_ROWS_IN_ALL_TABS = 2 * MOST_ROWS

_FEWEST_DAYS = 5_500  # Counted from a spreadsheet's first day, this is in 1915.
_ESCAPED_BY_EXCEL = re.compile("_x00[01][0-9A-Fa-f]_")
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\u200b\u200e\u200f\u2060\ufeff]")


class Row(NamedTuple):
    """A row that is not empty. `number` counts from 1, as the spreadsheet or editor shows it."""

    number: int
    cells: tuple[str, ...]
    after_gap: bool = False
    turned: bool = False  # whether this was a column, in a sheet with its players down the side
    hidden: frozenset[int] = frozenset()  # the cells that a workbook does not show
    called: str = "row"

    def at(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def is_hidden(self) -> bool:
        return bool(self.hidden) and self.hidden.issuperset(range(len(self.cells)))

    @property
    def text(self) -> str:
        return " ".join(filter(None, self.cells))

    @property
    def place(self) -> str:
        return f"column {column_letter(self.number - 1)}" if self.turned else f"{self.called} {self.number}"


class Grid(NamedTuple):
    rows: list[Row]
    kind: str  # for telling the user, such as `text with semicolons`
    separator: str = ""
    tab: str = ""
    is_hidden: bool = False
    note: str = ""  # on its encoding, or what was left out
    is_of_games: bool = False  # whether it is known to be headings and then a row for each game


def column_letter(index: int) -> str:
    return (column_letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def past_limit(what: str, most: int) -> SheetError:
    return SheetError(f"this has more than the limit of {most:,} {what}; divide it into smaller sheets")


@dataclass(slots=True)
class _Tally:
    """How much a file has held so far, over all its tabs. A small one can repeat a row or a text without end."""

    cells: int = 0
    characters: int = 0

    def count(self, cells: Sequence[str]) -> None:
        self.cells += len(cells) or 1
        self.characters += sum(map(len, cells))
        if self.cells > MOST_CELLS:
            raise past_limit("cells", MOST_CELLS)
        if self.characters > MOST_CHARACTERS:
            raise past_limit("characters", MOST_CHARACTERS)


def rows_of(lines: Iterable[tuple[int, Sequence[str]]], tally: _Tally | None = None) -> list[Row]:
    """Tidies numbered lines of cells, and stops as soon as they pass a limit."""
    rows: list[Row] = []
    tally = tally or _Tally()
    after_gap = False
    for number, cells in lines:
        tally.count(cells)
        if not any(cells):
            after_gap = True
            continue
        if any(map(str.strip, cells[MOST_COLUMNS:])):
            raise past_limit("columns", MOST_COLUMNS)
        if max(map(len, cells), default=0) > LONGEST_CELL:
            raise SheetError(f"row {number} has a cell past the limit of {LONGEST_CELL:,} characters")
        tidied = tuple(map(_tidy, cells[:MOST_COLUMNS]))
        if any(tidied):
            rows.append(Row(number, tidied, after_gap and bool(rows)))
        after_gap = not any(tidied)
        if len(rows) > MOST_ROWS:
            raise past_limit("rows", MOST_ROWS)
    return rows


class Tab(NamedTuple):
    """A workbook's tab, yet to be read. Rows count from 1, and columns from 0."""

    name: str
    lines: Iterable[tuple[int, Sequence[str]]]
    hidden_rows: Container[int]
    hidden_columns: Iterable[int]
    is_hidden: bool


def tab_grids(count: int, tabs: Iterable[Tab]) -> list[Grid]:
    """Read a workbook's `count` tabs, one at a time."""
    if count > MOST_TABS:
        raise past_limit("tabs", MOST_TABS)
    grids, tally, everything = list[Grid](), _Tally(), frozenset(range(MOST_COLUMNS))
    for tab in tabs:
        rows, columns = rows_of(tab.lines, tally), frozenset(tab.hidden_columns)
        rows = [row._replace(hidden=everything if row.number in tab.hidden_rows else columns) for row in rows]
        grids.append(Grid(rows, f"the workbook's tab '{tab.name}'", tab=tab.name, is_hidden=tab.is_hidden))
        if sum(len(grid.rows) for grid in grids) > MOST_ROWS_IN_ALL_TABS:
            raise past_limit("rows in all its tabs", MOST_ROWS_IN_ALL_TABS)
    return grids


def cell_text(value: object) -> str:
    if isinstance(value, float) and abs(value) < 1e15:
        # Never three decimals, which would pass for thousands.
        return str(round(value)) if abs(value - round(value)) < 1e-6 else f"{value:.6f}"
    return "" if value is None else str(value)


def date_text(moment: datetime.datetime, shown: Container[str], day_zero: datetime.datetime) -> str:
    """Return as much of a date as its cell shows, by the letters `d`, `m` and `y`."""
    days = (moment - day_zero) / datetime.timedelta(days=1)
    if days < _FEWEST_DAYS:
        return cell_text(days)  # A year or a score, typed into a cell that was meant for dates.
    month = MONTHS[moment.month - 1]
    if "y" in shown and "d" not in shown:
        return f"{month} {moment.year}" if "m" in shown else str(moment.year)
    if "m" in shown and "y" not in shown:
        return f"{moment.day} {month}" if "d" in shown else month
    return moment.isoformat(" ", "minutes").removesuffix(" 00:00")


def _tidy(cell: str) -> str:
    if not cell or (cell.isascii() and cell.isalnum()):
        return cell
    cell = unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", _ESCAPED_BY_EXCEL.sub(" ", cell)).split()))
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else unguarded(cell)


def turned(rows: Sequence[Row]) -> list[Row]:
    """With columns for rows."""
    if len(rows) > MOST_COLUMNS:
        raise past_limit("players", MOST_COLUMNS)
    columns = [tuple(row.at(at) for row in rows) for at in range(max(len(row.cells) for row in rows))]
    return [
        Row(at + 1, cells, False, True, frozenset(index for index, row in enumerate(rows) if at in row.hidden))
        for at, cells in enumerate(columns)
        if any(cells)
    ]
