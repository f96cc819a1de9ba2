"""The Publish page."""

import os
import re
import threading
from pathlib import Path

import pytest

from tests.unlocking import PASSPHRASE


def test_a_new_passphrase_is_still_shown_once_a_build_has_reloaded_the_page(app, write):
    """An open preview starts a build as soon as the site is locked."""
    write("rummy.toml", "")
    app.submit("/publish/lock", passphrase=PASSPHRASE)
    may_end = threading.Event()
    build = app.desk.jobs.start("build", "Building the site", lambda job: may_end.wait())
    during = app.read("/publish")
    may_end.set(), build.has_ended(10)
    assert [PASSPHRASE in page for page in (during, app.read("/publish"), app.read("/publish"))] == [True, True, False]


def _put_back_an_older_copy(record):
    record.write_text("Title: Quokka\nPublish: no\n")
    os.utime(record, (0, 0))


def test_a_site_built_by_the_command_is_not_handed_out_once_a_record_is_deleted(app, home, write, rummy):
    write("rummy.toml", ""), write("quokka.rummy", "Title: Quokka\n> A secret.\n"), rummy("build")
    assert "go" in app.submit("/publish/zip")
    (home / "quokka.rummy").unlink()
    assert "latest changes" in app.submit("/publish/zip")["error"]


def test_hiding_a_name_is_not_said_to_hide_it_in_a_photo(app, write):
    write("rummy.toml", ""), write("quokka.rummy", "Players: Ann, [[Ray]]\n")
    assert "A photo still shows a name" in app.read("/publish")


@pytest.mark.parametrize("withdraw", [Path.unlink, _put_back_an_older_copy])
def test_what_is_withdrawn_with_no_newer_file_is_not_handed_out(app, home, write, withdraw):
    write("rummy.toml", ""), write("quokka.rummy", "Title: Quokka\n> A secret.\n")
    app.submit("/publish")
    assert "go" in app.submit("/publish/zip") and app.client.head("/publish/ready/0").status_code == 200
    withdraw(home / "quokka.rummy")
    assert app.client.head("/publish/ready/0").status_code == 400
    assert "latest changes" in app.submit("/publish/zip")["error"]
    app.submit("/publish")
    assert "go" in app.submit("/publish/zip")


def test_games_go_by_title_and_every_withheld_line_is_given_in_words(app, write, tape):
    talk = "".join(f'@0:0{second} Mom: "Secret <b>{second}." (private)\n' for second in range(1, 7))
    write("rummy.toml", ""), write("no.rummy", "Title: The quarrel\nPublish: no\n")
    write("eve.rummy", f"Title: <i>Eve\nDate: 1990\nAudio: tape.mp3\n{talk}@0:09 > Owed. (private)\n@0:12 > Fine.\n")
    write("game.rummy", "Date: 1991\nRules: dirty-dora\nPlayers: Al, Bo\nHand 1\nScore: 5, 10 (private)\n> Fun.\n")
    told = app.read("/publish").partition("What is withheld")[2]
    assert not re.search(r"\.rummy|@\d|> Owed", told) and not re.search("<i>Eve|Secret <b>", app.html("/publish"))
    for words in (
        *(f"What Mom says at 0:0{second}: “Secret <b>{second}.” (see line {second + 3})" for second in range(1, 7)),
        "The note at 0:09 “Owed.”",
        "The quarrel All of it Why: it has the line “Publish: no”.",
        "Dirty Dora, 1991 Its rules, its list of players, and all of its play and scores",
        "Tape 1 of <i>Eve, 1990 (audio/tape.mp3) The sound from 0:01 to",
        "“<i>Eve, 1990” marks it as private",
    ):
        assert words in told


def test_games_with_one_title_are_told_apart_by_their_files(app, write):
    (
        write("rummy.toml", ""),
        write("eve.rummy", "Title: Eve\n> Snow.\n"),
        write("old eve.rummy", "Title: Eve\n> Rain.\n"),
    )
    write("eve copy.rummy", "Title: Eve\n> Snow.\n")
    told = app.read("/publish")
    assert "“Eve (eve copy.rummy)” and “Eve (eve.rummy)” look like copies" in told and "Eve (old eve.rummy)" in told
