"""Games, seats and winners, from sheets in the shapes that families keep."""

import json
from pathlib import Path

import pytest

from archive.cli import import_command


@pytest.fixture
def games(rummy, write):
    """Imports a sheet, and gives each game as `DATE RULES: HANDS hands, TOTALS, WINNERS`, as its record reads."""

    def read(sheet, *options, name="sheet.csv"):
        path = write(name, sheet.replace(" / ", "\n").encode() if isinstance(sheet, str) else sheet)
        rules = [] if "--rules" in options or "--no-rules" in options else ["--rules", "rummy-500"]
        options = [option for option in options if option != "--no-rules"]
        result = rummy("import", path, "--into", "games", "--json", *rules, *options)
        assert result.exit_code == 0, result.output
        read.report = json.loads(result.stdout)
        read.texts = [Path(game["file"]).read_text("utf-8") for game in read.report["games"]]
        checked = json.loads(rummy("check", "--json", *(game["file"] for game in read.report["games"])).stdout)
        assert all(game["valid"] for game in checked["games"])
        return " | ".join(
            f"{placed['date']} {len(game['hands'])}: ".lstrip()
            + " ".join(f"{name} {total}" for name, total in game["totals"].items())
            + f" > {'+'.join(game['winners'])}" * bool(game["winners"])
            for placed, game in zip(read.report["games"], checked["games"], strict=True)
        )

    return read


