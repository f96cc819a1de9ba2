"""Partners, shared wins, lowest-wins, plain tallies and ranges of dates, in lists, statistics and the site."""

import json
import re

import pytest

from engine.notation.dates import read_date

GOLF = "Rules: scores\nHouse: hands = 1, win = lowest, tie = shared\n"


def page(home, address):
    return " ".join(re.sub(r"<[^>]+>", " ", (home / "site" / address).read_text("utf-8")).split())


@pytest.fixture
def night(write):
    write("a.rummy", f"Date: 1990\n{GOLF}Players: Mom & Dad, Ann & Bob\nHand 1\nScore: 3 20\n")
    write("b.rummy", f"Date: 1991\n{GOLF}Players: Mom, Ann, Bob\nHand 1\nScore: 7 7 30\n")


def test_each_partner_and_each_sharer_gets_the_win(rummy, night):
    (stats,) = json.loads(rummy("stats", "--json").stdout)["rule_sets"]
    wins = {person["name"]: (person["games"], person["wins"]) for person in stats["people"]}
    assert wins == {"Mom": (2, 2), "Dad": (1, 1), "Ann": (2, 1), "Bob": (2, 0)}
    assert re.search(r"Best hand +3 points", rummy("stats").stdout)
    games = json.loads(rummy("list", "--player", "mom", "--json").stdout)["games"]
    assert [(game["winner"], game["winners"]) for game in games] == [
        ("Mom & Dad", ["Mom & Dad"]),
        (None, ["Mom", "Ann"]),
    ]


def test_the_site_gives_each_of_them_the_game(rummy, night, home):
    assert rummy("build").exit_code == 0
    assert "2 games, and 2 wins" in page(home, "people/mom.html")
    assert "1 game, and 1 win" in page(home, "people/dad.html")
    assert "shared" in page(home, "games/b.html")


@pytest.mark.parametrize(
    "players", ["[[Zelda]] & Dad, Ann", "Zelda & Dad, Ann\n> Ask [[Zelda]]", "[[Zelda & Dad]], Ann"]
)
def test_a_hidden_partner_stays_hidden(rummy, write, home, players):
    write("a.rummy", f"{GOLF}Players: {players}\nHand 1\nScore: 3 20\n")
    assert rummy("build").exit_code == 0
    files = [path for path in (home / "site").rglob("*") if path.is_file()]
    assert "people/ann.html" in [path.relative_to(home / "site").as_posix() for path in files]
    assert [path.name for path in files if b"zelda" in (path.name.encode() + path.read_bytes()).lower()] == []


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("1980s", "1980", "1989"),
        ("the late 1980s", "1987", "1989"),
        ("mid-80s", "1984", "1986"),
        ("early to mid 1990's", "1990", "1996"),
        ("1985-86", "1985", "1986"),
        ("1999-00", "1999", "2000"),
        ("1985 or 1987", "1985", "1987"),
        ("31 Dec 1999 - 1 Jan 2000", "1999-12-31", "2000-01-01"),
        ("24-26 December 1990", "1990-12-24", "1990-12-26"),
        ("1990-12-24 to 1990-12-26", "1990-12-24", "1990-12-26"),
        ("2001-02", "2001-02", ""),
        ("1990-12-24", "1990-12-24", ""),
        ("Gran's 80s party 1994", "1994", ""),
        ("Dec-90", "1990-12", ""),
    ],
)
def test_a_rough_date_is_a_range(text, first, last):
    assert (read_date(text).sort_key, read_date(text).last) == (first, last)


def test_ranges_sort_filter_and_appear_by_year(rummy, write, home):
    for name, date in {"a": "the late 1980s", "b": "1985-86", "c": "1981", "d": "1988"}.items():
        write(f"{name}.rummy", f"Title: Night {name}\nDate: {date}\n{GOLF}Players: Al, Bo\nHand 1\nScore: 3 20\n")

    def listed(*options):
        return "".join(game["file"][0] for game in json.loads(rummy("list", "--json", *options).stdout)["games"])

    assert [listed(), listed("--year", "1980"), listed("--year", "1989"), listed("--to", "1986")] == [
        "cbad",
        "",
        "a",
        "cb",
    ]
    assert listed("--date", "late 1980s") == "ad"
    rummy("build")
    assert not (home / "site/years/1980.html").exists()
    assert "Night a" in page(home, "years/1988.html")


@pytest.mark.parametrize(
    "house",
    ['call-rummy = "yes"', "first-spread = 30", 'deep-take = "never"', 'hands = 3\ntarget = "none"\nwin = "lowest"'],
)
def test_the_bots_keep_the_house_rules(rummy, write, home, house):
    write("rummy.toml", f'[rules.ours]\nextends = "rummy-500"\n{house}\n')
    assert (
        rummy("simulate", "--rules", "ours", "--players", "3", "--games", "3", "--seed", "1", "-o", "g").exit_code == 0
    )
    games = json.loads(rummy("check", "--json").stdout)["games"]
    assert [(game["problems"], bool(game["winner"])) for game in games] == [([], True)] * 3


def test_the_bots_cannot_play_a_tally(rummy):
    result = rummy("simulate", "--rules", "scores")
    assert (result.exit_code > 0, "no cards" in result.output) == (True, True)
