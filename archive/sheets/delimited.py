"""Sheets saved as text: with commas, semicolons, tabs, bars or spaces between the cells."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from archive.sheets.cells import is_figure
from archive.sheets.choices import SheetError
from archive.sheets.grid import MOST_BYTES, MOST_ROWS, Grid, past_limit, rows_of
from archive.sheets.spaced import spaced_cells
from archive.text_files import read_text
from engine.notation.text import LINE_END

_SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
_SAMPLE = 200
_EXCEL_HINT = re.compile(r'\A"?sep=(.)"?[,;\t]*$', re.IGNORECASE | re.MULTILINE)
# A ruled line, or the fence of a table that was pasted from a message.
_RULED = re.compile(r"^(?:```\w*|~~~|[ |+:]*[-=_]{3}[-=_ |+:]*)$", re.MULTILINE)
_SAMPLE_WIDTH = 2_000


def read_delimited(path: Path) -> Grid:
    text = LINE_END.sub("\n", read_text(path, MOST_BYTES).text).replace("\x1a", "").rstrip()
    if text.count("\n") > 10 * MOST_ROWS:
        raise past_limit("rows", MOST_ROWS)
    hint = _EXCEL_HINT.match(text)
    text = _RULED.sub("", text[hint.end() :] if hint else text)
    separator = hint[1] if hint and hint[1] in _SEPARATORS else _likeliest_separator(text)
    if separator == " ":
        return Grid(rows_of(enumerate(spaced_cells(text.split("\n")), 1)), "text with spaces between the cells", " ")
    kind = f"text with {_SEPARATORS[separator]} between the cells"
    return Grid(rows_of(_records(text, separator)), kind, separator)


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if any("\n" in cell and _swallows_rows(cell, separator, len(cells)) for cell in cells):
                raise SheetError(f'row {number} opens a quotation mark (") that takes in the rows below; remove it')
            yield number, cells
    except csv.Error:
        raise SheetError(
            f'row {number + 1} has a cell that is far too long; is a quotation mark (") not closed?'
        ) from None


def _swallows_rows(cell: str, separator: str, width: int) -> bool:
    later_lines = [line.split(separator) for line in cell.split("\n")[1:]]
    return any(len(parts) >= max(width, 2) and any(map(is_figure, parts)) for parts in later_lines)


def _likeliest_separator(text: str) -> str:
    """The one that gives the most rows of one width with figures in them. Commas and spaces occur within cells too."""
    lines = [line[:_SAMPLE_WIDTH] for line in islice(filter(str.strip, io.StringIO(text)), _SAMPLE)]

    def merit(separator: str) -> float:
        if separator == " ":
            rows = [line.split() for line in lines]
        else:
            rows = [next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines]
        filled = [row for row in rows if len(row) > 1 and any(is_figure(cell.strip()) for cell in row)]
        usual = max(Counter(map(len, filled)).values(), default=0)
        return (len(filled) + usual) * {",": 0.8, " ": 0.6}.get(separator, 1)

    best = max([*_SEPARATORS, " "], key=merit)
    # In `1,040 2,015` the commas group thousands.
    only_in_numbers = not any("," in re.sub(r"(?<=\d),\d{3}\b", "", line) for line in lines)
    if best == "," and only_in_numbers and merit(" "):
        return " "
    return best if merit(best) else max(_SEPARATORS, key=text.count)
