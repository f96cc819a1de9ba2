"""`rummy import`. What a sheet leaves open is asked at a terminal, and otherwise refused with the option for it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import click

from archive.catalogue.summaries import GameSummary, summarise
from archive.cli.common import (
    NEW_FOLDER,
    Paths,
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
from archive.record_imports import Arrival, RecordImporter, news_of, records_among
from archive.recorder.homecoming import Keep
from archive.sheets.choices import Choices, Question, SheetError, row_numbers
from archive.sheets.imports import Importer, SheetImport
from archive.sheets.sources import sheets_among
from archive.store.files import UnreadableFile
from archive.store.folder import Archive
from engine.notation.keys import READERS
from engine.notation.statements import Misread, Players
from engine.notation.text import printable
from engine.wording import counted, listed

# The answers that are likely to hold for every sheet that one person kept.
_HABITS = ("figures", "dates", "blank", "rows")
_FILE_OR_FOLDER = click.Path(exists=True, readable=False, path_type=Path)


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
@click.argument("paths", cls=Paths, metavar="FILE...", nargs=-1, required=True, type=_FILE_OR_FOLDER)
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
@click.option("--keep", type=click.Choice(["home", "pad"]), help="Which is right, where a record and the pad disagree.")
@click.option("--dry-run", is_flag=True, help="Say how the sheet reads, and write nothing.")
@json_option
def command(
    paths: tuple[Path, ...], into: Path, rules: str | None, house: str, players: str | None, totals: bool | None,
    day_first: bool | None, blank: str | None, split: str, rows: str | None, game: str, tab: str,
    skip_rows: frozenset[int], anyway: bool, keep: Keep | None, dry_run: bool, as_json: bool,
) -> None:  # fmt: skip
    """Bring in score sheets, records, and games from the score pad.

    A sheet is CSV, text, a workbook (.xlsx, .xls, .ods) or the export of the BG Stats app. It says how it read each,
    and asks about anything that reads two ways. Importing twice makes no duplicates. A game that the pad sends again
    updates its record, and keeps what was added here.

    \b
    Example:
      rummy import "Tonight (1).rummy.txt"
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
    records = records_among(paths)
    sheets, passed_over = sheets_among(paths, but=records)
    if records and not sheets and (rules or house or choices != Choices()):
        raise click.UsageError("a record says its own rules and players, so it takes none of the options for sheets")
    if not sheets and not records:
        warn(passed_over)
        raise ArchiveError(f"there are no score sheets in {listed(map(shown, paths))}")
    if skip_rows and len(sheets) > 1:
        raise click.UsageError("--skip-rows is for one sheet at a time")
    with ExitStack() as turn:
        outcomes = list(_imported(importer, sheets, choices, turn))
    with ExitStack() as turn:
        outcomes += _brought(RecordImporter(archive, into, keep or "", dry_run=dry_run), records, turn)
    if len(outcomes) == 1 and outcomes[0].failure:
        raise ArchiveError(outcomes[0].failure)
    warnings = [
        *(
            f"{shown(sheet)}: " * (len(sheets) > 1) + in_words(line)
            for sheet, done, *_ in outcomes
            for line in done.warnings
        ),
        *passed_over,
        *(words for outcome in outcomes if outcome.arrival for words in _told_of(outcome.arrival)),
        *importer.doubts_about_names(
            each.arrival.path for each in outcomes if each.arrival and each.arrival.state == "new"
        ),
    ]
    if as_json:
        print_json(_json(outcomes, warnings, dry_run))
    else:
        _print(outcomes, warnings, dry_run)
    is_held_back = any(game.state in ("overlaps", "conflict") for outcome in outcomes for game in outcome.games)
    raise SystemExit(int(is_held_back or any(outcome.failure for outcome in outcomes)))


class _ImportedGame(NamedTuple):
    game: GameSummary
    place: str  # in its sheet
    path: Path
    state: str


class _FileOutcome(NamedTuple):
    sheet: Path
    done: SheetImport = SheetImport([], [], [])
    failure: str = ""
    arrival: Arrival | None = None  # if it is a record

    @property
    def games(self) -> list[_ImportedGame]:
        if self.arrival:
            return [_ImportedGame(summarise("", self.arrival.game), "", self.arrival.path, self.arrival.state)]
        return [_ImportedGame(each.draft.game, each.draft.place, each.path, each.state) for each in self.done.games]


def _brought(importer: RecordImporter, records: list[Path], turn: ExitStack) -> Iterator[_FileOutcome]:
    for record in records:
        try:
            arrival = importer.bring(record, turn)
            if arrival.conflicts:
                turn.close()  # Other imports need not wait while a person thinks.
                tell(_disagreement(arrival))
                if at_terminal() and not importer.dry_run and (side := _side_to_keep()):
                    arrival = RecordImporter(importer.archive, importer.into, side).bring(record)
            yield _FileOutcome(record, arrival=arrival)
        except ArchiveError as error:
            yield _FileOutcome(record, failure=_failure(record, error))


def _side_to_keep() -> Keep:
    sides: dict[str, Keep] = {"home": "home", "pad": "pad", "skip": ""}
    return sides[click.prompt("Which is right", "skip", type=click.Choice(list(sides)), err=True)]


