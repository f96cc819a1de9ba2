"""A workbook's cell means what it shows, and what it hides stays hidden, in each kind of workbook."""

import datetime
import io
import json
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

import pytest
import xlsxwriter
import xlwt

EVE = datetime.datetime(1990, 12, 24)


def xlsx(rows, hidden_column=None, hidden_row=None):
    """A cell is a value, or a value with its format and the text that it then shows."""
    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        tab = book.add_worksheet()
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                value, form, _ = cell if isinstance(cell, tuple) else (cell, "General", "")
                tab.write(row, column, value, book.add_format({"num_format": form}))
        if hidden_column is not None:
            tab.set_column(hidden_column, hidden_column, options={"hidden": True})
            tab.set_row(hidden_row, options={"hidden": True})
    return file.getvalue()


def xls(rows, hidden_column=None, hidden_row=None):
    book = xlwt.Workbook()
    tab = book.add_sheet("Scores")
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            value, form, _ = cell if isinstance(cell, tuple) else (cell, "General", "")
            tab.write(row, column, value, xlwt.easyxf(num_format_str=form))
    if hidden_column is not None:
        tab.col(hidden_column).hidden = tab.row(hidden_row).hidden = True
    book.save(file := io.BytesIO())
    return file.getvalue()


def ods(rows, hidden_column=None, hidden_row=None):
    def written(cell):
        if isinstance(cell, tuple):
            value, _, shown = cell
            day = value if isinstance(value, datetime.date) else datetime.date(1899, 12, 30) + datetime.timedelta(value)
            attributes = f'o:value-type="date" o:date-value="{day.isoformat()}"'
            return f"<t:table-cell {attributes}><x:p>{shown}</x:p></t:table-cell>"
        kind = f'"float" o:value="{cell}"' if isinstance(cell, int) else '"string"'
        return f"<t:table-cell o:value-type={kind}><x:p>{escape(str(cell)).replace(chr(13), '')}</x:p></t:table-cell>"

    hidden = ' t:visibility="collapse"'
    columns = "".join(f"<t:table-column{hidden * (at == hidden_column)}/>" for at in range(len(rows[0])))
    body = "".join(
        f"<t:table-row{hidden * (at == hidden_row)}>{''.join(map(written, cells))}"
        '<t:table-cell t:number-columns-repeated="16000"/></t:table-row>'
        for at, cells in enumerate(rows)
    )
    names = {"o": "office", "t": "table", "x": "text"}
    spaces = " ".join(f'xmlns:{key}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for key, name in names.items())
    rest = '<t:table-row t:number-rows-repeated="1048000"><t:table-cell/></t:table-row>'
    table = f'<t:table t:name="Scores">{columns}{body}{rest}</t:table>'
    content = f"<o:body><o:spreadsheet>{table}</o:spreadsheet></o:body>"
    with zipfile.ZipFile(file := io.BytesIO(), "w") as package:
        package.writestr("content.xml", f"<o:document-content {spaces}>{content}</o:document-content>")
    return file.getvalue()


each_kind = pytest.mark.parametrize("saved", [xlsx, xls, ods])


def records(result):
    assert result.exit_code == 0, result.output
    return [Path(game["file"]).read_text("utf-8") for game in json.loads(result.stdout)["games"]]


@each_kind
@pytest.mark.parametrize(
    ("cell", "date"),
    [
        ((EVE, "dd/mm/yyyy", "24/12/1990"), "1990-12-24"),
        ((EVE, r"[$-F800]dddd\,\ mmmm\ dd\,\ yyyy", "Monday, December 24, 1990"), "1990-12-24"),
        ((EVE.replace(hour=23), "m/d/yy h:mm AM/PM", "12/24/90 11:00 PM"), "1990-12-24"),
        ((EVE.replace(day=1), "mmm-yy", "Dec-90"), "December 1990"),
        ((EVE.replace(year=2026), "d-mmm", "24-Dec"), "24 December"),
        ((EVE, "yyyy", "1990"), "1990"),
        ((1991, "dd/mm/yyyy", "13/06/1905"), "1991"),
    ],
)
def test_a_date_is_as_much_as_is_shown(run_import, saved, cell, date):
    (record,) = records(run_import(saved([["Date", "Ann", "Bob"], [cell, 5, 10]]), "--json"))
    assert f"Date: {date}\n" in record


@each_kind
def test_hidden_words_reach_no_page(run_import, rummy, home, saved):
    rows = [["Ann", "Bob", "Notes", "Place"], [5, 10, "Line one\r\nline two", "zebra"], [15, 0, "quagga", ""]]
    (record,) = records(run_import(saved(rows, hidden_column=3, hidden_row=2), "--json"))
    assert "> Line one line two\n" in record
    assert "Score: Ann 15, Bob 0" in record
    assert rummy("build", "games", "-o", "site").exit_code == 0
    site = b"".join(path.read_bytes() for path in (home / "site").rglob("*") if path.is_file())
    assert (b"line two" in site, b"zebra" in site, b"quagga" in site) == (True, False, False)


def test_a_formula_saved_with_a_placeholder_is_not_a_zero(run_import):
    refused = run_import(xlsx([["Ann", "Bob"], [5, "=A2*3"], [10, 20]]))
    assert (refused.exit_code, "so that its formulas have results" in refused.output) == (1, True)
    rows = [["Hand", "Ann", "Bob"], [1, 5, "=10+5"], [2, 10, 0], ["Total", "=SUM(B2:B3)", "=SUM(C2:C3)"]]
    result = run_import(xlsx(rows), "--json")
    assert "Score: Ann 5, Bob 15" in records(result)[0]
    assert json.loads(result.stdout)["warnings"] == []


@each_kind
def test_a_damaged_workbook_is_refused(run_import, saved):
    assert "damaged" in run_import(saved([["Ann", "Bob"], [5, 10]])[:300]).output
