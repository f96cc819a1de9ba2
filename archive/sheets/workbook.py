"""Excel workbooks."""

from __future__ import annotations

import datetime
import io
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import iterparse

from archive.sheets.choices import SheetError
from archive.sheets.grid import MOST_CELLS, MOST_COLUMNS, MOST_ROWS, Grid, Row, past_limit, rows_of

MOST_UNPACKED_BYTES = 20_000_000
MOST_TABS = 200
_LAST_ROW_IN_EXCEL = 1_048_576
_SAVE_AS = "open it in its own program and save it as .xlsx or CSV"


def read_workbook(content: bytes) -> list[Grid]:
    """A grid for each tab."""
    try:
        has_formulas = _inspect(content)
        with warnings.catch_warnings(action="ignore"):  # They are about styles and such, which do not matter here.
            return _grids(content, has_formulas)
    except SheetError:
        raise
    except Exception:  # openpyxl has no error of its own for a damaged file, and raises nearly every kind.
        raise SheetError(f"this is not an Excel workbook, or is damaged; {_SAVE_AS}") from None


def _inspect(content: bytes) -> bool:
    """Refuses a small file that unpacks into a huge one, before unpacking it. Says whether it has any formulas."""
    with zipfile.ZipFile(io.BytesIO(content)) as package:
        parts = package.infolist()
        if sum(part.file_size for part in parts) > MOST_UNPACKED_BYTES:
            raise SheetError(
                f"this workbook unpacks to more than the limit of {MOST_UNPACKED_BYTES // 1_000_000} MB; "
                "save the tab with the scores as CSV"
            )
        has_formulas = False
        for part in parts:
            with package.open(part) as file:
                xml = file.read(part.file_size).replace(b"\0", b"")
            if b"<!ENTITY" in xml and part.filename.endswith((".xml", ".rels")):
                raise SheetError(f"this workbook defines text that could unpack without limit; {_SAVE_AS}")
            if xml.count(b"<c ") + xml.count(b"<c>") + xml.count(b"<c/>") > MOST_CELLS // 2:
                raise past_limit("cells", MOST_CELLS // 2)
            has_formulas = has_formulas or b"f>" in xml
        return has_formulas


def _grids(content: bytes, has_formulas: bool) -> list[Grid]:
    from openpyxl import load_workbook

    values = load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
    formulas = load_workbook(io.BytesIO(content), read_only=True, keep_links=False) if has_formulas else None
    if len(values.worksheets) > MOST_TABS:
        raise past_limit("tabs", MOST_TABS)
    return [
        Grid(
            _with_hidden(rows_of(_lines(tab, formulas and formulas[tab.title])), tab),
            f"the workbook's tab '{tab.title}'",
            tab=tab.title,
            is_hidden=tab.sheet_state != "visible",
        )
        for tab in values.worksheets
    ]


def _with_hidden(rows: list[Row], tab: Any) -> list[Row]:
    """openpyxl tells what is hidden only of a workbook that it holds whole in memory, so the tab's XML is read."""
    hidden_rows, hidden_columns, number = set(), set[int](), 0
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
    columns, everything = frozenset(hidden_columns), frozenset(range(MOST_COLUMNS))
    return [row._replace(hidden=everything if row.number in hidden_rows else columns) for row in rows]


def _lines(tab: Any, formula_tab: Any) -> Iterator[tuple[int, list[str]]]:
    for sheet in filter(None, (tab, formula_tab)):
        sheet.reset_dimensions()  # Some programs state the size wrongly, which would lose rows.
    formula_rows = formula_tab.iter_rows(values_only=True) if formula_tab else iter(())
    for number, cells in enumerate(tab.iter_rows(), 1):
        if number > _LAST_ROW_IN_EXCEL:
            raise past_limit("rows", MOST_ROWS)
        texts = [_text(cell.value) for cell in cells]
        for at, formula in enumerate(next(formula_rows, ())):
            # A formula that was saved without its result must not pass for an empty cell.
            if formula is not None and cells[at].value is None and cells[at].data_type == "n":
                texts[at] = formula if isinstance(formula, str) else "=formula"
        yield number, texts


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case datetime.date():
            return value.isoformat()[:10]
        case float() if abs(value) < 1e15:
            # Never three decimals, which would pass for thousands.
            return str(round(value)) if abs(value - round(value)) < 1e-6 else f"{value:.6f}"
    return str(value)
