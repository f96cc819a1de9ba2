"""What hands are like under some rules, learnt by having bots play them."""

from __future__ import annotations

import gzip
import json
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from random import Random

from engine.analysis.luck import deal_features, fit_weights, seen_deal
from engine.players.simulation import NAMES, play_hand
from engine.rules import BUILT_IN, Rules, RulesError

NOBODY = -1
SHIPPED_HANDS = 1500
HANDS_FOR_HOUSE_RULES = 500
# Under some house rules hands go on and on. Fewer are then played, so that the wait stays about the same.
_USUAL_TURNS = 20
_DEALS_TRIED = 4
_SMALLEST_SHARE = 0.1  # of the hands asked for: fewer say too little to be used


@dataclass(frozen=True, eq=False)
class Sample:
    """Hands played by bots, with seats counted from the first player. It has none if they cannot finish a hand."""

    scores: list[list[int]]
    outs: list[int]  # the seat that went out, or NOBODY
    weights: list[float]  # the points that each of a deal's features is worth

    @cached_property
    def all_scores(self) -> list[int]:
        return sorted(score for hand in self.scores for score in hand)


def rules_of_play(rules: Rules, players: int) -> Rules:
    """Only what decides how one hand goes at this table. Rule sets that agree on it share a sample."""
    return replace(
        rules, name="", title="", most_players=players, target=None, win="highest", hands=None, tie="play-on",
        decks=rules.decks_for(players), deal=rules.deal_for(players) or "turn-up",
        card_points=tuple(dict(rules.card_points).items()),
    )  # fmt: skip


def play_sample(rules: Rules, players: int, hands: int, seed: str = "sample") -> Sample:
    """The same arguments always give the same sample."""
    random, dealer = Random(f"{seed} for {players}"), players - 1
    scores: list[list[int]] = []
    outs, features = [], []
    turns_left = hands * _USUAL_TURNS
    with suppress(RulesError):
        while len(scores) < hands and turns_left > 0:
            hand = play_hand(rules, NAMES[:players], dealer, random, deals=_DEALS_TRIED)
            turns_left -= len(hand.turns)
            scores.append(hand.scores)
            outs.append(NOBODY if hand.end.out is None else hand.end.out)
            features.append(deal_features(hand.end.pack, seen_deal(hand.end.pack, hand.deal.hands, dealer)))
    if len(scores) < _SMALLEST_SHARE * hands:
        return Sample([], [], [])
    return Sample(scores, outs, fit_weights(features, scores))


@lru_cache(maxsize=64)
def sample_for(rules: Rules, players: int) -> Sample:
    """Return the hands that ship with the program, or else play some."""
    return shipped_sample(rules, players) or play_sample(rules_of_play(rules, players), players, HANDS_FOR_HOUSE_RULES)


@lru_cache(maxsize=64)
def shipped_sample(rules: Rules, players: int) -> Sample | None:
    from importlib.resources import files  # Slow to import, and checking a record has no use for it.

    for name, built_in in BUILT_IN.items():
        shipped = files("engine.analysis") / "bot_hands" / f"{name}-{players}.json.gz"
        if rules_of_play(built_in, players) == rules_of_play(rules, players) and shipped.is_file():
            fields = json.loads(gzip.decompress(shipped.read_bytes()))
            return Sample(fields["scores"], fields["outs"], fields["weights"])
    return None
