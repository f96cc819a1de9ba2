import csv
import io
import json

import pytest


@pytest.fixture(autouse=True)
def games(write):
    write(
        "ours/eve.rummy",
        """
        Title: -2+3, "they" said
        Date: Christmas 1990
        Rules: hillbilly
        House: joker = 100, target = 3,000
        Players: =1+1, Zoë
        Hand 4
        Dealer: Zoë
        Wild: Q
        Out: Zoë
        Score: =1+1 0, Zoë 450
        Total: =1+1 1000, Zoë 950
        Hand 5
        Players: =1+1, Zoë, 007
        Score: =1+1 ?, Zoë 5, 007 20
        Adjust: Zoë -100
        """,
    )
    write("ours/undated.rummy", "Rules: hillbilly\nPlayers: Zoë, Max\nTotal: 4000 5\nHand\nOut: nobody\nScore: 1000 0")
    write("ours/vague.rummy", "Rules: hillbilly\nPlayers: Zoë, Max\nHand\nScore: ? ?\nHand\nScore: 5 ?")


def rows(result):
    assert result.stdout_bytes.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(result.stdout_bytes.decode("utf-8-sig"))))


def test_text_stays_text_and_an_unknown_score_stays_empty(rummy):
    found = rows(rummy("export", "ours", "--year", "1990"))
    assert found[0]["title"] == '\'-2+3, "they" said'
    assert [(row["hand"], row["player"], row["score"], row["adjust"], row["total"]) for row in found] == [
        ("4", "'=1+1", "0", "1000", "1000"),
        ("4", "Zoë", "450", "500", "950"),
        ("5", "'=1+1", "", "", ""),
        ("5", "Zoë", "5", "-100", "855"),
        ("5", "'007", "20", "", "20"),
    ]


def test_games(rummy):
    zoe = rows(rummy("export", "ours", "--games", "--player", "Max"))[0]
    assert [zoe[key] for key in ("game", "total", "hands", "times_out", "winner")] == [
        "undated.rummy",
        "5000",
        "1",
        "0",
        "Zoë",
    ]


def test_the_csv_imports_again_to_the_same_games(rummy):
    def results(folder):
        games = json.loads(rummy("export", folder, "--json").stdout)["games"]
        hands = [[{**hand, "adjustments": None} for hand in game["hands"]] for game in games]
        return sorted(map(repr, ({**game, "file": None, "hands": own} for game, own in zip(games, hands, strict=True))))

    rummy("export", "ours", "-o", "hands.csv")
    assert rummy("import", "hands.csv", "--into", "again").exit_code == 0
    assert results("again") == results("ours")
    assert "Already there: 3 games" in rummy("import", "hands.csv", "--into", "ours").stdout


def test_no_file_is_replaced_unasked(rummy, write):
    kept = write("out.json", "mine")
    assert "already exists" in rummy("export", "-o", "out.json").stderr
    assert "has to end in .csv" in rummy("export", "-o", "ours/eve.rummy", "--overwrite").stderr
    assert kept.read_text() == "mine"
    rummy("export", "-o", "out.json", "--overwrite")
    assert len(json.loads(kept.read_text())["games"]) == 3
