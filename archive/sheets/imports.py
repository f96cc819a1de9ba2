"""From a file to its games, with an account of how it was read, and to their places in the archive."""

from __future__ import annotations

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, NamedTuple

from archive.catalogue.summaries import GameSummary, summarise
from archive.errors import Advice, Choice, shown
from archive.sheets.choices import Choices, Question, SheetError
from archive.sheets.columns import Columns, columns_of
from archive.sheets.dates import read_dates
from archive.sheets.delimited import read_delimited
from archive.sheets.drafts import Draft, drafts_of
from archive.sheets.games import (
    WAYS,
    SheetHand,
    ask_if_running_totals,
    check_totals_rows,
    doubt_last_row,
    doubts_about_names,
    drop_opening_zeros,
    fill_down,
    find_unlabelled_totals,
    games_of,
    joined,
    seat_players,
    seating_order,
    spell_names_alike,
)
from archive.sheets.grid import MOST_BYTES, Grid, past_limit
from archive.sheets.headings import Role
from archive.sheets.privacy import SheetPrivacy, hidden_cells
from archive.sheets.rows import hands_of
from archive.sheets.tables import tables_in
from archive.sheets.workbook import read_workbook
from archive.store.files import first_free, locked, read_bytes
from archive.store.folder import Archive, records_in
from archive.store.people import People, bare_name, doubts_at_table
from archive.store.records import RecordFile, read_record
from archive.store.settings import SETTINGS_NAME
from engine.checker.results import Replay
from engine.notation.record import MOST_HANDS, Record
from engine.notation.text import fold, printable
from engine.privacy.marks import marks_of
from engine.rules import Rules
from engine.table.pack import point_step
from engine.wording import did_you_mean, listed

MOST_GAMES = 5_000
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_MARK = "# imported game "
_RUN = 3  # So many hands alike, in a row, are no coincidence.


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
    reading.warnings += filter(None, [grid.note])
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
        told.append(
            Advice("Every game has just one row; if they are the hands of one game, add ", Choice("split", "none"))
        )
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


_Scores = tuple[tuple[str, int | None], ...]


class Placed(NamedTuple):
    """`path` is where a new game goes, or else the record that already has it, or has some of it."""

    draft: Draft
    path: Path
    state: Literal["new", "already there", "overlaps"]
    mark: str

    def save(self) -> None:
        mark = f"{_MARK}{self.mark} (this line keeps it from being imported twice)"
        RecordFile(self.path).saved_as([*self.draft.lines, "", mark])


class _Known(NamedTuple):
    path: Path
    date: str
    source: str
    scores: list[_Scores]


def home_of(folder: Path, archive: Archive) -> Path:
    """Where a game that is imported into this folder might be already."""
    return archive.root if (archive.root / SETTINGS_NAME).exists() else folder


def place(drafts: list[Draft], folder: Path, archive: Archive, *, anyway: bool) -> list[Placed]:
    """With `anyway`, a game that only overlaps a record counts as new."""
    home = home_of(folder, archive)
    by_mark: defaultdict[str, list[Path]] = defaultdict(list)
    known: dict[Path, _Known] = {}
    for path in records_in(home) if home.is_dir() else []:
        record = read_record(path)
        played = archive.replay(record)
        game = summarise("", played)
        known[path] = _Known(path, game.sort_date, record.source, _scores(game, archive))
        # The mark that an import leaves outlasts any corrections made to the record since.
        marks = [line.remark.removeprefix(_MARK).split()[0] for line in record.lines if line.remark.startswith(_MARK)]
        for mark in {*marks, _mark(played, archive)}:
            by_mark[mark].append(path)
    marks = [_mark(draft.game, archive) for draft in drafts]
    same = [_take(by_mark[mark], known) for mark in marks]
    by_clue: defaultdict[object, list[_Known]] = defaultdict(list)
    for other in known.values():
        for clue in {*_runs(other.scores), (other.date, *other.scores[:1])}:
            by_clue[clue].append(other)
    taken = {path.name.lower() for path in folder.iterdir()} if folder.is_dir() else set()
    placed = []
    for draft, mark, twin in zip(drafts, marks, same, strict=True):
        if twin:
            if _keeps_back(draft.game.record) and not _keeps_back(read_record(twin)):
                doubt = f"the sheet keeps some of {shown(twin)} private, but that record is already there and does not"
                draft = replace(draft, doubts=[f"{doubt}; add 'Publish: no' to it, or delete it and import again"])
            placed.append(Placed(draft, twin, "already there", mark))
        elif (overlapped := _overlapped(draft.game, by_clue, archive)) and not anyway:
            placed.append(Placed(draft, overlapped, "overlaps", mark))
        else:
            if overlapped and _keeps_back(read_record(overlapped)) and "Publish: no" not in draft.lines:
                doubt = (
                    f"the game at {draft.place} gets 'Publish: no', since {shown(overlapped)} keeps some of it private"
                )
                draft = replace(draft, lines=["Publish: no", *draft.lines], doubts=[*draft.doubts, doubt])
            placed.append(Placed(draft, folder / _free_name(draft.game, taken), "new", mark))
    return placed


