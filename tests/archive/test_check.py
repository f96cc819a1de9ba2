"""`rummy check` and `rummy fmt`, on files as people save them and on files that are not records."""

import json

import pytest

CLEAN = """Title: Zoë's night
Date: 1990-12-24
Rules: dirty-dora
House: target = 5000
Players: Zoë, Aunt May
Total: Zoë 1040, Aunt May -20
Hand 1
Zoë: dealt QS ...
Zoë: draw, meld QS QH QD, discard 10C
Aunt May: "Not again."
Aunt May: draw, meld 2H 3H JK=4H, discard 5D
Gap
Score: Zoë 65, Aunt May -15
Total: Zoë 1105, Aunt May -35
"""

AS_PEOPLE_SAVE_IT = {
    "a byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 with no mark": CLEAN.encode("utf-16-be"),
    "Windows-1252": CLEAN.replace("...", "…").encode("cp1252"),
    "Windows line ends": CLEAN.replace("\n", "\r\n").encode(),
    "old Mac line ends": CLEAN.replace("\n", "\r").encode(),
    "curly quotes": CLEAN.replace('"Not again."', "“Not again.”").encode(),
    "typographic minus signs": CLEAN.replace(" -", " −").encode(),
    "tabs": CLEAN.replace(": ", ":\t").encode(),
    "no-break spaces": CLEAN.replace(" ", "\xa0").encode(),
    "emoji suits": CLEAN.replace("QS", "Q♠\ufe0f").replace("QH", "Q❤\ufe0f").encode(),
    "thousands": CLEAN.replace("1040", "1,040").replace("1105", "1,105").encode(),
    "full stops": CLEAN.replace("C\n", "C.\n").replace("5\n", "5.\n").replace("D\n", "D,\n").encode(),
    "a title line": CLEAN.removeprefix("Title: ").encode(),
    "an accent typed apart": CLEAN.replace("Zoë:", "Zoe\u0308:").encode(),
    "past tenses": CLEAN.replace("draw", "drew").replace("meld", "laid down").replace("discard", "threw").encode(),
    "a dash before a figure": CLEAN.replace("Zoë 65", "Zoë - 65").encode(),
    **{date: CLEAN.replace("1990-12-24", date).encode() for date in ("24 Dec 1990", "December 24, 1990", "12/24/1990")},
}


def checked(rummy, *paths):
    result = rummy("check", "--json", *paths)
    return result.exit_code, json.loads(result.stdout)["games"]


@pytest.mark.parametrize("how", AS_PEOPLE_SAVE_IT)
def test_a_file_as_people_save_it_reads_as_the_clean_one(how, write, rummy):
    status, (game,) = checked(rummy, write("game.rummy.txt", AS_PEOPLE_SAVE_IT[how]))
    notes = ["note"] * (how == "Windows-1252")
    assert (status, [problem["severity"] for problem in game["problems"]], game["totals"]) == (
        0,
        notes,
        {"Zoë": 1105, "Aunt May": -35},
    )
    assert "game.rummy.txt" in rummy("list", "--date", "1990-12-24").stdout


@pytest.mark.parametrize(
    ("content", "code", "cause"),
    [
        (b"", "syntax", "empty"),
        (bytes(range(256)), "syntax", "not a text file"),
        (b"{\\rtf1 Players: A, B}", "syntax", "rich text"),
        (b"# x\n" * 1_300_000, "too-large", "5 MB"),
        (b"> " + b"x" * 10_000, "too-large", "10,000 characters"),
        (b"Rules: hillbilly\nPlayers: A, B\n" + b"Hand\n" * 10_001, "too-large", "10,000 hands"),
    ],
    ids=["empty", "binary", "rich text", "5 MB", "long line", "many hands"],
)
def test_a_bad_file_gets_one_message_and_the_others_are_still_checked(content, code, cause, write, rummy):
    write("a.rummy", content), write("b.rummy", CLEAN)
    status, (bad, good) = checked(rummy)
    (problem,) = bad["problems"]
    assert (status, bad["file"], problem["code"], good["valid"]) == (1, "a.rummy", code, True)
    assert cause in problem["message"]


def test_a_missing_file_or_a_wrong_option_is_the_commands_fault(write, rummy):
    status, (missing, good) = checked(rummy, "gone.rummy", write("b.rummy", CLEAN))
    assert (status, missing["problems"][0]["message"], good["valid"]) == (2, "there is no such file", True)
    assert rummy("check", "--jsn").exit_code == 2
    assert "did you mean check?" in rummy("chek").stderr


def test_broken_settings_are_named_and_the_games_are_still_checked(write, rummy):
    write("rummy.toml", "title = Our games"), write("b.rummy", CLEAN)
    result = rummy("check")
    assert (result.exit_code, result.stdout) == (1, "Checked 1 record: no problems.\n")
    assert "rummy.toml: these settings cannot be read" in result.stderr


def test_dot_folders_and_built_sites_are_not_read(write, rummy):
    write("games/b.rummy", CLEAN), write(".trash/a.rummy", "nonsense")
    rummy("build")
    assert [game["file"] for game in checked(rummy)[1]] == ["games/b.rummy"]


def test_fmt_respells_and_keeps_remarks_notes_times_and_line_ends(write, rummy):
    typed = (
        "rules: dirty-dora\r\nplayers: Mom; Dad\r\n  # ask Ray\r\nhand 1\r\n"
        "@00:42 mom: drew; laid down q♠, qh, queen of diamonds; threw tc. # from memory\r\n>  As   typed.\r\n"
    )
    path = write("game.rummy", typed.encode())
    assert (rummy("fmt", "--check").exit_code, path.read_bytes()) == (1, typed.encode())
    assert rummy("fmt").stdout == "Reformatted game.rummy\n"
    assert path.read_bytes().decode().split("\r\n") == [
        "Rules: dirty-dora",
        "Players: Mom, Dad",
        "# ask Ray",
        "Hand 1",
        "@0:42 Mom: draw, meld QS QH QD, discard 10C  # from memory",
        "> As   typed.",
        "",
    ]
    assert rummy("fmt", "--check").exit_code == 0


def test_fmt_leaves_a_record_that_it_cannot_wholly_read(write, rummy):
    path = write("game.rummy", "rules: hillbilly\nplayers: Mom, Dad\nPrivat\n")
    before = path.read_bytes()
    result = rummy("fmt")
    assert (result.exit_code, path.read_bytes()) == (1, before)
    assert "game.rummy:3:1: error[syntax]" in result.stderr
