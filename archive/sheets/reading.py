"""From a sheet's cells to its games, with an account of how it was read."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from archive.errors import Advice, Choice
from archive.sheets.choices import Choices, Question, SheetError
from archive.sheets.columns import Columns, columns_of
from archive.sheets.dates import date_in, evenings_of, read_dates, time_in
from archive.sheets.games import (
    WAYS,
    SheetHand,
    ask_if_running_totals,
    check_totals_rows,
    doubt_last_row,
    doubts_about_names,
    drop_opening_zeros,
    everyone_in,
    fill_down,
    find_unlabelled_totals,
    games_of,
    joined,
    seat_players,
    spell_names_alike,
)
from archive.sheets.grid import Grid, past_limit
from archive.sheets.headings import Role
from archive.sheets.layouts import tables_of
from archive.sheets.privacy import SheetPrivacy, hidden_cells
from archive.sheets.results import are_results, are_whole_games, settle_results, settle_winners
from archive.sheets.rows import hands_of
from archive.sheets.rulebook import Rulebook
from engine.notation.record import MOST_HANDS
from engine.notation.text import fold
from engine.table.pack import point_step
from engine.wording import did_you_mean, first_few, listed

MOST_GAMES = 5_000
_MOST_NAMED = 12
_LOWEST_WINS = re.compile(r"(?i)\blow(?:est)?(?: (?:score|total|points))? wins\b")
_OF_STANDINGS = ("wins", "losses", "games won", "games played")
_ROWS_ARE = "A row for each"


@dataclass(slots=True)
class Reading:
    games: list[list[SheetHand]] = field(default_factory=list)
    told: list[str] = field(default_factory=list)  # how the sheet was read
    warnings: list[str] = field(default_factory=list)


def read_sheet(grids: list[Grid], choices: Choices, rulebook: Rulebook, name: str = "") -> Reading:
    """The rules help to tell scores from other figures, and one game from the next. The file's `name` may give them."""
    reading = Reading()
    for grid in _chosen_tabs(grids, choices, reading.told):
        try:
            _read_grid(grid, choices, rulebook, name, reading)
        except SheetError as error:
            error.args = (Advice(f"tab '{grid.tab}': ", error.args[0]),) if len(grids) > 1 else error.args
            raise
    if len(reading.games) > MOST_GAMES:
        raise past_limit("games", MOST_GAMES)
    if max(map(len, reading.games)) > MOST_HANDS:
        raise past_limit("hands in one game", MOST_HANDS)
    return reading


def _chosen_tabs(grids: list[Grid], choices: Choices, told: list[str]) -> list[Grid]:
    if not any(grid.rows for grid in grids):
        raise SheetError("this sheet is empty")
    chosen = [grid for grid in grids if tables_of(grid, choices.players)]
    chosen = [grid for grid in chosen if not grid.is_hidden] or chosen
    chosen = [grid for grid in chosen if not _is_standings(grid)] or chosen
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


def _is_standings(grid: Grid) -> bool:
    return any(fold(cell) in _OF_STANDINGS for row in grid.rows[:3] for cell in row.cells[1:])


def _read_grid(grid: Grid, choices: Choices, rulebook: Rulebook, name: str, reading: Reading) -> None:
    told, warnings = [f"Read as {grid.kind}"], reading.warnings
    warnings += filter(None, [grid.note, *hidden_cells(grid)])
    if skipped := [row.number for row in grid.rows if row.number in choices.skip_rows]:
        told.append(f"Rows left out as you asked: {listed(skipped)}")
    grid = grid._replace(rows=[row for row in grid.rows if row.number not in choices.skip_rows])
    hands = _hands_in(grid, choices, rulebook, name, told, warnings)
    hands = rulebook.games_wanted(hands, choices, told, is_log=grid.is_of_games)
    warnings += doubts_about_names(hands)
    are_games = grid.is_of_games or are_whole_games(hands, choices, rulebook.likely)
    games = [[hand] for hand in hands] if are_games else games_of(hands, choices, rulebook.likely, told)
    if are_games or are_results(games, choices, rulebook.likely):
        told = [line for line in told if not line.startswith(_ROWS_ARE)]
        settle_results(hands, rulebook.likely, told)
    elif len(games) == len(hands) > 1 and not choices.split and not choices.rows:
        advice = "Every game has just one row; if they are the hands of one game, add ", Choice("split", "none")
        told.append(Advice(*advice, ", and if they are final totals, ", Choice("rows", "games")))
    # Totals that start at hand 7 do not give that hand's scores. A later game may just be numbered on from the last.
    games[0][0].starts_late = not hands[0].scores and (games[0][0].number or 0) > 1
    everyone = everyone_in(hands, choices)
    told.insert(1, f"Players: {first_few(everyone, _MOST_NAMED)}")
    for game in games:
        if len(games) > 1 and not any(hand.totals_rows for hand in game):
            find_unlabelled_totals(game, told)
        doubt_last_row(game, warnings)
        drop_opening_zeros(game, told)
        seat_players(game, everyone, choices)
    settle_winners(games, told)
    if not choices.figures:
        rules = rulebook.likely(hands[0])
        ask_if_running_totals(games, rules.target if rules else None, warnings)
    check_totals_rows(games, told, warnings)
    if choices.blank in ("zero", "unknown"):
        told.append(f"A blank score is {choices.blank}")
    elif any(len(hand.players) != len(game[0].players) for game in games for hand in game):
        told.append(
            Advice(
                "Whoever has no figure in a hand sat it out; ",
                Choice("blank", "zero"),
                " or ",
                Choice("blank", "unknown"),
                " says otherwise",
            )
        )
    reading.games += games
    reading.told += dict.fromkeys(told)


