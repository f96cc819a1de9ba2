"""Workbooks: Excel's `.xlsx` and `.xls`, and the package of an `.ods`. A cell means what it shows."""

from __future__ import annotations

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any
from xml.etree.ElementTree import iterparse

from archive.sheets.choices import MOST_ROWS, SheetError
from archive.sheets.dates import DAY_ZERO
from archive.sheets.grid import MOST_CELLS, MOST_COLUMNS, Grid, Tab, cell_text, date_text, past_limit, tab_grids
from archive.sheets.opendocument import read_opendocument

MOST_UNPACKED_BYTES = 20_000_000
_LAST_ROW_IN_EXCEL = 1_048_576
_FORMULA_RESULT = re.compile(rb"<(?:\w+:)?f[ >/](?:[^<]*</(?:\w+:)?f>|[^<]*?/>)\s*<(?:\w+:)?v>([^<]*)<")
_NOT_A_DATE_CODE = re.compile(r'"[^"]*"|\[[^\]]*\]|\\.|am/pm|a/p|h+\W*m+|m+\W*s+|d{3,}')
_SAVE_AS = "open it in its own program and save it as .xlsx or CSV"


def read_workbook(content: bytes) -> list[Grid]:
    """A grid for each tab."""
    try:
        parts = _unpacked(content)
        if "content.xml" in parts:
            return read_opendocument(parts["content.xml"])
        with warnings.catch_warnings(action="ignore"):  # They are about styles and such, which do not matter here.
            return _grids(content, parts)
    except SheetError:
        raise
    except Exception:  # openpyxl has no error of its own for a damaged file, and raises nearly every kind.
        raise SheetError(f"this is not an Excel workbook, or is damaged; {_SAVE_AS}") from None


