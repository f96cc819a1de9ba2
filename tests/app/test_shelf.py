"""Starting an archive, adding files to it, and the bin."""

import io
import os
import re
import subprocess
import threading

import pytest
from PIL import Image

from archive import Archive
from archive.store.launchers import LAUNCHERS

SHEET = b"Date,Mom,Dad\n3/4/1990,45,615\n,100,20\n"


@pytest.fixture
def started(app):
    app.submit("/start", family="Miller", rules="hillbilly")
    return app


def own_files(home):
    return sorted(
        path.relative_to(home).as_posix()
        for path in home.rglob("*.*")
        if path.is_file() and "/." not in f"/{path.relative_to(home)}"
    )


def test_an_empty_folder_asks_for_the_family_and_its_game(app, home):
    assert "The family’s name" in app.read("/") and not list(home.iterdir())
    assert "error" in app.submit("/start", family=" ")
    app.submit("/start", family="Miller", rules="dirty-dora")
    settings = Archive(home).settings
    assert (settings.title, settings.default_rules) == ("The Miller family’s games", "dirty-dora")
    assert "Add a score sheet or a tape" in app.read("/")


def test_starting_can_leave_the_file_to_double_click(app, home):
    app.submit("/start", family="Miller", rules="hillbilly", shortcut="on")
    named = re.search("double-click “(.*?)”", app.read("/"))[1]
    assert "-m archive open" in next(home.glob(f"{named}.*")).read_text()


def test_a_sheet_is_shown_and_asked_about_before_anything_is_written(started, home):
    address = started.drop(scores_csv=SHEET)
    assert "Which is it?" in started.read(address) and "Add 1 game" not in started.read(address)
    shown = started.read(address, **{"dates-0": "day-first"})
    assert "Mom 145, Dad 635" in shown and "Add 1 game" in shown and own_files(home) == ["rummy.toml"]
    assert started.submit(address, **{"dates-0": "day-first"}) == {"go": "/"}
    assert "Added 1 game." in started.read("/")
    assert "Date: 1990-04-03" in Archive(home).records()[0].read_text()
    assert "already there" in started.read(started.drop(scores_csv=SHEET), dates="day-first")


def test_one_answer_can_serve_every_sheet_and_a_bad_one_stops_no_other(started, home):
    address = started.drop(a_csv=SHEET, b_csv=SHEET.replace(b"45", b"50").replace(b"20", b"25"), c_xlsx=b"PK broken")
    answers = {"dates-0": "month-first", "every-dates": "0"}
    assert "Add 2 games" in started.read(address, **answers)
    started.submit(address, **answers)
    assert "c.xlsx was not added" in started.read("/") and len(Archive(home).records()) == 2


def test_a_file_that_is_left_out_leaves_nothing(started, home):
    address = started.drop(noise_mp3=b"not a tape")
    assert "could not be read as a tape" in started.read(address)
    assert "error" in started.submit(address, Title="Noise")
    started.submit(address, leave="")
    assert own_files(home) == ["rummy.toml"] and not list(home.glob(".rummy/uploads/*"))


def test_a_tape_and_its_transcript_come_in_together(started, home, _tape_bytes):
    words = b"1\n00:00:01,000 --> 00:00:03,000\nDad: It was cold.\n"
    address = started.drop(a_srt=words, side_mp3=_tape_bytes)
    assert "runs for 0:12" in started.read(address)
    assert started.submit(address, Title="Porch") == {"go": address}
    (record,) = Archive(home).records()
    assert "It was cold." in started.read(address)
    assert started.submit(address, record=f"{record.relative_to(home)}|1")["go"].startswith("/tape?")
    assert '@0:01-0:03 Dad: "It was cold."' in record.read_text()
    assert (home / "audio/side.mp3").read_bytes() == _tape_bytes


def test_a_photo_of_a_paper_opens_beside_the_grid(started, home):
    Image.new("RGB", (60, 40), "white").save(photo := io.BytesIO(), "PNG")
    address = started.drop(paper_png=photo.getvalue())
    assert started.client.get(f"{address}/picture").mimetype == "image/jpeg"
    assert "view=grid" in started.submit(address, Players="Mom, Dad", Rules="hillbilly")["go"]
    assert "Photo: " in Archive(home).records()[0].read_text()


