"""What a sheet keeps private: by its headings, by a column that says what to publish, or by hiding cells."""

from __future__ import annotations

import re
from collections.abc import Sequence

from archive.sheets.cells import is_blank
from archive.sheets.games import SheetHand
from archive.sheets.grid import Grid, Row, column_letter
from archive.sheets.headings import Role, role_of
from archive.sheets.tables import Table
from engine.privacy.names import plain_words
from engine.privacy.wishes import wish_in, wish_in_name
from engine.wording import first_few

_ASKS_TO_PUBLISH = re.compile(
    r"(?:(?:ok|okay) to |can |may |to |is )?(?:publish(?:ed|able)?|public|share[d]?|shareable|upload|visib(?:le|ility)"
    r"|(?:show |put )?(?:on |for )?(?:the )?(?:web ?site|site|web|online))(?: it| this| game)?"
)
_TICKS = ("yes", "y", "x", "true", "1", "✓", "✔")
_YES = (*_TICKS, "ok", "public", "publish", "share", "shared")
_NO = ("no", "n", "false", "0", "public", "none")
_WORDS = (None, Role.NOTE, Role.TITLE, Role.PLACE, Role.OTHER, Role.WILD, Role.DEALER, Role.OUT, Role.WINNER, Role.TIME)
_MOST_NAMED = 12


class SheetPrivacy:
    """The wishes of one table. `columns` are those that say nothing but what is private, or hold private words."""

    def __init__(self, table: Table, told: list[str]) -> None:
        self._told = told
        self._publishing: dict[int, bool] = {}  # for each such column, whether a blank there is a no
        self._private: list[int] = []
        self._all_withheld = ""
        for at, heading in enumerate(table.heading.cells if table.heading else ()):
            cells = {cell.lower() for row in table.rows if not is_blank(cell := row.at(at)) or cell.isalpha()}
            has_figures = sum(cell.lstrip("+-").isdigit() and cell not in ("0", "1") for cell in cells) > len(cells) / 2
            if _ASKS_TO_PUBLISH.fullmatch(" ".join(plain_words(heading))) and not has_figures:
                self._publishing[at] = bool(cells) and cells <= set(_YES)
                told.append(f"The column {heading} says which games are published")
            elif wish_in(heading) and not has_figures and role_of(heading) in _WORDS:
                self._private.append(at)
                told.append(f"What is under {heading} is kept private")
            elif wish_in(heading):
                self._all_withheld = f"the heading '{heading}'"
        for row in [*table.above, *(row for row in table.rows if sum(map(bool, row.cells)) == 1)]:
            if (row in table.above or not self._is_a_note(row)) and any(map(wish_in, [*row.cells, row.text])):
                self._all_withheld = f"{row.place} ('{row.text[:60]}')"

    @property
    def columns(self) -> list[int]:
        return [*self._publishing, *self._private]

    def _is_a_note(self, row: Row) -> bool:
        return any(map(row.at, self._private))

    def apply(self, row: Row, hand: SheetHand) -> None:
        """Give a hand what its row keeps private."""
        for at, blank_is_no in self._publishing.items():
            cell = row.at(at).lower()
            if cell == "stories":
                hand.publish = hand.publish or cell
            elif cell and cell not in _YES:
                hand.publish = "no"
            hand.awaits_consent |= blank_is_no and not cell
        for at in self._private:
            cell = row.at(at)
            if cell.lower() in (*_TICKS, "private"):
                hand.publish = "no"
            elif cell.lower() not in _NO and not is_blank(cell):
                hand.private_notes.append(cell)

    def withhold(self, hands: Sequence[SheetHand], grid: Grid) -> None:
        """Withhold all of these hands if the table as a whole, or its tab, seems to ask for that."""
        by_tab = f"the {'hidden ' * grid.is_hidden}tab '{grid.tab}'" if grid.is_hidden or wish_in_name(grid.tab) else ""
        if why := self._all_withheld or by_tab:
            self._told.append(f"These games get 'Publish: no', because of {why}")
            for hand in hands:
                hand.publish = "no"


def extent_of(game: Sequence[SheetHand]) -> str:
    """Return what a game's `Publish:` line should say, or nothing if it needs none."""
    if all(hand.is_hidden for hand in game) or all(hand.awaits_consent for hand in game):
        return "no"
    return min((hand.publish for hand in game if hand.publish), default="")


def hidden_cells(grid: Grid) -> list[str]:
    """Return what to tell the user of a tab's hidden rows and columns."""
    rows = [row.number for row in grid.rows if row.is_hidden]
    columns = {at for row in grid.rows if not row.is_hidden for at in row.hidden if row.at(at)}
    return [
        f"Hidden {kind}: {first_few(items, _MOST_NAMED)}. "
        "Their scores count, but their words become remarks, which are never published"
        for kind, items in (("rows", list(map(str, rows))), ("columns", list(map(column_letter, sorted(columns)))))
        if items
    ]
