"""Finds the tables in a grid: their headings, their rows, and whatever is written above them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from archive.sheets.cells import is_blank, is_figure, is_meant_as_figure, whole_number
from archive.sheets.dates import is_date
from archive.sheets.grid import Row, turned
from archive.sheets.headings import Role, role_of, row_label
from engine.notation.text import fold

DEEPEST_HEADINGS = 50
_SAMPLE = 50
_HAND_HEADING = re.compile(r"(?:hand|round|rnd|deal|game|[hrg])? ?#? ?(\d{1,3})", re.IGNORECASE)


class Table(NamedTuple):
    above: list[Row]
    heading: Row | None
    rows: list[Row]
    is_made: bool = False  # from another layout, so that its rows need not be of one width


def tables_in(rows: list[Row], players: Sequence[str]) -> list[Table]:
    """Games may be stacked down a sheet, each under its own headings."""
    if not any(is_figure(cell) for row in rows for cell in row.cells):
        return []
    end = max(at for at, row in enumerate(rows, 1) if not _is_caption(row))
    if (top := _top_of_sideways_table(rows[:end], players)) is not None:
        heading, *body = turned(rows[top:end])
        return [Table(rows[:top], heading, [*body, *rows[end:]])]
    top = _heading_row(rows)
    if top is None:
        start = next((at for at, row in enumerate(rows) if _figures(row) >= 2), 0)
        while start and _figures(rows[start - 1]) and not any(map(_is_word, rows[start - 1].cells)):
            start -= 1
        return [Table(rows[:start], None, rows[start:])]
    tables = [_headed(rows[:top], _over_row_numbers(rows[top], rows[top + 1 :]), rows[top + 1 : top + 2])]
    for at in range(top + 1, len(rows)):
        row, last = rows[at], tables[-1]
        if last.heading and row.number <= last.heading.number:
            continue
        if last.heading and last.rows and _heads_another(row, last, rows[at + 1 : at + 3]):
            above: list[Row] = []
            while len(last.rows) > 1 and _is_caption(last.rows[-1]) and not (above and above[0].after_gap):
                above.insert(0, last.rows.pop())
            tables.append(_headed(above, row, rows[at + 1 : at + 2]))
        else:
            last.rows.append(row)
    return tables


def _figures(row: Row) -> int:
    return sum(map(is_figure, row.cells))


def _is_caption(row: Row) -> bool:
    return sum(map(bool, row.cells)) == 1 and not _figures(row)


def _is_word(cell: str) -> bool:
    return bool(cell) and not is_figure(cell) and (not is_blank(cell) or cell.isalpha()) and not is_date(cell)


def _heading_row(rows: list[Row]) -> int | None:
    """The row with the most different words that head figures or are known headings. Of equals, the lowest."""
    best, best_merit = None, 2
    for at, row in enumerate(rows[:DEEPEST_HEADINGS]):
        if _figures(row) >= 2 and best is not None:
            break
        words = {column: cell for column, cell in enumerate(row.cells) if _is_word(cell)}
        if _figures(row) > len(words) / 2 or (_figures(row) and not any(map(role_of, words.values()))):
            continue
        below = rows[at + 1 : at + 1 + _SAMPLE]
        useful = {
            fold(cell)
            for column, cell in words.items()
            if role_of(cell) or any(is_meant_as_figure(other.at(column)) for other in below)
        }
        if len(useful) >= best_merit and any(map(_figures, below)):
            best, best_merit = at, len(useful)
    return best


def _over_row_numbers(heading: Row, rows: list[Row]) -> Row:
    """Some programs, and people who type with spaces, give the column that numbers the rows no cell in the headings."""
    is_short = {len(row.cells) for row in rows} == {len(heading.cells) + 1} and any(row.cells[-1] for row in rows)
    first = [whole_number(row.at(0)) for row in rows[:2]]
    if is_short and first in ([1], [0, 1], [1, 2]) and heading.at(0) and not role_of(heading.at(0)):
        return heading._replace(cells=("", *heading.cells))
    return heading


def _headed(above: list[Row], heading: Row, below: list[Row]) -> Table:
    """Joins two rows of headings, where each name spans a score and a total."""
    if above and _is_score_and_total(heading) and not _is_caption(above[-1]):
        return Table(above[:-1], _joined(above[-1], heading), [])
    if below and _is_score_and_total(below[0]):
        return Table(above, _joined(heading, below[0]), [])
    return Table(above, heading, [])


def _is_score_and_total(row: Row) -> bool:
    roles = [role_of(cell) for cell in row.cells]
    return roles.count(Role.TOTAL) >= 2 and all(role for role, cell in zip(roles, row.cells, strict=True) if cell)


def _joined(names: Row, kinds: Row) -> Row:
    cells, name = [], ""
    for column, kind in enumerate(kinds.cells):
        name = names.at(column) or name
        role = role_of(kind)
        if name and not role_of(name) and role in (Role.SCORE, Role.HAND, Role.TOTAL):
            cells.append(f"{name} {'total' if role is Role.TOTAL else 'score'}")
        else:
            cells.append(kind or names.at(column))
    return kinds._replace(cells=tuple(cells))


def _heads_another(row: Row, table: Table, below: list[Row]) -> bool:
    if _figures(row) or not table.heading or not any(map(_figures, below)):
        return False
    old, new = [fold(cell) for cell in table.heading.cells], [fold(cell) for cell in row.cells]
    if list(filter(None, old)) == list(filter(None, new)):
        return True
    names = [
        at for at, cell in enumerate(row.cells) if _is_word(cell) and not role_of(cell) and not is_meant_as_figure(cell)
    ]
    roles = set(map(role_of, old)) - {None}
    is_alike = any(new[at] in old for at in names) or bool(roles and roles == set(map(role_of, new)) - {None})
    is_set_apart = row.after_gap or _is_caption(table.rows[-1])
    heads_figures = len({new[at] for at in names if is_figure(below[0].at(at))})
    return heads_figures >= 2 and (is_alike or is_set_apart) and not any(map(is_date, row.cells))


def _top_of_sideways_table(rows: list[Row], players: Sequence[str]) -> int | None:
    """Where a table starts that has its players down the side and its hands across."""
    if len(rows) > DEEPEST_HEADINGS:
        return None
    top = next((at for at, row in enumerate(rows) if sum(map(bool, row.cells)) >= 2), 0)
    first, *others = rows[top:]
    numbers = [int(match[1]) for cell in first.cells[1:] if (match := _HAND_HEADING.fullmatch(cell))]
    has_hands = len(numbers) >= 2 and numbers == list(range(1, len(numbers) + 1))
    side = [row.at(0) for row in (others if has_hands else rows[top:])]
    names = [name for name in side if not role_of(name) and not row_label(name)]
    if len(names) < 2 or len(set(names)) < len(names) or not all(map(_is_word, names)):
        return None
    if has_hands:
        return top
    if any(whole_number(cell) is None and not is_blank(cell) for cell in first.cells[1:]):
        return None
    if players:
        return top if set(map(fold, players)) <= set(map(fold, names)) else None
    return None if any(character.isdigit() for name in names for character in name) else top