def _hands_in(
    grid: Grid, choices: Choices, rulebook: Rulebook, name: str, told: list[str], warnings: list[str]
) -> list[SheetHand]:
    rows: list[SheetHand] = []
    row_for_each_player = False
    first = titled = None
    for table in tables_of(grid, choices.players):
        heading, separator = table.heading, "" if table.is_made else grid.separator
        if separator == " " and heading and table.rows and len(heading.cells) < len(table.rows[0].cells):
            raise SheetError(f"{heading.place} has fewer cells than the next; give each column a heading")
        titles = [*(row.text for row in table.above), *([] if first else [grid.tab, name])]
        titled = rulebook.titled(titles, told, warnings) or titled
        privacy, rules = SheetPrivacy(table, told), titled or rulebook.usual
        step = point_step(rules) if rules and rules.has_cards else None
        columns = columns_of(table, choices, step, rulebook.settings.people, told, privacy.columns)
        _check_split(choices.split, columns)
        any_in = {at for row in table.rows for at, cell in enumerate(row.cells) if cell}
        told += _account_of(columns, choices, any_in)
        rows += (own := hands_of(table, columns, privacy, choices, separator, told))
        for hand in own:
            hand.titled = titled
            hand.facts |= {Role.LOWEST: "yes"} if any(map(_LOWEST_WINS.search, titles)) else {}
        # What is asked above the first table is asked of those below it too.
        for asker in dict.fromkeys([first := first or privacy, privacy]):
            asker.withhold(own, grid)
        row_for_each_player |= columns.row_for_each_player
    if not any(row.players for row in rows):
        raise SheetError("this sheet has no scores in it")
    if (date := date_in(grid.tab)[0]) and all(Role.DATE not in row.facts for row in rows):
        rows[0].facts[Role.DATE] = date
        told.append(f"The tab's name gives the date: {date}")
    _settle_dates(rows, choices, told)
    spell_names_alike(rows)
    find_unlabelled_totals(rows, told)
    fill_down(rows, told)
    return joined(rows) if row_for_each_player else [row for row in rows if row.players]


def _settle_dates(rows: list[SheetHand], choices: Choices, told: list[str]) -> None:
    dated = [row for row in rows if Role.DATE in row.facts]
    places = {row.facts[Role.DATE]: row.place for row in reversed(dated)}
    dates = read_dates(dict(reversed(places.items())), choices.dates, told)
    times = [time_in(row.fact(Role.TIME)) or time_in(row.fact(Role.DATE)) for row in dated]
    moments = [(dates[row.fact(Role.DATE)], time) for row, time in zip(dated, times, strict=True)]
    evenings = evenings_of((date, time) for date, time in moments if time is not None)
    for row, (date, time) in zip(dated, moments, strict=True):
        row.facts[Role.DATE] = date if time is None else evenings.get((date, time), date)
    if evenings:
        told.append("What was played past midnight has the date of its evening")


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
    account = [f"{_ROWS_ARE} {'player and ' * columns.row_for_each_player}hand, with {figures}"]
    if used := [(columns.name_of(at), role) for role, at in columns.roles.items() if at in any_in]:
        account.append(
            "Also used: " + listed(name if fold(name) == role else f"{name} ({role})" for name, role in used)
        )
    if unused := [columns.name_of(at) for at in columns.unused if at in any_in]:
        account.append(f"Kept only as private remarks: {listed(unused)}")
    return account
