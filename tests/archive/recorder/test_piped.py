"""Piped input, and what a kill, a full disk or a rival does to a recorder that is a process of its own."""

import subprocess
import time
from random import Random

import pytest

from archive.recorder.evening import today
from archive.store.records import RecordFile
from engine.players.simulation import simulate
from engine.rules import BUILT_IN
from tests.archive.recorder.conftest import RUMMY

HEADER = "Rules: hillbilly\nPlayers: Dad, Mom\n"
WHOLE_GAME = simulate(BUILT_IN["hillbilly"], 3, seed=2)


@pytest.mark.parametrize("rules", BUILT_IN)
def test_a_whole_game_arrives_unchanged(rummy, game, rules):
    text = "My title\n\n# mine\n" + simulate(BUILT_IN[rules], 2, seed=3).replace("Title", "Place")
    result = rummy("record", game, input=text)
    assert (result.exit_code, result.stderr) == (0, "")
    assert game.read_text() == text


def test_bad_lines_are_reported_and_the_rest_kept(rummy, game):
    game.write_text(HEADER.strip())
    result = rummy("record", game, input="Hand 1\nScroe: 1 2\n> a\x00b\nScore: Dad 5, Mom 7\nTotal: 10 7\n> end")
    assert result.exit_code == 1
    assert game.read_text() == HEADER + "Hand 1\nScore: Dad 5, Mom 7\n> end\n"
    for report in (
        "<stdin>:2:1: error[syntax]",
        "<stdin>:3:1: error",
        "warning[odd-score]",
        "<stdin>:5:8: error[wrong",
    ):
        assert report in result.stderr


def test_a_winner_may_come_before_the_hands(rummy, game):
    text = HEADER + "Winner: Dad\nHand 1\nScore: 5 5\nHand 2\nScore: 5000 0\n"
    assert rummy("record", game, input=text).exit_code == 0
    assert game.read_text() == text
    assert rummy("record", "other", input=text.replace("5000", "50")).exit_code == 1


def test_options_start_todays_game(rummy, home):
    result = rummy("record", "--rules", "Dirty Dora", "--players", "Zoë,Al", input="> Zoë\r\n".encode("cp1252"))
    assert result.stdout == f"Saved {today()}.rummy.\n"
    expected = f"Date: {today()}\nRules: dirty-dora\nPlayers: Zoë, Al\n> Zoë\n"
    assert (home / f"{today()}.rummy").read_text(encoding="utf-8") == expected


@pytest.mark.parametrize(
    ("arguments", "text", "cause"),
    [
        (["new"], "just words\n", "nothing was written"),
        (["new"], "Hand 1\n", "'Players:' is missing"),
        (["new", "--rules", "whist"], "", "no rules called 'whist'"),
        (["new", "--players", "Al"], "", "at least two players"),
        (["game.rummy", "--rules", "dirty-dora"], "", "already a game of Hillbilly"),
        (["game.rummy", "--players", "Al,Bo"], "", "already has its players"),
        (["game.rummy"], "> " + "x" * 10_001, "too-large"),
        (["letter.txt"], "> x", "is not a record"),
    ],
)
def test_mistakes_change_nothing(rummy, game, write, home, arguments, text, cause):
    game.write_text(HEADER)
    write("letter.txt", "Dear Gran")
    result = rummy("record", *arguments, input=text)
    assert result.exit_code
    assert cause in result.stderr
    assert {path.name: path.read_text() for path in home.iterdir()} == {game.name: HEADER, "letter.txt": "Dear Gran"}


def test_an_edit_just_before_the_save_is_kept(rummy, game, monkeypatch):
    game.write_text(HEADER)
    edits, save = ["> just in time\n"], RecordFile.saved_as

    def save_after_an_edit(file, lines):
        if edits:
            game.write_text(HEADER + edits.pop())
        return save(file, lines)

    monkeypatch.setattr(RecordFile, "saved_as", save_after_an_edit)
    assert rummy("record", game, input="Hand 1\n").exit_code == 0
    assert game.read_text() == HEADER + "> just in time\nHand 1\n"


def recorder(path, **options):
    return subprocess.Popen([*RUMMY, "record", path], stdin=subprocess.PIPE, stderr=subprocess.PIPE, **options)


def send(process, text):
    process.stdin.write(text.encode())
    process.stdin.flush()


def wait_for_size(path, size, process):
    while not path.exists() or path.stat().st_size < size:
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.001)


def test_kills_at_random_moments_lose_nothing(game, rummy):
    random, saved = Random(4), ""
    for _ in range(6):
        with recorder(game) as process:
            send(process, WHOLE_GAME[len(saved) :])
            seen = min(len(saved) + random.randrange(100, 600), len(WHOLE_GAME))
            wait_for_size(game, seen, process)
            time.sleep(random.random() / 200)
            process.kill()
        saved = game.read_text()
        assert len(saved) >= seen
        assert saved.endswith("\n")
        assert WHOLE_GAME.startswith(saved)
        assert rummy("check").exit_code == 0
    assert rummy("record", game, input=WHOLE_GAME[len(saved) :]).exit_code == 0
    assert game.read_text() == WHOLE_GAME


def test_a_full_disk_keeps_every_line_that_fitted(game, home):
    resource = pytest.importorskip("resource")
    with recorder(game, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))) as process:
        errors = process.communicate(WHOLE_GAME.encode())[1].decode()
    fitted = WHOLE_GAME[: WHOLE_GAME.rindex("\n", 0, 1000) + 1]
    assert process.returncode == 1
    assert f"line {len(fitted.splitlines()) + 1} of the input, and any after it, were not written" in errors
    assert game.read_text() == fitted
    assert list(home.iterdir()) == [game]


def test_a_rival_recorder_is_refused_and_a_note_from_elsewhere_is_kept(game, rummy):
    with recorder(game) as first:
        send(first, HEADER)
        wait_for_size(game, len(HEADER), first)
        rival = rummy("record", game, input="> from the rival\n")
        assert rummy("note", game, "from elsewhere").exit_code == 0
        errors = first.communicate(b"Hand 1\n")[1].decode()
    assert rival.exit_code == 1
    assert "another 'rummy record'" in rival.stderr
    assert "was changed elsewhere" in errors
    assert game.read_text() == HEADER + "> from elsewhere\nHand 1\n"
