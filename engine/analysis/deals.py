"""The deal as the record shows it: what is worth saying of it, and what it was worth."""

from __future__ import annotations

from engine.analysis.luck import deal_features, deal_worth, seen_deal
from engine.analysis.results import Luck
from engine.analysis.sampling import Sample
from engine.analysis.story import Story
from engine.cards import JOKER, UNKNOWN, Card
from engine.deal import hand_size
from engine.notation.statements import Dealt

_LOPSIDED = 3  # times as many cards


def _written(dealt: Dealt) -> tuple[Card, ...]:
    return dealt.cards if dealt.after_dots is None else (*dealt.cards, UNKNOWN, *dealt.after_dots)


def _sizes(story: Story) -> list[int] | None:
    """How many cards each seat was dealt. None unless the record shows all of them."""
    sizes, players = [], len(story.players)
    for seat in range(players):
        dealt = story.facts.dealt[seat].value if seat in story.facts.dealt else Dealt("", (), ())
        size = hand_size(story.rules, players, (*_written(dealt), UNKNOWN)[0])
        if size is None:
            return None
        sizes.append(len(dealt.cards) if dealt.after_dots is None else size + max(len(dealt.after_dots) - 1, 0))
    return [hand.size for hand in story.result.opening.hands] if story.result.opening else sizes


def remark_on_deal(story: Story) -> None:
    dealt, players = story.facts.dealt, story.players
    if dealt and story.rules.deal == "turn-up" and (sizes := _sizes(story)):
        few, many = min(sizes), max(sizes)
        if many >= _LOPSIDED * few:
            short, long = sizes.index(few), sizes.index(many)
            text = f"{players[short]} was dealt just {few} cards, while {players[long]} had {many} to sort."
            story.say("deal", dealt[short].line.number, short, text, 5 + 3 * (many - few), many - few)
    for seat, (line, said) in dealt.items():
        cards = _written(said)
        if (jokers := cards.count(JOKER)) > 1:
            at_least = "" if all(card.rank for card in cards) else "at least "
            text = f"{players[seat]} was dealt {at_least}{jokers} jokers, and had to keep a straight face."
            story.say("deal", line.number, seat, text, min(15 * jokers - 5, 70))


def luck_of_deal(story: Story, sample: Sample) -> dict[str, Luck]:
    """Nothing, unless the record shows something of the deal and how many cards everyone had."""
    dealt, players, dealer = story.facts.dealt, story.players, story.result.dealer
    if not dealt or not sample.weights or _sizes(story) is None:
        return {}
    hands = [_written(dealt[seat].value) if seat in dealt else () for seat in range(len(players))]
    seen = seen_deal(story.pack, hands, players.index(dealer) if dealer else None)
    if not any(hand.cards or hand.face_up.rank for hand in seen):
        return {}
    worth = deal_worth(sample.weights, deal_features(story.pack, seen))
    return {player: Luck(points, 1, points**2) for player, points in zip(players, worth, strict=True)}
