"""Cassettes as they are digitised: dead channels and tracks, phase, loudness, hum and hiss, and two sides."""

import sys
from types import SimpleNamespace

import numpy
import pytest

from tests.tones import ffmpeg

RATE = 16_000
# A tone that comes and goes, as talk does.
VOICE, OTHER = (f"0.2*sin({pitch}*2*PI*t)*lt(mod(t\\,4)\\,3)" for pitch in (500, 800))
HISS = "0.02*(random(0)-0.5)"


def made(*channels, seconds=12):
    return ["-f", "lavfi", "-i", f"aevalsrc={'|'.join(channels)}:d={seconds}:s=44100"]


def ears(path):
    raw = ffmpeg("-i", path, "-f", "f32le", "-ar", RATE, "-ac", 2, "-af", "pan=stereo|c0=FL+FC|c1=FR+FC", "-")
    return numpy.frombuffer(raw, numpy.float32).reshape(-1, 2).T


def level(samples, pitch, second=1):
    """In decibels, over one second."""
    spectrum = abs(numpy.fft.rfft(samples[second * RATE :][:RATE])) * 2**0.5 / RATE
    return 10 * numpy.log10(numpy.sum(spectrum[pitch] ** 2) + 1e-12)


@pytest.fixture
def publish(home, write, rummy):
    """Gives both ears of the published tape."""

    def run(*making, name="tape.wav", lines=""):
        ffmpeg(*making, home / name)
        original = (home / name).read_bytes()
        write("eve.rummy", f"Audio: {name}\n{lines}")
        result = rummy("build")
        assert result.exit_code == 0 and (home / name).read_bytes() == original
        run.told = result.stderr
        (path,) = home.glob("site/sound/*")
        return ears(path)

    return run


@pytest.mark.parametrize(
    ("channels", "chosen"),
    [
        ((VOICE, "0"), "the left channel alone"),
        ((f"10*{HISS}", VOICE), "the right channel alone"),
        ((VOICE, f"-{VOICE}"), "out of phase"),
        ((VOICE, f"{VOICE}*if(lt(t\\,6)\\,-1\\,1)"), "the left channel alone"),
        ((VOICE, VOICE), ""),
        ((f"{VOICE}/30", f"{VOICE}/30"), ""),
        ((f"{VOICE}*4",), ""),
    ],
)
def test_any_wiring_is_heard_in_both_ears_at_one_loudness(channels, chosen, publish):
    for ear in publish(*made(*channels)):
        assert [level(ear, 500, second) for second in (1, 9)] == pytest.approx([-18, -18], abs=1.5)
    assert chosen in publish.told and ("Sound:" in publish.told) == bool(chosen)


def test_a_quieter_voice_on_the_other_channel_is_not_dropped(publish):
    assert level(publish(*made(VOICE, f"{OTHER}/6"))[0], 800) > -36


def test_a_quiet_side_is_brought_up_to_a_loud_one_and_a_slap_is_not_clipped(publish):
    slap = "+0.9*between(t\\,50.5\\,50.52)*sin(900*2*PI*t)"
    ear, _ = publish(*made(f"{VOICE}*if(lt(t\\,30)\\,1\\,0.15){slap}", seconds=60))
    assert [level(ear, 500, second) for second in (9, 45, 53)] == pytest.approx([-18] * 3, abs=1.5)
    assert abs(ear).max() < 1


@pytest.mark.parametrize(
    ("line", "left", "right"), [("right", 800, 800), ("Left only", 500, 500), ("stereo", 500, 800)]
)
def test_the_record_overrules_the_channels(line, left, right, publish):
    for ear, pitch in zip(publish(*made(VOICE, OTHER), lines=f"Sound: {line}\n"), (left, right), strict=True):
        assert level(ear, pitch) > level(ear, 1300 - pitch) + 25


def video(*tracks):
    inputs = [part for track in tracks for part in made(track)]
    maps = [part for number in range(len(tracks) + 1) for part in ("-map", number)]
    return ["-f", "lavfi", "-i", "color=s=32x32:r=2:d=12", *inputs, *maps, "-c:v", "mpeg4"]


def test_a_silent_first_track_is_passed_over_and_stays_private_where_marked(publish):
    ear, _ = publish(*video("0", VOICE), name="film.mp4", lines="@0:04-0:07 Private\n")
    assert level(ear, 500) > -20 and level(ear, 500, 5) < -90 and "sound track 2 of 2" in publish.told