TWO_RESULTS = "2021-03-06 0: Ann 515 Bob 340 > Ann | 2021-03-13 0: Bob 560 Cy 410 > Bob"
SHAPES = {
    "seats that change": (
        "Ann,Bob,Cy / 10,20,30 / 15,5,0 /  / Bob,Ann,Dee / 40,25,5 / 0,60,35",
        "2: Ann 25 Bob 25 Cy 30 | 2: Bob 40 Ann 85 Dee 40",
    ),
    "seats that change, with a row each": (
        "Game,Player,Score / 1,Ann,5 / 1,Bob,10 / 1,Ann,5 / 1,Bob,0 / 2,Bob,20 / 2,Ann,0",
        "2: Ann 10 Bob 10 | 1: Bob 20 Ann 0",
    ),
    "the game's name": (
        "Date,Game,Ann,Bob / 2021-03-06,Rummy,75,30 / 2021-03-06,Rummy,45,65 / 2021-04-10,Rummy,20,110",
        "2021-03-06 2: Ann 120 Bob 95 | 2021-04-10 1: Ann 20 Bob 110",
    ),
    "two games a day": (
        "Date,Ann,Bob,Winner / 2021-03-06,310,245,Ann / 2021-03-06,180,335,B / 2021-04-10,300,300,tie",
        "2021-03-06 0: Ann 310 Bob 245 > Ann | 2021-03-06 0: Ann 180 Bob 335 > Bob | "
        "2021-04-10 0: Ann 300 Bob 300 > Ann+Bob",
    ),
    "two games a day, to the target": (
        "Date,Ann,Bob / 2021-03-06,510,245 / 2021-03-06,180,535",
        "2021-03-06 0: Ann 510 Bob 245 > Ann | 2021-03-06 0: Ann 180 Bob 535 > Bob",
    ),
    "a game a day, below the target": (
        "Date,Ann,Bob / 2021-03-06,310,245 / 2021-03-07,180,335",
        "2021-03-06 0: Ann 310 Bob 245 > Ann | 2021-03-07 0: Ann 180 Bob 335 > Bob",
    ),
    "one of them abandoned": (
        "Date,Ann,Bob / 2021-03-06,510,245 / 2021-03-07,180,335",
        "2021-03-06 0: Ann 510 Bob 245 > Ann | 2021-03-07 0: Ann 180 Bob 335",
    ),
    "a result for each player": (
        "Date,Player,Score,Result / 2021-03-06,Ann,515,Won / 2021-03-06,Bob,340,Lost / 2021-03-13,Bob,560,W / "
        "2021-03-13,Cy,410,L",
        TWO_RESULTS,
    ),
    "winner and loser": (
        "Date,Winner,Loser,Winner score,Loser score / 2021-03-06,Ann,Bob,515,340 / 2021-03-13,Bob,Cy,560,410",
        TWO_RESULTS,
    ),
    "loser first": (
        "Our games / Losing Score,Loser,Date,Winner's points,Winner / 340,Bob,2021-03-06,515,Ann / "
        "410,Cy,2021-03-13,560,Bob",
        TWO_RESULTS,
    ),
    "by place": ("Date,1st,Score,2nd,Score / 2021-03-06,Ann,515,Bob,340 / 2021-03-13,Bob,560,Cy,410", TWO_RESULTS),
    "a scoreline": ("Date,Winner,Loser,Score / 2021-03-06,Ann,Bob,515-340 / 2021-03-13,Bob,Cy,560-410", TWO_RESULTS),
    "no scores": ("Date,Winner,Loser / 2021-03-06,Ann,Bob", "2021-03-06 0: Ann None Bob None > Ann"),
    "winner and loser beside the players": (
        "Date,Ann,Bob,Winner,Loser / 2021-03-06,515,340,Ann,Bob",
        "2021-03-06 0: Ann 515 Bob 340 > Ann",
    ),
    "a list": ("2021-03-06 / Ann 515 / Bob 340 /  / 2021-03-13 / Bob 560 / Cy 410", TWO_RESULTS),
    "a list in words": (
        "Rummy scores / March 6, 2021 / Ann: 515 (won) / Bob: 340 / Sat 13 Mar 2021 / Bob - 560 pts / Cy - 410",
        TWO_RESULTS,
    ),
    "a list with no years": (
        "Saturday March 6 / Ann 515 / Bob 340 / Sat 13 Mar 2021, Bob 560 and Max 410",
        "Saturday March 6 0: Ann 515 Bob 340 > Ann | 2021-03-13 0: Bob 560 Max 410 > Bob",
    ),
    "a list with an aside": ("3/6/21 - Ann 515, Bob 340 / 3/13/21 - Bob 560, Cy 410 (close one!)", TWO_RESULTS),
    "a list of who beat whom": ("Mar 6 2021: Ann beat Bob 515-340 / 13 March 2021 Bob beat Cy 560 to 410", TWO_RESULTS),
    "a list of several games": (
        "Game night 8/14/2021 /  / Rummy / Jo 505 / Kit 380 /  / Hearts / Jo 101 / Kit 54 /  / Golf / Kit 24 / Lou 19",
        "2021-08-14 0: Jo 505 Kit 380 > Jo | 2021-08-14 0: Jo 101 Kit 54 | 2021-08-14 0: Kit 24 Lou 19",
    ),
    "a line for each player": (
        "Rummy at the lake 7/24/2019 /  / Jen 50 85 -20 120 / Grandpa Joe 10 65 95 35 /  / Jen won!!",
        "2019-07-24 4: Jen 235 Grandpa Joe 205 > Jen",
    ),
    "hands called by their wilds": ("Round,Al,Bo / 10,5,10 / J,15,0 / Q,0,5", "3: Al 20 Bo 15"),
    "and with no heading": (",Al,Bo / 3s,5,10 / 4s,15,0", "2: Al 20 Bo 10"),
    "a winner with the totals": ("Al Bo / 120 80 / 20 150 / Bo wins 230-140", "2: Al 140 Bo 230 > Bo"),
    "teams": ("Date,Team 1,Score,Team 2,Score / 2021-03-06,Ann,515,Bob,340 / 2021-03-13,Bob,560,Cy,410", TWO_RESULTS),
    "large hands with their totals": (
        "Canasta - March 3, 2012 / Al;Bo / 1250;840 / 960;1730 / 900;450 / 3110;3020",
        "2012-03-03 3: Al 3110 Bo 3020",
    ),
    "a weekday and a date": ("Sat Nov 5 2016 / Al,Bo / 5,10", "2016-11-05 1: Al 5 Bo 10"),
    "a date and a key": ("Aug 12 2003  (* = went out) / Al,Bo / 5*,10", "2003-08-12 1: Al 5 Bo 10"),
    "a date beside the title": ("Rummy 500,2003-08-12 / Al,Bo / 5,10", "2003-08-12 1: Al 5 Bo 10"),
    "a holiday": ("Date,Al,Bo / Xmas 88,5,10", "Xmas 1988 1: Al 5 Bo 10"),
    "a list with dashes": ("6/3/21 / Ann-515 / Bob-340 / 13/3/21 / Bob-560 / Cy-410", TWO_RESULTS),
    "a list in cells": ("2021-03-06, / Ann,515 / Bob,340 / , / 2021-03-13, / Bob,560 / Cy,410", TWO_RESULTS),
    "a list on single lines": ("2021-03-06: Ann 515, Bob 340 / 2021-03-13 Bob 560 Cy 410", TWO_RESULTS),
    "a list with every line dated": (
        "2021-03-06,Ann,515 / 2021-03-06,Bob,340 / 2021-03-13,Bob,560 / 2021-03-13,Cy,410",
        TWO_RESULTS,
    ),
    "a list with rough dates, and June": (
        "Christmas 1990 / Aunt Sue 1,040 / June -25 /  / March 6 / June 520 / Aunt Sue 25",
        "Christmas 1990 0: Aunt Sue 1040 June -25 > Aunt Sue | March 6 0: June 520 Aunt Sue 25 > June",
    ),
    "a list of hands": (
        "2021-03-06 / Hand 1 / Ann 50 / Bob 5 / Hand 2 / Ann 20 / Bob 35 / Totals / Ann 70 / Bob 40 / Winner: Ann",
        "2021-03-06 2: Ann 70 Bob 40 > Ann",
    ),
    "past midnight": (
        "Time,Ann,Bob / 2021-03-06 23:35,75,30 / 2021-03-07 00:08,20,110 / 2021-03-07 20:10,55,5",
        "2021-03-06 2: Ann 95 Bob 140 | 2021-03-07 1: Ann 55 Bob 5",
    ),
    "past midnight, in a spreadsheet's days": (
        "Time,Ann,Bob / 44261.98,75,30 / 44262.01,20,110",
        "2021-03-06 2: Ann 95 Bob 140",
    ),
    "past midnight, by the clock": (
        "Date,Time,Ann,Bob / 12/31/1999,11:35 PM,75,30 / 1/1/2000,12:08 AM,20,110 / 1/2/2000,12:30 AM,55,5",
        "1999-12-31 2: Ann 95 Bob 140 | 2000-01-02 1: Ann 55 Bob 5",
    ),
    "past midnight, by the hands' numbers": (
        "Date,Hand,Ann,Bob / 2021-03-06,1,75,30 / 2021-03-07,2,20,110 / 2021-03-13,1,55,5",
        "2021-03-06 2: Ann 95 Bob 140 | 2021-03-13 1: Ann 55 Bob 5",
    ),
    "ranges of dates": (
        "Date,Ann,Bob / the late 1980s,515,5 / 31 Dec 1999 - 1 Jan 2000,5,515 / 31/12/2000-1/1/2001,520,5",
        "the late 1980s 0: Ann 515 Bob 5 > Ann | 31 Dec 1999 - 1 Jan 2000 0: Ann 5 Bob 515 > Bob | "
        "2000-12-31 to 2001-01-01 0: Ann 520 Bob 5 > Ann",
    ),
    "a winner on the last row": ("Ann,Bob,Winner / 75,30, / 45,65, / 20,10,Ann", "3: Ann 140 Bob 105 > Ann"),
    "a winner on every row": ("Hand,Ann,Bob,Winner / 1,75,30,Ann / 2,45,65,Ann", "2: Ann 120 Bob 95 > Ann"),
    "a winner in the totals row": (
        "Hand,Ann,Bob,Winner / 1,75,30, / 2,45,65, / Total,120,95,Ann",
        "2: Ann 120 Bob 95 > Ann",
    ),
    "a winner below": ("Ann,Bob / 75,30 / 45,65 / Ann wins! / 5,10", "2: Ann 120 Bob 95 > Ann | 1: Ann 5 Bob 10"),
    "a winner ticked": ("Hand,Ann,Bob / 1,75,30 / 2,45,95 / Winner,,x", "2: Ann 120 Bob 125 > Bob"),
    "each hand's winner": ("Hand,Ann,Bob,Winner / 1,75,30,Ann / 2,45,65,Bob", "2: Ann 120 Bob 95"),
    "partners": (
        "Date,Mom & Dad,Ann & Bob,Winner / 2021-03-06,310,245,Mom",
        "2021-03-06 0: Mom & Dad 310 Ann & Bob 245 > Mom & Dad",
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_shapes(games, shape):
    assert games(SHAPES[shape][0]) == SHAPES[shape][1]


@pytest.mark.parametrize("shape", ["seats that change", "two games a day", "winner and loser", "a list in cells"])
@pytest.mark.parametrize(("separator", "encoding", "end"), [(";", "cp1252", "\r\n"), ("\t", "utf-16", "\r")])
def test_shapes_as_other_programs_save_them(games, shape, separator, encoding, end):
    sheet, expected = SHAPES[shape]
    assert games(sheet.replace(",", separator).replace(" / ", end).encode(encoding)) == expected


def test_figures_that_never_fall_are_asked_about(run_import):
    assert "--totals if" in run_import("Hal Ivy\n25 0\n25 30\n60 30\n60 75\n105 75\n").output


def test_a_dated_line_with_scores_is_never_taken_for_a_heading(run_import):
    assert run_import("3/2/24 - me 515, Dad 430\n3/23/24 - me 505, Dad 495 close one\n", "--month-first").exit_code == 1


def test_a_title_or_a_star_can_say_who_wins_a_tally(games):
    options = ("--rules", "scores", "--house", "hands = 2")
    assert games("Five Crowns 10/10/2020 - low score wins / Max,Zoe / 40,3 / 5,20", *options).endswith("> Zoe")
    assert games("Date,A,B / 2009-12-28,45*,102", "--rules", "scores", "--rows", "games").endswith("> A")


def test_rows_too_large_for_hands_read_two_ways(run_import):
    assert "--rows games" in run_import("Date,A,B\n2021-03-06,310,245\n2021-03-06,180,335\n2021-04-10,300,95").output


def test_rows_with_winners_and_small_figures_read_two_ways(games, run_import):
    sheet = "Ann,Bob,Winner\n105,30,Ann\n45,100,Bob\n"
    refused = run_import(sheet)
    assert (refused.exit_code, "Add --rows games if" in refused.output) == (1, True)
    assert games(sheet, "--rows", "games") == "0: Ann 105 Bob 30 > Ann | 0: Ann 45 Bob 100 > Bob"
    assert games(sheet, "--rows", "hands", name="b.csv") == "2: Ann 150 Bob 130"
    assert any("winner of each hand is kept as a remark" in line for line in games.report["read"])


@pytest.mark.parametrize(
    ("winner", "warning", "kept"),
    [("Zed", "the winner 'Zed' is none of the players", "# winner: Zed"), ("Bob", "do not make Bob", "Bob (sic)")],
)
def test_a_winner_is_never_dropped_in_silence(games, winner, warning, kept):
    games(f"Date,Ann,Bob,Winner / 2021-03-06,515,340,{winner}")
    assert warning in games.report["warnings"][0]
    assert kept in games.texts[0]


def test_dirty_dora_keeps_its_winning_rule_and_a_star_says_who_went_out(games):
    assert games("Ann,Bob / 450,30* / 65,20* / 5,615*", "--rules", "dirty-dora") == "3: Ann 520 Bob 665 > Bob"
    assert games("Ann,Bob / 450,30 / 65,20 / 10,5", "--rules", "dirty-dora", name="b.csv") == "3: Ann 525 Bob 55"
    assert "House" not in games.texts[0]
    assert "the sheet does not say who did: 1" in games.report["read"][-1]


def test_a_key_may_give_the_star_another_meaning(games):
    games("Ann,Bob / 45*,30 / 65,20* / * = dealer")
    assert ("Dealer: Ann" in games.texts[0], "Out" in games.texts[0]) == (True, False)


@pytest.mark.parametrize(
    ("title", "name", "settings", "rules"),
    [
        ("Hillbilly Rummy, Christmas 1990 / ", "a.txt", "", "hillbilly"),
        ("500 Rum / ", "a.txt", 'default-rules = "hillbilly"', "rummy-500"),
        ("", "dirty_dora.txt", "", "dirty-dora"),
        ("Dora's scores / ", "a.txt", 'default-rules = "hillbilly"', "hillbilly"),
        (
            "Hillbilly Rummy / ",
            "a.txt",
            'default-rules = "ours"\n[rules.ours]\nextends = "hillbilly"\nace = "wrap"',
            "ours",
        ),
    ],
)
def test_a_title_gives_the_rules(games, write, title, name, settings, rules):
    write("rummy.toml", settings)
    games(f"{title}Ann;Bob / 45;30", "--no-rules", name=name)
    assert f"Rules: {rules}\n" in games.texts[0]


def test_other_games_on_the_sheet_become_tallies_or_are_left_out(games):
    sheet = "Date,Game,Ann,Bob / 2021-03-06,Rummy,75,30 / 2021-03-06,Scrabble,301,277 / 2021-03-06,Dirty Dora,5,10"
    games(sheet, "--house", "hands = 13")
    headers = [[line for line in text.splitlines() if line[:5] in ("Title", "Rules", "House")] for text in games.texts]
    assert headers == [
        ["Rules: rummy-500", "House: hands = 13"], ["Title: Scrabble", "Rules: scores"],
        ["Rules: dirty-dora", "House: hands = 13"],
    ]  # fmt: skip
    assert games(sheet, "--game", "rummy") == "2021-03-06 1: Ann 75 Bob 30"


def test_a_set_number_of_hands_divides_the_rows_and_a_tie_plays_on(games, run_import):
    house = ("--house", "hands = 2, target = none")
    assert games("A,B / 5,10 / 10,5 / 0,20 / 35,0 / 5,0", *house) == "3: A 15 B 35 > B | 2: A 40 B 0 > A"
    assert "Add --split target if" in run_import("A,B\n5,10\n15,5\n0,25\n", *house).output
    assert games("A,B / 5,10 / 15,5 / 0,25", *house, "--split", "none", name="b.csv") == "3: A 20 B 40 > B"
    assert "no house rule called 'hnds'" in run_import("A,B\n5,10\n", "--house", "hnds = 3").output


@pytest.mark.parametrize("options", [[], ["--dry-run"]])
def test_a_folder_is_imported_whole_past_duplicates_and_bad_files(rummy, write, home, options):
    write("box/2.tsv", "ann\tbob\n5\t30\n-20\t10\n"), write("box/10.tsv", "ann\tbob\n5\t30\n-20\t10\n")
    write("box/3.csv", "ann,bob\n5,1o\n7,5\n1,2\n"), write("box/old/2021-03-06.csv", "ann,bob\n75,30\n45,65\n")
    (
        write("box/old/copy.csv", "ann,bob\n75,30\n45,65\n"),
        write("box/paper.jpg", b"\xff\xd8\xff"),
        write("box/README.txt", "Hi"),
    )
    house = ("--rules", "rummy-500", "--house", "hands = 2, target = none")
    result = rummy("import", "box", "box/2.tsv", "--into", "games", *house, *options)
    rows = [" ".join(row.split()) for row in result.output.splitlines()]
    assert result.exit_code == 1
    assert "box/10.tsv, row 2 2 ann -15, bob 40 bob games/2.rummy already there" in rows
    assert "box/old/2021-03-06.csv, row 2 2021-03-06 2 ann 120, bob 95 ann games/2021-03-06.rummy new" in rows
    assert "nothing was imported from box/3.csv: row 2" in result.stderr
    assert 'rummy note GAME.rummy --photo "box/paper.jpg"' in result.stderr
    assert rows[-1].endswith("Already there: 2 games. Not read: 1 sheet.")
    assert len(list(home.glob("games/*"))) == (0 if options else 2)


def test_an_answer_can_hold_for_the_other_sheets(rummy, write, monkeypatch):
    monkeypatch.setattr(import_command, "at_terminal", lambda: True)
    sheets = [write(f"{day}.csv", f"Date,A,B\n{day}/4/1990,5,10\n") for day in (1, 2, 3)]
    result = rummy("import", *sheets, "--rules", "hillbilly", input="1\n\n")
    assert (result.output.count("two ways"), "1990-04-03" in result.stdout) == (1, True)


def test_a_photo_gets_a_pointer(run_import, write):
    assert "--photo" in run_import(write("paper.csv", b"\x89PNG\r\n")).output


def test_a_wish_among_a_lists_lines_or_over_results_withholds_them(games):
    games("2021-03-06 / Ann 515 / Bob 340 / Do not publish / 2021-03-13 / Bob 560 / Cy 410")
    assert all("Publish: no" in text for text in games.texts)
    games("Winner,Loser,Publish,Notes (private) / Ann,Dee,no, / Bob,Dee,yes,zebra", name="b.csv")
    assert ("Publish: no" in games.texts[0], "> zebra (private)" in games.texts[1]) == (True, True)


def play(game, date, *scores, **more):
    entries = [dict(zip(("playerRefId", "score", "winner", "team"), score, strict=False)) for score in scores]
    return {"gameRefId": game, "playDate": date, "playerScores": entries} | more


BG_STATS = {
    "games": [{"id": 1, "name": "Rummy"}, {"id": 2, "name": "Golf", "highestWins": False}],
    "players": [{"id": number, "name": name} for number, name in enumerate(["Ann", "Bob", "Cy", "Zoë"])],
    "locations": [{"id": 7, "name": "The lake"}],
    "plays": [
        play(1, "2021-03-06 23:10:00", (0, "200+150-40", True), (1, 245), locationRefId=7, comments="Close\none"),
        play(
            1,
            "2021-03-07 00:20:00",
            (0, "90", 0, "1"),
            (1, "510", 1, "2"),
            (2, "90", 0, "1"),
            (3, "", 1, "2"),
            usesTeams=True,
        ),
        play(1, "2021-03-08 20:00:00", (0, None), (1, None, True)),
        play(1, "2021-03-09 20:00:00", (0, "5"), (1, "10"), ignored=True),
        play(2, "2021-03-10 20:00:00", (0, "7", True), (1, "31")),
        play(2, "2021-03-11 20:00:00", (0, "7", True)),
    ],
}


def test_a_bg_stats_export_gives_its_rummy_and_the_rest_if_asked(games, run_import):
    assert games(json.dumps(BG_STATS).encode(), name="export.json") == (
        "2021-03-06 0: Ann 310 Bob 245 > Ann | 2021-03-06 0: Ann & Cy 90 Bob & Zoë 510 > Bob & Zoë | "
        "2021-03-08 0: Ann None Bob None > Bob"
    )
    assert ("Place: The lake" in games.texts[0], "> Close one" in games.texts[0]) == (True, True)
    assert "left out: 2 plays" in games.report["warnings"][0]
    assert any("left out: Golf; --game all" in line for line in games.report["read"])
    assert games(json.dumps(BG_STATS).encode(), "--game", "all").endswith("2021-03-10 0: Ann 7 Bob 31 > Ann")
    assert "Rules: scores\nHouse: win = lowest" in games.texts[-1]
    assert "not an export of the BG Stats app" in run_import('{"plays": [{}]}').output
