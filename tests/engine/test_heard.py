"""Games known only in part: fragments, and a table seen in mid-hand."""

import json
import re
from functools import cache
from random import Random

import pytest

from benchmarks._hearsay import overheard, resumed
from engine import analyse, parse, replay
from engine.notation.statements import Turn
from engine.players.simulation import simulate
from engine.rules import BUILT_IN

every_rule_set = pytest.mark.parametrize("name", BUILT_IN)

TAPE = """Rules: hillbilly
Players: Mom, Dad
Turns: some
Hand ?
Wild: 7
Mom: lays down three aces
Mom: floating
Dad: goes out
Mom: caught none
Score: Mom 300, Dad 615
"""
VIDEO = """Rules: dirty-dora
Players: Mom, Dad
Hand 1
Gap
Dad: meld 9C 9D 9S
Resume
Spread: Mom 5H 6H JK=7H, Dad 4H
Spread: Dad 9C 9D 9S
Pile: ? ? QS
Mom: holds 3 cards
Dad: holds 7H 2C ?
Dad: draw, swap 7H, lay JK=9 on spread 2, discard 2C
Mom: draw, meld KS KH KD, discard 3C, out
Dad: caught AS 4D
"""


@cache
def games(name):
    return [simulate(BUILT_IN[name], players, f"heard {players}") for players in (2, 3, 5)]


def errors(game):
    return [(problem.line, problem.message) for problem in game.problems if problem.severity == "error"]


@every_rule_set
@pytest.mark.parametrize("share", [1 / 3, 0.9])
def test_a_share_of_the_actions_is_never_rejected(name, share):
    for seed, text in enumerate(games(name) * 2):
        game = replay(parse(overheard(text, Random(seed), share)))
        assert errors(game) == [] and game.totals == replay(parse(text)).totals
        assert any(hand.heard for hand in game.hands) and not any(hand.moves for hand in game.hands)


@every_rule_set
@pytest.mark.parametrize("as_onlooker", [False, True])
def test_a_resume_from_any_turn_gives_the_true_scores(name, as_onlooker):
    for seed, text in enumerate(games(name)):
        late = replay(parse(resumed(text, Random(seed), as_onlooker=as_onlooker)))
        assert errors(late) == []
        assert [hand.scores for hand in late.hands] == [hand.scores for hand in replay(parse(text)).hands]


@every_rule_set
def test_a_hand_can_be_replayed_then_lost_then_resumed(name):
    for seed, text in enumerate(games(name)):
        whole = replay(parse(text)).hands[0]
        late = resumed(text, Random(seed)).partition("Hand 2")[0]
        turns_after = sum(isinstance(line.says, Turn) for line in parse(late).lines)
        turns = [line.number for line in whole.written.lines if isinstance(line.says, Turn)]
        lost_from = turns[(len(turns) - turns_after) // 2]
        start = "\n".join(text.splitlines()[: lost_from - 1])
        game = replay(parse(f"{start}\n{late[late.index('Gap') :]}"))
        assert errors(game) == [] and game.hands[0].scores == whole.scores


def test_the_first_voice_makes_nobody_the_dealer():
    assert replay(parse(TAPE)).hands[0].dealer is None


def test_show_lists_fragments_as_heard_and_gives_no_table(write, rummy):
    write("tape.rummy", TAPE)
    assert "The record's 1st hand is heard in part" in rummy("show", "tape.rummy").stdout
    shown = rummy("show", "tape.rummy", "--line", "7").stdout
    assert "The table is not known here." in shown and "Mom: meld A? A? A?" in shown
    assert rummy("show", "tape.rummy", "--line", "7", "--json").exit_code == 1


def test_a_rough_score_is_shown_but_not_added_up(home, write, rummy):
    write("tape.rummy", TAPE.replace("Hand ?", "Hand 1").replace("Mom 300", "Mom about 300"))
    assert re.search(r"about 300 +\?", rummy("show", "tape.rummy").stdout)
    rummy("build")
    assert "about 300 <b>?</b>" in (home / "site/games/tape.html").read_text("utf-8")


def test_show_gives_the_table_again_after_a_resume(write, rummy):
    write("video.rummy", VIDEO)
    table = json.loads(rummy("show", "video.rummy", "--line", "12", "--json").stdout)
    assert table["pile"] == ["?", "?", "QS", "2C"] and table["turn"] == "Mom"


def test_the_analyser_tells_what_fragments_and_a_resume_prove(write, rummy):
    assert "float" in {moment.kind for moment in analyse(replay(parse(TAPE))).moments}
    assert "swap" in {moment.kind for moment in analyse(replay(parse(VIDEO))).moments}
    assert "Hand ?, line 7" in rummy("analyse", "--all", write("tape.rummy", TAPE)).stdout


def test_the_site_never_passes_fragments_off_as_a_replay(home, write, rummy):
    write("tape.rummy", TAPE)
    rummy("build")
    page = (home / "site/games/tape.html").read_text("utf-8")
    assert "Hand ?" in page and page.count("fragment") == 2 and "heard in part" in page.lower()
    assert "has-replay" not in page and "hand 1" not in (home / "site/index.html").read_text("utf-8")


def test_impossible_fragments_are_published_with_their_hand_marked(home, write, rummy):
    write("old.rummy", "Rules: hillbilly\nPlayers: Mom, Dad\nHand 1\nWild: 7\nGap\nDad: meld 2H 9S KD\nScore: 5, 50\n")
    assert "Published 1 record" in rummy("build").stdout
    assert "This hand has an error" in (home / "site/games/old.html").read_text("utf-8")


def test_a_turned_up_ace_names_the_other_reading():
    text = "Rules: hillbilly\nPlayers: Mom, Dad\nHand 1\nDealer: Dad\nWild: 7\nMom: dealt 2C 7H AS\nDad: dealt 4D ...\n"
    (problem,) = replay(parse(text)).problems
    assert "House: wild = dealt-back" in problem.remedy
