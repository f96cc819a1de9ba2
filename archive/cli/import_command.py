"""`rummy import`. What a sheet leaves open is asked at a terminal, and otherwise refused with the option for it."""

from __future__ import annotations

import re
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from archive.cli.common import FILE, NEW_FOLDER, figure, json_option, print_json, print_table, rules_option_value, tell
from archive.cli.filters import warn
from archive.cli.reports import as_option, in_words
from archive.errors import ArchiveError, Choice, shown
from archive.sheets.choices import Choices, Question, SheetError
from archive.sheets.grid import MOST_ROWS
from archive.sheets.imports import Placed, import_sheet
from archive.store.folder import Archive
from engine.notation.keys import READERS
from engine.notation.statements import Misread, Players
from engine.notation.text import printable
from engine.wording import counted


def players_named(text: str) -> tuple[str, ...]:
    try:
        players = READERS["players"](text)
    except Misread as misread:
        raise click.BadParameter(misread.message, param_hint="--players") from None
    return players.names if isinstance(players, Players) else ()


def at_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def _option(question: Question, answer: str) -> str:
    return as_option(Choice(answer) if question.about in ("figures", "dates") else Choice(question.about, answer))


def refusal(question: Question) -> str:
    ways = [f"{_option(question, answer)} if {meaning}" for answer, meaning in question.answers.items()]
    ways = ways or [f"{_option(question, question.suggestion or 'Mom,Dad')}, naming the players from left to right"]
    return f"{question}. Add " + ", or ".join(ways) + "."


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


def _row_numbers(_context: click.Context, _option: click.Parameter, text: str) -> frozenset[int]:
    spans = [re.fullmatch(r" *([0-9]{1,7})(?: *- *([0-9]{1,7}))? *", part) for part in text.split(",") if part]
    rows = [range(int(span[1]), int(span[2] or span[1]) + 1) if span else range(0) for span in spans]
    if not all(rows) or sum(map(len, rows)) > MOST_ROWS:
        raise click.BadParameter("write the rows' numbers like 7,12-15")
    return frozenset(number for span in rows for number in span)


@click.command("import")
@click.argument("sheet", type=FILE)
@click.option("--into", type=NEW_FOLDER, default=".", help="The folder for the records. The default is this one.")
@click.option("--rules", metavar="NAME", help="The game that was played, unless the sheet or rummy.toml says.")
@click.option("--players", metavar="A,B", help="The columns that are players, or names for columns that have none.")
@click.option("--totals/--scores", default=None, help="The figures are running totals, or each hand's own scores.")
@click.option("--day-first/--month-first", default=None, help="Whether 3/4/1990 is in April, or in March.")
@click.option("--blank", type=click.Choice(["absent", "zero", "unknown"]), help="What a blank score means.")
@click.option("--split", metavar="COLUMN", default="", help="Where games start: a column, empty-rows, target or none.")
@click.option("--tab", metavar="NAME", default="", help="The tab of a workbook to read, or all.")
@click.option("--skip-rows", metavar="7,12-15", default="", callback=_row_numbers, help="Rows to leave out.")
@click.option("--anyway", is_flag=True, help="Import a game although a record already has some of its hands.")
@click.option("--dry-run", is_flag=True, help="Say how the sheet reads, and write nothing.")
@json_option
def command(
    sheet: Path, into: Path, rules: str | None, players: str | None, totals: bool | None, day_first: bool | None,
    blank: str | None, split: str, tab: str, skip_rows: frozenset[int], anyway: bool, dry_run: bool, as_json: bool,
) -> None:  # fmt: skip
    """Turn a score sheet (CSV, text or Excel) into records.

    It says how it read the sheet, and asks about anything that reads two ways. Importing twice makes no duplicates,
    and no file is ever overwritten.

    \b
    Example:
      rummy import scores.xlsx --into games --rules hillbilly --dry-run
      rummy import tally.txt --rules rummy-500 --players Mom,Dad --totals
    """
    archive = Archive.around(into)
    choices = Choices(
        players=() if players is None else players_named(players),
        figures={True: "totals", False: "scores", None: ""}[totals],
        dates={True: "day-first", False: "month-first", None: ""}[day_first],
        blank=blank or "",
        split=split.strip().lower(),
        tab=tab,
        skip_rows=skip_rows,
    )
    chosen_rules = rules_option_value(rules, archive.settings) if rules else None
    while True:
        try:
            placed, told, warnings = import_sheet(
                archive, sheet, into, choices, chosen_rules, anyway=anyway, dry_run=dry_run
            )
            break
        except SheetError as error:
            if not isinstance(error, Question) or not at_terminal():
                why = refusal(error) if isinstance(error, Question) else in_words(error.args[0])
                raise ArchiveError(printable(f"nothing was imported from {shown(sheet)}: {why}")) from None
            choices = ask(error, choices)
    told, warnings = list(map(in_words, told)), list(map(in_words, warnings))
    if as_json:
        print_json({"dry_run": dry_run, "read": told, "warnings": warnings, "games": [_json(game) for game in placed]})
    else:
        _print(sheet, told, warnings, placed, dry_run)
    raise SystemExit(int(any(game.state == "overlaps" for game in placed)))


def _json(placed: Placed) -> dict[str, object]:
    game = placed.draft.game
    return {
        "file": str(placed.path),
        "state": placed.state,
        "date": game.record.date.text if game.record.date else "",
        "totals": game.totals,
        "hands": [hand.scores for hand in game.hands],
    }


def _print(sheet: Path, told: list[str], warnings: list[str], placed: list[Placed], dry_run: bool) -> None:
    click.secho(printable(shown(sheet)), bold=True)
    click.echo("".join(f"  {printable(line)}.\n" for line in told))
    print_table([("From", "Date", "Hands", "Totals", "File", ""), *map(_row, placed)], right_aligned=(2,))
    click.echo()
    warn(warnings)
    new = [game.draft.game for game in placed if game.state == "new"]
    size = f"{counted(len(new), 'game')} with {counted(sum(len(game.hands) for game in new), 'hand')}"
    there = sum(game.state == "already there" for game in placed)
    already = f" Already there: {counted(there, 'game')}." if there else ""
    click.echo(f"Would import {size}; nothing was written.{already}" if dry_run else f"Imported {size}.{already}")


def _row(placed: Placed) -> tuple[str, ...]:
    game = placed.draft.game
    totals = ", ".join(f"{name} {figure(total)}" for name, total in game.totals.items())
    date = game.record.date.text if game.record.date else ""
    return placed.draft.place, date, f"{len(game.hands):,}", totals, shown(placed.path), placed.state
