"""Work that once grew with the square of its input. It is counted here, and timed in benchmarks/growth.py."""

import json
import math
import re
from itertools import pairwise
from random import Random

import pytest

from archive.catalogue.crowds import LARGEST_TABLE
from archive.recorder.piped import append_lines
from archive.store import folder
from archive.store.folder import Archive
from archive.store.records import RecordFile
from archive.store.session import Session
from engine.notation.timeline import merged, near, touches, without
from engine.privacy import names

HEADER = "Rules: hillbilly\nHouse: target = none\n"


def passing_through(players):
    """Player N sits in hands N-1 and N, and scores 5N in each."""
    people = [f"P{number}x" for number in range(1, players + 1)]
    return HEADER + "".join(
        f"Players: {one}, {other}\nHand\nScore: {one} {5 * number}, {other} {5 * number + 5}\n"
        for number, (one, other) in enumerate(pairwise(people), 1)
    )


def test_piped_lines_that_arrive_together_are_saved_together(home, monkeypatch):
    saves, save = [], RecordFile.saved_as
    monkeypatch.setattr(RecordFile, "saved_as", lambda file, lines: saves.append(len(lines)) or save(file, lines))
    hands = "Hand\nScore: 5 10\n" * 200
    start = f"{HEADER}Players: Zoë, Al\n{hands}"
    sent = f"{start}Total: 5 5\n{hands}> the end".encode()
    pieces = [sent[: sent.index("ë".encode()) + 1], sent[sent.index("ë".encode()) + 1 :]]

    reports = list(append_lines(Session(Archive(home), home / "game.rummy"), pieces))

    assert [(report.about.line, report.is_error) for report in reports] == [(start.count("\n") + 1, True)]
    assert (home / "game.rummy").read_text("utf-8") == f"{start}{hands}> the end\n"
    assert len(saves) < 100


@pytest.mark.parametrize(
    ("ending", "text"),
    [("csv", "Date,Al,Bo\n1990-01-{0:02},5,{0}0\n"), ("rummy", HEADER + "Players: Al, Bo\nHand\nScore: 5 {0}0\n")],
)
def test_many_files_are_imported_with_one_look_at_the_archive(rummy, write, home, monkeypatch, ending, text):
    looks, survey = [], folder.survey
    monkeypatch.setattr(folder, "survey", lambda path: looks.append(path) or survey(path))
    (home / "games").mkdir()
    files = [write(f"sent/{number}.{ending}", text.format(number % 12 + 1)) for number in range(15)]
    options = ["--rules", "hillbilly"] * (ending == "csv")
    assert "Already there: 3 games" in rummy("import", *files, "--into", "games", *options).stdout
    assert len(list(home.glob("games/*.rummy"))) == 12
    assert len(looks) == 2  # The other is for names that may be slips.


@pytest.mark.parametrize("command", ["show game.rummy", "stats", "analyse game.rummy"])
def test_what_is_printed_of_a_crowd_grows_in_step_with_it(rummy, write, command):
    sizes = []
    for players in (30, 150):
        write("game.rummy", passing_through(players).replace("none", "50000"))
        sizes.append(len(rummy(*command.split()).stdout))
    assert 4 < sizes[1] / sizes[0] < 7.5


def test_a_crowds_pages_grow_in_step_with_it_and_lose_no_score(rummy, write, home):
    sizes = []
    for players in (30, 120):
        write("game.rummy", passing_through(players))
        assert rummy("build").exit_code == 0
        sizes.append(sum(page.stat().st_size for page in home.glob("site/[gp]*/*.html")))
    assert sizes[1] / sizes[0] < 5

    pages = "".join(path.read_text("utf-8") for path in home.glob("site/games/*.html"))
    scores = []
    for table in re.findall(r'<table class="sheet">.*?</table>', pages, re.DOTALL):
        columns = re.findall(r">P(\d+)x</a></th>", table)
        assert len(columns) <= LARGEST_TABLE
        for row in table.split("<tr")[2:]:
            cells = zip(columns, row.split('<td class="points')[1:], strict=True)
            scores += ((int(name), int(found[1])) for name, cell in cells if (found := re.match(r'">\+(\d+)', cell)))
    assert sorted(scores) == sorted((seat, 5 * seat) for hand in range(1, 120) for seat in (hand, hand + 1))
    assert "and 114 others" in (home / "site/games.html").read_text("utf-8")


@pytest.mark.parametrize(("players", "pairs"), [(LARGEST_TABLE, math.comb(LARGEST_TABLE, 2)), (30, 29)])
def test_in_a_crowd_only_those_who_shared_a_hand_have_met(rummy, write, players, pairs):
    write("game.rummy", passing_through(players))
    (stats,) = json.loads(rummy("stats", "--json").stdout)["rule_sets"]
    assert len(stats["head_to_head"]) == 2 * pairs


def test_hidden_names_are_not_looked_over_again_for_each_line(monkeypatch):
    looks, is_unspaced = [], names.is_unspaced
    monkeypatch.setattr(names, "is_unspaced", lambda word: looks.append(word) or is_unspaced(word))
    hider = names.Hider([*(f"P{number}x" for number in range(99)), "花子"])
    assert {hider.text(f"P{number}x と花子さん") for number in range(99)} == {"[…] と[…]さん"}
    assert len(looks) == 100


def test_searching_merged_stretches_by_halving_misses_none():
    random = Random(1)
    for _ in range(500):
        starts = random.choices(range(40), k=random.randrange(12))
        stretches = [
            (start, start + random.choice([0, 1, 2, 5, math.inf] if start > 30 else [0, 1, 3])) for start in starts
        ]
        start = random.randrange(45)
        end = start + random.choice([0, 1, 4, math.inf])
        for span in (start,), (start, end):
            assert touches(merged(stretches), *span) == touches(stretches, *span)
        assert without([(start, end)], near(merged(stretches), start, end)) == without([(start, end)], stretches)
    assert len(near(merged((at, at + 0.5) for at in range(1000)), 500, 501)) == 2
