from __future__ import annotations

import re
from contextlib import nullcontext
from pathlib import Path

import click

from archive.cli.choosing import warn
from archive.cli.common import FILE, NEW_FOLDER, figure, json_option, print_json, print_table, rules_option_value
from archive.cli.sheet_questions import ask, at_terminal, players_named, refusal
from archive.errors import ArchiveError, shown
from archive.folder import Archive
from archive.name_doubts import doubts_at_table
from archive.reports import printable
from archive.saving import locked
from archive.sheets.choices import Choices, Question, SheetError
from archive.sheets.drafts import Draft, drafts_of
from archive.sheets.grid import MOST_ROWS
from archive.sheets.placing import Placed, home_of, place
from archive.sheets.reading import Reading, grids_in, read_sheet
from engine.rules import Rules
from engine.wording import counted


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
    try:
        reading = _read(sheet, choices, chosen_rules, archive)
        drafts = drafts_of(reading.games, printable(sheet.name), chosen_rules, archive.settings, reading.told)
    except SheetError as error:
        raise ArchiveError(printable(f"nothing was imported from {shown(sheet)}: {error}")) from None
    with nullcontext() if dry_run else locked(home_of(into, archive), "import", wait=120):
        placed = place(drafts, into, archive, anyway=anyway)
        for game in placed:
            if game.state == "new" and not dry_run:
                game.save()
    told = list(dict.fromkeys(reading.told))
    held_back = [
        f"the game at {game.draft.place} was not imported, because {shown(game.path)} has some of the same hands; "
        "to replace that record delete it and import again, or to keep both add --anyway"
        for game in placed
        if game.state == "overlaps"
    ]
    warnings = [*held_back, *reading.warnings, *_doubts([game.draft for game in placed], archive)]
    if as_json:
        print_json({"dry_run": dry_run, "read": told, "warnings": warnings, "games": [_json(game) for game in placed]})
    else:
        _print(sheet, told, warnings, placed, dry_run)
    raise SystemExit(int(bool(held_back)))


def _read(sheet: Path, choices: Choices, rules: Rules | None, archive: Archive) -> Reading:
    settings = archive.settings
    grids = grids_in(sheet)
    while True:
        try:
            return read_sheet(
                grids, choices, rules or settings.rule_sets.get(settings.default_rules or ""), settings.people
            )
        except Question as question:
            if not at_terminal():
                raise refusal(question) from None
            choices = ask(question, choices)


def _doubts(drafts: list[Draft], archive: Archive) -> list[str]:
    doubts = [doubt for draft in drafts for doubt in draft.doubts]
    for record in (draft.game.record for draft in drafts):
        year = record.date.year or None if record.date else None
        doubts += [doubt for _, doubt in doubts_at_table(record.players, year, archive.settings.people)]
    return list(dict.fromkeys(doubts))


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
