"""`rummy audio attach`, `shift`, `verify`, `clip` and `transcribe`."""

import hashlib
import sys
from types import SimpleNamespace

import pytest

from tests.tones import BLEEP, Heard, tone_at

HEADER = "Rules: dirty-dora\nPlayers: Mom, Dad\n"


def test_attach_copies_a_memo_in_and_moves_the_waiting_times(home, write, rummy, tape):
    write("ours/rummy.toml", "")
    record = write("ours/game.rummy", HEADER + "Hand 1\n@0:01 Mom: draw, discard 2C  # quick\n")
    assert "past the end" in rummy("audio", "attach", record, tape, "--offset", "1:00").stderr
    assert rummy("audio", "attach", record, tape, "--offset", "2.5").exit_code == 0
    assert record.read_text() == HEADER + "Audio: tape.mp3\nHand 1\n@0:03.5 Mom: draw, discard 2C  # quick\n"
    assert (home / "ours/audio/tape.mp3").read_bytes() == tape.read_bytes()
    assert "already has" in rummy("audio", "attach", record, tape).stdout


def test_attach_refuses_what_is_not_sound(write, rummy):
    record = write("game.rummy", HEADER)
    assert "memo.m4a is not a recording" in rummy("audio", "attach", record, write("memo.m4a", "text")).stderr
    assert record.read_text() == HEADER


def test_shift_moves_one_recordings_times_in_every_record_or_in_none(write, rummy, tape):
    write("audio/copy.mp3", tape.read_bytes())
    one = write("a.rummy", 'Audio: tape.mp3\n@0:01 Dad: "Hi."\nAudio: other.mp3\n@0:01 Dad: "Bye."\n')
    other = write("b.rummy", "Audio: copy.mp3\n@0:03-0:05 Private: x\n@0:07 Private\n")
    assert rummy("audio", "shift", tape, "--offset", "1.5").exit_code == 0
    moved = [
        'Audio: tape.mp3\n@0:02.5 Dad: "Hi."\nAudio: other.mp3\n@0:01 Dad: "Bye."\n',
        "Audio: copy.mp3\n@0:04.5-0:06.5 Private: x\n@0:08.5 Private\n",
    ]
    assert [one.read_text(), other.read_text()] == moved
    assert "before the recording starts" in rummy("audio", "shift", tape, "--offset", "-3").stderr
    assert [one.read_text(), other.read_text()] == moved


def test_verify_keeps_checksums_and_reports_what_changed_or_went(home, write, rummy, tape):
    write("audio/side b.wav", b"two")
    assert rummy("audio", "verify").exit_code == 0
    sums = (home / "audio/SHA256SUMS").read_text()
    assert f"{hashlib.sha256(tape.read_bytes()).hexdigest()}  tape.mp3\n" in sums
    write("audio/side b.wav", b"too"), tape.unlink()
    for _ in range(2):
        result = rummy("audio", "verify")
        assert result.exit_code == 1 and result.stdout.startswith("changed: audio/side b.wav\ngone: audio/tape.mp3\n")
    rummy("audio", "verify", "--accept")
    assert rummy("audio", "verify").stdout == "1 file: 1 ok.\n"


STORY = "Audio: tape.mp3\n@0:01-0:07 Story: The creek\n@0:03-0:04 Bleep\n@0:09-0:11 Story: The creek\n"


def test_a_clip_is_faded_and_has_another_records_silences(home, write, rummy, tape):
    write("other.rummy", "Publish: no\nAudio: tape.mp3\n@0:05-0:06 Private\n")
    assert rummy("audio", "clip", write("talk.rummy", STORY), "--story", "creek").stdout == "Wrote creek.mp3\n"
    heard = Heard(home / "creek.mp3")
    assert heard.seconds == pytest.approx(8, abs=0.1) and heard.is_silent(4, 5)
    assert [heard.pitch(time) for time in (1.5, 2.5, 6.7)] == [tone_at(2), BLEEP, tone_at(9)]
    assert heard.loudest(0, 0.05) < heard.loudest(1, 2) / 4


def test_a_clip_of_a_hand_runs_to_the_next(home, write, rummy, tape):
    record = write("game.rummy", HEADER + "Audio: tape.mp3\n@0:02 Hand 1\nScore: 5, 5\n@0:05 Hand 2\n")
    assert rummy("audio", "clip", record, "--hand", 1).stdout == "Wrote game-hand-1.mp3\n"
    assert Heard(home / "game-hand-1.mp3").seconds == pytest.approx(3, abs=0.1)
    assert "already exists" in rummy("audio", "clip", record, "--hand", 1).stderr


@pytest.mark.parametrize(("line", "cause"), [("@0:00 Private", "marked private"), ("@0:00 Privat", "has an error")])
def test_nothing_private_or_in_doubt_is_clipped(line, cause, home, write, rummy, tape):
    write("other.rummy", f"Audio: tape.mp3\n{line}\n")
    assert cause in rummy("audio", "clip", write("talk.rummy", STORY), "--story", "creek").stderr
    assert not list(home.glob("*.mp3"))


def test_transcribe_says_how_to_install_its_extra(write, rummy, tape, monkeypatch):
    monkeypatch.setitem(sys.modules, "faster_whisper", None)
    assert "transcribe] @ " in rummy("audio", "transcribe", write("talk.rummy", STORY)).stderr


def test_transcribe_writes_a_draft_beside_the_record_and_hears_nothing_private(home, write, rummy, tape, monkeypatch):
    class Model:
        """Says whether it was given sound at second 1 and at second 4."""

        def __init__(self, *_, **__):
            pass

        def transcribe(self, samples, **_):
            loud = [abs(samples[second * 16_000 :][:800]).max() > 0.01 for second in (1, 4)]
            return [SimpleNamespace(start=1.0, end=2.0, text=f" Heard {loud[0]} & {loud[1]}")], None

    monkeypatch.setitem(sys.modules, "faster_whisper", SimpleNamespace(WhisperModel=Model))
    record = write("talk.rummy", "Audio: tape.mp3\n@0:03-0:05 Private\n")
    for _ in range(2):
        assert rummy("audio", "transcribe", record).exit_code == 0
    assert record.read_text() == "Audio: tape.mp3\n@0:03-0:05 Private\n"
    assert sorted(path.name for path in home.glob("*.vtt")) == ["talk.draft-2.vtt", "talk.draft.vtt"]
    rummy("audio", "labels", "import", record, "talk.draft.vtt")
    assert '@0:01-0:02 Someone: "Heard True & False"' in record.read_text()
