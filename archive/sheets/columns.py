"""Works out what each column of a table holds, and above all which are the players."""

from __future__ import annotations

import re
import string
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from archive.errors import Advice, Choice
from archive.sheets.cells import is_blank, is_figure, is_meant_as_figure, whole_number
from archive.sheets.choices import Choices, Question, SheetError
from archive.sheets.dates import is_date, is_serial
from archive.sheets.grid import column_letter
from archive.sheets.headings import NEW_GAME, Role, is_rummy, person_in, role_of, row_label
from archive.sheets.tables import Table
from archive.store.people import People
from engine.cards import rank_named
from engine.notation.keys import NOT_IN_NAMES, name_fault
from engine.notation.text import fold, plain, tidy_name
from engine.wording import counted, did_you_mean, listed

_FULL_WIDTH = {ord(letter) + 0xFEE0: letter for letter in string.ascii_letters + string.digits}
_SEAT_NUMBER = re.compile(r"(.+?)[ _]?(\d{1,2})(?:[ _](score|points|name))?", re.IGNORECASE)


@dataclass(slots=True)
class PlayerColumns:
    """Where one player's figures are. The name is the heading, or is in the column `named_in` of each row."""

    name: str = ""
    named_in: int | None = None
    score: int | None = None
    total: int | None = None


@dataclass(slots=True)
class Columns:
    headings: list[str]
    roles: dict[Role, int] = field(default_factory=dict)
    seats: list[PlayerColumns] = field(default_factory=list)
    split: int | None = None  # the column that the user named to split games by
    private: list[int] = field(default_factory=list)

    @property
    def row_for_each_player(self) -> bool:
        return len(self.seats) == 1

    @property
    def of_figures(self) -> list[int]:
        return [column for seat in self.seats for column in (seat.score, seat.total) if column is not None]

    @property
    def unused(self) -> list[int]:
        used = {*self.roles.values(), *self.of_figures, *self.private, *(seat.named_in for seat in self.seats)}
        return [column for column in range(len(self.headings)) if column not in used]

    def name_of(self, column: int) -> str:
        return self.headings[column] or f"column {column_letter(column)}"


@lru_cache(maxsize=1024)
def player_name(text: str) -> str:
    """Without the few marks that a record cannot have in a name."""
    kept = "".join(" " if plain(character) in NOT_IN_NAMES else character for character in text)
    name = tidy_name(kept.translate(_FULL_WIDTH)).strip("* ").rstrip(". ")
    if fault := name_fault(name) if fold(name) else "is not a name":
        raise SheetError(f"'{text}' {fault}; change it in the sheet")
    return name


def columns_of(
    table: Table, choices: Choices, step: int | None, people: People, told: list[str], private: list[int]
) -> Columns:
    """`step` is what every score is a multiple of, if this is rummy. The `private` columns have no other use."""
    finder = _Finder(table, choices, step, people, told)
    finder.columns.private = private
    return finder.find()


