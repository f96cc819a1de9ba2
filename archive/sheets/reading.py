"""From a file to its games, with an account of how it was read."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from archive.people import People
from archive.sheets.choices import Choices, Question, SheetError
from archive.sheets.columns import Columns, columns_of
from archive.sheets.dates import read_dates
from archive.sheets.delimited import read_delimited
from archive.sheets.gathering import (
    doubts_about_names,
    fill_down,
    joined,
    seat_players,
    seating_order,
    spell_names_alike,
)
from archive.sheets.grid import MOST_BYTES, Grid, past_limit
from archive.sheets.hands import SheetHand
from archive.sheets.headings import Role
from archive.sheets.privacy import SheetPrivacy, hidden_cells
from archive.sheets.rows import hands_of
from archive.sheets.splitting import WAYS, games_of
from archive.sheets.sums import (
    ask_if_running_totals,
    check_totals_rows,
    doubt_last_row,
    drop_opening_zeros,
    find_unlabelled_totals,
)
from archive.sheets.tables import tables_in
from archive.sheets.workbook import read_workbook
from archive.text_files import read_bytes
from engine.notation.record import MOST_HANDS
from engine.notation.text import fold
from engine.pack import point_step
from engine.rules import Rules
from engine.wording import did_you_mean, listed

MOST_GAMES = 5_000
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


@dataclass(slots=True)
class Reading:
    games: list[list[SheetHand]] = field(default_factory=list)
    told: list[str] = field(default_factory=list)  # how the sheet was read
    warnings: list[str] = field(default_factory=list)


def grids_in(path: Path) -> list[Grid]:
    """It goes by what is in the file, since its name may be wrong."""
    content = read_bytes(path, MOST_BYTES)
    if content.startswith(_OLD_OFFICE):
        raise SheetError("this is an old or password-protected Excel file; open it and save it as .xlsx or CSV")
    return read_workbook(content) if content.startswith(b"PK\x03\x04") else [read_delimited(path)]


def read_sheet(grids: list[Grid], choices: Choices, rules: Rules | None, people: People) -> Reading:
    """`rules` help to tell scores from other figures, and one game from the next."""
    reading = Reading()
    for grid in _chosen_tabs(grids, choices, reading.told):
        try:
            _read_grid(grid, choices, rules, people, reading)
        except SheetError as error:
            error.args = (f"tab '{grid.tab}': {error}",) if len(grids) > 1 else error.args
            raise
    if len(reading.games) > MOST_GAMES:
        raise past_limit("games", MOST_GAMES)
    if max(map(len, reading.games)) > MOST_HANDS:
        raise past_limit("hands in one game", MOST_HANDS)
    return reading


def _chosen_tabs(grids: list[Grid], choices: Choices, told: list[str]) -> list[Grid]:
    if not any(grid.rows for grid in grids):
        raise SheetError("this sheet is empty")
    chosen = [grid for grid in grids if tables_in(grid.rows, choices.players)]
    chosen = [grid for grid in chosen if not grid.is_hidden] or chosen
    names = [grid.tab for grid in grids]
    if choices.tab and fold(choices.tab) in map(fold, names):
        chosen = [grid for grid in grids if fold(grid.tab) == fold(choices.tab)]
    elif choices.tab and fold(choices.tab) != "all":
        raise SheetError(f"there is no tab '{choices.tab}'{did_you_mean(choices.tab, names)}")
    elif len(chosen) > 1 and not choices.tab:
        answers = {grid.tab: f"only {grid.tab} has the games" for grid in chosen} | {
            "all": "each tab has games of its own"
        }
        raise Question("More than one tab has figures in it", "tab", answers)
    if not chosen:
        raise SheetError("this sheet has no scores in it")
    if others := [f"'{grid.tab}'" for grid in grids if grid.rows and grid not in chosen]:
        told.append(f"Tabs that are not read: {listed(others)}")
    return chosen


def _read_grid(grid: Grid, choices: Choices, rules: Rules | None, people: People, reading: Reading) -> None:
    told = [f"Read as {grid.kind}"]
    if skipped := [row.number for row in grid.rows if row.number in choices.skip_rows]:
        told.append(f"Rows left out as you asked: {listed(skipped)}")
    tables = tables_in([row for row in grid.rows if row.number not in choices.skip_rows], choices.players)
    rows: list[SheetHand] = []
    row_for_each_player = False
    first = None
    reading.warnings += hidden_cells(grid)
    for table in tables:
        if (
            grid.separator == " "
            and table.heading
            and table.rows
            and len(table.heading.cells) < len(table.rows[0].cells)
        ):
            raise SheetError(f"{table.heading.place} has fewer cells than the next; give each column a heading")
        privacy = SheetPrivacy(table, told)
        columns = columns_of(table, choices, point_step(rules) if rules else 1, people, told, privacy.columns)
        _check_split(choices.split, columns)
        told += _account_of(
            columns, choices, any_in={at for row in table.rows for at, cell in enumerate(row.cells) if cell}
        )
        rows += (own := hands_of(table, columns, privacy, choices, grid.separator, told))
        # What is asked above the first table is asked of those below it too.
        for asker in dict.fromkeys([first := first or privacy, privacy]):
            asker.withhold(own, grid)
        row_for_each_player |= columns.row_for_each_player
    if not any(row.players for row in rows):
        raise SheetError("this sheet has no scores in it")
    places = {row.facts[Role.DATE]: row.place for row in reversed(rows) if Role.DATE in row.facts}
    dates = read_dates(dict(reversed(places.items())), choices.dates, told)
    for row in rows:
        row.facts |= {Role.DATE: dates[row.facts[Role.DATE]]} if Role.DATE in row.facts else {}
    spell_names_alike(rows)
    find_unlabelled_totals(rows, told)
    fill_down(rows, told)
    hands = joined(rows) if row_for_each_player else [row for row in rows if row.players]
    reading.warnings += doubts_about_names(hands)
    target = rules.target if rules else None
    games = games_of(hands, choices, target, told)
    if len(games) == len(hands) > 1 and not choices.split:
        told.append("Every game has just one row; if they are the hands of one game, add --split none")
    # Totals that start at hand 7 do not give that hand's scores. A later game may just be numbered on from the last.
    games[0][0].starts_late = not hands[0].scores and (games[0][0].number or 0) > 1
    everyone = seating_order(hands, columns, choices)
    for game in games:
        if len(games) > 1 and not any(hand.totals_rows for hand in game):
            find_unlabelled_totals(game, told)
        doubt_last_row(game, reading.warnings)
        drop_opening_zeros(game, told)
        seat_players(game, everyone, choices)
    if not choices.figures:
        ask_if_running_totals(games, target, reading.warnings)
    check_totals_rows(games, told, reading.warnings)
    if choices.blank in ("zero", "unknown"):
        told.append(f"A blank score is {choices.blank}")
    elif any(len(hand.players) != len(game[0].players) for game in games for hand in game):
        told.append("Whoever has no figure in a hand sat it out; --blank zero or --blank unknown says otherwise")
    reading.games += games
    reading.told += dict.fromkeys(told)


def _check_split(split: str, columns: Columns) -> None:
    if split and split not in WAYS and columns.split is None and split not in columns.roles:
        ways = [*filter(None, columns.headings), *WAYS]
        raise SheetError(
            f"there is no column '{split}' to split by{did_you_mean(split, ways)}; choose {listed(ways, 'or')}"
        )


def _account_of(columns: Columns, choices: Choices, any_in: set[int]) -> list[str]:
    only_totals = all(
        seat.score is None or (choices.figures == "totals" and seat.total is None) for seat in columns.seats
    )
    figures = "running totals" if only_totals else "each hand's scores"
    names = [seat.name or f"those under {columns.name_of(seat.named_in or 0)}" for seat in columns.seats]
    account = [
        f"A row for each {'player and ' * columns.row_for_each_player}hand, with {figures}",
        f"Players: {listed(names)}",
    ]
    if columns.roles:
        used = [(columns.name_of(at), role) for role, at in columns.roles.items()]
        account.append(
            "Also used: " + listed(name if fold(name) == role else f"{name} ({role})" for name, role in used)
        )
    if unused := [columns.name_of(at) for at in columns.unused if at in any_in]:
        account.append(f"Kept only as private remarks: {listed(unused)}")
    return account
