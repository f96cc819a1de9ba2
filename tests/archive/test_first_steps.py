"""`init`, `simulate`, `show` and `rules`."""

import json

from engine.rules import BUILT_IN

GAME = """
    Rules: hillbilly
    Players: Mom, Dad
    Hand 1
    Mom: dealt 2C 3C 7H
    Dad: dealt 2D JK AS
    Mom: draw 9S, meld 2C 3C 7H=4C, discard 9S, out
"""


def test_init_starts_an_archive_and_changes_nothing_later(home, rummy):
    assert rummy("init", "ours").exit_code == 0
    settings = home / "ours" / "rummy.toml"
    settings.write_text('title = "Ours"')
    assert "already an archive" in rummy("init", "ours").stdout
    assert rummy("init", "ours", "--sample").exit_code == 1
    assert settings.read_text() == 'title = "Ours"'


def test_the_sample_is_valid_and_small(home, rummy):
    rummy("init", "--sample")
    assert sum(path.stat().st_size for path in home.rglob("*") if path.is_file()) < 4_000_000
    result = rummy("check")
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (0, "Checked 13 records: 1 note.")


def test_simulate_writes_the_same_valid_games_for_the_same_seed(home, rummy):
    for folder in "ab":
        rummy("simulate", "--rules", "dirty-dora", "--players", 4, "--games", 2, "--seed", 1, "-o", folder)
    one, other = ([path.read_text() for path in sorted((home / folder).iterdir())] for folder in "ab")
    assert one == other and len(set(one)) == 2
    assert all(game["valid"] and game["winner"] for game in json.loads(rummy("check", "--json").stdout)["games"])


def test_show_prints_the_score_sheet_or_the_table(write, rummy):
    path = write("game.rummy", GAME)
    assert "365" in rummy("show", path).stdout
    table = rummy("show", path, "--line", 6).stdout
    assert "Spread 1 (Mom): 2♣ 3♣ 7♥=4♣" in table and "holds 3: A♠ 2♦ JK" in table
    assert "not in a hand" in rummy("show", path, "--line", 1).stderr


def test_rules_prints_a_named_house_rule_set_in_words(write, rummy):
    write("rummy.toml", '[rules.ours]\nextends = "hillbilly"\ntarget = 3000\n')
    assert all(name in rummy("rules").stdout for name in (*BUILT_IN, "ours"))
    assert "3,000" in rummy("rules", "ours").stdout and "5,000" not in rummy("rules", "ours").stdout
    assert "did you mean hillbilly?" in rummy("rules", "hilbilly").stderr