def _keeps_back(record: Record) -> bool:
    marks = marks_of(record)
    return bool(marks.extent == "no" or marks.doubt or marks.lines) or any("[[" in line.text for line in record.lines)


def _scores(game: GameSummary, archive: Archive) -> list[_Scores]:
    game = game.with_people(archive.settings.people)
    figures = [hand.scores for hand in game.hands if hand.finished] or [game.totals]
    return [tuple(sorted((fold(name), score) for name, score in scores.items())) for scores in figures]


def _mark(played: Replay, archive: Archive) -> str:
    game = summarise("", played)
    return hashlib.sha256(ascii((game.sort_date, _scores(game, archive))).encode()).hexdigest()[:16]


def _take(paths: list[Path], known: dict[Path, _Known]) -> Path | None:
    """One record stands for one game, since a sheet may have two that are just alike."""
    return next((known.pop(path).path for path in paths if path in known), None)


def _runs(scores: list[_Scores]) -> Iterator[tuple[_Scores, ...]]:
    return (tuple(scores[at : at + _RUN]) for at in range(len(scores) - _RUN + 1))


def _overlapped(played: Replay, by_clue: dict[object, list[_Known]], archive: Archive) -> Path | None:
    """The record of this game from before the sheet was added to, corrected, or split another way."""
    game = summarise("", played)
    scores, source = _scores(game, archive), played.record.source
    for other in by_clue.get((game.sort_date, scores[0]), ()):
        if game.sort_date or other.source == source:
            return other.path
    sharing = (other for run in _runs(scores) for other in by_clue.get(run, ()))
    return next((other.path for other in sharing if other.date == game.sort_date or other.source == source), None)


def _free_name(played: Replay, taken: set[str]) -> str:
    record = played.record
    date = record.date.sort_key if record.date else ""
    # A title may have hidden words, which a file's name would give away.
    title = "" if "[[" in record.title else record.title
    words = re.findall(r"[^\W_]+", bare_name(title or ("" if date else Path(record.source).stem)))
    stem = "-".join([*filter(None, [date]), *(word for word in words if word != date)])[:60].strip("-")
    if not stem or re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", stem):  # Windows keeps these names for itself.
        stem = "game"
    taken.add(name := first_free(stem, ".rummy", lambda name: name not in taken))
    return name


class SheetImport(NamedTuple):
    games: list[Placed]
    told: list[str]  # how the sheet was read
    warnings: list[str]


def import_sheet(
    archive: Archive, sheet: Path, into: Path, choices: Choices, rules: Rules | None, *, anyway: bool, dry_run: bool
) -> SheetImport:
    """Write a sheet's new games into a folder. Raises `Question`, with nothing written, if the choices leave one."""
    settings = archive.settings
    reading = read_sheet(
        grids_in(sheet), choices, rules or settings.rule_sets.get(settings.default_rules or ""), settings.people
    )
    drafts = drafts_of(reading.games, printable(sheet.name), rules, settings, reading.told)
    with nullcontext() if dry_run else locked(home_of(into, archive), "import", wait=120):
        placed = place(drafts, into, archive, anyway=anyway)
        for game in placed:
            if game.state == "new" and not dry_run:
                game.save()
    held_back = [
        Advice(
            f"the game at {game.draft.place} was not imported, because {shown(game.path)} has some of the same hands; "
            "to replace that record delete it and import again, or to keep both add ",
            Choice("anyway"),
        )
        for game in placed
        if game.state == "overlaps"
    ]
    doubts = _doubts([game.draft for game in placed], archive)
    return SheetImport(placed, list(dict.fromkeys(reading.told)), [*held_back, *reading.warnings, *doubts])


def _doubts(drafts: list[Draft], archive: Archive) -> list[str]:
    doubts = [doubt for draft in drafts for doubt in draft.doubts]
    for record in (draft.game.record for draft in drafts):
        year = record.header.year
        doubts += [doubt for _, doubt in doubts_at_table(record.players, year, archive.settings.people)]
    return list(dict.fromkeys(doubts))
