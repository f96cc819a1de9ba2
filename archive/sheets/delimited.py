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
from archive.sheets.grid import MOST_BYTES, MOST_COLUMNS, MOST_ROWS, Grid, past_limit, rows_of
from archive.text_files import read_text
from engine.notation.text import LINE_END

_SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
_SAMPLE = 200
_EXCEL_HINT = re.compile(r'\A"?sep=(.)"?[,;\t]*$', re.IGNORECASE | re.MULTILINE)
# A ruled line, or the fence of a table that was pasted from a message.
_RULED = re.compile(r"^(?:```\w*|~~~|[ |+:]*[-=_]{3}[-=_ |+:]*)$", re.MULTILINE)
_WORD = re.compile(r'"[^"]*"|[^ \t]+')
_PHRASE = re.compile(r'"[^"]*"|[^ \t]+(?: [^ \t]+)*')
_WIDEST_LINED_UP = 2_000


def read_delimited(path: Path) -> Grid:
    text = LINE_END.sub("\n", read_text(path, MOST_BYTES).text).replace("\x1a", "").rstrip()
    if text.count("\n") > 10 * MOST_ROWS:
        raise past_limit("rows", MOST_ROWS)
    hint = _EXCEL_HINT.match(text)
    text = _RULED.sub("", text[hint.end() :] if hint else text)
    separator = hint[1] if hint and hint[1] in _SEPARATORS else _likeliest_separator(text)
    if separator == " ":
        return Grid(rows_of(enumerate(_spaced(text.split("\n")), 1)), "text with spaces between the cells", " ")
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
    lines = [line[:_WIDEST_LINED_UP] for line in islice(filter(str.strip, io.StringIO(text)), _SAMPLE)]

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


def _spaced(lines: list[str]) -> list[list[str]]:
    """Where some rows are short of a figure, only the way that the columns line up can say whose it is."""
    lines = [re.sub("^ *# ", lambda remark: " " * len(remark[0]), line.expandtabs()) for line in lines]
    if max(map(len, lines)) > _WIDEST_LINED_UP and any(len(line.split()) > MOST_COLUMNS for line in lines):
        raise past_limit("columns", MOST_COLUMNS)
    if sum(map(bool, lines)) > MOST_ROWS:
        raise past_limit("rows", MOST_ROWS)
    words = [_WORD.findall(line) for line in lines]
    scored = [at for at, row in enumerate(words) if sum(map(is_figure, row)) >= 2]
    if not scored:
        return words
    top = next((at for at in reversed(range(scored[0])) if words[at]), scored[0])
    width = max(len(words[at]) for at in scored)
    rows = [row if len(row) == width else _PHRASE.findall(line) for row, line in zip(words, lines, strict=True)]
    if any(len(row) not in (0, width) for row in rows[top:]):
        for start in (top, scored[0]):  # The line above the figures may be a title, and not their headings.
            if lined_up := _lined_up(lines[start:]):
                rows[start:] = lined_up
                break
        else:
            rows = [row if len(row) == width or len(words[at]) < 2 else words[at] for at, row in enumerate(rows)]
    return [[cell.strip('"') for cell in row] for row in rows]


def _lined_up(lines: list[str]) -> list[list[str]] | None:
    """Cuts the lines where every one of them has a space."""
    if max(map(len, lines)) > _WIDEST_LINED_UP:
        return None
    inked = {at for line in lines for at, character in enumerate(line) if character != " "}
    outline = "".join("x" if at in inked else " " for at in range(max(inked) + 1))
    spans = [column.span() for column in re.finditer("x+", outline)]
    rows = [[line[start:end].strip() for start, end in spans] for line in lines]
    crowded = any(sum(map(is_figure, cell.split())) > 1 for row in rows for cell in row)
    # Figures typed from the left with single spaces line up only by chance.
    spaced_out = all(
        "  " in line or all(row) or not any(map(is_figure, row)) for line, row in zip(lines, rows, strict=True)
    )
    return rows if len(spans) > 1 and spaced_out and not crowded else None
