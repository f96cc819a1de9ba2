"""A build that goes wrong leaves nothing withdrawn in the site, or says so. The audit catches what slips through."""

import errno
import json
from pathlib import Path

import pytest

from archive.audio import pcm
from archive.audio.times import UNFINISHED_SHIFT
from archive.publish import redaction
from engine.privacy.names import Hider
from tests.privacy.conftest import fill_the_disk, given_away
from tests.tones import ffmpeg, published_bytes

TALK = 'Title: Eve\nAudio: a.wav\n@0:10-0:20 Story: The zebra\n@0:12 Dad: "A zebra & <its> café."\n'
DO_NOT_UPLOAD = "site must not be uploaded"


@pytest.fixture
def built(home, write, rummy, cassette):
    write("eve.rummy", TALK), write("two.rummy", "Title: Another evening\n")
    rummy("build")
    assert given_away(home / "site") == {"words", "sound", "rest"}


@pytest.mark.parametrize("change", ["Publish: no\n" + TALK, TALK + "@0:10-0:20 Private\n", None])
@pytest.mark.parametrize("trouble", ["a full disk", "a broken template"])
def test_what_is_withdrawn_goes_before_anything_can_fail(change, trouble, home, write, rummy, built, monkeypatch):
    write("eve.rummy", change) if change else (home / "eve.rummy").unlink()
    fill_the_disk(monkeypatch) if trouble == "a full disk" else write("templates/base.html", "{% broken")
    result = rummy("build")
    assert result.exit_code == 1 and DO_NOT_UPLOAD in result.stderr
    assert not given_away(home / "site") & {"words", "sound"}
    assert (home / "site/games/two.html").exists()


def test_a_failure_with_nothing_withdrawn_leaves_the_site_alone(home, write, rummy, built):
    before = published_bytes(home / "site")
    write("templates/base.html", "{% broken")
    assert [rummy("build").exit_code for _ in range(2)] == [1, 1] and published_bytes(home / "site") == before


def test_files_that_come_out_the_same_keep_their_dates(home, write, rummy, built):
    dates = {path: path.stat().st_mtime_ns for path in home.glob("site/**/*.html")}
    write("eve.rummy", TALK + "# a remark\n")
    rummy("build")
    assert {path: path.stat().st_mtime_ns for path in dates} == dates


def test_a_file_that_is_held_open_is_named_and_the_rest_still_go(home, write, rummy, built, monkeypatch):
    unlink = Path.unlink

    def holding(path, missing_ok=False):
        if path.name == "eve.html":
            raise PermissionError(errno.EACCES, "The file is being used by another process")
        unlink(path, missing_ok)

    write("eve.rummy", "Publish: no\n" + TALK)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "unlink", holding)
        result = rummy("build")
    assert result.exit_code == 1 and DO_NOT_UPLOAD in result.stderr and "eve.html could not be removed" in result.stderr
    assert [p.name for p in home.glob("site/**/*.*") if b"zebra" in p.read_bytes()] == ["eve.html"]
    assert rummy("build").exit_code == 0 and given_away(home / "site") == set()


def test_with_no_plan_the_site_is_not_to_be_uploaded(write, rummy, built):
    write("rummy.toml", "title = ")
    assert DO_NOT_UPLOAD in rummy("build").stderr


def test_damaged_sound_in_the_cache_is_made_again(home, rummy, built):
    before = published_bytes(home / "site")
    cached = min(home.glob(".rummy/sound/*.m4a"))
    cached.write_bytes(cached.read_bytes()[:5000].ljust(cached.stat().st_size, b"\0"))
    assert rummy("build").exit_code == 0 and published_bytes(home / "site") == before