def _disagreement(arrival: Arrival) -> str:
    lines = [news_of(arrival)]
    for conflict in arrival.conflicts:
        lines.append(f"  {conflict.where.capitalize()}")
        for side, texts in ("at home:   ", conflict.at_home), ("on the pad:", conflict.on_the_pad):
            lines += (f"    {side} {text}" for text in texts or ["nothing"])
    return "\n".join(map(printable, lines))


def _told_of(arrival: Arrival) -> Iterator[str]:
    yield from arrival.told
    if arrival.conflicts:
        yield f"{shown(arrival.path)} was not changed; to say which is right, add --keep home or --keep pad"
    elif arrival.state == "new" and not arrival.game.valid:
        yield f"{shown(arrival.path)} has an error, which rummy check explains"


def _imported(importer: Importer, sheets: list[Path], given: Choices, turn: ExitStack) -> Iterator[_FileOutcome]:
    """One bad sheet does not stop the others."""
    habits: dict[str, Any] = {}
    for sheet in sheets:
        choices, outcome = given, None
        while outcome is None:
            try:
                outcome = _FileOutcome(sheet, importer.import_sheet(sheet, choices, turn))
            except ArchiveError as error:
                if not isinstance(error, Question) or not at_terminal():
                    outcome = _FileOutcome(sheet, failure=_failure(sheet, error))
                elif error.about in habits and not getattr(choices, error.about):
                    choices = replace(choices, **{error.about: habits[error.about]})
                else:
                    turn.close()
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


def _json(outcomes: list[_FileOutcome], warnings: list[str], dry_run: bool) -> dict[str, object]:
    return {
        "dry_run": dry_run,
        "read": list(dict.fromkeys(in_words(line) for outcome in outcomes for line in outcome.done.told)),
        "warnings": warnings,
        "games": [_game_json(each.sheet, game) for each in outcomes for game in each.games],
        "failures": [{"sheet": str(sheet), "message": failure} for sheet, _, failure, _ in outcomes if failure],
        "conflicts": [
            {"file": str(arrival.path), "where": each.where, "home": each.at_home, "pad": each.on_the_pad}
            for *_, arrival in outcomes
            if arrival
            for each in arrival.conflicts
        ],
    }


def _game_json(sheet: Path, placed: _ImportedGame) -> dict[str, object]:
    game = placed.game
    return {
        "file": str(placed.path),
        "sheet": str(sheet),
        "state": placed.state,
        "date": game.date,
        "totals": game.totals,
        "winners": game.winners,
        "hands": [hand.scores for hand in game.hands],
    }


def _print(outcomes: list[_FileOutcome], warnings: list[str], dry_run: bool) -> None:
    """What is true of every sheet is said once."""
    read = [outcome for outcome in outcomes if not outcome.failure and not outcome.arrival]
    common = [line for outcome in read[:1] for line in outcome.done.told if all(line in o.done.told for o in read)]
    accounts = [(shown(read[0].sheet) if len(read) == 1 else counted(len(read), "sheet"), common)]
    accounts += [(shown(sheet), [line for line in done.told if line not in common]) for sheet, done, *_ in read]
    for heading, lines in accounts:
        if lines:
            click.secho(printable(heading), bold=True)
            click.echo("".join(f"  {printable(in_words(line))}.\n" for line in lines))
    rows = [
        _row(game, each.sheet if len(outcomes) > 1 or each.arrival else None)
        for each in outcomes
        for game in each.games
    ]
    if rows:
        print_table([("From", "Date", "Hands", "Totals", "Winner", "File", ""), *rows], right_aligned=(2,))
        click.echo()
    warn(warnings)
    for outcome in outcomes:
        tell(outcome.failure and f"Error: {outcome.failure}")
    placed = [game for outcome in outcomes for game in outcome.games]
    new = [game.game for game in placed if game.state == "new"]
    size = f"{counted(len(new), 'game')} with {counted(sum(len(game.hands) for game in new), 'hand')}"
    others = (
        ("Would update" if dry_run else "Updated", sum(game.state == "updated" for game in placed), "game"),
        ("Already there", sum(game.state in ("already there", "older copy") for game in placed), "game"),
        ("In conflict", sum(game.state == "conflict" for game in placed), "game"),
        ("Not read", sum(bool(outcome.failure) for outcome in outcomes), "sheet"),
    )
    rest = "".join(f" {words}: {counted(number, noun)}." for words, number, noun in others if number)
    if not (read or new or dry_run):
        click.echo(rest.strip())
        return
    click.echo(f"Would import {size}; nothing was written.{rest}" if dry_run else f"Imported {size}.{rest}")


def _row(placed: _ImportedGame, sheet: Path | None) -> tuple[str, ...]:
    game = placed.game
    totals = ", ".join(f"{name} {figure(total)}" for name, total in game.totals.items())
    place = ", ".join(filter(None, (shown(sheet) if sheet else "", placed.place)))
    return place, game.date, f"{len(game.hands):,}", totals, listed(game.winners), shown(placed.path), placed.state
