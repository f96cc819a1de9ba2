"""Which files are the archive, and which folder is its site."""

import os
import shutil
import unicodedata

import pytest

from archive.store.folder import records_in
from archive.store.twins import twins_among
from tests.privacy.conftest import given_away
from tests.tones import published_bytes

GAME = "Title: Eve\nRules: hillbilly\nPlayers: Mom, Dad\nHand 1\nScore: 100, 50\n"


def pages(home, site="site"):
    return sorted(page.stem for page in (home / site).glob("games/*.html"))


@pytest.mark.parametrize(
    "name",
    [
        "eve.rummy.txt",
        "EVE.RUMMY",
        "eve - Copy (2).rummy",
        "eve copy 2.rummy",
        "Copy of eve.rummy",
        "eve (1).rummy",
        "eve (Ruth's conflicted copy 2024-01-05).rummy",
        "eve_conflict-20240105-101010.rummy",
        "eve-DESKTOP-4F7K2QX.rummy",
    ],
)
def test_a_copy_is_known_by_its_name_and_reported(name, write, rummy):
    paths = [write("eve.rummy", GAME), write(name, "Publish: no\n"), write("evening.rummy", GAME)]
    assert twins_among(paths) == [paths[:2]]
    for command in ("check", "build"):
        assert "look like copies of one record" in rummy(command).stderr


@pytest.mark.parametrize("name", ["two.rummy.rtf", "two.rummy.docx", ".two.rummy.icloud", ".games.icloud", "link"])
def test_what_may_be_a_record_stops_all_sound(name, home, write, rummy, cassette):
    write("eve.rummy", "Audio: a.wav\n")
    (home / name).symlink_to(home / "unplugged") if name == "link" else write(name, "?")
    for command in ("check", "build"):
        result = rummy(command)
        assert result.exit_code == 1 and name in result.stderr
    assert given_away(home / "site") == set()
    assert "nothing was changed" in rummy("audio", "shift", cassette, "--offset", 1).stderr


def test_bins_and_windows_junctions_are_passed_over(home, write, tmp_path_factory):
    music = tmp_path_factory.mktemp("Music")
    (music / "song.rummy").touch()
    (home / "My Music").symlink_to(music)
    for folder in ("#recycle", "$RECYCLE.BIN/S-1-5", "@eaDir", "My Videos"):
        write(f"{folder}/eve.rummy", GAME)
    assert records_in(home) == [home / "My Videos/eve.rummy"]


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_linked_record_counts_once(link, home, write):
    link(write("games/eve.rummy", GAME), home / "zbest.rummy" if link is os.link else home / "best.rummy")
    assert records_in(home) == [home / "games/eve.rummy"]


def test_names_that_differ_only_in_unicode_form_have_a_page_each(home, write, rummy):
    for form in ("NFC", "NFD"):
        write(unicodedata.normalize(form, "zoë.rummy"), GAME.replace("Eve", form))
    rummy("build")
    titles = [(home / f"site/games/{page}.html").read_text("utf-8").split("<title>")[1][:3] for page in pages(home)]
    assert sorted(titles) == ["NFC", "NFD"]


def test_a_site_without_its_manifest_is_no_archive_and_is_still_kept_right(home, write, rummy):
    write("eve.rummy", GAME + "> zebra\n"), write("rummy.toml", "")
    rummy("build")
    (home / "site/rummy-site.txt").unlink()
    shutil.copytree(home / "site/games", home / "sent to Ray")
    assert records_in(home) == [home / "eve.rummy"]
    write("eve.rummy", "Publish: no\n" + GAME), write("site/CNAME", "ours.example")
    assert rummy("build").exit_code == 0
    assert given_away(home / "site") == set() and (home / "site/CNAME").exists()


@pytest.mark.parametrize(
    "command",
    [
        ["record", "site/new.rummy"],
        ["import", "sheet.csv", "--rules", "hillbilly", "--into", "site/games"],
        ["simulate", "-o", "site/bots"],
        ["note", "site/games/eve.rummy.txt", "zebra"],
        ["init", "site/more", "--sample"],
        ["export", "-o", "site/all.csv"],
        ["audio", "labels", "export", "eve.rummy", "-o", "site/labels.txt"],
    ],
    ids=lambda command: command[0],
)
def test_nothing_is_saved_inside_a_site(command, home, write, rummy):
    write("eve.rummy", GAME), write("sheet.csv", "Ann,Bo\n5,10\n20,0\n")
    rummy("build")
    before = published_bytes(home / "site")
    result = rummy(*command, input="Title: zebra\n")
    assert result.exit_code == 1 and "inside the built site" in result.stderr
    assert published_bytes(home / "site") == before


@pytest.mark.parametrize("has_settings", [True, False])
def test_from_a_subfolder_the_archives_own_site_is_built(has_settings, home, write, rummy, monkeypatch):
    write("games/eve.rummy", GAME + "> zebra\n"), write("two.rummy", GAME.replace("100", "5"))
    if has_settings:
        write("rummy.toml", "")
    rummy("build")
    write("games/eve.rummy", "Publish: no\n" + GAME)
    monkeypatch.chdir(home / "games")
    assert rummy("build").exit_code == 0
    assert pages(home) == ["two"] and not (home / "games/site").exists()


def test_a_folder_with_no_settings_is_under_the_privacy_of_the_archive_around_it(home, write, rummy, cassette):
    (home / "rummy.toml").unlink()
    shutil.copy(cassette, write("share/a.wav", ""))
    write("share/one.rummy", 'Audio: a.wav\n@0:12 Dad: "zebra"\n')
    write("two.rummy", "Title: zebra\nAudio: a.wav\n@0:10-0:20 Private\n")
    assert rummy("build", "share").exit_code == 0
    assert pages(home) == ["one"] and given_away(home / "site") == {"rest"}


@pytest.mark.parametrize(
    ("change", "is_warned_of"),
    [("> A new note\n", False), ("Publish: no\n", True), ("@0:15-0:16 Private\n", True), ("> [[Zebra]]\n", True)],
)
def test_another_site_that_holds_something_withdrawn_is_named(
    change, is_warned_of, write, rummy, cassette, tmp_path_factory
):
    stick = tmp_path_factory.mktemp("stick")
    record = write("eve.rummy", "Title: Zebra\nAudio: a.wav\n")
    rummy("build", "-o", stick)
    write("eve.rummy", record.read_text() + change)
    assert (f"{stick} was built earlier" in rummy("build").stderr) == is_warned_of
    rummy("build", "-o", stick)
    assert rummy("build").stderr == ""
