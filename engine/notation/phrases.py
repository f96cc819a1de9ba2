"""The words after a verb: cards, what wilds stand for, and which spread."""

from __future__ import annotations

import re
from typing import NamedTuple

from engine.card_names import CARD_NAMES, RANK_NAMES, card_named, rank_named
from engine.cards import JOKER, Card, card_of
from engine.moves import Named, Target
from engine.notation.statements import Misread

_WORD = re.compile(r"\.{3,}|[…=]|\w+ +of +\w+|[^\s,;=.…]+(?:[.,][0-9]{3}(?![^\s,;.]))?|\.(?= *[^\s,;])", re.IGNORECASE)
_FILLERS = frozenset({"the", "and", "then"})


class Word(NamedTuple):
    text: str
    at: int

    def misread(self, message: str) -> Misread:
        return Misread(message, self.at, len(self.text))

    @property
    def number(self) -> int | None:
        digits = self.text.replace(",", "")
        return int(digits) if digits.isascii() and digits.isdigit() and len(digits) < 10 else None

    @property
    def is_dots(self) -> bool:
        return self.text == "…" or self.text.startswith("...")


def words_of(text: str) -> list[Word]:
    return [Word(match[0], match.start()) for match in _WORD.finditer(text) if match[0].lower() not in _FILLERS]


def has_lower_case_card(text: str) -> bool:
    """Whether the writer types cards such as `8h`, so that their `as` is the ace of spades."""
    return any(
        word.text not in ("as", word.text.upper()) and word.text.lower() != "joker" and word.text.lower() in CARD_NAMES
        for word in words_of(text)
    )


def read_card(word: Word) -> Card:
    if card := card_named(word.text):
        return card
    if word.text.lower() in RANK_NAMES:
        rank = card_of(RANK_NAMES[word.text.lower()]).code
        raise word.misread(f"'{word.text}' needs its suit: write {rank[:-1]}H, or {rank} if nobody noted the suit")
    if word.is_dots:
        raise word.misread("'...' only stands for dealt cards; write ? for each card that nobody noted")
    raise word.misread(f"'{word.text}' is not a card; cards are written like AS, 10H, Q♠, JK, 7? or ?")


def read_named(words: list[Word], as_is_ace: bool) -> tuple[Named, ...]:
    """Cards being played, any of which may say what it stands for."""
    cards: list[Named] = []
    index = 0
    while index < len(words):
        word, following = words[index], words[index + 1] if index + 1 < len(words) else None
        after_bare_card = bool(cards) and words[index - 2].text != "=" and cards[-1].stands_for is None
        if word.text == "=" and not (after_bare_card and following):
            raise word.misread("'=' goes between a wild and what it stands for, as in JK=8H")
        if after_bare_card and following and (word.text == "=" or _means_equals(word, following, as_is_ace)):
            cards[-1] = Named(cards[-1].card, _read_part(following))
            index += 2
        else:
            cards.append(Named(read_card(word)))
            index += 1
    return tuple(cards)


def _means_equals(word: Word, following: Word, as_is_ace: bool) -> bool:
    if word.text != "as" or following.text == "=":
        return False
    return not as_is_ace or card_named(following.text) is None


def _read_part(word: Word) -> Card | None:
    card = card_named(word.text)
    if card is JOKER:
        raise word.misread("a wild stands for an ordinary card, not for a joker")
    if card:
        return card if card.rank else None
    if rank := rank_named(word.text):
        return card_of(rank)
    raise word.misread(f"'{word.text}' is not a card or a rank for a wild to stand for")


def split_target(words: list[Word]) -> tuple[list[Word], Target | None]:
    """Separates `on 4H` or `on spread 2` from the words before it."""
    for index, word in enumerate(words):
        if word.text.lower() in ("on", "onto"):
            return words[:index], _read_target(word, words[index + 1 :])
    return words, None


def _read_target(on: Word, words: list[Word]) -> Target:
    match words:
        case [spread, word] if spread.text.lower() == "spread" and word.number:
            return word.number
        case [word] if word.number:
            rank = f", or 'on {word.number}?' for a card of that rank" if 2 <= word.number <= 10 else ""
            raise word.misread(f"'on {word.text}' could mean two things: write 'on spread {word.text}'{rank}")
        case [word]:
            return read_card(word)
    raise on.misread("after 'on' comes one card of the spread, or its number, as in 'on 4H' or 'on spread 2'")
