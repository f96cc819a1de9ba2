"""A mark, the site and a clip all mean the same by a time, however the file was put together."""

import struct
from random import Random

import pytest

from archive.audio import timeline
from tests.privacy.conftest import PUBLIC, SECRET, given_away, secret_tape, tone, when_heard
from tests.tones import ffmpeg

PICTURE = ["-f", "lavfi", "-i", "color=s=32x32:r=25:d=30"]


def joined(path, *middle, picture=()):
    """Three files of ten seconds, end to end. The second has the secret, and may be unlike the others."""
    parts = []
    for pitch, options in ((PUBLIC, ()), (f"if(between(t\\,.3\\,9.7)\\,{SECRET}\\,{PUBLIC})", middle), (PUBLIC, ())):
        ffmpeg(*tone(pitch, 10), *picture, *options, "-t", 10, path)
        parts.append(path.read_bytes())
    path.write_bytes(b"".join(parts))


def with_a_dropout(path):
    secret_tape(path, *PICTURE, "-af", "aselect='not(between(t,3,7))'")


TAPES = {
    "unlike.mp3": lambda path: joined(path, "-ar", 22050, "-ac", 2),
    "chained.ogg": joined,
    "unlike.ogg": lambda path: joined(path, "-ar", 22050, "-ac", 2),
    "joined.mpg": lambda path: joined(path, picture=PICTURE),
    "joined.mts": lambda path: joined(path, picture=[*PICTURE, "-f", "mpegts"]),
    "late.mts": lambda path: secret_tape(path, *PICTURE, "-c:a", "ac3", "-f", "mpegts", starts=8),
    "late.mp4": lambda path: secret_tape(path, *PICTURE, starts=5),
    "late.mkv": lambda path: secret_tape(path, *PICTURE, starts=5),
    "dropout.mp4": with_a_dropout,
}


@pytest.mark.parametrize("name", TAPES)
def test_a_time_is_what_a_listener_hears_then(name, home, write, rummy):
    TAPES[name](home / name)
    write("eve.rummy", f"Audio: {name}\n@0:29 > The end\n")
    assert rummy("build").exit_code == 0
    (published,) = home.glob("site/sound/*")
    secret = when_heard(published, SECRET)
    assert (secret[0], secret[-1]) == (pytest.approx(10.25, abs=0.2), pytest.approx(19.7, abs=0.2))
    rummy("audio", "clip", "eve.rummy", "--from", "15", "--to", "25", "-o", "open.wav")
    assert when_heard(home / "open.wav", SECRET)[-1] == pytest.approx(secret[-1] - 15, abs=0.11)
    write("eve.rummy", f"Audio: {name}\n@0:10-0:20 Private\n")
    assert rummy("build").exit_code == 0 and given_away(home / "site") == {"rest"}
    rummy("audio", "clip", "eve.rummy", "--from", "15", "--to", "25", "-o", "clip.wav")
    assert not when_heard(home / "clip.wav", SECRET) and when_heard(home / "clip.wav", PUBLIC)[0] == 5


@pytest.mark.parametrize(("marked", "span"), [("video.mp4", "0:10-0:20"), ("sound.m4a", "0:05-0:15")])
def test_a_span_carries_between_a_late_video_and_its_extracted_sound(marked, span, home, write, rummy):
    ffmpeg("-i", secret_tape(home / "video.mp4", *PICTURE, starts=5), "-vn", "-c", "copy", home / "sound.m4a")
    for name in ("video.mp4", "sound.m4a"):
        write(f"{name}.rummy", f"Audio: {name}\n" + f"@{span} Private\n" * (name == marked))
    assert rummy("build").exit_code == 0 and given_away(home / "site") == {"rest"}
    starts = sorted(when_heard(sound, PUBLIC)[0] for sound in home.glob("site/sound/*"))
    assert starts == [0, pytest.approx(5, abs=0.11)]


@pytest.mark.parametrize("size", [2_000, 600_000])
def test_a_copy_with_cover_art_in_an_ape_tag_is_the_same_recording(size, home, write, rummy):
    art = b"cover.jpg\0\xff\xd8\xff\xe0" + Random(size).randbytes(size)
    item = struct.pack("<II", len(art), 2) + b"Cover Art (Front)\0" + art

    def fence(flags):
        return b"APETAGEX" + struct.pack("<IIII8x", 2000, len(item) + 32, 1, flags)

    write("copy.mp3", secret_tape(home / "a.mp3").read_bytes() + fence(0xA0000000) + item + fence(0x80000000))
    write("one.rummy", "Publish: no\nAudio: a.mp3\n@0:10-0:20 Private\n")
    write("two.rummy", 'Audio: copy.mp3\n@0:12 Dad: "zebra"\n')
    assert rummy("build").exit_code == 0 and given_away(home / "site") == {"rest"}


def test_a_copy_that_stops_early_shares_the_spans_but_is_never_swapped_for_the_whole(home, write, rummy):
    ffmpeg("-i", secret_tape(home / "a.wav"), "-t", 15, home / "start.wav")
    write("one.rummy", "Publish: no\nAudio: a.wav\n@0:10-0:20 Private\n"), write("two.rummy", "Audio: start.wav\n")
    rummy("build")
    (sound,) = home.glob("site/sound/*")
    assert given_away(home / "site") == {"rest"} and when_heard(sound, PUBLIC)[-1] < 10.1


def test_a_seek_that_lands_elsewhere_is_not_believed(home, monkeypatch):
    recording = timeline.measure(secret_tape(home / "a.mp3"))
    whole = b"".join(timeline.heard(recording, (0, 30), 1000))
    seconds, seeks = timeline._seconds, []

    def seeking(error):
        def decode(*what, seek=0):
            seeks.append(seek)
            return seconds(*what, seek=seek and seek + error)

        monkeypatch.setattr(timeline, "_seconds", decode)
        return b"".join(timeline.heard(recording, (21.5, 25), 1000))

    wanted = whole[int(21.5 * timeline.RATE) * 2 : 25 * timeline.RATE * 2]
    assert (seeking(0), seeks) == (wanted, [20])
    assert (seeking(-5), seeks) == (wanted, [20, 20, 0])