class _Finder:
    def __init__(self, table: Table, choices: Choices, step: int | None, people: People, told: list[str]) -> None:
        self.choices, self.step, self.people, self.told = choices, step, people, told
        width = max(len(row.cells) for row in [*table.rows, *filter(None, [table.heading])])
        self.columns = Columns([table.heading.at(at) if table.heading else "" for at in range(width)])
        self.rows = [row for row in table.rows if not (row.at(0) and row_label(row.at(0)))] or table.rows
        self.cells = [[cell for row in self.rows if not is_blank(cell := row.at(at))] for at in range(width)]

    def find(self) -> Columns:
        columns = self.columns
        named = set(map(fold, self.choices.players))
        for at, heading in enumerate(columns.headings):
            role = None if fold(heading) in named or at in columns.private else role_of(heading)
            if role and role is not Role.OTHER:
                columns.roles.setdefault(role, at)
            if heading and fold(heading) == fold(self.choices.split):
                columns.split = at
        self._roles_by_content()
        self._roles_by_words()
        columns.seats = self._named_in_rows() or self._named_in_headings()
        for role in (Role.PLAYER, Role.SCORE, Role.TOTAL, *([] if columns.row_for_each_player else [Role.ADJUST])):
            columns.roles.pop(role, None)
        return columns

    def _free(self) -> list[int]:
        named = set(map(fold, self.choices.players))
        taken = {*self.columns.roles.values(), self.columns.split, *self.columns.private}
        return [
            at
            for at, heading in enumerate(self.columns.headings)
            if at not in taken and (not role_of(heading) or fold(heading) in named)
        ]

    def _roles_by_content(self) -> None:
        roles = self.columns.roles
        for at in [*self._free(), *(roles[role] for role in (Role.DAY, Role.SESSION, Role.TIME) if role in roles)]:
            cells = self.cells[at][:200]
            dates = sum(is_date(cell) or (at == roles.get(Role.TIME) and is_serial(cell)) for cell in cells)
            if Role.DATE not in roles and dates > len(cells) / 2:
                self.columns.roles = roles = {role: column for role, column in roles.items() if column != at}
                roles[Role.DATE] = at
        if Role.DATE in roles or Role.YEAR not in roles:
            for role in (Role.YEAR, Role.MONTH, Role.DAY):
                roles.pop(role, None)
        unheaded = [at for at in self._free() if not self.columns.headings[at] and self.cells[at]]
        has_spare = len([at for at in self._free() if self._has_figures(at)]) > max(len(self.choices.players), 2)
        if Role.HAND not in roles and unheaded:
            labels = [re.sub(r"(?i)^(hand|round) ?|[.:)]$", "", cell) for cell in self.cells[unheaded[0]]]
            if _counts_up(labels) and (has_spare or labels != self.cells[unheaded[0]]):
                roles[Role.HAND] = unheaded[0]

    def _roles_by_words(self) -> None:
        """`Game` may say which game was played, and `Result` who won."""
        roles = self.columns.roles
        if Role.HAND in roles and self._names_ranks(roles[Role.HAND]):
            del roles[Role.HAND]
        names = set(self.cells[roles[Role.GAME]]) if Role.GAME in roles and Role.RULES not in roles else set()
        is_label = any(re.search(r"\d", name) and not is_rummy(name) for name in names) or any(
            map(NEW_GAME.match, names)
        )
        if names and not is_label and (len(names) == 1 or any(map(is_rummy, names)) or self.step is None):
            roles.setdefault(Role.PLAYED, roles.pop(Role.GAME))
        for at, heading in enumerate(self.columns.headings):
            if fold(heading) in ("result", "outcome") and self.cells[at] and not self._has_figures(at):
                roles.setdefault(Role.WINNER, at)

    def _names_ranks(self, at: int) -> bool:
        """Where each hand has its own wild rank, people call the hands `3s`, or `J`."""
        cells = self.cells[at]
        return len(set(cells)) > 1 and all(map(rank_named, cells)) and not all(map(is_figure, cells))

    def _has_figures(self, at: int) -> bool:
        if not self.columns.headings[at] and self._names_ranks(at):
            return False
        return any(is_meant_as_figure(cell) and len(cell) < 30 and not is_date(cell) for cell in self.cells[at])

    def _named_in_rows(self) -> list[PlayerColumns]:
        """A column of names with a column of figures, or several such pairs side by side."""
        seats: list[PlayerColumns] = []
        figures: list[tuple[int, Role]] = []
        for at, heading in enumerate(self.columns.headings):
            numbered = _SEAT_NUMBER.fullmatch(heading)
            role = role_of(numbered[3] or numbered[1]) if numbered else role_of(heading)
            if role is Role.PLAYER and sum(map(is_figure, self.cells[at])) < len(self.cells[at]) / 2:
                seats.append(PlayerColumns(named_in=at))
            elif role in (Role.SCORE, Role.TOTAL) and at != self.columns.roles.get(Role.WINNER):
                figures.append((at, role))
        scores, totals = ([at for at, role in figures if role is kind] for kind in (Role.SCORE, Role.TOTAL))
        if not seats or not figures:
            return []
        if {len(scores), len(totals)} - {0, len(seats)}:
            headings = listed(self.columns.name_of(at) for at, _ in figures)
            raise SheetError(f"cannot tell whose figures {headings} are; keep one score for each column of names")
        for number, seat in enumerate(seats):
            seat.score, seat.total = scores[number] if scores else None, totals[number] if totals else None
        return seats

    def _named_in_headings(self) -> list[PlayerColumns]:
        seats: dict[str, PlayerColumns] = {}
        unheaded = []
        last = None
        free = self._free()
        has_a_total_each = [role_of(heading) for heading in self.columns.headings].count(Role.TOTAL) >= 2
        for at, heading in enumerate(self.columns.headings):
            name, kind = person_in(heading)
            follows_score = last is not None and last.score == at - 1 and last.total is None
            if last and follows_score and has_a_total_each and role_of(heading) is Role.TOTAL:
                last.total = at
            elif at not in free or not self._has_figures(at):
                continue
            elif last and follows_score and (not heading or heading == last.name) and self._adds_up(at - 1, at):
                last.total = at
            elif not heading:
                unheaded.append(at)
            else:
                last = seats.setdefault(fold(name), PlayerColumns(name))
                if (last.total if kind is Role.TOTAL else last.score) is not None:
                    raise SheetError(
                        f"two columns are headed '{heading}'; give each player one, and put games one below another"
                    )
                last.score, last.total = (last.score, at) if kind is Role.TOTAL else (at, last.total)
        found = [*seats.values(), *(PlayerColumns(score=at) for at in unheaded)]
        chosen = self._as_chosen(found) if self.choices.players else self._beyond_doubt(found)
        for seat in chosen:
            seat.name = player_name(seat.name)
        return chosen

    def _adds_up(self, scores: int, totals: int) -> bool:
        pairs = [(whole_number(row.at(scores)), whole_number(row.at(totals))) for row in self.rows]
        known = [(score, total) for score, total in pairs if score is not None and total is not None]
        return sum(before + score == total for (_, before), (score, total) in pairwise(known)) >= max(
            len(known) // 2, 1
        )

    def _as_chosen(self, found: list[PlayerColumns]) -> list[PlayerColumns]:
        names = self.choices.players
        by_name = {fold(self.people.name_of(seat.name, None)): seat for seat in found if seat.name}
        by_name |= {
            fold(heading): PlayerColumns(heading, score=at)
            for at, heading in enumerate(self.columns.headings)
            if heading
        }
        by_name |= {fold(seat.name): seat for seat in found if seat.name}
        missing = [name for name in names if fold(name) not in by_name]
        if not missing or (len(found) > 1 and {fold(seat.name) for seat in found} < set(map(fold, names))):
            return [by_name[fold(name)] for name in names if name not in missing]
        headed = [seat.name for seat in found if seat.name]
        if len(found) != len(names) or len(missing) < len(names):
            if headed:
                hint = did_you_mean(missing[0], headed)
                raise SheetError(f"no column is headed '{missing[0]}'{hint}; those with figures are {listed(headed)}")
            raise SheetError(
                Advice(
                    Choice("players"),
                    f" names {counted(len(names), 'player')}, but the sheet has "
                    f"{counted(len(found), 'column')} of figures; add a row of headings to the sheet",
                )
            )
        if headed:
            self.told.append(f"The columns {listed(headed)} are taken to be {listed(names)}")
        return [PlayerColumns(name, None, seat.score, seat.total) for name, seat in zip(names, found, strict=True)]

    def _beyond_doubt(self, found: list[PlayerColumns]) -> list[PlayerColumns]:
        if len(found) < 2:
            raise SheetError(
                "cannot find the scores: a sheet needs a column of figures for each of two or more players, "
                "or columns headed Player and Score"
            )
        if not any(seat.name for seat in found):
            raise Question(f"The {len(found)} columns of figures have no names above them", "players", {})
        gaps = [at for at, heading in enumerate(self.columns.headings) if not heading and not self.cells[at]]
        blocks = Counter(sum(gap < (seat.score or seat.total or 0) for gap in gaps) for seat in found)
        if len(blocks) > 1 and min(blocks.values()) >= 2:
            left = ",".join(seat.name for seat in found[: next(iter(blocks.values()))])
            raise Question(
                "There seem to be tables side by side, of which one can be read at a time", "players", {}, left
            )
        doubts = {at: doubt for at, seat in enumerate(found) if (doubt := self._doubt(seat, found))}
        if doubts:
            likely = ",".join(seat.name for at, seat in enumerate(found) if at not in doubts)
            raise Question(
                f"It is not clear which columns are players: {listed(doubts.values())}", "players", {}, likely
            )
        return found

    def _doubt(self, seat: PlayerColumns, found: list[PlayerColumns]) -> str:
        at = seat.score if seat.score is not None else seat.total or 0
        cells, name = self.cells[at], self.columns.name_of(at)
        figures = [figure for cell in cells if (figure := whole_number(cell)) is not None]
        if not seat.name:
            return f"{name} has figures but no heading"
        if self.people.knows(seat.name):
            return ""
        if sum(is_figure(cell) or cell == "?" for cell in cells) < len(cells) / 2:
            return f"most of what is under {name} is not whole numbers"
        others = [other.score for other in found if other is not seat and other.score is not None]
        in_step = [column for column in others if self._mostly_in_step(column)]
        if len(figures) >= 2 and len(in_step) >= 2 and not self._mostly_in_step(at):
            return f"the figures under {name} are not multiples of {self.step}, as scores are"
        if len(others) >= 2 and len(figures) >= 3:
            if _counts_up(cells) or (len(set(figures)) == 1 and figures[0]):
                return f"the figures under {name} only count up or repeat"
            if any(figures) and all(
                whole_number(row.at(at)) in (None, sum(whole_number(row.at(column)) or 0 for column in others))
                for row in self.rows
            ):
                return f"the figures under {name} are the sums of the others"
        return ""

    def _mostly_in_step(self, at: int) -> bool:
        figures = [figure for cell in self.cells[at] if (figure := whole_number(cell)) is not None]
        return sum(figure % (self.step or 1) == 0 for figure in figures) >= len(figures) / 2


def _counts_up(cells: list[str]) -> bool:
    """Like 1, 2, 3, or 1, 1, 2, perhaps starting again."""
    numbers = [number for cell in cells if (number := whole_number(cell)) is not None]
    steps = [after - before if after != 1 else min(before, 1) for before, after in pairwise(numbers)]
    return bool(numbers) and set(steps) <= {0, 1} and (1 in steps or numbers == [1])
