"""What a sheet leaves open is asked at a terminal, and otherwise refused with the option that settles it."""

from __future__ import annotations

import sys
from dataclasses import replace
from typing import Any

import click

from archive.cli.common import tell
from archive.reports import printable
from archive.sheets.choices import Choices, Question, SheetError
from engine.notation.keys import READERS
from engine.notation.statements import Misread, Players


def players_named(text: str) -> tuple[str, ...]:
    try:
        players = READERS["players"](text)
    except Misread as misread:
        raise click.BadParameter(misread.message, param_hint="--players") from None
    return players.names if isinstance(players, Players) else ()


def at_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def _option(question: Question, answer: str) -> str:
    if question.about in ("figures", "dates"):
        return f"--{answer}"
    is_plain = answer.replace(",", "").replace("-", "").isalnum()
    return f"--{question.about} " + (answer if is_plain else f'"{answer}"')


def refusal(question: Question) -> SheetError:
    ways = [f"{_option(question, answer)} if {meaning}" for answer, meaning in question.answers.items()]
    ways = ways or [f"{_option(question, question.suggestion or 'Mom,Dad')}, naming the players from left to right"]
    return SheetError(f"{question}. Add " + ", or ".join(ways) + ".")


def ask(question: Question, choices: Choices) -> Choices:
    tell(f"{printable(str(question))}.")
    answer: Any
    if question.answers:
        for number, (key, meaning) in enumerate(question.answers.items(), 1):
            tell(printable(f"  {number}. {meaning[0].upper()}{meaning[1:]}  ({_option(question, key)})"))
        numbered = {str(number): key for number, key in enumerate(question.answers, 1)}
        answer = numbered[click.prompt("Which is it", type=click.Choice(list(numbered)), prompt_suffix="? ", err=True)]
    else:
        answer = click.prompt(
            "The players, from left to right, with commas",
            question.suggestion or None,
            value_proc=players_named,
            err=True,
        )
    return replace(choices, **{question.about: answer})
