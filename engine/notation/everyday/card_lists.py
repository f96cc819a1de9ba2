"""How a list of cards falls into spreads, and which words in it are only remarks on a wild."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from engine.cards import JOKER
from engine.notation.everyday.clauses import Clause, Mention
from engine.notation.everyday.vocabulary import Sense
from engine.rules.ruleset import HILLBILLY
from engine.table.moves import Named
from engine.table.pack import pack_for
from engine.table.spreads import SMALLEST_SPREAD, readings

_MOST_DIVISIONS = 12
# Whatever is a spread under any rules is one under these.
_ANY_SPREAD = replace(HILLBILLY, ace="wrap", set_max=16)


@lru_cache(maxsize=4096)
def could_be_spread(cards: tuple[Named, ...]) -> bool:
    """Return whether some rules, with some rank wild, would make these cards a spread."""
    if all(named.card.could_be(JOKER) for named in cards):
        return len(cards) >= SMALLEST_SPREAD
    wilds = {None, *(named.card.rank for named in cards if named.card is not JOKER and named.card.rank)}
    return any(readings(pack_for(_ANY_SPREAD, 2, rank), cards, 0) for rank in wilds)


class ListPart(NamedTuple):
    cards: list[Mention]
    starts_anew: bool


def parts_of(clauses: list[Clause]) -> list[ListPart]:
    """Return a list of cards as it is punctuated, with each remark on a wild applied to the card that it is about."""
    parts: list[ListPart] = []
    for clause in clauses:
        is_aside = all(mention.is_remark for mention in clause.cards)
        parts.append(ListPart([], clause.after is Sense.STOP and not is_aside))
        for mention in clause.cards:
            parts_taken = [other.stands_for for other in parts[-1].cards if other.stands_for]
            if Sense.IN in clause.marks and any(part.could_be(mention.card) for part in parts_taken):
                continue  # the 8 of `a joker for the 8 in 7-8-9`
            since = max(at for at, part in enumerate(parts) if part.starts_anew or not at)
            if not _is_about_earlier(mention, [part.cards for part in parts[since:]]):
                parts[-1].cards.append(mention)
    kept: list[ListPart] = []
    anew = False
    for part in parts:
        anew |= part.starts_anew
        if part.cards:
            kept.append(ListPart(part.cards, anew))
            anew = False
    return kept


def _is_about_earlier(mention: Mention, lists: list[list[Mention]]) -> bool:
    """Apply `the 5H as 4D` to a 5H already listed, or put `a joker for the 7` in the place of a 7 that is."""
    earlier = [other for cards in lists for other in cards]
    is_further = mention.token.articles & {"other", "second", "a"} and not mention.is_remark
    if (mention.stands_for or mention.is_called_wild or mention.is_remark) and not is_further:
        twins = [o for o in earlier if o.card.could_be(mention.card) and not o.stands_for and not o.is_called_wild]
        is_set_apart = mention.is_remark or mention.follows_with or not lists[-1]
        if twins and is_set_apart and (mention.is_remark or len(earlier) >= SMALLEST_SPREAD):
            odd_one = min(reversed(twins), key=lambda twin: sum(o.card.suit == twin.card.suit for o in earlier))
            odd_one.stands_for, odd_one.is_called_wild = mention.stands_for, True
            return True
    if (
        not mention.stands_for
        or not (mention.follows_with or mention.is_remark or not lists[-1])
        or len(earlier) < SMALLEST_SPREAD
    ):
        return False
    places = [other for other in earlier if other.card.could_be(mention.stands_for) and other.token.sense is Sense.RANK]
    if len(places) != 1 or places[0].stands_for:
        return False
    places[0].card, places[0].stands_for = mention.card, places[0].card
    return True


def named_in(parts: Sequence[ListPart]) -> tuple[Named, ...]:
    return tuple(Named(mention.card, mention.stands_for) for part in parts for mention in part.cards)


_Division = tuple[tuple[tuple[Named, ...], ...], tuple[Named, ...]]


def divisions(parts: list[ListPart]) -> list[_Division]:
    """Return the ways to take new spreads from the front of a list, each with the cards that are left."""
    ways: list[_Division] = []
    is_whole = [could_be_spread(named_in([part])) for part in parts]
    for size in range(1, len(parts) + 1):
        # Two lists that are each a spread are two spreads.
        if size > 1 and (parts[size - 1].starts_anew or (is_whole[size - 1] and any(is_whole[: size - 1]))):
            break
        if could_be_spread(cards := named_in(parts[:size])):
            ways += [((cards, *spreads), rest) for spreads, rest in divisions(parts[size:])]
    return [*sorted(ways, key=lambda way: len(way[1]))[:_MOST_DIVISIONS], ((), named_in(parts))]
