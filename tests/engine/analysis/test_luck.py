from random import Random

import pytest

from archive.catalogue.analyses import sample_for
from engine.analysis.luck import deal_features, deal_worth, fit_weights, seen_deal
from engine.analysis.results import Luck, luck_sentence, total_luck
from engine.cards import UNKNOWN
from engine.rules import BUILT_IN
from engine.table.deal import shuffle_and_deal
from engine.table.pack import pack_for


@pytest.mark.parametrize("others_seen", [True, False])
@pytest.mark.parametrize("name", BUILT_IN)
def test_luck_averages_to_zero_even_for_whoever_keeps_the_record(name, others_seen, cache):
    rules, random, deals = BUILT_IN[name], Random(2), []
    weights = sample_for(rules, 3, cache).weights
    for number in range(1500):
        deal = shuffle_and_deal(rules, 3, number % 3, random)
        pack = pack_for(rules, 3, deal.wild_rank)
        hands = deal.hands if others_seen else [deal.hands[0], *((hand[0], UNKNOWN) for hand in deal.hands[1:])]
        points = deal_worth(weights, deal_features(pack, seen_deal(pack, hands, number % 3)))[0]
        deals.append(Luck(points, 1, points**2))
    luck = total_luck(deals)
    assert abs(luck.points) < 3 * luck.error


def test_the_fit_finds_known_weights():
    random = Random(1)
    deals = [[[random.random(), random.random(), 7.0] for _ in range(3)] for _ in range(200)]
    scores = [[round(1000 * one - 300 * two) for one, two, _ in deal] for deal in deals]
    assert fit_weights(deals, scores) == pytest.approx([1000, -300, 0], abs=10)


def test_jokers_are_lucky_and_unseen_cards_are_average(analysed):
    luck = analysed("Rules: dirty-dora\nPlayers: Mom, Dad\nHand 1\nMom: dealt JK JK ...\nScore: 0, 0").luck
    assert luck["Mom"].points == -luck["Dad"].points > 0
    assert luck["Mom"].deals == 1


def test_face_up_cards_alone_give_luck_but_scores_alone_do_not(analysed):
    header = "Rules: hillbilly\nPlayers: Mom, Dad\nHand 1\n"
    assert analysed(header + "Mom: dealt JK ...\nDad: dealt 9S ...\nScore: 0, 0").luck["Mom"].points > 50
    assert analysed(header + "Mom: dealt JK ...\nScore: 0, 0").luck == {}
    assert analysed(header + "Score: 900, 0").luck == {}


def test_luck_adds_up_with_its_uncertainty():
    total = total_luck([Luck(30, 10, 900), Luck(-10, 5, 1600)])
    assert (total.points, total.deals, total.error) == (20, 15, 50)


@pytest.mark.parametrize(
    ("luck", "verdict"),
    [
        (Luck(), "cannot be judged"),
        (Luck(300, 2, 45_000), "too few deals"),
        (Luck(40, 50, 10_000), "ordinary luck"),
        (Luck(-150, 50, 10_000), "a little unlucky"),
        (Luck(250, 50, 10_000), "Gran really was lucky"),
    ],
)
def test_the_verdict_allows_for_chance(luck, verdict):
    assert verdict in luck_sentence("Gran", luck)
