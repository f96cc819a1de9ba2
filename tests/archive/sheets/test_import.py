import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from archive.cli import import_command
from archive.sheets.choices import Choices, SheetError
from archive.sheets.drafts import drafts_of
from archive.sheets.grid import Grid, rows_of
from archive.sheets.reading import read_sheet
from archive.sheets.rulebook import Rulebook
from archive.store.settings import Settings
from engine.rules import BUILT_IN

NIGHT = "Date,A,B\n1990-12-24,5,10\n1990-12-24,20,0\n1990-12-24,0,35\n"


def files(home):
    return {path.name: path.read_text(encoding="utf-8") for path in (home / "games").iterdir()}


def test_everything_on_the_sheet_reaches_the_record(run_import, home):
    sheet = """
        Place:,The farm
        Hand,Dealer,Wild,Went out,Mom,Dad,Notes,Snack
        1,M,7s,dad,0,450,Pie # 2 [[,nuts
        2,Mom,Q,Gus,40,60,,
        Penalty,,,,-100,,,
        """
    result = run_import(sheet, "--rules", "hillbilly")
    assert files(home)["sheet.rummy"].splitlines()[:-2] == [
        "Place: The farm",
        "Source: sheet.csv",
        "Rules: hillbilly",
        "Players: Mom, Dad",
        "",
        "Hand 1  # row 3",
        "Dealer: Mom",
        "Wild: 7",
        "Out: Dad",
        "Score: Mom 0, Dad 450",
        "> Pie ＃ 2 [ [ (private)",
        "# Snack: nuts",
        "",
        "Hand 2  # row 4",
        "Dealer: Mom (sic)",
        "Wild: Q",
        "Score: Mom 40, Dad 60",
        "Adjust: Mom -100",
        "# who went out: Gus; row 5: Penalty -100",
    ]
    assert "row 4: the deal moves one seat to the left" in result.stderr
    assert "row 4: cannot make out 'who went out: Gus'" in result.stderr


@pytest.mark.parametrize(
    ("sheet", "said"),
    [
        ("Hand,A,B\n1,5,10\n2,5,0\nTotal,15,10", "the totals in row 4 have A 15, but the hands add up to A 10"),
        ("A,B\n5,10\ntea break,\n5,0", "Row 3 ('tea break') is not a hand"),
        ("A,B\n50,10\n5,40\n25,0\n80,55", "row 5 is read as a hand, but is close to the sum"),
        ("A,B\n84,10", "row 2: no cards can make 84 for A"),
        ("A,Total,B,Total\n5,5,10,10\n5,15,0,10", "row 3: A's total comes to 10, not 15 (kept as written)"),
        ("Player,Score\nGran,5\nKid,0\nKid,5\nGram,0", "'Gram' and 'Gran' are read as two people"),
    ],
)
def test_what_is_odd_is_imported_and_said(run_import, sheet, said):
    result = run_import(sheet)
    assert result.exit_code == 0
    assert said in result.output


@pytest.mark.parametrize(
    ("written", "options", "date"),
    [
        ("3/4/90", ["--day-first"], "1990-04-03"),
        ("3/4/90", ["--month-first"], "1990-03-04"),
        ("12/24/1990 19:30", [], "1990-12-24"),
        ("24-Dec-90", [], "1990-12-24"),
        ("33231", [], "1990-12-24"),
        ("Christmas 1990", [], "Christmas 1990"),
    ],
)
def test_dates(run_import, written, options, date):
    assert json.loads(run_import(f"Date,A,B\n{written},5,10", "--json", *options).stdout)["games"][0]["date"] == date


@pytest.mark.parametrize(("last_hand", "winner"), [("", "A"), ("5,5", None)])
def test_only_a_tally_that_runs_past_the_target_loses_it(run_import, rummy, home, last_hand, winner):
    run_import(f"A,B\n300,20\n210,15\n{last_hand}", "--rules", "rummy-500")
    assert ("House: target = none" in files(home)["sheet.rummy"]) == (winner is None)
    assert json.loads(rummy("check", "--json").stdout)["games"][0]["winner"] == winner


def test_a_list_of_final_totals_is_of_games_and_not_hands(run_import, rummy):
    run_import("Date,A,B,Winner\n1990,520,300,A\n1991,505,610,A")
    games = json.loads(rummy("check", "--json").stdout)["games"]
    assert [(game["hands"], game["totals"]["B"], game["winner"]) for game in games] == [([], 300, "A"), ([], 610, "A")]


def test_a_dry_run_says_how_it_reads_and_writes_nothing(run_import, home):
    assert "Players: A and B" in run_import(NIGHT, "--dry-run").stdout
    assert [path.name for path in home.iterdir()] == ["sheet.csv"]


def test_importing_twice_changes_nothing_even_after_a_record_is_renamed_and_corrected(run_import, write, home):
    write("games/1990-12-24.rummy", "Title: Somebody else's")
    run_import(NIGHT)
    record = home / "games/1990-12-24-2.rummy"
    write("games/eve.rummy", record.read_text().replace("A 5", "A 15"))
    record.unlink()
    before = files(home)
    assert "Already there: 1 game" in run_import(NIGHT).stdout
    assert files(home) == before
    assert before["1990-12-24.rummy"] == "Title: Somebody else's"


def test_two_games_just_alike_are_both_kept_once(run_import, home):
    for _ in range(2):
        run_import("Game,A,B\n1,5,10\n2,5,10")
        assert len(files(home)) == 2


def test_a_sheet_that_has_grown_adds_its_new_games_and_holds_back_a_changed_one(run_import, home):
    run_import(NIGHT)
    grown = NIGHT + "1990-12-24,5,5\n1990-12-25,0,5\n"
    result = run_import(grown)
    assert (result.exit_code, sorted(files(home))) == (1, ["1990-12-24.rummy", "1990-12-25.rummy"])
    assert "has some of the same hands" in result.stderr
    run_import(grown, "--anyway")
    assert len(files(home)) == 3


def test_questions_are_asked_at_a_terminal(imported, monkeypatch, home):
    monkeypatch.setattr(import_command, "at_terminal", lambda: True)
    assert imported("3/4/1990,5,\n3/4/1990,0,10", input="Mom\nMom, Dad\n7\n2\n1\n") == "Mom 5 Dad 0, Mom 0 Dad 10"
    assert list(files(home)) == ["1990-03-04.rummy"]


CELLS = ["", "", "5", "10", "-25", "1", "2", "600", "?", "x", "A", "B", "Total", "Hand", "Game", "Player", "Score"]
CELLS += ["Date", "1990-12-24", "Out", "Dealer", "Wild", "Penalty", "Adjust", "checked", "A total", "Year", "Game 2"]


@settings(max_examples=300, suppress_health_check=list(HealthCheck))
@given(
    st.lists(st.lists(st.sampled_from(CELLS), min_size=3, max_size=5), min_size=1, max_size=2),
    st.lists(st.lists(st.sampled_from(CELLS[:10] * 5 + CELLS), min_size=2, max_size=5), min_size=1, max_size=5),
    st.sampled_from([Choices(), Choices(("A", "B"), "totals", blank="zero"), Choices(blank="absent")]),
)
def test_any_sheet_gives_valid_records_or_a_plain_refusal(headings, rows, choices):
    rulebook = Rulebook(Settings(), BUILT_IN["hillbilly"])
    grid = Grid(rows_of(enumerate(headings + rows, 1)), "text", ",")
    try:
        drafts = drafts_of(read_sheet([grid], choices, rulebook).games, "a.csv", rulebook, [])
    except SheetError:
        return
    assert drafts
    assert all(draft.game.valid for draft in drafts)
