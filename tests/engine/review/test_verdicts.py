"""What the review says, of positions where a card player would be in no doubt."""

import re
from collections import Counter
from random import Random

import numpy as np
import pytest

from benchmarks._game_trials import careless_game
from benchmarks._review_trials import thrown_joker
from benchmarks._transcriptions import Hiding, hidden
from engine import parse, replay
from engine.analysis.chances import chances_from
from engine.analysis.samples import shipped_sample
from engine.cards import CARD_NAMES
from engine.notation.statements import Field
from engine.players.simulation import NAMES, play_hand, write_game
from engine.review.game import gathered, parts_of, review_parts
from engine.review.results import moves_in
from engine.review.rollouts import BY_SEAT, OUT
from engine.review.stakes import Stakes, points_scale
from engine.rules import BUILT_IN, with_option
from engine.table.play import play
from engine.table.scoring import winners_after_hand

DANGER = """Rules: hillbilly
Players: Dad, June
{}Hand 1
Wild: 7
Resume
Spread: June 9C 9D 9S
Spread: June 3H 4H 5H
Spread: June JS QS KS
Pile: {}
Dad: holds {}
June: holds 1 card
Dad: {}
"""
HOLDS_ACES = DANGER.format("", "2D", "AS AH AD 4C 8D QD", "draw 6S, discard QD")


def review(text, *players, seed=0, effort=0.25, threads=1):
    game = replay(parse(text))
    assert game.valid, game.problems
    parts = parts_of(game, players)
    return gathered(game, parts, list(review_parts(parts, seed, effort, threads, lambda _: None)))


def first_hands(text, count):
    return text.partition(f"\nHand {count + 1}\n")[0]


def test_holding_aces_against_one_card_is_a_blunder_and_it_says_why():
    found = review(HOLDS_ACES)
    decision = found.decisions[-1]
    assert (decision.line, decision.grade, decision.kind, decision.played) == (12, "blunder", "play", "discard QD")
    assert decision.best.startswith("meld A") and 0 < decision.error < decision.loss / 10
    assert "June had one card left, and goes out before Dad’s next turn about" in decision.reason
    assert "Then the A♠ A♥ A♦ go to June" in decision.reason
    assert list(found.players) == ["Dad"]


def test_the_whole_pile_is_too_much_against_one_card_but_not_when_it_all_plays():
    def take(pile):
        text = DANGER.format("", pile, "6C 6D 2S JD 8H", "take all, meld 6C 6D 6S, discard 2S")
        return review(text.replace("hillbilly", "dirty-dora").replace("Wild: 7", "")).decisions[0]

    mad, wise = take("6S AH KH 10C 3C 4D KC AC 10D"), take("6S AH AD AC")
    assert (mad.is_faulted, mad.best, mad.kind) == (True, "draw", "draw") and "June" in mad.reason
    assert (wise.grade, wise.loss, wise.best) == ("best", 0, wise.played) and "draw" in wise.rivals


def test_near_the_end_it_goes_by_the_chance_of_winning():
    text = "Rules: dirty-dora\nPlayers: Mom, Dad\nTotal: Mom {}, Dad 495\nHand 9\n"
    text += "Resume\nSpread: Dad 9C 10C JC\nPile: 2D\n"
    text += "Mom: holds 5H 6H 7H\nDad: holds 1 card\nMom: draw KD, discard KD\n"
    near, far = (review(text.format(total)).decisions[-1] for total in (480, -400))
    assert (near.unit, near.grade, near.best) == ("chance", "blunder", "meld 5H 6H 7H, discard KD, out")
    assert near.reason == "Going out wins Mom the game." and far.unit == "points"


