"""House rules: `ace = either`, read and applied to a rule set."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from engine.cards import CARD_NAMES, JOKER, RANK_LETTERS, RANK_NAMES, card_named, card_of, rank_named
from engine.rules.ruleset import OFFERED, Rules
from engine.wording import did_you_mean, listed

_WHOLE_NUMBER = re.compile(r"[0-9]{1,9}|[0-9]{1,3}(,[0-9]{3}){1,2}")


class RulesError(ValueError):
    """An unknown rule set, option or value. The message lists the valid ones."""


class Option(NamedTuple):
    """The values that an option takes: any of some words, a number in a range, or a rank."""

    words: tuple[str, ...] = ()
    numbers: range | None = None
    ranks: bool = False

    def read(self, text: str) -> str | int | None:
        if text in self.words:
            return text
        if self.numbers and _WHOLE_NUMBER.fullmatch(text) and (number := int(text.replace(",", ""))) in self.numbers:
            return number
        return rank_named(text) if self.ranks else None

    def __str__(self) -> str:
        numbers = [f"a number from {self.numbers[0]} to {self.numbers[-1]:,}"] if self.numbers else []
        return listed([*self.words, *numbers, *(["a rank"] if self.ranks else [])], "or")


_POINTS = Option(numbers=range(10_001))

OPTIONS = {
    "decks": Option(numbers=range(1, 5)),
    "jokers": Option(numbers=range(5)),
    "deal": Option(("turn-up",), range(1, 101)),
    "wild": Option(("none", "dealt", "dealt-back", "dealer"), ranks=True),
    "upcard": Option(("yes", "no", "optional")),
    "ace": Option(("low", "high", "either", "wrap")),
    "set-max": Option(numbers=range(3, 17)),
    "set-suits": Option(("any", "different")),
    "naturals": Option(numbers=range(4)),
    "lay-off": Option(("always", "after-own-spread")),
    "top-take": Option(("free", "keep", "must-play")),
    "deep-take": Option(("from-hand", "new-spread", "any-play", "never")),
    "swap": Option(("yes", "no")),
    "going-out": Option(("discard", "either")),
    "forced-play": Option(("floater", "last-card", "never")),
    "first-turn-out": Option(("yes", "with-discard", "no")),
    "empty-stock": Option(("reshuffle", "end-hand")),
    "caught": Option(("to-winner", "subtract")),
    "out-bonus": _POINTS,
    "joker": _POINTS,
    "wild-card": _POINTS,
    "low-ace": _POINTS,
    "table-joker": Option(("as-card",), _POINTS.numbers),
    "target": Option(("none",), range(1, 100_000_001)),
    "win": Option(("highest", "going-out", "lowest")),
    "hands": Option(("none",), range(1, 10_001)),
    "tie": Option(("play-on", "shared")),
    "call-rummy": Option(("yes", "no")),
    "first-spread": _POINTS,
}
_OF_A_TALLY = ("target", "hands", "win", "tie")


def _hyphenated(text: str) -> str:
    return "-".join(text.lower().replace("_", " ").split())


def rules_named(name: str, known: Mapping[str, Rules]) -> Rules:
    """Finds a rule set by its name or its title, so `Dirty Dora` is `dirty-dora`."""
    by_spelling = {_hyphenated(rules.title): rules for rules in reversed(list(known.values()))}
    by_spelling |= {_hyphenated(key): rules for key, rules in known.items()}
    if found := by_spelling.get(_hyphenated(name)):
        return found
    raise RulesError(f"there are no rules called '{name}'{did_you_mean(name, known)}; the choices are {listed(known)}")


def with_option(rules: Rules, name: str, value: str) -> Rules:
    """The rule set with one house rule applied."""
    key = "joker" if CARD_NAMES.get(name.lower()) is JOKER else _hyphenated(name)
    if not rules.has_cards and key not in _OF_A_TALLY:
        hint = did_you_mean(name, _OF_A_TALLY)
        raise RulesError(f"a plain tally has no house rule called '{name}'{hint}; it has {listed(_OF_A_TALLY)}")
    if key in OPTIONS:
        read = _read(name, OPTIONS[key], value)
        change: dict[str, Any] = {key.replace("-", "_"): None if key in _OF_A_TALLY and read == "none" else read}
        return replace(rules, **change)
    card = card_of(RANK_NAMES[key]) if key in RANK_NAMES else card_named(name)
    if card is None or not card.rank:
        raise RulesError(
            f"there is no house rule called '{name}'{did_you_mean(name, OPTIONS)}; the options are "
            f"{', '.join(OPTIONS)}, and the points of a rank or a card (A = 15, QS = 30)"
        )
    return replace(rules, card_points=(*rules.card_points, (card, int(_read(name, _POINTS, value)))))


def as_house_rules(rules: Rules) -> tuple[Rules, str]:
    """Return the built-in rule set that this one extends, and the house rules that make this one of it."""
    base = next(each for each in OFFERED.values() if each.most_players == rules.most_players)  # No option changes that.
    settings: list[tuple[str, object]] = [
        (card.code.rstrip("?"), points) for card, points in rules.card_points[len(base.card_points) :]
    ]
    for option in OPTIONS:
        value, usual = (getattr(each, option.replace("-", "_")) for each in (rules, base))
        if value != usual:
            settings.append((option, RANK_LETTERS.get(value, value) if OPTIONS[option].ranks else value))
    return base, ", ".join(f"{option} = {'none' if value is None else value}" for option, value in settings)


def _read(name: str, option: Option, value: str) -> str | int:
    read = option.read(_hyphenated(value))
    if read is None:
        raise RulesError(f"{name} cannot be '{value}'; it can be {option}")
    return read
