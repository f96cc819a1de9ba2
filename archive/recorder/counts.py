"""Points as they are typed at the table: a number, a sum, or the cards themselves."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from archive.errors import ArchiveError
from engine.cards import RANK_NAMES, card_of
from engine.notation.actions import Word, read_named, words_of
from engine.notation.statements import Misread
from engine.notation.text import plain
from engine.table.moves import Named, Tally
from engine.table.pack import Pack, point_step
from engine.table.points import Points
from engine.table.scoring import Working, value_count
from engine.wording import listed

_NUMBER = r"(?:[1-9][0-9]{0,2},[0-9]{3}|[0-9]{1,6})"
_PRODUCT = re.compile(rf"({_NUMBER})(?: *[x*×] *({_NUMBER}))?(?: *(?:points?|pts))?")
_MOST_OF_A_RANK = 32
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
    some: tuple[Named, ...] = ()  # the cards that were named, where the tally has to be in points


# Given a number and what the card of that rank is worth: whether it is the card, and not points.
Asker = Callable[[int, Points], bool]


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


def reckon(text: str, counting: Counting, is_card: Asker) -> Reckoning:
    """Cards are kept: in place of the points, or beside them if the record alone would not give their worth."""
    if text.lower() in ("none", "nothing"):
        return Reckoning(())
    terms = _terms(text)
    if len(terms) == 1 and not counting.on_table and counting.pack.rules.caught == "subtract":
        terms = [(1, terms[0][1])]  # People say "minus 25" of what they are caught with.
    items = [(sign, item) for sign, term in terms for item in _items(term, counting)]
    if not items or any(sign < 0 and isinstance(item, Named) for sign, item in items):
        raise ArchiveError(f"cannot read '{text}'; write 165, 100+50+15, or cards such as as ah ad")
    settled = list(_settled(items, counting, is_card, one_by_one=len(items) == len(terms)))
    cards = tuple(item for _, item in settled if isinstance(item, Named))
    if counting.logged and len(cards) == len(settled):
        return Reckoning(cards)
    worths = _worths(cards, counting)
    parts = [(sign, f"{it.card} ", next(worths)) if isinstance(it, Named) else (sign, "", it) for sign, it in settled]
    if len(cards) == len(settled) and _count(cards, counting).total.exact is not None:
        return Reckoning(cards, _working(parts))
    total = sum(sign * figure for sign, _, figure in parts)
    if total < 0:
        raise ArchiveError("cards cannot be worth less than nothing; to give the scores outright, type: score 45 -20")
    return Reckoning(total or (), _working(parts) if len(parts) > 1 or cards else "", cards)


class _Bare(NamedTuple):
    """A number from 2 to 10 with nothing to say whether it is a card or points."""

    rank: int
    times: int = 1
    among_cards: bool = False


def _items(term: str, counting: Counting) -> list[int | Named | _Bare]:
    """Return what stands between two signs of a sum. Numbers with only spaces between them can be points or cards."""
    if product := _PRODUCT.fullmatch(term):
        one, other = (int((factor or "1").replace(",", "")) for factor in product.groups())
        times, number = (other, one) if other not in (5, 10) and (one in (5, 10) or other == 1) else (one, other)
        is_bare = term[-1].isdigit() and str(number) in RANK_NAMES and 0 < times <= _MOST_OF_A_RANK
        return [_Bare(number, times) if is_bare else one * other]
    words = term.replace(",", " ").split()
    if words and all(re.fullmatch("[0-9]{1,6}", word) for word in words):
        figures, step = [int(word) for word in words], point_step(counting.pack.rules)
        if all(word in RANK_NAMES for word in words):
            return [_Bare(figure, among_cards=any(other % step for other in figures)) for figure in figures]
        if re.search(r"[0-9],[0-9]{3}\b|\b0[0-9]", term) or any(figure % step for figure in figures):
            raise ArchiveError(f"'{term}' is neither points nor cards; put + between the figures of a sum")
        return [*figures]
    return [
        _Bare(named.card.rank, among_cards=True) if str(named.card.rank) in words and _is_rank(named) else named
        for named in cards_typed(term)
    ]


def _is_rank(named: Named) -> bool:
    return named == Named(card_of(named.card.rank))


def _settled(
    items: list[tuple[int, int | Named | _Bare]], counting: Counting, is_card: Asker, *, one_by_one: bool
) -> Iterator[tuple[int, int | Named]]:
    """Make each bare number a card or points. Where that changes what it is worth, and either may be meant, ask."""
    has_cards = any(isinstance(item, Named) for _, item in items)
    has_points = any(isinstance(item, int) or sign < 0 for sign, item in items)
    answers: dict[int, bool] = {}
    for sign, item in items:
        if not isinstance(item, _Bare):
            yield sign, item
            continue
        card = Named(card_of(item.rank))
        worth = value_count(counting.pack, (card,), on_table=counting.on_table, whole_table=None).total
        if sign < 0 or (has_points and not has_cards) or not (counting.wild_known or has_cards or item.among_cards):
            as_card = False
        elif item.rank % point_step(counting.pack.rules):
            as_card = len(items) > 1  # On its own it is more likely a slip, which the checker will ask about.
        elif counting.wild_known and worth.exact != item.rank:
            as_card = answers[item.rank] = answers[item.rank] if item.rank in answers else is_card(item.rank, worth)
        else:
            as_card = item.among_cards or (has_cards and one_by_one and not has_points)
        yield from [(sign, card)] * item.times if as_card else [(sign, item.rank * item.times)]


def _working(parts: list[tuple[int, str, int]]) -> str:
    terms = " ".join(f"{'+' if sign > 0 else '-'} {card}{figure}" for sign, card, figure in parts)
    return f"{terms.removeprefix('+ ')} = {sum(sign * figure for sign, _, figure in parts)}"


def _count(cards: tuple[Named, ...], counting: Counting) -> Working:
    """Return what cards are worth in a record, where other players' cards may lie beside them."""
    return value_count(counting.pack, cards, on_table=counting.on_table)


def _worths(cards: tuple[Named, ...], counting: Counting) -> Iterator[int]:
    if cards and not counting.wild_known:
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
