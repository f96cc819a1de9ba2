"""Points as they are typed at the table: a number, a sum, or the cards themselves."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from archive.errors import ArchiveError
from engine.cards import RANK_NAMES, card_of
from engine.notation.actions import Word, read_named, words_of
from engine.notation.statements import Misread
from engine.notation.text import plain
from engine.table.moves import Named, Tally
from engine.table.pack import Pack, point_step
from engine.table.scoring import Working, value_count
from engine.wording import listed

_NUMBER = r"(?:[1-9][0-9]{0,2},[0-9]{3}|[0-9]{1,6})"
_PRODUCT = re.compile(rf"({_NUMBER})(?: *[x*×] *({_NUMBER}))?(?: *(?:points?|pts))?")
_SIGNED_TERM = re.compile(r"([+-]?) *([^+-]*)")


class Counting(NamedTuple):
    """How to value some cards. In a hand that is `logged`, the engine knows more of them than their names say."""

    pack: Pack
    on_table: bool
    wild_known: bool = True
    logged: bool = False


class Reckoning(NamedTuple):
    tally: Tally  # what the record should say
    working: str = ""  # the arithmetic, to show


def cards_typed(text: str) -> tuple[Named, ...]:
    """As the notation has them, except that a bare rank will do and `as` is always the ace of spades."""
    words = words_of(plain(text))
    spelled = [
        Word(card_of(RANK_NAMES[word.text.lower()]).code, word.at) if word.text.lower() in RANK_NAMES else word
        for word in words
    ]
    try:
        return read_named(spelled, as_is_ace=True)
    except Misread as misread:
        raise ArchiveError(misread.message) from None


def _terms(text: str) -> list[tuple[int, str]]:
    terms = [(sign, term.strip()) for sign, term in _SIGNED_TERM.findall(plain(text).lower().strip())[:-1]]
    if not terms or not all(term for _, term in terms):
        raise ArchiveError("a figure is missing from this sum; write it like 100+50+15")
    return [(-1 if sign == "-" else 1, term) for sign, term in terms]


def _product(term: str) -> int | None:
    match = _PRODUCT.fullmatch(term)
    return match and int(match[1].replace(",", "")) * int((match[2] or "1").replace(",", ""))


def read_sum(text: str) -> int:
    total = 0
    for sign, term in _terms(text):
        if (figure := _product(term)) is None:
            raise ArchiveError(f"'{term}' is not a number; write points like 165, -20 or 100+50+15")
        total += sign * figure
    return total


def reckon(text: str, counting: Counting) -> Reckoning:
    """Cards are kept as cards wherever the record alone will give their worth again."""
    if text.lower() in ("none", "nothing"):
        return Reckoning(())
    terms = _terms(text)
    if len(terms) == 1 and not counting.on_table and counting.pack.rules.caught == "subtract":
        terms = [(1, terms[0][1])]  # People say "minus 25" of what they are caught with.
    parts: list[tuple[int, str, int]] = []
    for sign, term in terms:
        if (figures := _figures(term, counting)) is not None:
            parts += [(sign, "", figure) for figure in figures]
            continue
        cards = cards_typed(term)
        if not cards or (sign < 0 and len(terms) > 1):
            raise ArchiveError(f"cannot read '{text}'; write 165, 100+50+15, or cards such as as ah ad")
        alone = len(terms) == 1 and sign > 0
        if alone and counting.logged:
            return Reckoning(cards)
        parts += [(sign, f"{card} ", worth) for (card, _), worth in zip(cards, _worths(cards, counting), strict=True)]
        if alone and _count(cards, counting).total.exact is not None:
            return Reckoning(cards, _working(parts))
    total = sum(sign * figure for sign, _, figure in parts)
    if total < 0:
        raise ArchiveError("cards cannot be worth less than nothing; to give the scores outright, type: score 45 -20")
    return Reckoning(total or (), _working(parts) if len(parts) > 1 or parts[0][1] else "")


def _working(parts: list[tuple[int, str, int]]) -> str:
    terms = " ".join(f"{'+' if sign > 0 else '-'} {card}{figure}" for sign, card, figure in parts)
    return f"{terms.removeprefix('+ ')} = {sum(sign * figure for sign, _, figure in parts)}"


def _figures(term: str, counting: Counting) -> list[int] | None:
    """None if the term is cards. Numbers with only spaces between them can be either."""
    if (figure := _product(term)) is not None:
        return [figure]
    words = term.replace(",", " ").split()
    if not words or not all(re.fullmatch("[0-9]{1,6}", word) for word in words):
        return None
    figures = [int(word) for word in words]
    if not all(word in RANK_NAMES for word in words):
        if re.search(r"[0-9],[0-9]{3}\b|\b0[0-9]", term) or any(n % point_step(counting.pack.rules) for n in figures):
            raise ArchiveError(f"'{term}' is neither points nor cards; put + between the figures of a sum")
        return figures
    if any(figure % point_step(counting.pack.rules) for figure in figures):
        return None
    as_cards = _count(cards_typed(term), counting).total
    if as_cards.exact != sum(figures):
        cards = " ".join(f"{word}?" for word in words)
        raise ArchiveError(f"write {'+'.join(words)} if these are points, or {cards} if they are cards ({as_cards})")
    return figures


def _count(cards: tuple[Named, ...], counting: Counting) -> Working:
    """Return what cards are worth in a record, where other players' cards may lie beside them."""
    return value_count(counting.pack, cards, on_table=counting.on_table)


def _worths(cards: tuple[Named, ...], counting: Counting) -> Iterator[int]:
    if not counting.wild_known:
        raise ArchiveError("cards cannot be counted without the wild rank; type the points, or first: wild 7")
    working = value_count(counting.pack, cards, on_table=counting.on_table, whole_table=None)
    for (card, stands_for), (_, points) in zip(cards, working.parts, strict=True):
        if points.exact is None:
            ways = [f"put its points in its place, as in 5h 6h + {points.high}"]
            if not card.known:
                ways.insert(0, "give its suit" if card.rank else "name it")
            elif counting.pack.could_be_wild(card) and not stands_for:
                ways.insert(0, f"say what it stands for, as in {card.code.lower()}=8h")
            raise ArchiveError(f"the {card} could be worth {points}: {listed(ways, 'or')}")
        yield points.exact
