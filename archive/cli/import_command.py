"""`rummy import`. What a sheet leaves open is asked at a terminal, and otherwise refused with the option for it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import click

from archive.cli.common import (
    NEW_FOLDER,
    at_terminal,
    figure,
    json_option,
    print_json,
    print_table,
    rules_option_value,
    tell,
)
from archive.cli.filters import warn
from archive.cli.reports import as_option, in_words
from archive.errors import ArchiveError, Choice, shown
from archive.sheets.choices import Choices, Question, SheetError, row_numbers
from archive.sheets.imports import Importer, Placed, SheetImport
from archive.sheets.sources import sheets_among
from archive.store.files import UnreadableFile
from archive.store.folder import Archive
from engine.notation.keys import READERS
from engine.notation.statements import Misread, Players
from engine.notation.text import printable
from engine.wording import counted, listed

# The answers that are likely to hold for every sheet that one person kept.
_HABITS = ("figures", "dates", "blank", "rows")


def players_named(text: str) -> tuple[str, ...]:
    try:
        players = READERS["players"](text)
    except Misread as misread:
        raise click.BadParameter(misread.message, param_hint="--players") from None
    return players.names if isinstance(players, Players) else ()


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
    try:
        return row_numbers(text)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


@click.command("import")
@click.argument(
    "paths", metavar="SHEET...", nargs=-1, required=True, type=click.Path(exists=True, readable=False, path_type=Path)
)
@click.option("--into", type=NEW_FOLDER, default=".", help="The folder for the records. The default is this one.")
@click.option("--rules", metavar="NAME", help="The game that was played, unless the sheet or rummy.toml says.")
@click.option(
    "--house", metavar="RULES", default="", help='House rules for every game, as in "hands = 13, target = none".'
)
@click.option("--players", metavar="A,B", help="The columns that are players, or names for columns that have none.")
@click.option("--totals/--scores", default=None, help="The figures are running totals, or each hand's own scores.")
@click.option("--day-first/--month-first", default=None, help="Whether 3/4/1990 is in April, or in March.")
@click.option("--blank", type=click.Choice(["absent", "zero", "unknown"]), help="What a blank score means.")
@click.option("--split", metavar="COLUMN", default="", help="Where games start: a column, empty-rows, target or none.")
@click.option("--rows", type=click.Choice(["hands", "games"]), help="Each row is one hand, or a whole game's result.")
@click.option("--game", metavar="NAME", default="", help="The game to take from a sheet that names several, or all.")
@click.option("--tab", metavar="NAME", default="", help="The tab of a workbook to read, or all.")
@click.option("--skip-rows", metavar="7,12-15", default="", callback=_row_numbers, help="Rows to leave out.")
@click.option("--anyway", is_flag=True, help="Import a game although a record already has some of its hands.")
@click.option("--dry-run", is_flag=True, help="Say how the sheet reads, and write nothing.")
@json_option
def command(
    paths: tuple[Path, ...], into: Path, rules: str | None, house: str, players: str | None, totals: bool | None,
    day_first: bool | None, blank: str | None, split: str, rows: str | None, game: str, tab: str,
    skip_rows: frozenset[int], anyway: bool, dry_run: bool, as_json: bool,
) -> None:  # fmt: skip
    """Turn score sheets, or folders of them, into records.

    A sheet is CSV, text, a workbook (.xlsx, .xls, .ods) or the export of the BG Stats app. It says how it read each,
    and asks about anything that reads two ways. Importing twice makes no duplicates, and no file is overwritten.

    \b
    Example:
      rummy import scores.xlsx --into games --rules hillbilly --dry-run
      rummy import shoebox --rules rummy-500 --house "hands = 13, target = none"
    """
    archive = Archive.around(into)
    choices = Choices(
        players=() if players is None else players_named(players),
        figures={True: "totals", False: "scores", None: ""}[totals],
        dates={True: "day-first", False: "month-first", None: ""}[day_first],
        blank=blank or "",
        split=split.strip().lower(),
        rows=rows or "",
        game=game,
        tab=tab,
        skip_rows=skip_rows,
    )
    chosen_rules = rules_option_value(rules, archive.settings) if rules else None
    try:
        importer = Importer(archive, into, chosen_rules, house, anyway=anyway, dry_run=dry_run)
    except SheetError as error:
        raise click.BadParameter(str(error), param_hint="--house") from None
    sheets, passed_over = sheets_among(paths)
    if not sheets:
        warn(passed_over)
        raise ArchiveError(f"there are no score sheets in {listed(map(shown, paths))}")
    if skip_rows and len(sheets) > 1:
        raise click.UsageError("--skip-rows is for one sheet at a time")
    outcomes = list(_imported(importer, sheets, choices))
    if len(sheets) == 1 and outcomes[0].failure:
        raise ArchiveError(outcomes[0].failure)
    warnings = [
        *(
            f"{shown(sheet)}: " * (len(sheets) > 1) + in_words(line)
            for sheet, done, _ in outcomes
            for line in done.warnings
        ),
        *passed_over,
        *importer.doubts_about_names(),
    ]
    if as_json:
        print_json(_json(outcomes, warnings, dry_run))
    else:
        _print(outcomes, warnings, dry_run)
    is_held_back = any(game.state == "overlaps" for outcome in outcomes for game in outcome.done.games)
    raise SystemExit(int(is_held_back or any(outcome.failure for outcome in outcomes)))


class _SheetOutcome(NamedTuple):
    sheet: Path
    done: SheetImport
    failure: str = ""


def _imported(importer: Importer, sheets: list[Path], given: Choices) -> Iterator[_SheetOutcome]:
    """One bad sheet does not stop the others."""
    habits: dict[str, Any] = {}
    for sheet in sheets:
        choices, outcome = given, None
        while outcome is None:
            try:
                outcome = _SheetOutcome(sheet, importer.import_sheet(sheet, choices))
            except ArchiveError as error:
                if not isinstance(error, Question) or not at_terminal():
                    outcome = _SheetOutcome(sheet, SheetImport([], [], []), _failure(sheet, error))
                elif error.about in habits and not getattr(choices, error.about):
                    choices = replace(choices, **{error.about: habits[error.about]})
                else:
                    tell(printable(f"In {shown(sheet)}:") * (len(sheets) > 1))
                    choices = ask(error, choices)
                    is_habit = error.about in _HABITS and sheet != sheets[-1]
                    if is_habit and click.confirm("The same for the other sheets?", default=True, err=True):
                        habits[error.about] = getattr(choices, error.about)
        yield outcome


def _failure(sheet: Path, error: ArchiveError) -> str:
    if not isinstance(error, SheetError | UnreadableFile):
        return printable(f"the import of {shown(sheet)} stopped: {error}")
    why = error.cause if isinstance(error, UnreadableFile) else in_words(error.args[0])
    return printable(
        f"nothing was imported from {shown(sheet)}: {refusal(error) if isinstance(error, Question) else why}"
    )


def _json(outcomes: list[_SheetOutcome], warnings: list[str], dry_run: bool) -> dict[str, object]:
    return {
        "dry_run": dry_run,
        "read": list(dict.fromkeys(in_words(line) for outcome in outcomes for line in outcome.done.told)),
        "warnings": warnings,
        "games": [_game_json(sheet, game) for sheet, done, _ in outcomes for game in done.games],
        "failures": [{"sheet": str(sheet), "message": failure} for sheet, _, failure in outcomes if failure],
    }


def _game_json(sheet: Path, placed: Placed) -> dict[str, object]:
    game = placed.draft.game
    return {
        "file": str(placed.path),
        "sheet": str(sheet),
        "state": placed.state,
        "date": game.record.date.text if game.record.date else "",
        "totals": game.totals,
        "winners": list(game.winners),
        "hands": [hand.scores for hand in game.hands],
    }


def _print(outcomes: list[_SheetOutcome], warnings: list[str], dry_run: bool) -> None:
    """What is true of every sheet is said once."""
    read = [outcome for outcome in outcomes if not outcome.failure]
    common = [line for outcome in read[:1] for line in outcome.done.told if all(line in o.done.told for o in read)]
    accounts = [(shown(read[0].sheet) if len(read) == 1 else counted(len(read), "sheet"), common)]
    accounts += [(shown(sheet), [line for line in done.told if line not in common]) for sheet, done, _ in read]
    for heading, lines in accounts:
        if lines:
            click.secho(printable(heading), bold=True)
            click.echo("".join(f"  {printable(in_words(line))}.\n" for line in lines))
    rows = [_row(game, sheet if len(outcomes) > 1 else None) for sheet, done, _ in read for game in done.games]
    if rows:
        print_table([("From", "Date", "Hands", "Totals", "Winner", "File", ""), *rows], right_aligned=(2,))
        click.echo()
    warn(warnings)
    for outcome in outcomes:
        tell(outcome.failure and f"Error: {outcome.failure}")
    placed = [game for outcome in read for game in outcome.done.games]
    new = [game.draft.game for game in placed if game.state == "new"]
    size = f"{counted(len(new), 'game')} with {counted(sum(len(game.hands) for game in new), 'hand')}"
    there, failed = sum(game.state == "already there" for game in placed), len(outcomes) - len(read)
    rest = f" Already there: {counted(there, 'game')}." * bool(
        there
    ) + f" Not read: {counted(failed, 'sheet')}." * bool(failed)
    click.echo(f"Would import {size}; nothing was written.{rest}" if dry_run else f"Imported {size}.{rest}")


def _row(placed: Placed, sheet: Path | None) -> tuple[str, ...]:
    game = placed.draft.game
    totals = ", ".join(f"{name} {figure(total)}" for name, total in game.totals.items())
    date = game.record.date.text if game.record.date else ""
    place = f"{shown(sheet)}, {placed.draft.place}" if sheet else placed.draft.place
    return place, date, f"{len(game.hands):,}", totals, listed(game.winners), shown(placed.path), placed.state
