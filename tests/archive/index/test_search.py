import json

import pytest

EVE, CAFE, TAPE = "eve.rummy", "later/cafe.rummy", "a-tape.rummy"
pytestmark = pytest.mark.usefixtures("family")


@pytest.mark.parametrize(
    ("filters", "files"),
    [
        ([], [EVE, CAFE, TAPE]),
        (["--player", "gran"], [EVE, CAFE]),
        (["--player", "Ruth"], [EVE, CAFE]),
        (["--player", "Mom"], [CAFE]),
        (["--player", "Gran", "--player", "Dad"], [EVE]),
        (["--from", "25 Dec 1990"], [CAFE]),
        (["--to", "1990"], [EVE]),
        (["--date", "2001-06"], [CAFE]),
        (["--rules", "Rummy 500"], [CAFE]),
        (["--place", "cafe"], [CAFE]),
        (["--text", "ZOE"], [CAFE]),
        (["--text", "pie christmas never"], [EVE]),
        (["--text", "creek skating"], [TAPE]),
        (["--text", "%"], [EVE]),
        (["--text", "_"], []),
        (["--text", "secret"], []),
        (["--text", "'; DROP TABLE game; --"], []),
        (["--text", "\udcff", "--player", "\udcff"], []),
    ],
)
def test_filters(rummy, filters, files):
    assert [game["file"] for game in json.loads(rummy("list", "--json", *filters).stdout)["games"]] == files


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        (["--from", "3/4/1990"], "not a clear date"),
        (["--to", "1990-02-31"], "no such date"),
        (["--from", "2000", "--to", "1990"], "is after"),
        (["--rules", "hilbily"], "did you mean hillbilly"),
        (["--player", "Grann"], "did you mean Gran"),
    ],
)
def test_a_filter_that_is_a_slip_is_explained(rummy, filters, message):
    assert message in rummy("list", *filters).stderr


def test_stats_are_of_people_and_by_rule_set(rummy):
    hillbilly, five_hundred = json.loads(rummy("stats", "--json").stdout)["rule_sets"]
    assert [(person["name"], person["wins"]) for person in hillbilly["people"]] == [("Gran", 1), ("Dad", 0)]
    assert [(person["name"], person["points"]) for person in five_hundred["people"]] == [("Gran", None), ("Mom", 20)]
    assert "Best hand 5,000 points Gran 1990-12-24 eve.rummy, hand 1" in " ".join(rummy("stats").stdout.split())


def test_a_name_close_to_a_listed_one_is_warned_of_everywhere(rummy, write):
    write("slip.rummy", "Rules: hillbilly\nPlayers: Gram, Tom\nHand\nScore: 5 5")
    doubt = "'Gram' is a new name, close to 'Gran'"
    for command in ("list", "stats"):
        assert f"slip.rummy: {doubt}" in rummy(command).stderr
    checked = rummy("check", "slip.rummy")
    assert checked.exit_code == 0
    assert f"slip.rummy:2:1: warning[bad-header]: {doubt}" in checked.stdout
    assert "1 warning" in checked.stdout


def test_a_name_close_to_a_commoner_one_is_warned_of_unless_they_played_together(rummy, write):
    for number, players in enumerate(["Zoë, Joan", "Zoë, Joanna, Joan", "Zoe, Dad"]):
        write(f"{number}.rummy", f"Rules: hillbilly\nPlayers: {players}")
    [warning] = rummy("list").stderr.splitlines()
    assert "2.rummy: 'Zoe' is a new name, close to 'Zoë'" in warning


def test_one_person_twice_at_a_table_is_warned_of(rummy, write):
    write("twice.rummy", "Rules: hillbilly\nPlayers: Ruth, Gran")
    assert "'Ruth' and another player are both Gran" in rummy("check", "twice.rummy").stdout