def test_going_out_is_not_best_if_it_loses_the_game_and_is_missed_if_it_wins():
    text = "Rules: hillbilly\nPlayers: Mom, Dad\nTotal: Mom 4700, Dad 4500\nHand 12\nWild: 7\nResume\nPile: 3H\n"
    text += "Spread: Mom AH AD AS\nMom: holds 2 cards\nDad: holds 9D 9S 9H\nDad: draw 2S, meld 9D 9S 9H, discard 2S\n"
    assert re.match("The game looks lost either way|Going out loses the game", review(text).decisions[-1].reason)
    slim = review(text.replace("4500", "4900").replace("2 cards", "1 card").replace("4700", "4790")).decisions[-1]
    assert slim.unit == "chance" and slim.loss > 0 and "out" not in slim.best
    text = "Rules: dirty-dora\nPlayers: Mom, Dad\nTotal: Mom 300, Dad 470\nHand 7\nResume\nSpread: Dad 5H 6H 7H\n"
    text += "Pile: 2C\nMom: holds 5 cards\nDad: holds 8H 3C\nDad: draw 9H, lay 8H, discard 3C\n"
    missed = review(text).decisions[-1]
    assert missed.grade in ("mistake", "blunder") and missed.reason == "Going out wins Dad the game."


def test_a_thrown_joker_is_a_mistake_or_worse():
    grades = [decision.grade for seed in range(60) if (decision := thrown_joker(seed, 0.1))]
    assert len(grades) > 12 and set(grades) <= {"mistake", "blunder"}


@pytest.mark.parametrize(
    ("name", "house"),
    [
        ("hillbilly", ""),
        ("dirty-dora", "call-rummy = yes"),
        ("rummy-500", "wild = 2, first-spread = 30, jokers = 2, swap = yes"),
    ],
)
def test_hiding_the_others_cards_changes_no_verdict_and_each_best_is_legal(name, house):
    rules = BUILT_IN[name]
    for setting in filter(None, house.split(", ")):
        rules = with_option(rules, *setting.split(" = "))
    text = f"House: {house}\n" + first_hands(careless_game(rules, 3, 4), 2)
    onlookers = hidden(text, Hiding(onlooker=True), 0).splitlines()
    only_adas = "\n".join(a if a.startswith("Ada:") else b for a, b in zip(text.splitlines(), onlookers, strict=True))
    whole = review(text, effort=0.05, threads=2)
    assert review(only_adas, "Ada", effort=0.05).players == {"Ada": whole.players["Ada"]}
    assert len(whole.players["Ada"].decisions) > 5 and not whole.left_out
    game = replay(parse(text))
    for decision in whole.decisions:
        hand = game.hands[decision.hand - 1]
        position = hand.moves[decision.moves[0] - 1].position if decision.moves[0] else hand.opening
        for move in moves_in(decision.plan):
            position = play(position, move)
        assert decision.reason and decision.loss >= 0
        assert not decision.is_faulted or decision.loss > 2 * decision.error


def test_the_same_seed_gives_the_same_and_another_does_not():
    assert review(HOLDS_ACES, seed=3) == review(HOLDS_ACES, seed=3, threads=2) != review(HOLDS_ACES, seed=4)


def sights(text):
    parts = parts_of(replay(parse(text)))
    return [(part.hand, turn, turn.before.sight_of(part.seat)) for part in parts for turn in part.turns]


def test_cards_that_were_seen_to_be_taken_are_not_dealt_at_random():
    text = "Rules: hillbilly\nPlayers: Mom, Dad\nHand 1\nDealer: Dad\nMom: dealt 3C 4D 9H KS\nDad: dealt 2S 8H 8D\n"
    text += "Mom: draw AH, discard AH\nDad: take, discard 8H\nMom: draw 2C, discard 2C\n"
    sight = sights(text)[1][2]
    assert [card.code for card in sight.position.hands[1].cards] == ["AH", "2S", "?"]
    assert Counter(sight.unseen)[CARD_NAMES["ah"]] == 1 and Counter(sight.unseen)[CARD_NAMES["8d"]] == 2