def test_a_record_is_copied_as_it_is_and_never_over_another(started, home):
    for text in (b"Title: One\r\n", b"Title: Two\r\n", b"Title: One\r\n"):
        started.submit(started.drop(eve_rummy=text))
    assert sorted(path.read_bytes() for path in Archive(home).records()) == [b"Title: One\r\n", b"Title: Two\r\n"]


def test_the_shelf_says_what_to_mend_and_which_tapes_are_loose(started, write, tape):
    write("eve.rummy", "Players: Mom, Dad\nAudio: lost.mp3\nHand 1\nMom: draw, meld 2H 9S KD, discard 3C\n")
    shelf = started.read("/")
    assert "eve.rummy, line 4" in shelf and "lost.mp3" in shelf and "Add 1 tape" in shelf
    assert 'href="/edit?file=eve.rummy&amp;line=4"' in started.html("/")


def test_what_is_removed_can_be_put_back_beside_its_successor(started, home, write):
    write("eve.rummy", "Title: Zebra\n")
    started.submit("/remove", file="eve.rummy")
    assert Archive(home).records() == [] and "eve.rummy" in started.read("/bin")
    write("eve.rummy", "Title: Later\n")
    (binned,) = (home / ".bin").iterdir()
    assert "Title: Zebra" in started.read("/bin/text", id=binned.name)
    started.submit("/bin", id=binned.name)
    assert sorted(path.read_text() for path in Archive(home).records()) == ["Title: Later\n", "Title: Zebra\n"]
    assert "It is empty" in started.read("/bin")


def test_a_tape_that_a_record_uses_cannot_be_removed(started, write, tape):
    write("eve.rummy", "Audio: tape.mp3\n")
    assert "error" in started.submit("/remove", file="audio/tape.mp3") and tape.exists()


def test_a_build_that_is_stopped_leaves_no_half_site(started, home, write, monkeypatch):
    write("eve.rummy", "Title: Eve\n")
    assert started.submit("/publish")["go"] == "/publish" and "up to date" in started.read("/")
    begun, stopped = threading.Event(), threading.Event()

    def slow_build(_archive, _site, progress, **_):
        with progress("Pages", 2) as advance:
            begun.set(), stopped.wait(), advance(1)

    monkeypatch.setattr("archive.app.publishing.build", slow_build)
    answer = started.client.post("/publish").json
    assert begun.wait(30) and started.client.post(f"/jobs/{answer['job']}").json["label"] == "Stopping"
    stopped.set()
    assert "was stopped" in started.finished(answer)["error"]
    assert not list((home / "site").rglob("*.html")) and "no site yet" in started.read("/publish")


@pytest.mark.skipif(os.name == "nt", reason="it runs the shell's launcher")
def test_a_launcher_opens_its_own_folder_from_anywhere(home, rummy):
    folder = home / "Gran’s $games"
    assert "double-click" in rummy("init", folder, "--shortcut").stdout
    assert b"\r\n" in (folder / LAUNCHERS["win32"]).read_bytes() and (folder / LAUNCHERS["darwin"]).exists()
    launcher = next(path for path in folder.glob("Open on *") if b"-m archive" in path.read_bytes())
    with subprocess.Popen([launcher, "--no-browser", "--port", "0"], stdout=subprocess.PIPE, text=True) as opened:
        greeting = opened.stdout.readline()
        opened.kill()
    assert "http://127.0.0.1:" in greeting and "?key=" in greeting
    assert rummy("init", folder, "--shortcut").exit_code == 0


def test_an_archive_that_init_has_just_made_is_asked_for_its_name_too(app, rummy, home):
    rummy("init", "--shortcut")
    assert "The family’s name" in app.read("/")
    app.submit("/start", family="Miller", rules="hillbilly")
    assert "The shelf" in app.read("/") and "only a remark" in (home / "rummy.toml").read_text()


def test_an_answer_is_kept_when_a_sheet_is_read_another_way(started):
    form = started.html(started.drop(scores_csv=SHEET), **{"dates-0": "day-first"}).partition('id="another-way"')[2]
    assert 'name="dates-0" value="day-first"' in form


def test_a_wrong_score_is_told_before_the_site_is_built(started, write):
    write("eve.rummy", "Title: Eve\nPlayers: Mom, Dad\nHand 1\nScore: Mom 5, Dad 10\nTotal: Mom 50, Dad 10\n")
    assert "Eve, line 5" in started.read("/publish")
