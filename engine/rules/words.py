"""A rule set in plain words."""

from __future__ import annotations

from itertools import groupby
from typing import NamedTuple

from engine.cards import RANK_LETTERS, RANK_WORDS, RANKS, SUIT_WORDS, card_of, in_order, rank_plural
from engine.rules.ruleset import ByPlayers, Rules
from engine.wording import counted


class Section(NamedTuple):
    heading: str
    sentences: list[str]


def describe(rules: Rules) -> list[Section]:
    sections = {
        "The cards": _cards(rules),
        "The deal": _deal(rules),
        "A turn": _turn(rules),
        "Spreads": _spreads(rules),
        "Going out": _going_out(rules),
        "Points": _points(rules),
        "Winning": [_winning(rules)],
    }
    return [
        Section(heading, [sentence for sentence in sentences if sentence]) for heading, sentences in sections.items()
    ]


def _has_wilds(rules: Rules) -> bool:
    return bool(rules.jokers) or rules.wild != "none"


def _by_players(number: int | ByPlayers, noun: str) -> str:
    if isinstance(number, int):
        return counted(number, noun)
    few = "two players" if number.up_to == 2 else f"up to {number.up_to} players"
    return f"{counted(number.few, noun)} for {few} and {number.many} for more"


def _cards(rules: Rules) -> list[str]:
    jokers = f"{counted(rules.jokers, 'joker')} to a deck" if rules.jokers else "no jokers"
    wild = {
        "none": "",
        "dealt": "The last card dealt to the first player is turned up, and its rank is wild for the hand. "
        "If it is an ace or a joker, that player is dealt more cards, and keeps them, until one is neither.",
        "dealer": "The rank of the dealer's first card is wild for the hand; if that is a joker, no rank is.",
    }
    return [
        f"From 2 to {rules.most_players} players use {_by_players(rules.decks, 'deck')}, with {jokers}.",
        "Jokers are always wild." if rules.jokers else "",
        f"All {rank_plural(rules.wild)} are wild." if isinstance(rules.wild, int) else wild[rules.wild],
    ]


def _deal(rules: Rules) -> list[str]:
    return [
        "Each player's first card is turned face up and says how many more they get: a joker 20, an ace 15, "
        "a king, queen or jack 10, and any other card its number."
        if rules.deal == "turn-up"
        else f"Each player gets {_by_players(rules.deal, 'card')}.",
        {
            "yes": "One card is turned up to start the pile.",
            "no": "No card is turned up, so the first player draws from the stock.",
            "optional": "A card may be turned up to start the pile, or not.",
        }[rules.upcard],
        "The player on the dealer's left plays first, and the deal moves one seat left each hand.",
    ]


def _turn(rules: Rules) -> list[str]:
    return [
        "Draw from the stock or take from the pile, play what you like, then discard.",
        "The pile is fanned. Taking a card takes every card discarded after it too.",
        {
            "free": "The top discard may be taken and simply kept, or even thrown straight back.",
            "keep": "The top discard may be taken and kept, but not discarded in the same turn.",
            "must-play": "If you take the top discard, you must play it in the same turn.",
        }[rules.top_take],
        "If you take deeper, the deepest card must "
        + {
            "from-hand": "go into a new spread in the same turn, with at least two cards that you already held.",
            "new-spread": "go into a new spread in the same turn.",
            "any-play": "be played in the same turn, in a new spread or as a lay-off.",
        }[rules.deep_take],
        "When the stock runs out, all of the pile but its top card is shuffled into a new one. "
        "The table may end the hand instead."
        if rules.empty_stock == "reshuffle"
        else "When the stock runs out there are no more draws, and the hand ends when nobody takes from the pile.",
    ]


