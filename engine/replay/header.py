"""The rules that a record is played by."""

from __future__ import annotations

import re
from collections.abc import Mapping

from engine.notation.keys import without_stop
from engine.notation.record import Record
from engine.notation.statements import Line, Players, Unreadable
from engine.notation.text import fold
from engine.problems import Code, Problem
from engine.rules import Rules, RulesError, rules_named, with_option
from engine.wording import nearest

# A comma ends a house rule, unless it groups the thousands of a number.
_BETWEEN_HOUSE_RULES = re.compile(r";|,(?![0-9]{3}\b)")


def rules_of(record: Record, known: Mapping[str, Rules], default: str | None) -> tuple[Rules | None, list[Problem]]:
    """None, with the reasons, where the hands cannot be judged."""
    problems: list[Problem] = []
    rules = None
    line, name = next(((line, text) for line, text in record.fields("Rules") if text), (None, default))
    if name:
        try:
            rules = rules_named(without_stop(name), known)
        except RulesError as error:
            problems.append(Problem(Code.BAD_HEADER, line.number if line else 1, str(error)))
    elif record.has_game and not _unreadable_as(record, "rules"):
        problems.append(Problem(Code.BAD_HEADER, 1, f"'Rules:' is missing; the choices are {', '.join(known)}"))
    for line, text in record.fields("House"):
        try:
            if record.hands and line.number > record.hands[0].heading.number:
                raise RulesError("house rules hold for the whole game, so they go above the first hand")
            rules = _with_house_rules(rules, text) if rules else None
        except RulesError as error:
            problems.append(line.problem(Code.BAD_HEADER, str(error)))
    problems += _seating_problems(record, rules)
    mistyped = _unreadable_as(record, "rules", "house", "players")
    return None if problems or mistyped or not record.players else rules, problems


def _with_house_rules(rules: Rules, text: str) -> Rules:
    for setting in filter(str.strip, _BETWEEN_HOUSE_RULES.split(without_stop(text))):
        option, equals, value = setting.partition("=" if "=" in setting else ":")
        if not equals:
            raise RulesError(f"'{setting.strip()}' is not a house rule; write it like ace = either")
        rules = with_option(rules, option.strip(), value.strip())
    return rules


def _seating_problems(record: Record, rules: Rules | None) -> list[Problem]:
    seatings = [(line, line.says.names) for line in record.lines if isinstance(line.says, Players)]
    unseated = record.has_game and (not seatings or any(not hand.seats for hand in record.hands))
    if unseated and not _unreadable_as(record, "players"):
        return [Problem(Code.BAD_HEADER, 1, "'Players:' is missing; list them clockwise, above the first hand")]
    return [
        line.problem(Code.BAD_HEADER, f"{rules.title} seats at most {rules.most_players}, not {len(names)}")
        for line, names in seatings
        if rules and len(names) > rules.most_players
    ]


def _unreadable_as(record: Record, *keys: str) -> bool:
    """Whether a line that could not be read was probably meant to have one of these keys."""
    return bool(record.problems) and any(
        isinstance(line.says, Unreadable) and _like(line, keys) for line in record.lines
    )


def _like(line: Line, keys: tuple[str, ...]) -> bool:
    return nearest(re.split("[ :]", fold(line.text))[0], keys, cutoff=0.75) is not None
