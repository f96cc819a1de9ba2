"""What Windows needs of the program, as far as any system can show it. `tests/platforms` runs Windows' own Python."""

import json

import pytest
from click.testing import CliRunner

from archive.cli import main
from archive.publish.lock import keys_to, lock_of
from archive.store.files import portable_name, stem_for
from archive.store.folder import Archive
from tests.tones import Heard

GAME = "Rules: hillbilly\nPlayers: Mom, Dad\nHand 1\nScore: 5, 10\n"


@pytest.mark.parametrize(
    ("name", "portable"),
    [
        ("Noël [1990] (2).mp3", "Noël [1990] (2).mp3"),
        ("console.mp3", "console.mp3"),
        ("AUX.mp3", "AUX-file.mp3"),
        ("nul", "nul-file"),
        ("con .rummy.txt", "con-file.rummy.txt"),
        ("com².wav", "com²-file.wav"),
        ("conin$.csv", "conin$-file.csv"),
        ('Tape 1: "who"?.mp3. ', "Tape 1   who  .mp3"),
    ],
)
def test_a_name_is_changed_only_if_windows_would_refuse_it(name, portable):
    assert portable_name(name) == portable == portable_name(portable)


@pytest.mark.parametrize(
    ("title", "stem"),
    [("Zoë's creek!", "zoë-s-creek"), ("The con", "the-con"), ("Con!", "story"), ("LPT¹", "story"), ("?", "story")],
)
def test_a_title_becomes_a_name_that_windows_takes(title, stem):
    assert stem_for(title, "story") == stem


def test_a_clip_and_a_shared_story_avoid_a_reserved_name(home, write, rummy, tape):
    record = write("talk.rummy", "Audio: tape.mp3\n@0:01-0:03 Story: Con\n")
    rummy("audio", "clip", record, "--story", "Con")
    rummy("share", record, "--story", "Con")
    assert sorted(path.name for path in home.glob("*.*[3l]")) == ["shared.html", "story.mp3"]


def test_a_tape_that_is_renamed_on_its_way_in_keeps_the_marks_of_its_old_name(home, write, rummy, tape):
    write("ours/rummy.toml", "")
    write("ours/marks.rummy", "Audio: aux.mp3\n@0:03-0:05 Private\n")
    record = write("ours/game.rummy", GAME)
    rummy("audio", "attach", record, tape.rename(home / "aux.mp3"))
    assert [path.name for path in (home / "ours/audio").glob("*.mp3")] == ["aux-file.mp3"]
    rummy("audio", "clip", record, "-o", "all.mp3", "--from", "0:00")
    heard = Heard(home / "all.mp3")
    assert heard.is_silent(3.1, 4.9) and not heard.is_silent(6, 7)


@pytest.mark.parametrize(
    ("pattern", "found"),
    [
        ("eve [1990].rummy", ["eve [1990].rummy"]),
        ("eve [1990]*", ["eve [1990].rummy"]),
        ("eve ?.rummy", ["eve 1.rummy"]),
        ("*.rummy", ["eve 1.rummy", "eve [1990].rummy"]),
        ("eve [12].rummy", ["eve [12].rummy"]),
    ],
)
def test_stars_and_question_marks_are_wildcards_but_brackets_are_not(pattern, found, write, rummy):
    write("eve [1990].rummy", GAME), write("eve 1.rummy", GAME)
    assert [game["file"] for game in json.loads(rummy("check", pattern, "--json").stdout)["games"]] == found


def test_fmt_and_import_take_wildcards_and_one_that_matches_nothing_is_an_error(home, write, rummy):
    write("box/eve.rummy", GAME.lower())
    assert "Reformatted" in rummy("fmt", "box/*.rummy").stdout
    assert rummy("import", "box/*.rummy", "--into", "games").exit_code == 0
    assert (home / "games/eve.rummy").exists()
    assert [rummy(command, "*.csv").exit_code for command in ("check", "import")] == [2, 2]


def test_a_tilde_is_the_home_folder(home, rummy, monkeypatch):
    monkeypatch.setenv("HOME", str(home / "me"))
    rummy("init", "~/ours")
    assert (home / "me/ours/rummy.toml").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
def test_a_piped_passphrase_is_the_same_in_any_code_page(encoding, home, write):
    write("eve.rummy", GAME)
    passphrase = "zoë borrows seven plaid ladders nightly"
    CliRunner("cp1252").invoke(main, ["build", "--lock"], f"{passphrase}\r\n".encode(encoding), catch_exceptions=False)
    assert keys_to(lock_of(Archive(home), home / "site"), passphrase)


def test_the_preview_has_done_with_a_file_before_it_answers(home, write, rummy, tape, app):
    write("rummy.toml", ""), write("talk.rummy", "Audio: tape.mp3\n")
    rummy("build")
    sound = next(home.glob("site/sound/*"))
    whole = sound.read_bytes()
    answer = app.client.get(f"/preview/sound/{sound.name}", headers={"Range": "bytes=100-"})
    sound.write_bytes(b"")
    assert (answer.status_code, answer.mimetype, answer.data) == (206, "audio/mp4", whole[100:])
