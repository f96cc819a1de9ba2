"""A rule set in plain words."""

from __future__ import annotations

from itertools import groupby
from typing import NamedTuple

from engine.cards import QUEEN, RANK_LETTERS, RANK_WORDS, RANKS, SUIT_WORDS, card_of, in_order, rank_plural
from engine.rules.ruleset import ByPlayers, Rules
from engine.wording import counted


class Section(NamedTuple):
    heading: str
    sentences: list[str]


def describe(rules: Rules) -> list[Section]:
    if not rules.has_cards:
        points = "This is a plain tally, for any game. Each hand's points are written down and added up."
        return [Section("Points", [points]), Section("Winning", [_winning(rules)])]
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


def glossary(rules: Rules) -> list[tuple[str, str]]:
    """Return the words that the rules use, each with its meaning."""
    words = {
        "Rank": "A card's number or picture: seven, jack, ace.",
        "Suit": "Spades, hearts, diamonds or clubs.",
        "Hand": "The cards that you hold, which nobody else sees. It also means one round, from a deal to its scores.",
        "Stock": "The rest of the cards, face down in the middle.",
        "Discard": "To end your turn by putting one card face up on the pile.",
        "Pile": "All of the discards, in a row so that every one can be seen.",
        "Spread": "Three or more cards that you put on the table together: a set or a run.",
        "Set": "A spread of one rank, such as three kings.",
        "Run": "A spread of one suit in order, such as the 5, 6 and 7 of hearts.",
        "Lay off": "To add a card to a spread that is on the table already.",
        "Wild": "A card that can stand for any other. One that stands for itself is natural." * _has_wilds(rules),
        "Go out": "To get rid of your last card, which ends the hand.",
        "Float": "To have played every card, with none left to discard." * (rules.going_out == "discard"),
        "Dora": "The queen of spades, which is worth more than the other queens." * _has_dora(rules),
        "Caught": "Still holding cards when someone else goes out.",
    }
    return [(word, meaning) for word, meaning in words.items() if meaning and rules.has_cards]


def _has_dora(rules: Rules) -> bool:
    points = dict(rules.card_points)
    return points.get(card_of(QUEEN, "S"), 0) > points[card_of(QUEEN)]


def _has_wilds(rules: Rules) -> bool:
    return bool(rules.jokers) or rules.wild != "none"


def _by_players(number: int | ByPlayers, noun: str) -> str:
    if isinstance(number, int):
        return counted(number, noun)
    few = "two players" if number.up_to == 2 else f"up to {number.up_to} players"
    return f"{counted(number.few, noun)} for {few} and {number.many} for more"


def _cards(rules: Rules) -> list[str]:
    jokers = f"{counted(rules.jokers, 'joker')} to a deck" if rules.jokers else "no jokers"
    return [
        f"From 2 to {rules.most_players} players use {_by_players(rules.decks, 'deck')}, with {jokers}.",
        "Jokers are always wild." if rules.jokers else "",
        f"All {rank_plural(rules.wild)} are wild." if isinstance(rules.wild, int) else "",
        "So is one rank in each hand, which the deal decides." if rules.wild_varies and rules.jokers else "",
    ]


def _deal(rules: Rules) -> list[str]:
    wild = {
        "none": "",
        "dealt": "The last card dealt to the first player is turned up, and its rank is wild for the hand. "
        "If it is an ace or a joker, that player is dealt more cards, and keeps them, until one is neither.",
        "dealt-back": "The last card dealt to the first player is turned up, and its rank is wild for the hand. "
        "If it is an ace or a joker, that player's card before it is turned up, and so on back until one is neither.",
        "dealer": "The rank of the dealer's first card is wild for the hand; if that is a joker, no rank is.",
    }
    return [
        "Each player's first card is turned face up and says how many more they get: a joker 20, an ace 15, "
        "a king, queen or jack 10, and any other card its number."
        if rules.deal == "turn-up"
        else f"Each player gets {_by_players(rules.deal, 'card')}.",
        "" if isinstance(rules.wild, int) else wild[rules.wild],
        {
            "yes": "One card is turned up to start the pile.",
            "no": "No card is turned up, so the first player draws from the stock.",
            "optional": "A card may be turned up to start the pile, or not.",
        }[rules.upcard],
        "The player on the dealer's left plays first, and the deal moves one seat left each hand.",
    ]


def _turn(rules: Rules) -> list[str]:
    deeper, may_go_deep = "If you take deeper, the deepest card must", rules.deep_take != "never"
    return [
        "Draw from the stock or take from the pile, play what you like, then discard.",
        "The pile is fanned." + " Taking a card takes every card discarded after it too." * may_go_deep,
        {
            "free": "The top discard may be taken and simply kept, or even thrown straight back.",
            "keep": "The top discard may be taken and kept, but not discarded in the same turn.",
            "must-play": "If you take the top discard, you must play it in the same turn.",
        }[rules.top_take],
        {
            "from-hand": f"{deeper} go into a new spread in the same turn, with at least two cards that you held.",
            "new-spread": f"{deeper} go into a new spread in the same turn.",
            "any-play": f"{deeper} be played in the same turn, in a new spread or as a lay-off.",
            "never": "Only the top discard may be taken.",
        }[rules.deep_take],
        "If a discard could be laid off, anyone else may call rummy before the next draw, and lay it off as their own. "
        "Play then goes on in turn." * (rules.call_rummy == "yes"),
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
        f"The first cards that you put down in a hand must be worth at least {counted(rules.first_spread, 'point')}, "
        "counting all of that turn's." * bool(rules.first_spread),
        *(wilds if _has_wilds(rules) else []),
    ]


def _going_out(rules: Rules) -> list[str]:
    floats = rules.going_out == "discard"
    return [
        "Going out takes a discard. If you play every card you are floating: "
        "play goes on, and you may only draw from the stock, until you draw a card to discard and so go out."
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
    if not rules.has_cards:
        return []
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
        f"A joker is worth {rules.joker} only if it is caught in the hand. On the table it scores {table_joker}."
        if rules.jokers and table_joker is not None
        else "",
        "Everyone scores what they played, and whoever went out also scores every card left in the other hands."
        if rules.caught == "to-winner"
        else "Everyone scores what they played, less what they still hold.",
        f"Going out adds {rules.out_bonus}." if rules.out_bonus else "",
    ]


def _winning(rules: Rules) -> str:
    best = f"The {'lowest' if rules.win == 'lowest' else 'highest'} total wins"
    if not rules.has_end:
        return "There is no target: the tally runs for as long as you like." + f" {best}." * (rules.win == "lowest")
    best += ", and a tie is a shared win." if rules.tie == "shared" else ", and a tie plays another hand."
    hands = f"after {counted(rules.hands, 'hand')}" if rules.hands else ""
    if rules.target is None:
        return f"The game ends {hands}. {best}"
    if rules.win == "going-out":
        first = f"The winner is the first to go out in a hand that leaves them on {rules.target:,} or more."
        return first + f" If nobody has done that {hands}, the game ends there. {best}" * bool(hands)
    sooner = f", or {hands} if that is sooner" * bool(hands)
    return f"The game ends after the hand in which someone reaches {rules.target:,}{sooner}. {best}"
