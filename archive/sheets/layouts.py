"""Sheets that are not laid out by player: lists of names and scores, and columns for the winner and the loser.

Each is made into a table with names beside their scores, and is then read like any other.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from archive.sheets.cells import is_blank, is_figure, whole_number
from archive.sheets.dates import MONTH, SEASONS, date_in, is_date
from archive.sheets.grid import MOST_COLUMNS, Grid, Row
from archive.sheets.headings import NEW_GAME, Role, outcome_in, role_of, row_label
from archive.sheets.tables import DEEPEST_HEADINGS, Table, tables_in
from engine.notation.text import fold, plain
from engine.privacy.wishes import wish_in

_LONGEST_LINE = 300
_ENTRY = re.compile(
    r"[-*• ]*(?P<name>[^\W\d_](?:[^\W\d_]|[.'&]| (?=[^\W\d_]|&)|-(?=[^\W\d_]))*)(?P<between>[ :=,;|\t.]*(?:- +)?)"
    r"(?P<figure>(?:[-+]?(?:\d{1,3}(?:[,.]\d{3})+(?!\d)|\d+)|\(\d+\)|\?)(?: ?(?:points|pts))?(?: ?\*| \(out\))?)"
    r"(?P<won> ?\((?:won|wins|winner)\)| (?:won|wins|winner)\b)?(?:[ ,;|\t/.]+(?:and )?|$)",
    re.IGNORECASE,
)
_TIME_OF_YEAR = re.compile(rf"\b(?:{MONTH}|{SEASONS})\b", re.IGNORECASE)
_DAY_WITHOUT_YEAR = re.compile(rf"(?:(?:{MONTH})\.? \d\d?|\d\d? (?:{MONTH}))(?=:| - )", re.IGNORECASE)
_ASIDE = re.compile(r" *\((?!out\)|won\)|wins\)|winner\))([^()]*[^\W\d][^()]*)\)$", re.IGNORECASE)
_BEAT = re.compile(r"(\D+) (?:beat|beats|def\.?|defeated) (\D+?),? (\d[\d,]*) ?(?:-|to) ?(-?\d[\d,]*)", re.IGNORECASE)
_HEADINGS = ("Date", "Hand", "Game", "Notes", "Winner")
_YEARS = range(1900, 2100)
_SCORELINE = re.compile(r"(\d[\d,]*) ?(?:[-:/]|to) ?(-?\d[\d,]*)")


def tables_of(grid: Grid, players: Sequence[str]) -> list[Table]:
    if grid.is_of_games:
        return [Table([], grid.rows[0], grid.rows[1:])] if grid.rows[1:] else []
    table = _by_outcome(grid.rows) or _from_list(grid)
    return [table] if table else tables_in(grid.rows, players)


def seat_headings(seats: int) -> list[str]:
    return [f"{kind} {seat}" for seat in range(1, seats + 1) for kind in ("Player", "Score")]


def _by_outcome(rows: list[Row]) -> Table | None:
    """`Winner, Loser, Winner score, Loser score`, in any order, or `1st, Score, 2nd, Score`."""
    for top, heading in enumerate(rows[:DEEPEST_HEADINGS]):
        outcomes = {at: outcome for at, cell in enumerate(heading.cells) if (outcome := outcome_in(cell))}
        names = {rank: at for at, (rank, is_score) in outcomes.items() if not is_score}
        if 1 in names and len(names) > 1 and rows[top + 1 :]:
            break
    else:
        return None
    body = rows[top + 1 :]
    scores = {rank: at for at, (rank, is_score) in outcomes.items() if is_score and rank in names}
    bare = [at for at, cell in enumerate(heading.cells) if role_of(cell) in (Role.SCORE, Role.TOTAL)]
    if not scores and len(bare) == len(names):
        scores = dict(zip(names, bare, strict=True))
    is_scoreline = not scores and len(bare) == 1 and len(names) == 2
    named = {fold(row.at(at)) for row in body for at in names.values()} - {""}
    by_player = sum(fold(cell) in named for cell in heading.cells) > 1
    if by_player or any(is_figure(name) for name in named):
        return None
    used = {*names.values(), *scores.values(), *bare[: int(is_scoreline)]}
    kept = [at for at in range(max(len(row.cells) for row in rows[top:])) if at not in used]

    def laid_out(row: Row) -> Row:
        if sum(map(bool, row.cells)) == 1:
            return row._replace(cells=(*[""] * len(sources), row.text), hidden=_moved(row, [*sources, 0]))
        both = _SCORELINE.fullmatch(plain(row.at(bare[0]))) if is_scoreline else None
        figures = {rank: row.at(at) for rank, at in scores.items()}
        figures |= (
            dict(zip(sorted(names), both.groups() if both else [row.at(bare[0])], strict=False)) if is_scoreline else {}
        )
        cells = [*map(row.at, kept), row.at(names[1])]
        for rank in sorted(names):
            name, figure = row.at(names[rank]), figures.get(rank, "")
            cells += [name, "?" if name and is_blank(figure) else figure]
        return row._replace(cells=tuple(cells), hidden=_moved(row, sources))

    sources = [*kept, names[1], *(at for rank in sorted(names) for at in (names[rank], scores.get(rank, names[rank])))]
    headings = (*map(heading.at, kept), "Game winner", *seat_headings(len(names)))
    return Table(rows[:top], heading._replace(cells=headings), list(map(laid_out, body)), is_made=True)


def _moved(row: Row, sources: list[int]) -> frozenset[int]:
    return frozenset(at for at, source in enumerate(sources) if source in row.hidden)


class _Entry(NamedTuple):
    name: str
    figure: str
    has_won: bool

    @property
    def could_be_date(self) -> bool:
        number = whole_number(self.figure) or 0
        return number in _YEARS or (0 < number <= 31 and _TIME_OF_YEAR.fullmatch(self.name.split()[-1]) is not None)


class _ListLine(NamedTuple):
    row: Row
    text: str
    date: str  # that it starts with
    entries: list[_Entry]
    aside: str = ""


@dataclass(slots=True)
class _Block:
    """The lines that make one row."""

    first: Row
    date: str
    label: str
    game: str
    notes: list[str] = field(default_factory=list)
    entries: list[_Entry] = field(default_factory=list)
    is_hidden: bool = False

    @property
    def row(self) -> Row:
        winners = ", ".join(entry.name for entry in self.entries if entry.has_won)
        facts = self.date, self.label, self.game, "; ".join(self.notes), winners
        cells = (*facts, *(cell for entry in self.entries for cell in entry[:2]))
        return self.first._replace(cells=tuple(map(str, cells)), hidden=_all_or_none(self.is_hidden))


def _all_or_none(is_hidden: bool) -> frozenset[int]:
    return frozenset(range(MOST_COLUMNS * is_hidden))


def _from_list(grid: Grid) -> Table | None:
    """A date, and then a name and a score on each line, or all of them on one."""
    lines = []
    for row in grid.rows:
        if (line := _list_line(row, grid.separator or "\t")) is None:
            return None
        lines.append(line)
    entries = [entry for line in lines for entry in line.entries]
    if all(entry.figure.startswith("-") for entry in entries):  # In `Ann-515` the dash only joins.
        lines = [line._replace(entries=[e._replace(figure=e.figure[1:]) for e in line.entries]) for line in lines]
    players = {fold(entry.name) for entry in entries if not entry.could_be_date}
    has_large = any((whole_number(entry.figure) or 0) > 1000 for entry in entries if not entry.could_be_date)
    lines = [_with_date(line, players, has_large) for line in lines]
    names = [fold(entry.name) for line in lines for entry in line.entries]
    is_divided = len(set(names)) < len(names) or any(line.date or NEW_GAME.fullmatch(line.text) for line in lines)
    if len(set(names)) < 2 or not (is_divided or any(len(line.entries) > 1 for line in lines)):
        return None
    top = next(at for at, line in enumerate(lines) if line.entries or _is_only_a_date(line) or _label_in(line.text))
    games = {line.row.number for line, below in pairwise(lines) if below.entries and _could_name_a_game(line)}
    games = games if len(games) > 1 else set()
    top = min([top, *(at for at, line in enumerate(lines) if line.row.number in games)])
    rows = [each.row if isinstance(each, _Block) else each for each in list(_blocks(lines[top:], games))]
    seats = max(len(row.cells) - len(_HEADINGS) for row in rows) // 2
    heading = Row(lines[top].row.number, (*_HEADINGS, *seat_headings(seats)))
    return Table([_caption(line) for line in lines[:top]], heading, rows, is_made=True) if seats > 1 else None


def _list_line(row: Row, separator: str) -> _ListLine | None:
    """None for a line that no such list has."""
    filled = [cell for cell in row.cells if cell]
    text = plain(separator.join(filled))
    words = [cell for cell in filled if not is_figure(cell)]
    is_of_table = separator != " " and len(words) == 1 and len(filled) > 2 and not is_date(text)
    if is_of_table and not re.search(r"\d", words[0]):
        return None
    if sum(role_of(cell) is not None for cell in filled) > 1 and not re.search(r"\d", text):
        return None
    if len(text) <= _LONGEST_LINE and not _label_in(text) and not re.fullmatch(r"(?i)(game|match) ?#?\d+\W*", text):
        aside = _ASIDE.search(text)
        said = text[: aside.start()] if aside and not wish_in(text) else text
        day = _DAY_WITHOUT_YEAR.match(said)
        date, rest = (day[0], said[day.end() :].strip(" :-")) if day else date_in(said)
        if len(re.findall(r"\d+", date)) > 1 or day:
            if entries := _entries(rest):
                return _ListLine(row, text, date, entries, aside[1] if aside else "")
        elif entries := _entries(said):
            return _ListLine(row, text, "", entries, aside[1] if aside else "")
    date, rest = (text, "") if text.isdecimal() and int(text[:9]) in _YEARS else date_in(text)
    has_figures = any(map(is_figure, re.split(r"[ ,;|\t]+", rest)))
    return None if has_figures and not (_label_in(text) or NEW_GAME.fullmatch(rest)) else _ListLine(row, text, date, [])


def _is_only_a_date(line: _ListLine) -> bool:
    return bool(line.date) and (line.date == line.text or not date_in(line.text)[1])


def _could_name_a_game(line: _ListLine) -> bool:
    return re.fullmatch(r"[^\W\d]+(?: [^\W\d]+){0,2}(?: 500)?:?", line.text) is not None and not (
        line.entries or _label_in(line.text) or wish_in(line.text) or line.row.hidden or NEW_GAME.match(line.text)
    )


def _entries(text: str) -> list[_Entry]:
    if beat := _BEAT.fullmatch(text):
        return [_Entry(beat[1], beat[3], True), _Entry(beat[2], beat[4], False)]
    entries, at = [], 0
    while found := _ENTRY.match(text, at):
        entries.append(_Entry(found["name"].rstrip(". "), found["figure"], bool(found["won"])))
        at = found.end()
    is_plain = all(not (role_of(entry.name) or row_label(entry.name) == "total") for entry in entries)
    return entries if at == len(text) and is_plain else []


def _label_in(text: str) -> str:
    text = text.rstrip(":")
    return text if re.fullmatch(r"(?i)(?:hand|round) ?#?\d+", text) or row_label(text) == "total" else ""


def _with_date(line: _ListLine, players: set[str], has_large: bool) -> _ListLine:
    """`March 6` and `Christmas 1990` look like a name and a score, but nobody of that name has any other."""
    first = line.entries[0] if line.entries and not line.date else None
    if first and first.could_be_date and fold(first.name) not in players:
        is_date_too = _TIME_OF_YEAR.search(first.name) or not has_large
        return line._replace(date=f"{first.name} {first.figure}", entries=line.entries[1:]) if is_date_too else line
    return line


def _caption(line: _ListLine) -> Row:
    return line.row._replace(cells=(line.text,), hidden=_all_or_none(bool(line.row.hidden)))


def _blocks(lines: list[_ListLine], games: set[int]) -> Iterator[_Block | Row]:
    """`games` are the rows that name the game below them."""
    block, label, game = None, "", ""
    for line in lines:
        if line.row.number in games:
            block, game = None, line.text.rstrip(":")
            continue
        if not line.entries:
            block, label = None, _label_in(line.text)
            yield from [] if label else [_caption(line)]
            continue
        names = {fold(entry.name) for entry in block.entries} if block else set[str]()
        is_apart = line.row.after_gap or len(line.entries) > 1 or fold(line.entries[0].name) in names
        if block is None or is_apart or line.date not in ("", block.date):
            block, label = _Block(line.row, line.date, label, game), ""
            yield block
        block.entries += line.entries
        block.notes += filter(None, [line.aside])
        block.is_hidden |= any(map(line.row.at, line.row.hidden))
