import datetime
import zipfile

import pytest
from openpyxl import Workbook

from archive.sheets import grid

SCORES = [["Date", "A", "B"], [datetime.date(1990, 3, 4), 5, 10.0], [None, "=100+50", -5], ["Total", "=SUM(B2:B3)"]]


@pytest.fixture
def workbook(home):
    def save(**tabs):
        book = Workbook()
        book.remove(book.active)
        for name, rows in tabs.items():
            tab = book.create_sheet(name)
            for row in rows:
                tab.append(row)
        book.save(home / "book.xlsx")
        return home / "book.xlsx"

    return save


def test_a_workbook(imported, workbook, home):
    assert imported(workbook(About=[["Our scores"]], Scores=SCORES)) == "A 5 B 10, A 150 B -5"
    assert (home / "games/1990-03-04.rummy").exists()


def test_tabs_are_chosen_and_not_guessed(imported, run_import, workbook):
    book = workbook(One=SCORES, Two=[["C", "D"], [0, 5]])
    assert "--tab all" in run_import(book).stderr
    assert imported(book, "--tab", "two") == "C 0 D 5"
    assert imported(book, "--tab", "all") == "A 5 B 10, A 150 B -5 | C 0 D 5"


@pytest.mark.parametrize(("cell", "message"), [("=A2*2", "formulas have results"), (1.045, "'1.045000'")])
def test_a_cell_is_never_taken_for_blank_or_for_thousands(run_import, workbook, cell, message):
    assert message in run_import(workbook(One=[["A", "B", "C"], [5, 5, 5], [5, 5, cell]])).stderr


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (" " * 21_000_000, "unpacks to more than the limit of 20 MB"),
        ("<c/>" * 1_000_001, "limit of 1,000,000 cells"),
        ('<!DOCTYPE a [<!ENTITY b "c">]>', "could unpack without limit"),
        ("a letter", "not an Excel workbook"),
    ],
    ids=["bomb", "cells", "entities", "foreign"],
)
def test_a_package_that_is_no_score_sheet(run_import, home, content, message):
    with zipfile.ZipFile(home / "book.xlsx", "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("xl/worksheets/sheet1.xml", content)
    assert message in run_import(home / "book.xlsx").stderr


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"5" * (grid.MOST_BYTES + 1), "limit of 10 MB"),
        (b"5,5\n" * (grid.MOST_ROWS + 1), "limit of 100,000 rows"),
        (b"5," * (grid.MOST_COLUMNS + 1), "limit of 200 columns"),
        (b"5,5," + b"a" * (grid.LONGEST_CELL + 1), "limit of 5,000 characters"),
        (b"A,B\n" + b"5,0\n" * 10_001, "limit of 10,000 hands"),
        (b"\xd0\xcf\x11\xe0", "save it as .xlsx"),
    ],
    ids=["bytes", "rows", "columns", "cell", "hands", "xls"],
)
def test_limits(run_import, content, message):
    assert message in run_import(content).stderr
