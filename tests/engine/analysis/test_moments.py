import re

from benchmarks._game_trials import careless_game
from engine.players.simulation import simulate
from engine.rules import BUILT_IN

FLOATING = """
    Rules: hillbilly
    Players: Mom, Dad
    Hand 1
    Dealer: Dad
    Mom: dealt 2C 3C 7H
    Dad: dealt JK ...
    Mom: draw 5C, meld 2C 3C 7H=4C 5C, float
    Dad: draw, discard KD
    Mom: draw 6C, lay 6C
    Dad: draw, discard KH
    Mom: draw 9D, discard 9D
    Dad: caught 600 points
"""

DORA = """
    Rules: dirty-dora
    Players: Mom, Dad
    Hand 1
    Dealer: Dad
    Mom: dealt 5H 6H JK 9C 9D 9S KC 2D
    Dad: dealt 7H 4S 4D QS AH AD AC 8H
    Mom: draw 4C, meld 5H 6H JK=7H, discard 4C
    Dad: draw 10D, swap 7H, discard 8H
    Mom: draw AS, discard AS
    Dad: take 4C 8H AS, meld 4C 4S 4D, discard 10D
    Mom: draw KD, meld 9C 9D 9S, discard 2D
    Dad: draw 3S, discard 3S
    Mom: draw KH, meld KC KD KH, out
"""


def said(analysis, kind):
    return [(remark.line, remark.player, remark.size) for remark in analysis.moments if remark.kind == kind]


def texts(analysis, kind):
    return [remark.text for remark in analysis.moments if remark.kind == kind]


def test_each_turn_afloat_counts_the_streak(analysed):
    analysis = analysed(FLOATING)
    assert said(analysis, "float") == [(7, "Mom", 1), (9, "Mom", 2)]
    assert [remark.size for remark in analysis.best if remark.kind == "float"] == [2]


def test_a_lopsided_deal_and_a_haul_need_no_hidden_card(analysed):
    analysis = analysed(FLOATING)
    assert texts(analysis, "deal") == ["Mom was dealt just 3 cards, while Dad had 21 to sort."]
    assert said(analysis, "haul") == [(11, "Mom", 600)]
    assert "a joker and who knows what else" in texts(analysis, "caught")[0]


def test_going_out_before_anyone_else_has_played(analysed):
    analysis = analysed("""
        Rules: hillbilly
        Players: Mom, Dad
        Hand 1
        Mom: dealt 2C ... 7H
        Dad: dealt 3S ...
        Mom: draw, meld 2C 3C 7H, discard KD, out
        Dad: caught 3S JK AS 7D
    """)
    assert said(analysis, "first-turn-out") == [(6, "Mom", 1)]
    assert texts(analysis, "caught") == [
        "Dad was caught with a joker, an ace and a wild card, in a hand that made Mom a present of 355 points."
    ]


def test_a_deep_take_is_followed_to_the_end_of_the_hand(analysed):
    analysis = analysed(DORA)
    assert said(analysis, "deep-take") == [(10, "Dad", 5 - 5 - 15)]
    assert texts(analysis, "deep-take")[0].endswith("the gamble cost 15.")
    assert texts(analysis, "ace-held") == ["Dad picked up the A♠ and was still holding it when the hand ended."]


def test_swaps_and_dora(analysed):
    analysis = analysed(DORA)
    assert texts(analysis, "swap") == ["Dad handed over the 7♥ and took a joker from under Mom's nose."]
    assert "a joker, 4 aces and Dirty Dora, and 145 points came off the score" in texts(analysis, "caught")[0]


def test_missed_chances(analysed):
    analysis = analysed(DORA)
    assert said(analysis, "missed-lay") == [(8, "Dad", 5)]
    # Better than four aces: QS JK AS, three aces, and the 8H laid off.
    assert said(analysis, "missed-points") == [(12, "Dad", 55 + 45 + 5)]
    assert [(line, player) for line, player, _ in said(analysis, "missed-out")] == [(10, "Dad"), (12, "Dad")]


def test_a_missed_way_out_is_spelled_out(analysed):
    analysis = analysed("""
        Rules: hillbilly
        Players: Mom, Dad
        Hand 1
        Mom: dealt 2C 3C 7H
        Dad: dealt 2S 9D 9H
        Upcard: 9S
        Mom: draw KD, discard KD
        Dad: draw 4H, discard 4H
    """)
    assert texts(analysis, "missed-out") == ["Mom could have gone out here (spread 7♥ 2♣ 3♣ and discard K♦)."]
    assert said(analysis, "missed-take")[0][:2] == (7, "Mom")