def test_another_track_keeps_the_marks_of_every_copy_of_the_video(home, write, rummy, publish):
    ffmpeg(*video(VOICE, OTHER), home / "copy.mp4")
    write("other.rummy", "Publish: no\nAudio: copy.mp4\n@0:04-0:07 Private\n")
    ear, _ = publish("-i", home / "copy.mp4", "-map", 0, "-c", "copy", name="film.mp4", lines="Sound: track 2\n")
    assert level(ear, 800) > -20 and level(ear, 500) < -50 and level(ear, 800, 5) < -90
    write("eve.rummy", "Audio: film.mp4\nSound: track 3\nSound: louder\n")
    assert "has only 2 sound tracks" in (problems := rummy("check").stdout) and "cannot say 'louder'" in problems


def test_hum_and_hiss_are_reduced_only_when_asked_and_times_and_silences_hold(publish):
    noisy = made(f"{VOICE}+{HISS}+0.03*(sin(60*2*PI*t)+sin(100*2*PI*t))")
    plain, _ = publish(*noisy)
    clean, _ = publish(*noisy, lines="Sound: less hum, less hiss\n@0:05-0:06 Private\n")
    assert level(plain, 60) > -40 and level(clean, 500) == pytest.approx(level(plain, 500), abs=1.5)
    assert all(level(clean, pitch, 3) < level(plain, pitch, 3) - 6 for pitch in (60, 100, slice(2000, 6000)))
    assert abs(clean[5 * RATE + 800 : 6 * RATE - 800]).max() < 0.001
    starts = [numpy.flatnonzero(abs(ear[int(7.5 * RATE) :]) > 0.1)[0] / RATE for ear in (plain, clean)]
    assert starts == pytest.approx([0.5, 0.5], abs=0.04)


def test_whisper_hears_channels_that_would_cancel_and_no_folded_hiss(home, write, rummy, monkeypatch):
    given = []

    def transcribe(samples, **_):
        given.append(samples)
        return [SimpleNamespace(start=1, end=2, text="Heard.")], None

    whisper = SimpleNamespace(WhisperModel=lambda *_, **__: SimpleNamespace(transcribe=transcribe))
    monkeypatch.setitem(sys.modules, "faster_whisper", whisper)
    sound = f"({VOICE}+0.1*sin(13000*2*PI*t))"
    ffmpeg(*made(sound, f"-{sound}"), home / "tape.wav")
    assert "out of phase" in rummy("audio", "transcribe", write("eve.rummy", "Audio: tape.wav\n")).stderr
    assert level(given[0], 500) > -22 and level(given[0], RATE - 13_000) < -70


def test_attach_starts_a_record_and_says_what_it_chose(home, rummy):
    ffmpeg(*made("0", VOICE), home / "side a.wav")
    told = rummy("audio", "attach", "new.rummy", "side a.wav").stdout
    assert "Started new.rummy" in told and "the right channel alone" in told
    assert (home / "new.rummy").read_text() == "Audio: side a.wav\n" and rummy("check").exit_code == 0
    assert "ends in .rummy" in rummy("audio", "attach", "new", "side a.wav").stderr


@pytest.fixture
def sides(home):
    for name, sound in (("a.wav", VOICE), ("b.wav", OTHER)):
        ffmpeg(*made(sound), home / name)


def test_a_second_side_takes_over_the_lines_whose_times_start_again(write, rummy, sides):
    record = write("eve.rummy", 'Audio: a.wav\n@0:10 Dad: "One."\n@0:01 Dad: "Two."\n@0:03-0:04 Private\n')
    assert "--from-line 3" in rummy("audio", "attach", record, "b.wav").stdout
    assert "Line 5 now silences this recording" in rummy("audio", "attach", record, "b.wav", "--from-line", 3).stdout
    assert (
        record.read_text() == 'Audio: a.wav\n@0:10 Dad: "One."\nAudio: b.wav\n@0:01 Dad: "Two."\n@0:03-0:04 Private\n'
    )


def test_a_private_stretch_goes_on_where_one_clock_ran_through_both_sides(write, rummy, sides):
    record = write("eve.rummy", 'Title: Eve\n@0:10 Private\n@0:14 Dad: "zebra"\n')
    assert "--from-line 3" in rummy("audio", "attach", record, "a.wav").stderr
    rummy("audio", "attach", record, "b.wav", "--from-line", 3, "--offset", "-12")
    rummy("audio", "attach", record, "a.wav")
    assert record.read_text().splitlines()[1:] == [
        "Audio: a.wav", "@0:10 Private", "Audio: b.wav", "@0:00 Private", '@0:02 Dad: "zebra"',
    ]  # fmt: skip


def test_verify_knows_a_name_in_either_unicode_form(write, rummy):
    tape = write("audio/Zo\u00eb.wav", b"one")
    rummy("audio", "verify")
    tape = tape.rename(tape.with_name("Zoe\u0308.wav"))
    assert rummy("audio", "verify").stdout == "1 file: 1 ok.\n"
    tape.write_bytes(b"two")
    assert rummy("audio", "verify").stdout.startswith("changed: ")