def _spreads(rules: Rules) -> list[str]:
    suits = "suits may repeat" if rules.set_suits == "any" else "all of different suits"
    sizes = "3" if rules.set_max == 3 else f"3 to {rules.set_max}"
    wilds = [
        "A wild stands for one card, fixed when it is played.",
        f"A new spread needs at least {counted(rules.naturals, 'natural card')}."
        if rules.naturals
        else "A spread may be all wilds.",
        "After drawing, you may hand over the card that a wild on the table stands for and take the wild. "
        "Your card then scores for the wild's owner."
        if rules.swap == "yes"
        else "A wild on the table stays there.",
    ]
    return [
        f"A set is {sizes} cards of one rank ({suits}). A run is 3 to 13 cards in sequence in one suit.",
        {
            "low": "The ace is low.",
            "high": "The ace is high.",
            "either": "The ace is low or high, but runs do not turn the corner.",
            "wrap": "The ace is low or high, and runs may turn the corner (K A 2).",
        }[rules.ace],
        f"You may lay off on anyone's spread{'' if rules.lay_off == 'always' else ', once you have one of your own'}. "
        "The card scores for you.",
        *(wilds if _has_wilds(rules) else []),
    ]


def _going_out(rules: Rules) -> list[str]:
    floats = rules.going_out == "discard"
    return [
        "Going out takes a discard. If you play every card you are floating: "
        "play goes on, and you may only draw from the stock."
        if floats
        else "You go out by emptying your hand, with or without a discard.",
        {
            "floater": "A floater who draws a card that can be laid off must lay it off." if floats else "",
            "last-card": "Nobody may go out by discarding a card that could be laid off.",
            "never": "",
        }[rules.forced_play],
        {
            "yes": "You may go out on your first turn.",
            "with-discard": "On your first turn you can only go out with a discard.",
            "no": "Nobody may go out on their first turn.",
        }[rules.first_turn_out],
    ]


def card_values(rules: Rules) -> list[tuple[str, str]]:
    """What the cards are worth, as names and points, with like ranks together."""
    points = dict(rules.card_points)
    values = [("Joker", str(rules.joker))] if rules.jokers else []
    if rules.wild != "none" and rules.wild_card is not None:
        values.append(("Wild rank", str(rules.wild_card)))
    for card in in_order(card for card in points if card.known):
        values.append((f"{RANK_WORDS[card.rank].capitalize()} of {SUIT_WORDS[card.suit]}", str(points[card])))
    values.append(("Ace", str(points[card_of(1)])))
    worth = {rank: points[card_of(rank)] for rank in reversed(RANKS[1:])}
    spelled = {
        rank: "their number" if rank < 10 and value == rank and worth[2] == 2 else str(value)
        for rank, value in worth.items()
    }
    for value, ranks in groupby(spelled, key=spelled.__getitem__):
        letters = [RANK_LETTERS[rank] for rank in ranks]
        values.append((" ".join(letters) if len(letters) <= 4 else f"{letters[0]} to {letters[-1]}", value))
    return values


def _points(rules: Rules) -> list[str]:
    table_joker = "as the card it stands for" if rules.table_joker == "as-card" else rules.table_joker
    return [
        "; ".join(f"{name}: {value}" for name, value in card_values(rules)) + ".",
        f"An ace played below a 2 scores {rules.low_ace}." if rules.low_ace is not None and rules.ace != "high" else "",
        f"A joker on the table scores {table_joker}." if rules.jokers and table_joker is not None else "",
        "Everyone scores what they played, and whoever went out also scores every card left in the other hands."
        if rules.caught == "to-winner"
        else "Everyone scores what they played, less what they still hold.",
        f"Going out adds {rules.out_bonus}." if rules.out_bonus else "",
    ]


def _winning(rules: Rules) -> str:
    if rules.target is None:
        return "There is no target: the tally runs for as long as you like."
    if rules.win == "going-out":
        return f"The winner is the first to go out in a hand that leaves them on {rules.target:,} or more."
    return (
        f"The game ends after the hand in which someone reaches {rules.target:,}. "
        "The highest total wins, and a tie plays another hand."
    )
