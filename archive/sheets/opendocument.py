"""LibreOffice's `.ods` workbooks. The libraries that read them do not tell what is hidden, which privacy needs."""

from __future__ import annotations

import datetime
import re
from collections.abc import Iterator
from itertools import islice
from xml.etree.ElementTree import Element, fromstring

from archive.sheets.dates import DAY_ZERO
from archive.sheets.grid import MOST_CELLS, MOST_COLUMNS, Grid, Tab, cell_text, date_text, past_limit, tab_grids

_TABLE, _OFFICE, _TEXT, _STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "office", "text", "style")
)


def read_opendocument(xml: bytes) -> list[Grid]:
    document = fromstring(xml)
    hidden_styles = {
        style.get(f"{_STYLE}name")
        for style in document.iter(f"{_STYLE}style")
        if any(part.get(f"{_TABLE}display") == "false" for part in style)
    }
    tables = document.findall(f".//{_OFFICE}spreadsheet/{_TABLE}table")
    return tab_grids(len(tables), (_tab(table, table.get(f"{_TABLE}style-name") in hidden_styles) for table in tables))


def _tab(table: Element, is_hidden: bool) -> Tab:
    rows = list(_places(table.iter(f"{_TABLE}table-row"), "rows"))
    hidden_rows = (at + 1 for span, row in rows if _is_hidden(row) and _cells(row) for at in span)
    columns = _places(table.iter(f"{_TABLE}table-column"), "columns")
    return Tab(
        table.get(f"{_TABLE}name", ""),
        _lines(rows),
        set(islice(hidden_rows, MOST_CELLS)),  # With any more, the tab is refused.
        {at for span, column in columns if _is_hidden(column) for at in span[:MOST_COLUMNS] if at < MOST_COLUMNS},
        is_hidden,
    )


def _is_hidden(row_or_column: Element) -> bool:
    return row_or_column.get(f"{_TABLE}visibility", "visible") != "visible"


def _places(elements: Iterator[Element], kind: str) -> Iterator[tuple[range, Element]]:
    """One element stands for any number of like rows, columns or cells."""
    start = 0
    for element in elements:
        end = start + int(element.get(f"{_TABLE}number-{kind}-repeated", 1))
        yield range(start, end), element
        start = end


def _lines(rows: list[tuple[range, Element]]) -> Iterator[tuple[int, list[str]]]:
    for span, row in rows:
        cells = _cells(row)
        yield from ((at + 1, cells) for at in (span if cells else span[:1]))


def _cells(row: Element) -> list[str]:
    cells: list[str] = []
    for span, cell in _places(iter(row), "columns"):
        if text := _text(cell):
            if span.stop > MOST_COLUMNS:
                raise past_limit("columns", MOST_COLUMNS)
            cells += [""] * (span.start - len(cells)) + [text] * len(span)
    return cells


def _text(cell: Element) -> str:
    for space in (element for name in ("s", "tab", "line-break") for element in cell.iter(_TEXT + name)):
        space.text = " "
    shown = " ".join("".join(paragraph.itertext()) for paragraph in cell.iterfind(f"{_TEXT}p"))
    kind = cell.get(f"{_OFFICE}value-type")
    if (formula := cell.get(f"{_TABLE}formula")) and cell.find(f"{_TEXT}p") is None:
        return "=" + formula.partition("=")[2]  # It was saved without its result.
    if kind in ("float", "currency"):
        return cell_text(float(cell.attrib[f"{_OFFICE}value"]))
    if kind != "date":
        return shown
    moment = datetime.datetime.fromisoformat(cell.attrib[f"{_OFFICE}date-value"])
    return date_text(moment.replace(tzinfo=None), _parts_shown(moment, shown), DAY_ZERO)


def _parts_shown(moment: datetime.datetime, shown: str) -> str:
    """Return which of the day, month and year a cell shows, by their first letters."""
    parts = re.findall(r"\d+|[^\W\d]{3,}", re.sub(r"\d+:\d\d(:\d\d)?", "", shown))
    numbers = {int(part) for part in parts if part.isdecimal()}
    if len(parts) == 1:
        return "y" if moment.year in numbers else "dmy"
    has_year = moment.year in numbers or moment.day not in numbers or moment.day == moment.year % 100 == 1
    return "dmy" if len(parts) != 2 else "my" if has_year else "dm"
