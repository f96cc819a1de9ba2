"""What the site shows of a rule set: its words, example spreads, and the size of its score pad."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import lru_cache

from archive.pages.addresses import slug
from archive.pages.published import Example, RulesCard
from archive.store.caches import digest_of_text
from engine.cards import CARD_NAMES, JOKER, in_a_row
from engine.rules import Rules
from engine.rules.words import card_values, describe, glossary
from engine.table.moves import Named
from engine.table.pack import pack_for
from engine.table.spreads import readings

_USUAL_SEATS = 6
# The engine says which of these a rule set allows, so the page cannot disagree with it.
_EXAMPLES = {
    "9s 9h 9d": "A set: three of one rank.",
    "4h 5h 6h 7h": "A run: one suit, in order.",
    "8c jk 10c": "A run, with a joker standing for the 9 of clubs.",
    "ks ks kd": "A set with one suit twice.",
    "qd kd ad": "A run with the ace high.",
    "as 2s 3s": "A run with the ace low.",
    "kc ac 2c": "A run that turns the corner.",
    "5s 6h 7s": "A run in two suits.",
    "jh jc": "Only two cards.",
}


def rules_card(rules: Rules, house: Mapping[str, str]) -> RulesCard:
    """House rules are put in one order and spelling, so that equal ones share a page."""
    as_written = ", ".join(f"{option} = {value}" for option, value in house.items())
    tidy = ", ".join(f"{option} = {_usual(value)}" for option, value in sorted(house.items()))
    return _card(rules, tidy)._replace(earlier_address=_address(rules, as_written))


def _usual(value: str) -> str:
    return value.upper() if len(value) == 1 else value.lower().replace(",", "")


def _address(rules: Rules, house: str) -> str:
    return f"rules/{slug(rules.name)}{f'.{digest_of_text(house)[:8]}' if house else ''}.html"


@lru_cache(maxsize=64)
def _card(rules: Rules, house: str) -> RulesCard:
    return RulesCard(
        rules,
        rules.title,
        _address(rules, house),
        house,
        describe(rules),
        card_values(rules),
        min(rules.most_players, _USUAL_SEATS),
        rules.wild_varies,
        glossary(rules),
        list(_examples(rules)),
    )


def _examples(rules: Rules) -> Iterator[Example]:
    pack = pack_for(rules, rules.most_players, None)
    for codes, what in _EXAMPLES.items() if rules.has_cards else ():
        cards = [CARD_NAMES[code] for code in codes.split()]
        has_a_wild = any(card is not JOKER and pack.could_be_wild(card) for card in cards)
        if all(cards.count(card) <= pack.copies(card) for card in cards) and not has_a_wild:
            yield Example(in_a_row(cards).split(), what, bool(readings(pack, tuple(map(Named, cards)), 0)))
