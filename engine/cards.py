"""Cards, known or not, and the ways that people spell them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

ACE, QUEEN, KING, JOKER_RANK = 1, 12, 13, 14
RANKS = range(ACE, KING + 1)
RANK_LETTERS = dict(zip(RANKS, ["A", *map(str, range(2, 11)), "J", "Q", "K"], strict=True))
RANK_WORDS = dict(enumerate("ace two three four five six seven eight nine ten jack queen king".split(), ACE))  # noqa: SIM905
SUITS = "SHDC"
SUIT_SYMBOLS = dict(zip(SUITS, "♠♥♦♣", strict=True))
SUIT_WORDS = dict(zip(SUITS, ["spades", "hearts", "diamonds", "clubs"], strict=True))

RANK_FACES = {rank: 0b1111 << 4 * (rank - 1) for rank in RANKS} | {JOKER_RANK: 1 << 52}
ALL_FACES = (1 << 53) - 1
SUIT_FACES = {suit: sum(1 << 4 * rank + at for rank in range(KING)) for at, suit in enumerate(SUITS)}
MOST_ALTERNATIVES = 4
# All keys are lower case.
_SHORT_RANKS = {letter.lower(): rank for rank, letter in RANK_LETTERS.items()} | {"t": 10}
_OUTLINE_SYMBOLS = dict(zip(SUITS, "♤♡♢♧", strict=True))
_SHORT_SUITS = {mark: s for s in SUITS for mark in (s.lower(), SUIT_SYMBOLS[s], _OUTLINE_SYMBOLS[s])} | {"?": ""}
RANK_NAMES = _SHORT_RANKS | {word: rank for rank, word in RANK_WORDS.items()} | {"deuce": 2, "trey": 3}
SUIT_NAMES = {name: suit for suit, word in SUIT_WORDS.items() for name in (word, word[:-1])}


class Card:
    """One card, as far as it is known. Equal cards are the same object: get them from `card_with`."""

    __slots__ = ("code", "faces", "known", "rank", "suit")

    def __init__(self, faces: int) -> None:
        self.faces = faces
        self.known = faces.bit_count() == 1
        rank, suit = divmod(faces.bit_length() - 1, 4)
        self.rank = 0 if faces & ~RANK_FACES[rank + 1] else rank + 1
        self.suit = SUITS[suit] if self.known and self.rank != JOKER_RANK else ""
        # As the notation spells it: `10H`, `7?`, `JK`, `?`.
        self.code = "JK" if self.rank == JOKER_RANK else RANK_LETTERS.get(self.rank, "") + (self.suit or "?")

    def could_be(self, other: Card) -> bool:
        return bool(self.faces & other.faces)

    def narrowed(self, faces: int) -> Card:
        """This card, now known to be among `faces`, which must not rule it out."""
        return card_with(self.faces & faces)

    def possibilities(self) -> Iterator[Card]:
        """Every known card that this one could be."""
        faces = self.faces
        while faces:
            yield card_with(faces & -faces)
            faces &= faces - 1

    def __str__(self) -> str:
        return RANK_LETTERS[self.rank] + SUIT_SYMBOLS[self.suit] if self.suit else self.code

    def __repr__(self) -> str:
        return self.code

    def __reduce__(self) -> str | tuple[object, tuple[int]]:
        return "SOME_WILD" if self is SOME_WILD else "MORE" if self is MORE else (card_with, (self.faces,))


@cache
def card_with(faces: int) -> Card:
    return Card(faces)


@cache
def card_of(rank: int, suit: str = "") -> Card:
    """The card of a rank and suit, or with no suit any card of the rank."""
    return card_with(1 << 4 * (rank - 1) + SUITS.index(suit) if suit else RANK_FACES[rank])


def faces_of(cards: Iterable[Card]) -> int:
    faces = 0
    for card in cards:
        faces |= card.faces
    return faces


def in_order(cards: Iterable[Card]) -> list[Card]:
    """As someone would fan them: by rank and suit, with unknown cards last."""
    return sorted(cards, key=lambda card: (not card.rank, card.faces))


def show_cards(cards: Iterable[Card]) -> str:
    return " ".join(map(str, cards)) or "none"


def in_a_row(cards: Iterable[Card]) -> str:
    """Return cards as the site lists them."""
    return " ".join("Joker" if card is JOKER else str(card) for card in cards)


def rank_plural(rank: int) -> str:
    return "sixes" if rank == 6 else RANK_WORDS[rank] + "s"


def _placeholder(code: str) -> Card:
    card = Card(ALL_FACES)
    card.code = code
    return card


UNKNOWN = card_with(ALL_FACES)
SOME_WILD = _placeholder("W?")  # which faces it can have is for the hand's pack to say
MORE = _placeholder("...")  # ends a list of cards that may have had more in it
JOKER = card_of(JOKER_RANK)
DECK = tuple(card_of(rank, suit) for rank in RANKS for suit in SUITS)


PLURAL_RANK_NAMES = (
    {rank_plural(rank): rank for rank in RANKS}
    | {name + ending: rank for name, rank in _SHORT_RANKS.items() for ending in ("s", "'s")}
    | {"deuces": 2, "treys": 3}
)
CARD_NAMES: dict[str, Card] = {
    rank_name + suit_name: card_of(rank, suit)
    for rank_name, rank in _SHORT_RANKS.items()
    for suit_name, suit in _SHORT_SUITS.items()
} | {"jk": JOKER, "joker": JOKER, "🃏": JOKER, "?": UNKNOWN, "??": UNKNOWN, "w?": SOME_WILD}
CARD_NAMES |= {"?" + name: card_with(SUIT_FACES[suit]) for name, suit in _SHORT_SUITS.items() if suit}


def rank_named(text: str) -> int | None:
    """`7`, `seven`, `7s` or `sevens`."""
    return RANK_NAMES.get(text.lower()) or PLURAL_RANK_NAMES.get(text.lower())


def card_named(text: str) -> Card | None:
    """`QS`, `Q♠`, `queen of spades`, `joker`, `7?`, `?H`, `W?`, `?` or `KD or KH`."""
    match text.lower().split():
        case [name]:
            return CARD_NAMES.get(name)
        case [rank, "of", suit] if rank in RANK_NAMES and suit in SUIT_NAMES:
            return card_of(RANK_NAMES[rank], SUIT_NAMES[suit])
        case [*words] if "or" in words[1:-1]:
            cards = [card_named(name) for name in " ".join(words).split(" or ")]
            return one_of([card for card in cards if card]) if all(cards) else None
    return None


def one_of(cards: Sequence[Card]) -> Card | None:
    """Return the card that is one of these. None if there are too many of them to write down."""
    card = card_with(faces_of(cards))
    return card if len(cards) <= MOST_ALTERNATIVES and (card is UNKNOWN or alternatives(card)) else None


@cache
def alternatives(card: Card) -> tuple[str, ...]:
    """Return the few names that say all that is known of a card: `KD`, `KH`. There are none if it takes many."""
    if card.known or card.faces == ALL_FACES:
        return (card.code,)
    wholes = {f"?{suit}": faces for suit, faces in SUIT_FACES.items()}
    wholes |= {card_of(rank).code: faces for rank, faces in RANK_FACES.items()}
    names = [name for name, faces in wholes.items() if not faces & ~card.faces]
    names += [face.code for face in card.possibilities() if not any(face.faces & wholes[name] for name in names)]
    return tuple(sorted(names)) if len(names) <= MOST_ALTERNATIVES else ()


def spell_card(card: Card) -> str:
    return card.code if card.known else " or ".join(alternatives(card)) or card.code