def test_after_a_reshuffle_the_stock_is_known_to_be_the_old_pile():
    rules = with_option(with_option(BUILT_IN["dirty-dora"], "deal", "22"), "deep-take", "never")
    hands = [play_hand(rules, NAMES[:2], 0, Random(seed)) for seed in range(12)]
    header, known_apart = [Field("Rules", rules.name), Field("House", "deal = 22, deep-take = never")], 0
    for _, turn, sight in (each for hand in hands for each in sights(write_game(header, [hand]))):
        if stock := turn.before.position.reshuffled:
            known_apart += bool(sight.remade)
            assert not sight.remade or len(sight.remade) == len(stock.cards) + sum(sight.drawn)
            assert not sight.remade or any(sight.drawn) or Counter(sight.remade) == Counter(stock.cards)
    assert known_apart > 5


def test_it_says_what_it_cannot_review():
    text = HOLDS_ACES + "June: draw, discard ?\nDad: draw 2C, meld AS AH AD, discard 4C\nGap\nJune: draw, discard 5S\n"
    found = review(text + "Hand 2\nScore: 5 10\n")
    assert [decision.line for decision in found.decisions] == [12, 12, 14] and found.left_out == [
        "Not reviewed: 1 turn of June's, because not all of June's cards are known, with their suits (hand 1).",
        "Not reviewed: hands that are not written turn by turn (hand 2).",
        "Not reviewed: turns that were only heard, with no whole table to go by (hand 1).",
        "Cards in the pile that the record does not name were dealt at random (hand 1).",
    ]


def test_a_play_whose_cards_are_left_open_has_only_its_take_graded():
    found = review(DANGER.format("", "6S", "6C 6D 6H 2S JD", "take, meld 6? 6? 6?, discard 2S"))
    assert [decision.kind for decision in found.decisions] == ["draw"] and "just which cards" in found.left_out[0]


def test_the_luck_of_a_draw_is_what_the_card_was_worth():
    joker, dud = (
        review(HOLDS_ACES.replace("draw 6S", f"draw {card}")).players["Dad"].draw_luck for card in ("JK", "10C")
    )
    assert joker.value > 150 + 3 * joker.error and dud.value < 2 * dud.error


@pytest.mark.parametrize(
    ("loss", "error", "grade"),
    [(0, 1, "best"), (200, 200, "good"), (200, 70, "doubtful"), (50, 5, "mistake"), (200, 5, "blunder")],
)
def test_a_loss_within_its_error_is_never_a_mistake(loss, error, grade):
    assert points_scale(BUILT_IN["hillbilly"], 3).grade(loss, error) == grade


def test_who_has_won_is_as_the_engine_has_it():
    random, results = Random(1), np.zeros((1, BY_SEAT + 6), np.int32)
    for _ in range(500):
        rules = BUILT_IN["dirty-dora"]
        for option, values in (
            ("win", "highest lowest going-out"),
            ("tie", "shared play-on"),
            ("hands", "none 2 3"),
            ("target", "none 20"),
        ):
            rules = with_option(rules, option, random.choice(values.split()))
        totals, out = random.choices([0, 10, 20, 30], k=3), random.randrange(-1, 3)
        results[0, OUT] = out
        won = Stakes(rules, 3, totals, 2).winners(results)[0]
        expected = winners_after_hand(rules, dict(zip("abc", totals, strict=True)), "abc"[out] if out >= 0 else None, 2)
        assert tuple(name for name, has in zip("abc", won, strict=True) if has) == expected


@pytest.mark.parametrize("name", BUILT_IN)
def test_its_chances_are_near_the_analysers(name):
    rules, random, results = BUILT_IN[name], Random(1), np.zeros((1, BY_SEAT + 6), np.int32)
    results[0, OUT], gaps = -1, []
    for _ in range(40):
        totals = [round(rules.target * random.uniform(0.6, 0.99)) for _ in range(3)]
        own = Stakes(rules, 3, totals).chances(results, 0)[0] / 100
        gaps.append(abs(own - chances_from(rules, shipped_sample(rules, 3), totals)[0]))
    assert sum(gaps) / len(gaps) < 0.04 and max(gaps) < 0.15