def test_a_clip_that_was_cut_short_is_an_error_and_is_gone(home, rummy, built, monkeypatch):
    monkeypatch.setitem(pcm.ENCODINGS, ".mp3", [*pcm.ENCODINGS[".mp3"], "-fs", "20000"])  # It stops without a word.
    result = rummy("audio", "clip", "eve.rummy", "--story", "zebra", "-o", "out/clip.mp3")
    assert result.exit_code == 1 and "is the disk full?" in result.stderr and not list(home.glob("out/*"))


def test_an_unfinished_shift_stops_at_a_renamed_record(home, write, rummy, cassette, built):
    write(UNFINISHED_SHIFT, json.dumps({"old name.rummy": ["", []]}))
    assert "old name.rummy was renamed" in rummy("audio", "shift", cassette, "--offset", 1).stderr
    rummy("build")
    assert given_away(home / "site") == set()


def ignoring_withheld_lines(monkeypatch):
    redact = redaction.redact
    monkeypatch.setattr(redaction, "redact", lambda record, _, *rest: redact(record, (), *rest))


BREAKS = {
    "lines": ("@0:10-0:20 Private\n", ignoring_withheld_lines),
    "the choice of lines": (
        "@0:10-0:20 Private\n",
        lambda patch: patch.setattr(redaction, "withheld_lines", lambda *_: {}),
    ),
    "names": ('[[Zebra]]: "Hello."\n', lambda patch: patch.setattr(Hider, "_replaced", lambda _, text, **__: text)),
    "silence": ("@0:10-0:20 Private\n", lambda patch: patch.setattr(pcm, "_edited", lambda piece, *_: piece)),
}


@pytest.mark.parametrize("broken", BREAKS)
def test_the_audit_catches_a_redaction_that_is_broken_on_purpose(broken, home, write, rummy, cassette, monkeypatch):
    mark, damage = BREAKS[broken]
    write("eve.rummy", TALK + mark)
    secret = "sound" if broken == "silence" else "words"
    with monkeypatch.context() as patch:
        damage(patch)
        for _ in range(2):
            result = rummy("build")
            assert result.exit_code == 1 and "the last check" in result.stderr and DO_NOT_UPLOAD in result.stderr
            assert secret not in given_away(home / "site")
    assert rummy("build").exit_code == 0 and secret not in given_away(home / "site")


def test_the_audit_hears_a_missing_bleep(home, write, rummy, monkeypatch):
    ffmpeg("-f", "lavfi", "-i", "anoisesrc=c=pink:d=4:seed=1", home / "hiss.wav")
    write("eve.rummy", "Audio: hiss.wav\n@0:01-0:02 Bleep\n")
    assert rummy("build").exit_code == 0
    write("eve.rummy", "Audio: hiss.wav\n@0:02-0:03 Bleep\n")
    monkeypatch.setattr(pcm, "_edited", lambda piece, *_: piece)
    assert "had sound at 0:02" in rummy("build").stderr and not list(home.glob("site/sound/*"))


def test_the_audit_reads_files_that_no_record_made(home, write, rummy, built):
    write("eve.rummy", "Publish: no\n" + TALK)
    write("templates/assets/extra.css", "/* the zebra */"), write("site/letter.txt", "A ZEBRA &amp; its caf\\u00e9")
    write("site/games/old.rummy", "Title: Old\n")
    assert rummy("build").exit_code == 1 and given_away(home / "site") == set()
    assert sorted(path.name for path in home.glob("set aside/*")) == ["letter.txt", "old.rummy"]


def test_the_audit_lets_pass_what_is_public_too(write, rummy, cassette):
    write(
        "eve.rummy", 'Audio: a.wav\n@0:01 Mom: "Quince jelly."\n@0:10-0:20 Private\nMom: "Quince jelly!"\nDad: "Hand 1"'
    )
    write("two.rummy", "Publish: no\nTitle: Mom and Dad\nRules: hillbilly\nPlayers: Mom, Dad\n> Search\n")
    write("three.rummy", "Rules: hillbilly\nPlayers: Mom, Dad\nHand 1\nScore: 5, 10  # Dad\n")
    assert rummy("build").exit_code == 0
