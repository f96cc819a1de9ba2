"""Points as they are typed at the table: a number, a sum, or the cards themselves."""

from __future__ import annotations

import re
from typing import NamedTuple

from archive.errors import ArchiveError
from engine.card_names import RANK_NAMES
from engine.cards import ACE, KING, SUITS, Card, card_of
from engine.moves import Named
from engine.notation.phrases import Word, read_named, words_of
from engine.notation.statements import Misread, Tally
from engine.notation.text import plain
from engine.pack import Pack, point_step
from engine.points import Points
from engine.replay.tallies import caught_points, table_points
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
        parts += [(sign, f"{named.card} ", _worth(named, cards, counting)) for named in cards]
        if alone and _points(cards, counting, {}).exact is not None:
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
    as_cards = _points(cards_typed(term), counting, {})
    if as_cards.exact != sum(figures):
        cards = " ".join(f"{word}?" for word in words)
        raise ArchiveError(f"write {'+'.join(words)} if these are points, or {cards} if they are cards ({as_cards})")
    return figures


def _points(cards: tuple[Named, ...], counting: Counting, ace_places: dict[str, bool]) -> Points:
    return table_points(counting.pack, cards, ace_places) if counting.on_table else caught_points(counting.pack, cards)


def _worth(named: Named, among: tuple[Named, ...], counting: Counting) -> int:
    if not counting.wild_known:
        raise ArchiveError("cards cannot be counted without the wild rank; type the points, or first: wild 7")
    beside = [part or card for card, part in among]
    if named.card.rank == ACE and not named.card.known and sum(card.rank == ACE for card in beside) >= 3:
        named = Named(card_of(ACE, "H"), card_of(ACE))  # In a set, an ace of any suit is high.
    points = _points((named,), counting, _ace_places(beside))
    if points.exact is None:
        ways = [f"put its points in its place, as in 5h 6h + {points.high}"]
        if not named.card.known:
            ways.insert(0, "give its suit" if named.card.rank else "name it")
        elif counting.pack.could_be_wild(named.card) and not named.stands_for:
            ways.insert(0, f"say what it stands for, as in {named.card.code.lower()}=8h")
        raise ArchiveError(f"the {named.card} could be worth {points}: {listed(ways, 'or')}")
    return points.exact


def _ace_places(cards: list[Card]) -> dict[str, bool]:
    """For each suit where a player's own cards show it, whether the ace lies below a 2."""
    in_a_set = sum(card.rank == ACE for card in cards) >= 3
    places = {suit: (card_of(2, suit) in cards, in_a_set or card_of(KING, suit) in cards) for suit in SUITS}
    return {suit: low for suit, (low, high) in places.items() if low != high}
