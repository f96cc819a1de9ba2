import gzip
import json
import os
import subprocess
import sys

import pytest

from archive.catalogue import analyses
from engine.analysis.samples import play_sample
from engine.players.simulation import simulate
from engine.rules import BUILT_IN

SHEET = """
    Rules: dirty-dora
    House: {}
    Players: Mom, Dad
    Hand 1
    Score: 120, -20
"""


@pytest.fixture(autouse=True)
def plays(monkeypatch):
    """Counts the samples that are played, keeps them small, and starts each test with none remembered."""
    played = []

    def play_few(rules, players, hands):
        played.append(players)
        return play_sample(rules, players, 15)

    monkeypatch.setattr(analyses, "play_sample", play_few)
    forget()
    yield played
    forget()


def forget():
    analyses.sample_for.cache_clear()


def test_it_tells_the_story(rummy, write):
    write("game.rummy", simulate(BUILT_IN["hillbilly"], 3, seed=1, title="Christmas"))
    result = rummy("analyse", "game.rummy")
    assert result.exit_code == 0
    for part in ("Christmas", "The best moments (6 of", "Chances of winning", "100%", "Ada's cards were worth"):
        assert part in result.stdout
    assert rummy("analyse", "game.rummy", "--all").stdout.count("\nHand ") > 20


def test_json_has_every_moment(rummy, write):
    text = simulate(BUILT_IN["dirty-dora"], 2, seed=1)
    fields = json.loads(rummy("analyse", write("game.rummy", text), "--json").stdout)
    assert len(fields["moments"]) > len(fields["best"])
    assert {"kind", "hand", "line", "player", "text"} <= set(fields["moments"][0])
    assert len(fields["chances"]) == text.count("\nHand ")


def test_separate_runs_give_the_same_bytes(write):
    path = write("game.rummy", simulate(BUILT_IN["dirty-dora"], 3, seed=2))
    command = [sys.executable, "-m", "archive", "analyse", "--json", path]
    runs = [subprocess.check_output(command, env={**os.environ, "PYTHONHASHSEED": seed}) for seed in "12"]
    assert runs[0] == runs[1]


def test_an_error_is_told_and_the_rest_is_analysed(rummy, write):
    path = write("game.rummy", SHEET.format("target = 500") + "Hand 2\nMom: draw, meld 2C 9D KS, discard 3C\n")
    result = rummy("analyse", path, "--json")
    assert result.exit_code == 1
    assert "bad-spread" in result.stderr and "Hand 2 is left out" in result.stderr
    assert json.loads(result.stdout)["chances"][0]["Mom"] > 0.5


@pytest.mark.parametrize(
    ("content", "message"),
    [("", "is empty"), ("Title: A tape", "no hands"), ("Hand 1\nScore: 1, 2", "Nothing is analysed")],
)
def test_records_with_no_game(rummy, write, content, message):
    path = write("game.rummy", content)
    assert message in rummy("analyse", path).stderr
    assert json.loads(rummy("analyse", path, "--json").stdout)["moments"] == []


@pytest.mark.parametrize("house", ["target = 1000", "win = highest", "decks = 1", "QS = 30"])
def test_rules_that_leave_the_play_alone_need_no_new_hands(rummy, write, home, plays, house):
    assert rummy("analyse", write("game.rummy", SHEET.format(house))).exit_code == 0
    assert plays == [] and not (home / ".rummy").exists()


def test_other_rules_are_played_once_and_a_damaged_cache_heals(rummy, write, home, plays):
    path = write("game.rummy", SHEET.format("ace = either"))
    first = rummy("analyse", path, "--json").stdout
    (cached,) = home.glob(".rummy/bot-hands/*")
    whole = cached.read_bytes()
    for count, content in enumerate([whole, whole[:-9], b"", gzip.compress(b"[]"), gzip.compress(b'{"stamp": 1}')], 1):
        cached.write_bytes(content)
        forget()
        assert rummy("analyse", path, "--json").stdout == first
        assert len(plays) == count and cached.read_bytes() == whole


def test_a_cache_that_cannot_be_written_is_done_without(rummy, write):
    write(".rummy", "a file where the folder should be")
    assert "Chances of winning" in rummy("analyse", write("game.rummy", SHEET.format("ace = either"))).stdout


def test_rules_that_bots_cannot_play_lose_only_the_chances(rummy, write):
    result = rummy("analyse", write("game.rummy", SHEET.format("deal = 40")), "--json")
    assert "bots cannot finish" in result.stderr
    assert json.loads(result.stdout)["chances"] == [None]


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_shipped_hands_are_those_that_the_bot_plays_today(name, home, plays):
    """If this fails, run `python -m benchmarks._bot_hands`."""
    rules = BUILT_IN[name]
    shipped = [analyses.sample_for(rules, players, home) for players in range(2, rules.most_players + 1)]
    assert plays == [] and all(len(sample.scores) > 500 for sample in shipped)
    fresh = play_sample(rules, 3, 25).scores
    assert shipped[1].scores[: len(fresh)] == fresh != []