def _unpacked(content: bytes) -> dict[str, bytes]:
    """Refuses a small file that unpacks into a huge one, before unpacking it."""
    with zipfile.ZipFile(io.BytesIO(content)) as package:
        parts = package.infolist()
        if sum(part.file_size for part in parts) > MOST_UNPACKED_BYTES:
            raise SheetError(
                f"this workbook unpacks to more than the limit of {MOST_UNPACKED_BYTES // 1_000_000} MB; "
                "save the tab with the scores as CSV"
            )
        unpacked = {}
        for part in parts:
            with package.open(part) as file:
                xml = file.read(part.file_size).replace(b"\0", b"")
            if b"<!ENTITY" in xml and part.filename.endswith((".xml", ".rels")):
                raise SheetError(f"this workbook defines text that could unpack without limit; {_SAVE_AS}")
            if xml.count(b"<c ") + xml.count(b"<c>") + xml.count(b"<c/>") > MOST_CELLS // 2:
                raise past_limit("cells", MOST_CELLS // 2)
            unpacked[part.filename] = xml
        return unpacked


def _are_zeros_placeholders(parts: dict[str, bytes]) -> bool:
    """A program that cannot work formulas out saves each as 0, for Excel to do when it opens the file."""
    if "xl/calcChain.xml" in parts or b"LibreOffice" in parts.get("docProps/app.xml", b""):
        return False
    results = {
        result for name, xml in parts.items() if "worksheets/" in name for result in _FORMULA_RESULT.findall(xml)
    }
    is_stale = re.search(rb'fullCalcOnLoad="(?:1|true)"', parts.get("xl/workbook.xml", b""))
    return bool(is_stale) or results <= {b"0", b""}


def _grids(content: bytes, parts: dict[str, bytes]) -> list[Grid]:
    from openpyxl import load_workbook

    has_formulas = any(b"f>" in xml for xml in parts.values())
    values = load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
    formulas = load_workbook(io.BytesIO(content), read_only=True, keep_links=False) if has_formulas else None
    unworked = (None, 0) if has_formulas and _are_zeros_placeholders(parts) else (None,)
    tabs = (
        Tab(
            tab.title,
            _lines(tab, formulas and formulas[tab.title], unworked),
            *_hidden_in(tab),
            is_hidden=tab.sheet_state != "visible",
        )
        for tab in values.worksheets
    )
    return tab_grids(len(values.worksheets), tabs)


def _hidden_in(tab: Any) -> tuple[set[int], set[int]]:
    """openpyxl tells what is hidden only of a workbook that it holds whole in memory, so the tab's XML is read."""
    hidden_rows, hidden_columns, number = set[int](), set[int](), 0
    with tab._get_source() as source:
        for _, element in iterparse(source):
            kind, given = element.tag.rpartition("}")[2], element.attrib
            size = given.get("ht") or given.get("width") or "1"
            is_hidden = kind in ("row", "col") and (given.get("hidden") in ("1", "true") or not float(size))
            if kind == "row":
                number = int(float(given.get("r", number + 1)))
                hidden_rows |= {number} if is_hidden else set()
                element.clear()
            elif is_hidden:
                hidden_columns.update(range(int(given["min"]) - 1, min(int(given["max"]), MOST_COLUMNS)))
    return hidden_rows, hidden_columns


def _lines(tab: Any, formula_tab: Any, unworked: tuple[int | None, ...]) -> Iterator[tuple[int, list[str]]]:
    """`unworked` are the values that a formula has if it was saved without its result."""
    for sheet in filter(None, (tab, formula_tab)):
        sheet.reset_dimensions()  # Some programs state the size wrongly, which would lose rows.
    formula_rows = formula_tab.iter_rows() if formula_tab else iter(())
    was_empty = False
    for number, (cells, formulas) in enumerate(zip_longest(tab.iter_rows(), formula_rows, fillvalue=()), 1):
        if number > _LAST_ROW_IN_EXCEL:
            raise past_limit("rows", MOST_ROWS)
        if was_empty and not cells:
            continue  # One stands for the million that lie above a stray format in the last row.
        was_empty = not cells
        texts = [_text(cell.value, cell.number_format, tab.parent.epoch) for cell in cells]
        for at, formula in enumerate(formulas):
            if formula.data_type == "f" and cells[at].value in unworked and cells[at].data_type == "n":
                texts[at] = formula.value if isinstance(formula.value, str) else "=formula"
        yield number, texts


def _text(value: object, number_format: str | None, day_zero: datetime.datetime) -> str:
    if not isinstance(value, datetime.date):
        return cell_text(value)
    moment = value if isinstance(value, datetime.datetime) else datetime.datetime.combine(value, datetime.time())
    if day_zero.year < 1900 and moment < datetime.datetime(1900, 3, 1):
        day_zero += datetime.timedelta(days=1)  # Excel counts a 29 February 1900.
    return date_text(moment, _NOT_A_DATE_CODE.sub("", (number_format or "").lower()), day_zero)


def read_old_workbook(content: bytes) -> list[Grid]:
    """A grid for each tab of an `.xls`."""
    import xlrd

    try:
        book = xlrd.open_workbook(
            file_contents=content, formatting_info=True, ragged_rows=True, on_demand=True, logfile=io.StringIO()
        )
        return tab_grids(book.nsheets, (_old_tab(book, number) for number in range(book.nsheets)))
    except SheetError:
        raise
    except Exception:  # As with openpyxl.
        raise SheetError(f"this has a password, is damaged, or is not an Excel workbook; {_SAVE_AS}") from None


def _old_tab(book: Any, number: int) -> Tab:
    tab = book.sheet_by_index(number)
    book.unload_sheet(number)  # So that only one is held at a time.
    return Tab(
        tab.name,
        ((at + 1, [_old_text(cell, book) for cell in tab.row(at)]) for at in range(tab.nrows)),
        {at + 1 for at, row in tab.rowinfo_map.items() if row.hidden or not row.height},
        {at for at, column in tab.colinfo_map.items() if column.hidden or not column.width},
        is_hidden=bool(tab.visibility),
    )


def _old_text(cell: Any, book: Any) -> str:
    import xlrd

    if cell.ctype == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code[cell.value])
    if cell.ctype != xlrd.XL_CELL_DATE:
        return cell_text(bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value)
    moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
    number_format = book.format_map[book.xf_list[cell.xf_index].format_key].format_str
    day_zero = datetime.datetime(1904, 1, 1) if book.datemode else DAY_ZERO
    return _text(moment.time() if 0 <= cell.value < 1 else moment, number_format, day_zero)
