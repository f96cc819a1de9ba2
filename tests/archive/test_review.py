"""`rummy review`, its cache, and reviews on the site and in the editor."""

import json
import re
import subprocess
import sys

import pytest

from archive.catalogue import reviews
from tests.engine.review.test_verdicts import HOLDS_ACES
from tests.tones import published_bytes

KEYS = {"line", "player", "played", "best", "loss", "error", "grade", "reason"}


@pytest.fixture
def eve(write):
    write("rummy.toml", 'review = true\n[people]\n"Walt" = ["Dad"]\n')
    return write("eve.rummy", HOLDS_ACES)


def test_it_prints_the_faults_and_gives_all_as_json(eve, rummy):
    printed = rummy("review", eve).stdout
    assert re.search(r"line 12, Dad: discard QD\n +blunder, by \d+ ± \d+ points. Better: meld A", printed)
    assert "Dad: draw" not in printed and "Dad: draw" in rummy("review", eve, "--all").stdout
    found = json.loads(rummy("review", eve, "--json", "--player", "walt", "--hand", 1).stdout)
    assert [set(decision) >= KEYS for decision in found["decisions"]] == [True, True] and found["rollouts"] > 1000
    assert found["players"]["Dad"]["loss_per_decision"] == pytest.approx(
        sum(d["loss"] for d in found["decisions"]) / 2, 0.01
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [(("--hand", 3), "there is no hand 3"), (("--player", "Zed"), "'Zed' is not"), (("--effort", "nan"), "a number")],
)
def test_a_wrong_option_is_named(eve, rummy, options, words):
    assert (result := rummy("review", eve, *options)).exit_code and words in result.stderr


def test_a_note_needs_no_new_review_but_a_changed_play_does(eve, rummy, monkeypatch):
    before = json.loads(rummy("review", eve, "--json").stdout)
    eve.write_text(HOLDS_ACES.replace("Resume\n", "> A note\nResume\n"))
    with monkeypatch.context() as patch:
        patch.setattr(reviews, "review_parts", None)
        after = json.loads(rummy("review", eve, "--json").stdout)
    assert after == before | {"decisions": [each | {"line": 13} for each in before["decisions"]]}
    eve.write_text(HOLDS_ACES.replace("discard QD", "meld AS AH AD, discard QD"))
    assert "blunder, by" not in rummy("review", eve).stdout


def test_no_other_command_imports_numba_and_nor_does_a_build_that_has_its_reviews(eve, rummy, home):
    rummy("build", "-o", "first")
    script = """
import sys
from archive.cli import main
for name in main.list_commands(None):
    main.get_command(None, name)
import archive.app.application
for command in ("check", "analyse eve.rummy", "build"):
    try:
        main(command.split())
    except SystemExit:
        pass
sys.exit("numba" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=False).returncode == 0
    assert (home / "site/games/eve.puzzles.html").exists()


def test_without_the_extra_it_says_how_to_get_it_and_the_site_is_built_all_the_same(eve, rummy, home, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(reviews, "find_spec", lambda _: None)
        assert "rummy-archive[review" in rummy("review", eve).stderr
        assert (built := rummy("build")).exit_code == 0 and "rummy-archive[review" in built.stderr
    assert b"data-grade" not in published_bytes(home / "site")
    rummy("build")
    assert b"data-grade" in published_bytes(home / "site")


def test_the_site_is_kind_and_is_made_from_the_published_record(eve, rummy, home):
    rummy("review", eve), eve.write_text(HOLDS_ACES.replace("June", "[[Zenobia]]")), rummy("review", eve)
    assert rummy("build").exit_code == 0 and b"zenobia" not in published_bytes(home / "site").lower()
    words = re.sub("<[^>]*>", "", (home / "site/games/eve.html").read_text("utf-8"))
    assert "[hidden A] had one card left" in words and not re.search("blunder|mistake", words)
    eve.write_text(HOLDS_ACES.replace("discard QD", "discard QD (private)") + "> A note\n"), rummy("build")
    assert b"one card left" not in published_bytes(home / "site") and not list(home.glob("site/games/*puzzles*"))


def test_a_puzzle_has_no_card_that_the_player_could_not_see(eve, rummy, home):
    eve.write_text(HOLDS_ACES.replace("holds 1 card", "holds 10H")), rummy("build")
    assert not re.search("10H|10♥", (home / "site/games/eve.puzzles.html").read_text("utf-8"))


def test_the_editor_reviews_the_turn_at_the_cursor_as_it_is_typed(eve, app):
    def ask(line, text=HOLDS_ACES):
        return app.ask("/edit/review", {"text": text, "line": line}, file="eve.rummy")

    assert [each["grade"] for each in ask(12)["verdicts"]][1:] == ["blunder"]
    assert "cursor on a turn" in ask(2)["error"].lower()
    assert "not all of June's cards" in ask(13, HOLDS_ACES + "June: draw, discard 2C\n")["whyNot"]
