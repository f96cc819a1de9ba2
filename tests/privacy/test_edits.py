"""No import or edit makes anything more public."""

import pytest
from openpyxl import Workbook

from tests.privacy.conftest import SECRET, given_away, when_heard


def test_a_time_in_a_remark_stops_a_shift(write, rummy, cassette):
    write("eve.rummy", "Audio: a.wav\n# private from 0:10 to 0:20\n")
    assert "eve.rummy:2: the private time" in rummy("audio", "shift", cassette, "--offset", 5).stderr


def test_a_wish_between_subtitles_stops_the_import(write, rummy, cassette):
    record = write("eve.rummy", "Audio: a.wav\n")
    write("l.vtt", "WEBVTT\n\nNOTE the next one is private\n\n00:10.000 --> 00:20.000\nzebra\n")
    assert "l.vtt:3: " in rummy("audio", "labels", "import", record, "l.vtt").stderr
    assert record.read_text() == "Audio: a.wav\n"


def test_a_withheld_record_can_still_be_clipped_but_not_through_another(home, write, rummy, cassette):
    write("eve.rummy", "Publish: no\nAudio: a.wav\n@0:10-0:20 Story: The loan\n"), write("two.rummy", "Audio: a.wav\n")
    rummy("audio", "clip", "eve.rummy", "--story", "loan", "-o", "own.wav")
    rummy("audio", "clip", "two.rummy", "--from", "5", "-o", "other.wav")
    assert when_heard(home / "own.wav", SECRET) and not when_heard(home / "other.wav", SECRET)


def hide_a_row(tab):
    tab.row_dimensions[3].hidden = True


def hide_columns(first, last):
    return lambda tab: tab.column_dimensions.group(first, last, hidden=True)


@pytest.mark.parametrize(
    ("hide", "told", "is_published"),
    [
        (hide_a_row, "Hidden rows: 3.", True),
        (hide_columns("D", "E"), "Hidden columns: D and E.", True),
        (hide_columns("C", "C"), "gets 'Publish: no'", False),
    ],
)
def test_what_a_workbook_hides_is_reported_and_not_published(hide, told, is_published, home, rummy):
    book = Workbook()
    for row in (["Hand", "Mom", "Dad", "Notes", "Title"], [1, 45, 615], [2, 100, 20, "zebra", "Zebra night"]):
        book.active.append(row)
    hide(book.active)
    book.save(home / "s.xlsx")
    assert told in rummy("import", "s.xlsx", "--rules", "hillbilly").stderr
    (record,) = home.glob("*.rummy")
    assert "zebra" in record.read_text() and "Mom 100, Dad 20" in record.read_text()
    assert f"Published {int(is_published)} record" in rummy("build").stdout and given_away(home / "site") == set()


def test_a_hidden_tab_is_not_read_unless_it_is_named(home, rummy):
    book = Workbook()
    for tab, name in ((book.active, "Dad"), (book.create_sheet("Old"), "Zebra")):
        tab.append(["Mom", name]), tab.append([45, 615]), tab.append([100, 20])
    book["Old"].sheet_state = "hidden"
    book.save(home / "s.xlsx")
    assert "not read: 'Old'" in rummy("import", "s.xlsx", "--rules", "hillbilly").stdout
    assert "'Publish: no'" in rummy("import", "s.xlsx", "--rules", "hillbilly", "--tab", "Old").stdout
    assert "Published 1 record" in rummy("build").stdout and given_away(home / "site") == set()


def test_importing_a_withheld_game_again_does_not_publish_it(home, write, rummy):
    rows = "Mom,Zebra\n45,615\n100,20\n5,10\n"
    rummy("import", write("s.csv", rows), "--rules", "hillbilly")
    write("s.rummy", "Publish: no\n" + (home / "s.rummy").read_text())
    rummy("import", write("t.csv", rows + "15,15\n"), "--rules", "hillbilly", "--anyway")
    assert "Published 0 records" in rummy("build").stdout
    assert "includes 2 games that the site withholds" in rummy("export").stderr
