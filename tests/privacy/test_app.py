"""No mark in the tape room, and nothing else in the app, lets out more than it says."""

import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from werkzeug.test import EnvironBuilder

from archive.app.preview import LivePreview
from archive.publish.build import build
from tests.privacy.conftest import PUBLIC, SECRET, given_away, when_heard

STORY = '@0:02-0:28 Story: The loan\n@0:03-0:05 Dad: "It was cold."\n@0:10-0:20 Dad: "The zebra got out."\n'


@pytest.fixture
def marking(app, write, cassette):
    """Gives a record, and a way to open tabs of the tape room on it."""
    return lambda text: (write("eve.rummy", "Audio: a.wav\n" + text), lambda: app.tape_room("eve.rummy"))


@pytest.fixture
def published(app, home):
    def publish():
        assert app.submit("/publish")["go"] == "/publish"
        return given_away(home / "site")

    return publish


def test_an_older_tab_stamps_the_line_that_it_showed(marking):
    record, tab = marking('@0:01 Mom: "Well."\n@0:25 Dad: "So."\n')
    older, newer = tab(), tab()
    newer("add", kind="private", time=15, end=19)
    assert not older("stamp", 3, time=22)
    assert record.read_text().splitlines()[2:] == ["@0:15-0:19 Private", '@0:22 Dad: "So."']


def test_marking_carries_on_after_an_edit_elsewhere(marking):
    record, tab = marking('Mom: "Well."\n')
    mark = tab()
    record.write_text('Audio: a.wav\n> New\nMom: "Well, well."\n')
    assert "had changed" in mark("stamp", 2, time=1) and not mark("stamp", 3, time=1)
    record.write_text(record.read_text() + "> Newer\n")
    assert not mark("add", kind="private", time=10, end=20)
    assert {'@0:01 Mom: "Well, well."', "> Newer", "@0:10-0:20 Private"} <= set(record.read_text().splitlines())


def test_undo_never_takes_back_a_private_mark_from_elsewhere(marking):
    record, tab = marking("")
    one, other = tab(), tab()
    one("bleep", time=3), other("add", kind="private", time=10, end=20)
    assert one("undo") and "Private" in record.read_text()


def test_a_private_stretch_that_has_hardly_begun_is_not_ended(marking, published):
    _, tab = marking("")
    mark = tab()
    mark("add", kind="private", time=10)
    assert "still open" in mark("end", 2, time=10.3) and published() == {"rest"}


def test_stamping_keeps_private_what_was_and_settles_what_was_only_in_doubt(marking):
    record, tab = marking(
        'Mom: "Well."\n@0:10-0:20 Private\nMom: "Yes."\nDad: "zebra"\n@0:27-0:28 Dad: "No." (private)\n'
    )
    mark = tab()
    mark("stamp", 2, time=1), mark("stamp", 4, time=22), mark("stamp", 6, time=29)
    lines = record.read_text().splitlines()
    assert lines[1:5] == ['@0:01 Mom: "Well."', "@0:10-0:20 Private", '@0:22 Mom: "Yes." (private)', 'Dad: "zebra"']
    assert lines[5:] == ['@0:29 Dad: "No." (private)']


@pytest.mark.parametrize(
    ("action", "details"),
    [("stamp", {"time": 25}), ("remove", {}), ("reword", {"speaker": "Mom", "words": "A zebra."}), ("strike", {})],
)
def test_nothing_else_that_is_done_to_a_private_line_uncovers_it(marking, published, action, details):
    _, tab = marking(STORY)
    mark = tab()
    assert published() == {"words", "sound", "rest"}
    assert not mark("private", 4, isPrivate=True) and not mark(action, 4, **details)
    assert published() == {"rest"}


def test_a_word_is_bleeped_in_sound_and_text_at_once(marking, published):
    _, tab = marking('@0:10-0:20 Dad: "zebra"\n')
    assert not tab()("bleep-word", 2, word=0) and published() == {"rest"}


@pytest.mark.parametrize("what", [{"story": 2}, {"start": 0, "end": 30}])
def test_hearing_it_as_published_has_nothing_that_any_record_keeps_back(app, marking, write, what):
    def heard():
        hearing = app.ask("/tape/hear", what, file="eve.rummy")
        sound = write(".heard.m4a", app.client.get(hearing["sound"]).data)
        return "zebra" in str(hearing["words"]), bool(when_heard(sound, SECRET)), bool(when_heard(sound, PUBLIC))

    marking(STORY)
    assert heard() == (True, True, True)
    write("other.rummy", "Audio: a.wav\n@0:10-0:20 Private\n")
    assert heard() == (False, False, True)