def test_a_discard_that_fed_the_next_player(analysed):
    analysis = analysed("""
        Rules: hillbilly
        Players: Mom, Dad
        Hand 1
        Mom: dealt 4C ... 7H
        Dad: dealt 2S ...
        Mom: draw, discard AD
        Dad: take, meld AD AS AC, discard 2S
    """)
    assert texts(analysis, "fed") == ["Mom threw the A♦ to Dad, who played it and went out."]


def test_nothing_rests_on_what_an_undeclared_wild_stands_for(analysed):
    record = """
        Rules: hillbilly
        Players: Mom, Dad
        Hand 1
        Mom: dealt 9C ... 2H
        Dad: dealt 9S ...
        Mom: draw, meld 5H 6H {}, discard KD
        Dad: draw, discard 8H
    """
    assert said(analysed(record.format("JK=7H")), "missed-lay") == [(7, "Dad", 5)]
    assert not said(analysed(record.format("JK")), "missed-lay")


def test_a_take_that_could_be_either_twin_is_not_given_a_depth(analysed):
    record = """
        Rules: hillbilly
        Players: Mom, Dad
        Hand 1
        Mom: dealt 9C ... 2H
        Dad: dealt 9S ...
        Upcard: 8D
        Mom: draw, discard 8D
        Dad: draw, discard KS
        Mom: take {}, meld 8D 8S 8C, discard 9C
    """
    assert texts(analysed(record.format("8D")), "deep-take") == [
        "Mom took at least 2 cards from the pile to reach the 8♦."
    ]
    assert texts(analysed(record.format("3 cards")), "deep-take") == ["Mom took 3 cards from the pile to reach the 8♦."]


def test_turns_after_a_gap_are_taken_at_their_word(analysed):
    analysis = analysed("""
        Rules: hillbilly
        Players: Mom, Dad
        Hand 1
        Gap
        Mom: take 3 cards, meld 5H 6H 7H, meld 9C 9D 9S, float
    """)
    assert (said(analysis, "deep-take"), said(analysis, "float")) == ([(5, "Mom", 0)], [(5, "Mom", 0)])


def test_a_hand_that_was_only_counted(analysed):
    analysis = analysed("""
        Rules: hillbilly
        Players: Mom, Dad, Gran
        Hand 1
        Wild: Q
        Out: Gran
        Dad: table 5H 6H QC, caught 30 points
        Mom: table none, caught JK 4C 8D
    """)
    assert said(analysis, "caught") == [(7, "Mom", 210)]
    assert said(analysis, "haul") == [(5, "Gran", 240)]


def test_a_score_sheet_alone_has_its_swings(analysed):
    analysis = analysed("""
        Rules: dirty-dora
        Players: Mom, Dad
        Hand 1
        Score: 200, 20
        Hand 2
        Score: 220, 60
        Hand 3
        Out: Dad
        Score: 100, 250
        Hand 4
        Out: Dad
        Score: -40, 200
    """)
    assert said(analysis, "past-target") == [(9, "Mom", 520)]
    assert said(analysis, "lead-change") == [(12, "Dad", 50)]
    assert said(analysis, "comeback") == [(12, "Dad", 340)]
    assert said(analysis, "turning-hand")[0][:2] == (12, "Dad")
    assert (9, "Dad", 250) in said(analysis, "big-hand")


def test_an_invalid_hand_is_left_out_and_the_rest_is_analysed(analysed):
    analysis = analysed(FLOATING + "Hand 2\nMom: dealt 2C 3C\nHand 3\nTotal: 900, 100", valid=False)
    assert analysis.left_out == ("Hand 2 is left out, because it has an error on line 14.",)
    assert len(said(analysis, "float")) == 2
    assert [chances is not None for chances in analysis.chances] == [True, False, True]


def test_sentences_are_whole_and_have_no_gendered_pronouns(analysed):
    for rules in BUILT_IN.values():
        analysis = analysed(careless_game(rules, 3, seed=1))
        assert [remark.line for remark in analysis.moments] == sorted(remark.line for remark in analysis.moments)
        assert 0 < len(analysis.best) <= 6
        for remark in analysis.moments:
            assert re.fullmatch(r"[A-Z].*[.!]", remark.text)
            assert not re.search(r"\b(he|she|him|his|her|hers|None)\b|\?", remark.text)
            assert 0 <= remark.interest <= 100


STOCK_PHRASES = (
    "tell the neighbours",
    "a present of",
    "raked in",
    "never got another",
    "in the end",
    "to sort",
    "a home",
)


def test_no_stock_phrase_comes_twice_in_a_game(analysed):
    games = [simulate(BUILT_IN["hillbilly"], players, players) for players in (2, 3, 4)]
    texts = [" ".join(remark.text for remark in analysed(game).moments) for game in games]
    counts = [text.count(phrase) for text in texts for phrase in STOCK_PHRASES]
    assert max(counts) == 1 and sum(counts) > 5
