"""Which game a sheet's rows are of: by the options, a column, a title, or the archive's usual rules."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import fields
from typing import NamedTuple

from archive.errors import Advice, Choice
from archive.sheets.choices import Choices, Question, SheetError
from archive.sheets.games import SheetHand, first_fact
from archive.sheets.headings import Role, is_rummy
from archive.store.settings import Settings
from engine.checker.game import rules_of
from engine.notation.parsing import parse
from engine.notation.text import fold, printable
from engine.privacy.names import plain_words
from engine.rules import BUILT_IN, Rules, RulesError, rules_named
from engine.rules.ruleset import SCORES
from engine.wording import counted, did_you_mean, first_few, listed

_ALSO_CALLED = {"rummy-500": r"(?:500|five hundred) rum(?:my)?|rummy (?:500|five hundred)|rummy500"}
_JUST_RUMMY = re.compile(r"(?:(?:rummy|rum|romme|rami|cards?|game|500|\d) ?)+")
_MOST_NAMED = 8


class GameRules(NamedTuple):
    rules: Rules  # with the house rules applied
    house: tuple[str, ...]


class Rulebook:
    """The rules for one sheet. `chosen` are those that the user named."""

    def __init__(self, settings: Settings, chosen: Rules | None, house: str = "") -> None:
        self.settings, self.chosen, self.house = settings, chosen, " ".join(printable(house).split())
        self.usual = chosen or settings.rule_sets.get(settings.default_rules or "")
        self._others: set[str] = set()  # the games on the sheet that are not played by any of the rules
        self._applied: dict[tuple[str, ...], GameRules] = {}

    def named_in(self, text: str) -> Rules | None:
        """Return the rules that a title names. The family's own way of playing that game is preferred."""
        if not text:
            return None
        words = " ".join(plain_words(text))
        for rules in sorted(self.settings.rule_sets.values(), key=lambda rules: -len(rules.title)):
            names = [rules.title, *([rules.name] if rules.name in BUILT_IN else [])]
            patterns = [*(" ".join(plain_words(name)) for name in names), _ALSO_CALLED.get(rules.name)]
            is_named = re.search(rf"\b(?:{'|'.join(filter(None, patterns))})\b", words) or fold(text) == rules.name
            if is_named and rules is not SCORES and plain_words(rules.title):
                return self.usual if self.usual and _kind_of(self.usual) is rules else rules
        return None

    def titled(self, titles: Iterable[str], told: list[str], warnings: list[str]) -> Rules | None:
        """Return the rules that the first of these titles to name any does, unless the user has chosen."""
        for title in titles:
            if (rules := self.named_in(title)) and self.chosen and rules != self.chosen:
                warnings.append(f"'{title}' names {rules.title}, but it is read as {self.chosen.title}, as you asked")
            elif rules and not self.chosen:
                told.append(f"'{title}' gives the rules: {rules.title}")
            if rules:
                return self.chosen or rules
        return None

    def _is_ours(self, name: str) -> bool:
        return bool(self.named_in(name) or _JUST_RUMMY.fullmatch(" ".join(plain_words(name))))

    def games_wanted(
        self, hands: list[SheetHand], choices: Choices, told: list[str], *, is_log: bool
    ) -> list[SheetHand]:
        """Return the rows of the chosen games. From a log of every board game, those are the rummy ones."""
        names = list({fold(hand.fact(Role.PLAYED)): hand.fact(Role.PLAYED) for hand in hands}.values())
        wanted = [name for name in names if fold(choices.game) in (fold(name), "all")] if choices.game else names
        if not wanted:
            raise SheetError(f"no game here is called '{choices.game}'{did_you_mean(choices.game, names)}")
        if is_log and not choices.game and len(names) > 1:
            wanted = [name for name in names if is_rummy(name) or self._is_ours(name)]
        if not wanted:
            answers = {name: f"only {name} is wanted" for name in names[:_MOST_NAMED]}
            raise Question("None of these games is called rummy", "game", answers | {"all": "all of them are wanted"})
        if left := [name or "those with no name" for name in names if name not in wanted]:
            games = first_few(left, _MOST_NAMED)
            told.append(Advice(f"Games that are left out: {games}; ", Choice("game", "all"), " takes every one"))
        named = list(filter(None, wanted))
        others = [name for name in named if not self._is_ours(name)]
        if others and (len(named) > 1 or not (self.chosen or (self.usual and is_rummy(others[0])))):
            self._others.update(map(fold, others))
            told.append(f"Kept as plain tallies: {counted(len(others), 'other game')}, such as {others[0]}")
        kept = [hand for hand in hands if fold(hand.fact(Role.PLAYED)) in map(fold, wanted)]
        for hand in kept:
            if (name := hand.fact(Role.PLAYED)) in others:
                hand.facts.setdefault(Role.TITLE, name)
        return kept

    def likely(self, hand: SheetHand) -> Rules | None:
        """Return the rules of the game that starts here, if they are clear."""
        with suppress(SheetError):
            return self.of([hand], []).rules
        return None

    def of(self, game: Sequence[SheetHand], told: list[str]) -> GameRules:
        played = first_fact(game, Role.PLAYED)
        is_other = fold(played) in self._others
        tally = self.settings.rule_sets[SCORES.name] if is_other else None
        rules = self._stated(game, told) or tally or self.named_in(played) or game[0].titled or self.usual
        if rules is None:
            choices = listed(self.settings.rule_sets)
            raise SheetError(Advice("say which game this is with ", Choice("rules"), f"; the choices are {choices}"))
        lowest = "win = lowest" if first_fact(game, Role.LOWEST) == "yes" and rules.win != "lowest" else ""
        house = first_fact(game, Role.HOUSE), lowest, "" if is_other and rules != self.chosen else self.house
        return self.with_house(rules, tuple(filter(None, house)))

    def _stated(self, game: Sequence[SheetHand], told: list[str]) -> Rules | None:
        name, place = first_fact(game, Role.RULES), game[0].place
        try:
            stated = rules_named(name, self.settings.rule_sets) if name else None
        except RulesError as error:
            if not self.chosen:
                raise SheetError(Advice(f"{place}: {error}; say which to use with ", Choice("rules"))) from None
            told.append(f"The sheet's rules '{name}' are taken to be {self.chosen.name}")
            return self.chosen
        if stated and self.chosen and stated.name != self.chosen.name:
            differs = f"{place} is a game of {stated.name}, not {self.chosen.name}; leave out "
            raise SheetError(Advice(differs, Choice("rules"), " to go by the sheet"))
        return stated

    def with_house(self, rules: Rules, house: tuple[str, ...]) -> GameRules:
        if (key := (rules.name, *house)) not in self._applied:
            record = parse("".join(f"House: {line}\n" for line in house) + "Players: A, B")
            applied, problems = rules_of(record, self.settings.rule_sets, rules.name)
            if applied is None:
                raise SheetError(f"in the house rules, {(problems or record.problems)[0].message}")
            self._applied[key] = GameRules(applied, house)
        return self._applied[key]


def _kind_of(rules: Rules) -> Rules:
    """Return the built-in game that a rule set is most like."""

    def likeness(other: Rules) -> int:
        return sum(getattr(rules, field.name) == getattr(other, field.name) for field in fields(rules))

    return max(BUILT_IN.values(), key=likeness) if rules.has_cards else rules