def test_an_older_hearing_that_windows_holds_open_goes_the_next_time(app, marking, home, monkeypatch):
    def hear(end):
        assert app.client.get(app.ask("/tape/hear", {"start": 0, "end": end}, file="eve.rummy")["sound"]).data
        return set(home.glob(".rummy/hearing/*.m4a"))

    def unlink(path, *arguments, unlink=Path.unlink, **options):
        if path in playing:
            raise PermissionError(13, "The file is in use")
        unlink(path, *arguments, **options)

    marking(STORY)
    playing = hear(5)
    with monkeypatch.context() as windows:
        windows.setattr(Path, "unlink", unlink)
        assert hear(6) > playing
    assert len(left := hear(7)) == 1 and left != playing


def test_the_working_copy_the_bin_and_waiting_uploads_stay_off_the_site(app, marking, write, published):
    marking("@0:10-0:20 Private\n"), write("gone.rummy", "Title: Zebra\n")
    assert "sound" in app.ask("/tape/ready", {}, file="eve.rummy") and "words" in published()
    app.submit("/remove", file="gone.rummy"), app.drop(waiting_rummy=b"Title: Zebra\n")
    assert published() == {"rest"}


def test_a_record_cannot_be_removed_if_another_would_then_publish_its_secret(app, marking, write, published):
    marking("@0:10-0:20 Private\n"), write("other.rummy", "Audio: a.wav\n")
    assert "would then publish" in app.submit("/remove", file="eve.rummy")["error"] and published() == {"rest"}


def test_a_name_stays_hidden_when_the_record_that_hid_it_is_removed(app, write, cassette, published):
    write("eve.rummy", "> About [[Zebra]].\n"), write("other.rummy", "> Zebra came.\n")
    assert "go" in app.submit("/remove", file="eve.rummy") and published() == set()


def test_a_tape_whose_marks_are_in_the_bin_is_not_published_afresh(app, marking, cassette, published):
    marking("@0:10-0:20 Private\n")
    app.submit("/remove", file="eve.rummy")
    assert "go" in app.submit("/add/tape", path=str(cassette), Title="Again")
    assert "because a record in the bin has marks" in app.read("/") and published() == set()


def test_the_publish_page_leads_to_the_line_of_each_doubt(app, marking, write):
    marking('@0:03 Dad: "It was cold."\n@0:10-0:20 Dad: "So." (private)\n')
    write("doubt.rummy", "Title: Eve\n# dont publish the next bit\n> A note.\n")
    assert all(
        f"/edit?file={place}" in app.html("/publish") for place in ("eve.rummy&amp;line=3", "doubt.rummy&amp;line=2")
    )


def test_the_preview_of_serve_has_no_secret_so_it_quotes_no_record(app, home, write):
    write("rummy.toml", ""), write("eve.rummy", "Rules: hillbilly\nPlayers: Mom, Dad\nHand 1\nMom: zebra zebra\n")
    write("two.rummy", "Publish: no\nRules: hillbilly\nPlayers: Zebra, Dad\nHand 1\nZebra: draw, draw\n")
    preview = LivePreview(home, home / "site", quotes_records=False)
    preview.rebuild(lambda: build(app.desk.archive, home / "site", app.desk.jobs.start(0, "", id).progress))
    state = preview.respond(EnvironBuilder().get_request(), "-preview.json").get_data(as_text=True)
    assert "eve.rummy, line 4" in state and "zebra" not in state.lower()


def test_the_tape_room_points_out_each_other_time_that_a_bleeped_name_is_said(marking):
    _, tab = marking('@0:02-0:04 Dad: "Ask Zebra."\n@0:10-0:12 Mom: "Zebra knew."\n@0:25 Mom: "Well."\n')
    mark = tab()
    for line, word, left in (2, 1, ["Zebra knew."]), (4, 0, []):
        assert not mark("bleep-word", line, word=word)
        assert [each["words"] for each in mark.state["lines"] if each["namesAloud"]] == left


@pytest.mark.parametrize("is_stopped", [False, True])
def test_transcribing_hears_nothing_private_and_a_stop_writes_nothing(app, marking, monkeypatch, is_stopped):
    def transcribe(samples, **_):
        app.desk.jobs.going_on(("transcribe", record, "a.wav")).is_cancelled = is_stopped
        heard = (second for second in (2, 15) if abs(samples[second * 16_000 :][:800]).max() > 0.01)
        return [SimpleNamespace(start=second, end=second + 1, text=f"At {second}.") for second in heard], None

    whisper = SimpleNamespace(WhisperModel=lambda *_, **__: SimpleNamespace(transcribe=transcribe))
    monkeypatch.setitem(sys.modules, "faster_whisper", whisper)
    record, _ = marking("@0:10-0:20 Private\n")
    answer = app.ask("/tape/transcribe", {"model": "base"}, file="eve.rummy")
    said = [line for line in record.read_text().splitlines() if "At " in line]
    assert (said, "error" in answer) == ([] if is_stopped else ['@0:02-0:03 Someone: "At 2."'], is_stopped)
