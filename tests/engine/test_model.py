"""A record is read once into its header, turns and timeline, and a replay says what it found as data."""

import math

import pytest

from engine import parse, replay
from engine.notation import parsing
from engine.players.simulation import simulate
from engine.problems import Dispute, Ways
from engine.rules import BUILT_IN


def test_the_header_is_typed():
    header = parse("Eve\nDate: 1990\nRules: hillbilly\nHouse: target: 2,000; ace = wrap, swap\nPublish: stories").header
    assert (header.title, header.date.year, header.rules, header.publish) == ("Eve", 1990, "hillbilly", "stories")
    assert header.house[0].settings == (("target", "2,000"), ("ace", "wrap"), ("swap", None))


def test_blank_lines_count_toward_the_limit_on_lines(monkeypatch):
    monkeypatch.setattr(parsing, "MOST_LINES", 5)
    assert not parse("Players: A, B" + "\r\n" * 5).problems
    assert [problem.code for problem in parse("Players: A, B" + "\r\n" * 6).problems] == ["too-large"]


def test_a_turn_may_take_several_lines_but_never_spans_a_gap():
    lines = ["A: draw", 'A: "Hm."', "A: meld 2C 3C 4C", "Gap", "A: discard 5C", "B: draw", "B: discard 6C"]
    (hand,) = parse("\n".join(["Players: A, B", "Hand 1", *lines])).hands
    numbered = [(turn.number, turn.player, [line.number for line, _ in turn.lines]) for turn in hand.turns]
    assert numbered == [(1, "A", [3, 5]), (2, "A", [7]), (3, "B", [8, 9])]


def test_each_token_has_its_column():
    record = parse("Players: Ann, Ann 2\nHand 1\n@0:01 Ann: drew, lay JK=4H\nScore: Ann 2 1,040, Ann -5")
    turn, score = (line.text for line in record.lines[2:])
    assert [place.of(turn) for place in record.tokens(3).actions] == ["drew", "lay JK=4H"]
    assert [(card.place.of(turn), card.is_part) for card in record.tokens(3).cards] == [("JK", False), ("4H", True)]
    assert [(f.player, f.place.of(score)) for f in record.tokens(4).figures] == [("Ann 2", "1,040"), ("Ann", "-5")]


def test_the_timeline_has_the_sides_and_each_storys_parts_and_talk():
    lines = ["Audio: a.mp3", "@0:10 Story: Creek", "Told by: Mom and Dad", 'Dad: "One."', "@0:30 Story: Hat"]
    record = parse("\n".join([*lines, "Audio: b.mp3", "@0:05 Story: creek", '@0:06 Dad: "Two."']))
    timeline = record.timeline
    creek, hat = timeline.stories
    assert (creek.title, creek.items("Told by"), hat.title) == ("Creek", ["Mom", "Dad"], "Hat")
    assert [(timeline.side_of(part).file, timeline.reach(part)) for part in creek.parts] == [
        ("a.mp3", (10, 30)),
        ("b.mp3", (5, math.inf)),
    ]
    assert [[line.says.text for line in timeline.talk_in(part)] for part in creek.parts] == [["One."], ["Two."]]


@pytest.mark.parametrize("wrong", ["Ann", "Ann Marie"])
def test_a_wrong_score_explains_the_person_whose_it_is(wrong):
    figures = ", ".join(f"{name} {55 if name == wrong else right}" for name, right in (("Ann", 50), ("Ann Marie", 20)))
    counts = "Out: Ann\nAnn: table 50 points\nAnn Marie: table 30 points, caught 10 points"
    (problem,) = replay(
        parse(f"Rules: rummy-500\nPlayers: Ann, Ann Marie\nHand 1\n{counts}\nScore: {figures}")
    ).problems
    assert problem.disputes == (Dispute(wrong, 55, (50 if wrong == "Ann" else 20,)),) and problem.ways == Ways(sic=True)
    assert [line.partition(" played")[0] for line in problem.details if " played" in line] == [wrong]
    assert f"Score: {figures}"[problem.column - 1 :][: problem.width] == "55"
    assert problem.fixes[0].text == "Score: Ann 50, Ann Marie 20"


@pytest.mark.parametrize("rules", BUILT_IN)
def test_checking_resumes_at_the_hand_that_changed(rules):
    text = simulate(BUILT_IN[rules], 3, seed=1)
    earlier = replay(parse(text.rpartition("Score")[0]))
    game = replay(parse(text, earlier=earlier.record), earlier=earlier)
    replayed = [new.number for new, old in zip(game.hands, earlier.hands, strict=True) if new is not old]
    assert replayed == [len(game.hands)] and len(game.hands) > 2 and game.winner
