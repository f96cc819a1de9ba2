"""The published sound of a tape of known tones is decoded, and listened to."""

import pytest

from archive.audio import ffmpeg as ffmpeg_module
from tests.tones import BLEEP, SECONDS, Heard, ffmpeg, make_tape, published_bytes, tone_at

MARKS = "@0:02-0:04 Private\n@0:06-0:07 Bleep\n@0:10.5 Private\n"
FORMATS = {
    "constant.mp3": ["-b:a", "64k"],
    "variable.mp3": ["-q:a", "4"],
    "variable with no index.mp3": ["-q:a", "4", "-write_xing", "0"],
    "aac.m4a": ["-ac", "2"],
    "alac.m4a": ["-c:a", "alac"],
    "plain.wav": [],
    "plain.flac": [],
    "vorbis.ogg": [],
    "video.mp4": ["-f", "lavfi", "-i", f"color=s=32x32:r=2:d={SECONDS}", "-c:v", "mpeg4"],
}


def only_sound(home):
    (path,) = (home / "site" / "sound").iterdir()
    return Heard(path)


@pytest.mark.parametrize("name", FORMATS)
def test_private_is_silent_bleeps_bleep_and_times_hold(name, home, write, rummy):
    original = make_tape(home / "audio" / name, *FORMATS[name], "-metadata", "title=zzsecret")
    before = original.read_bytes()
    write("talk.rummy", f"Audio: {name}\n{MARKS}")
    assert rummy("build").exit_code == 0
    heard = only_sound(home)
    assert heard.is_silent(2, 4) and heard.is_silent(10.5, heard.seconds)
    assert [heard.pitch(time) for time in (6.05, 6.5, 6.95)] == [BLEEP] * 3
    for second in (1, 5, 8, 9, 10):
        assert (heard.pitch(second - 0.1), heard.pitch(second + 0.1)) == (tone_at(second - 1), tone_at(second))
    assert b"zzsecret" not in published_bytes(home / "site")
    rummy("audio", "clip", "talk.rummy", "--from", "3", "--to", "9", "-o", "clip.wav")
    clip = Heard(home / "clip.wav")
    assert clip.is_silent(0, 1) and [clip.pitch(time) for time in (1.9, 2.1, 3.1)] == [tone_at(4), tone_at(5), BLEEP]
    assert original.read_bytes() == before


@pytest.mark.parametrize(
    "name", ["side a.mp3", "Dad's.mp3", "tape #1.mp3", "Zoë.mp3", "-i.mp3", "http:x.mp3", "%d.mp3"]
)
def test_any_name_works(name, home, write, rummy, tape):
    tape.rename(tape.with_name(name))
    write("talk.rummy", f"Audio: {name}\n")
    assert rummy("check").stdout == "Checked 1 record: no problems.\n"
    assert rummy("build").exit_code == 0
    assert only_sound(home).pitch(3.5) == tone_at(3)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda tape: tape.unlink(), "there is no file 'tape.mp3'"),
        (lambda tape: tape.write_bytes(tape.read_bytes()[:20_000]), "is cut short"),
        (lambda tape: tape.write_text("Not a tape at all."), "is not a recording"),
        (lambda tape: tape.write_bytes(b""), "is not a recording"),
    ],
    ids=["missing", "truncated", "not sound", "empty"],
)
def test_a_bad_file_is_named_and_the_game_published_without_it(damage, cause, home, write, rummy, tape):
    damage(tape)
    write("talk.rummy", 'Audio: tape.mp3\n@0:01 Dad: "Hello."\n')
    assert cause in rummy("check").stdout
    result = rummy("build")
    assert "tape.mp3" in result.stderr and cause in result.stderr
    assert "Hello." in (home / "site/games/talk.html").read_text("utf-8")
    assert not (home / "site/sound").exists()


@pytest.mark.parametrize(
    "playlist",
    [
        "#EXTM3U\n#EXT-X-TARGETDURATION:12\n#EXTINF:12,\ntape.mp3\n#EXT-X-ENDLIST\n",
        "ffconcat version 1.0\nfile tape.mp3\n",
    ],
)
def test_a_playlist_is_never_followed(playlist, home, write, rummy, tape):
    write("audio/list.mp3", playlist), write("talk.rummy", "Audio: list.mp3\n")
    assert "is not a recording" in rummy("build").stderr
    assert not (home / "site/sound").exists()


@pytest.mark.parametrize("name", ["../audio/tape.mp3", "link.mp3"])
def test_media_outside_the_archive_need_their_folder_listed(name, home, write, rummy, tape):
    write("archive/rummy.toml", ""), write("archive/talk.rummy", f"Audio: {name}\n")
    (home / "archive/link.mp3").symlink_to(tape)
    assert "is outside the archive" in rummy("build", "archive").stderr
    assert not (home / "site/sound").exists()
    write("archive/rummy.toml", 'media-folders = ["../audio"]')
    assert rummy("build", "archive").exit_code == 0
    assert only_sound(home).seconds == pytest.approx(SECONDS, abs=0.1)


def test_check_knows_the_true_length_and_that_play_goes_forwards(home, write, rummy):
    # Loud at first and then silent, so that a guess from the first frames is far too short.
    sound = "anoisesrc=d=2:seed=1,apad=whole_dur=60"
    ffmpeg("-f", "lavfi", "-i", sound, "-q:a", "0", "-write_xing", "0", home / "tape.mp3")
    turns = "@0:58 A: draw, discard 2C\n@0:50 B: draw, discard 3C\n@1:05 A: draw, discard 4C\n"
    write("game.rummy", f"Rules: dirty-dora\nPlayers: A, B\nAudio: tape.mp3\nHand 1\n{turns}")
    assert [line.split(" ", 2)[:2] for line in rummy("check").stdout.splitlines() if line.startswith("game")] == [
        ["game.rummy:6:1:", "warning[bad-audio]:"],
        ["game.rummy:7:1:", "error[bad-audio]:"],
    ]


def test_a_rebuild_does_no_audio_work_until_the_sound_or_its_spans_change(home, write, rummy, tape, monkeypatch):
    write("talk.rummy", f"Audio: tape.mp3\n{MARKS}")
    rummy("build")
    write("talk.rummy", f"Title: New\nAudio: tape.mp3\n{MARKS}")
    with monkeypatch.context() as patch:
        patch.setattr(ffmpeg_module, "program", lambda: pytest.fail("ffmpeg was run"))
        assert rummy("build").exit_code == 0
    assert not only_sound(home).is_silent(8, 9)
    write("talk.rummy", f"Audio: tape.mp3\n{MARKS}@0:08-0:09 Private\n")
    rummy("build")
    assert only_sound(home).is_silent(8, 9)
