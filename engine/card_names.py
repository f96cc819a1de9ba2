"""The ways that people spell a card or a rank."""

from engine.cards import (
    JOKER,
    RANK_LETTERS,
    RANK_WORDS,
    RANKS,
    SUIT_SYMBOLS,
    SUIT_WORDS,
    SUITS,
    UNKNOWN,
    Card,
    card_of,
    rank_plural,
)

# All keys are lower case.
_SHORT_RANKS = {letter.lower(): rank for rank, letter in RANK_LETTERS.items()} | {"t": 10}
_OUTLINE_SYMBOLS = dict(zip(SUITS, "♤♡♢♧", strict=True))
_SHORT_SUITS = {mark: s for s in SUITS for mark in (s.lower(), SUIT_SYMBOLS[s], _OUTLINE_SYMBOLS[s])} | {"?": ""}

RANK_NAMES = _SHORT_RANKS | {word: rank for rank, word in RANK_WORDS.items()} | {"deuce": 2, "trey": 3}
PLURAL_RANK_NAMES = (
    {rank_plural(rank): rank for rank in RANKS}
    | {name + ending: rank for name, rank in _SHORT_RANKS.items() for ending in ("s", "'s")}
    | {"deuces": 2, "treys": 3}
)
SUIT_NAMES = {name: suit for suit, word in SUIT_WORDS.items() for name in (word, word[:-1])}
CARD_NAMES: dict[str, Card] = {
    rank_name + suit_name: card_of(rank, suit)
    for rank_name, rank in _SHORT_RANKS.items()
    for suit_name, suit in _SHORT_SUITS.items()
} | {"jk": JOKER, "joker": JOKER, "🃏": JOKER, "?": UNKNOWN, "??": UNKNOWN}


def rank_named(text: str) -> int | None:
    """`7`, `seven`, `7s` or `sevens`."""
    return RANK_NAMES.get(text.lower()) or PLURAL_RANK_NAMES.get(text.lower())


def card_named(text: str) -> Card | None:
    """`QS`, `Q♠`, `queen of spades`, `joker`, `7?` or `?`."""
    match text.lower().split():
        case [name]:
            return CARD_NAMES.get(name)
        case [rank, "of", suit] if rank in RANK_NAMES and suit in SUIT_NAMES:
            return card_of(RANK_NAMES[rank], SUIT_NAMES[suit])
    return None
