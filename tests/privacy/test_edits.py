"""No import or edit makes anything more public."""

import json

import pytest
from openpyxl import Workbook
from werkzeug.test import EnvironBuilder

from archive import Archive
from archive.audio.marking import Marking, MarkingPage
from archive.store.session import Session
from tests.privacy.conftest import SECRET, given_away, when_heard


@pytest.fixture
def marking(write, cassette):
    """Starts the marking page on a record, and gives the record and a way to open tabs on it."""

    def start(text):
        record = write("eve.rummy", "Audio: a.wav\n" + text)
        page = MarkingPage(Marking(Session(Archive("."), record), 1, 30), cassette)

        def tab():
            state = {}

            def press(action, **asked):
                asked |= {"action": action, "version": state.get("version")}
                request = EnvironBuilder(f"/{page.secret}/act", method="POST", json=asked).get_request()
                state.update(json.loads(page.respond(request).data))
                return state["error"]

            press("look")
            return press

        return record, tab

    return start


def test_an_older_tab_cannot_stamp_a_line_that_has_moved(marking):
    record, tab = marking('@0:01 Mom: "Well."\n@0:25 Dad: "So."\n')
    older, newer = tab(), tab()
    newer("private", time=15), newer("private", time=19)
    marked = record.read_text()
    assert "had changed" in older("stamp", line=3, time=20)
    assert "no line left" in older("stamp", line=3, time=20)
    assert record.read_text() == marked and "@0:15-0:19 Private" in marked


def test_p_never_shortens_a_private_that_was_written_by_hand(marking):
    record, tab = marking("@0:10 Private\n")
    press = tab()
    assert "already makes the rest of the tape private" in press("private", time=15)
    press("private", time=2), press("private", time=4)
    assert record.read_text() == "Audio: a.wav\n@0:02-0:04 Private\n@0:10 Private\n"


def test_marking_carries_on_after_an_edit_elsewhere(marking):
    record, tab = marking('Mom: "Well."\n')
    press = tab()
    record.write_text('Audio: a.wav\n> New\nMom: "Well."\n')
    assert press("stamp", line=2, time=1) and not press("stamp", line=3, time=1)
    assert record.read_text() == 'Audio: a.wav\n> New\n@0:01 Mom: "Well."\n'


def test_stamping_keeps_private_what_was_and_settles_what_was_only_in_doubt(marking):
    record, tab = marking(
        'Mom: "Well."\n@0:10-0:20 Private\nMom: "Yes."\nDad: "zebra"\n@0:27-0:28 Dad: "No." (private)\n'
    )
    press = tab()
    press("stamp", line=2, time=1), press("stamp", line=4, time=22), press("stamp", line=6, time=29)
    assert record.read_text().splitlines()[1:] == [
        '@0:01 Mom: "Well."',
        "@0:10-0:20 Private",
        '@0:22 Mom: "Yes." (private)',
        'Dad: "zebra"',
        '@0:29 Dad: "No." (private)',
    ]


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
