"""Reads a table's rows as hands. Every row becomes part of a hand, is reported, or stops the import."""

from __future__ import annotations

import re
import unicodedata

from archive.errors import Advice, Choice
from archive.sheets.cells import is_blank, is_figure, is_illegible, is_meant_as_figure, is_starred, whole_number
from archive.sheets.choices import Choices, SheetError
from archive.sheets.columns import Columns, PlayerColumns, player_name
from archive.sheets.dates import date_in, is_date
from archive.sheets.games import TICKS, Figures, SheetHand, player_meant
from archive.sheets.grid import Row
from archive.sheets.headings import NEW_GAME, WON, Role, role_of, row_label
from archive.sheets.privacy import SheetPrivacy
from archive.sheets.tables import Table
from engine.notation.dates import MONTHS
from engine.notation.text import fold
from engine.wording import counted

_NUMBERED = re.compile(r"\D*?(\d{1,6})\D*")
_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]?|-?[Ii]nf(?:inity)?")
_STARS = {"out": Role.OUT, "deal": Role.DEALER, "w[io]n": Role.WINNER}
_STAR_KEY = re.compile(r"(?:^|\()\* ?=? ?[^\W\d].*")
_DITTO = ('"', "''", "〃", "ditto", "same")
_NOT_FACTS = (Role.HAND, Role.NOTE, Role.ADJUST, Role.YEAR, Role.MONTH, Role.DAY)
_NAMES = (Role.DEALER, Role.OUT, Role.WINNER, Role.GAME_WINNER, Role.HAND_WINNER)
_TEXT = (Role.NOTE, Role.TITLE, Role.PLACE)


def hands_of(
    table: Table, columns: Columns, privacy: SheetPrivacy, choices: Choices, separator: str, told: list[str]
) -> list[SheetHand]:
    """Where each player has a row, each of these has just the one player."""
    return _RowReader(table, columns, privacy, choices, separator, told).read()


class _RowReader:
    def __init__(
        self, table: Table, columns: Columns, privacy: SheetPrivacy, choices: Choices, separator: str, told: list[str]
    ) -> None:
        self.table, self.columns, self.choices, self.separator, self.told = table, columns, choices, separator, told
        self.privacy = privacy
        self.of_figures, self.unused = columns.of_figures, columns.unused
        self.of_names = [*(seat.named_in for seat in columns.seats), *map(columns.roles.get, _NAMES)]
        self.of_text = [
            *map(columns.roles.get, _TEXT),
            *columns.private,
            *(at for at in self.unused if at > min(self.of_figures)),
        ]
        figures = [cell for row in table.rows for at in self.of_figures if is_figure(cell := row.at(at))]
        self.has_three_decimals = all(cell.endswith((".000", ",000")) for cell in figures)
        self.turned = any(row.turned for row in table.rows)
        keys = (_STAR_KEY.search(row.text) for row in [*table.above, *table.rows])
        key = next((found[0].lower() for found in keys if found), "out")
        self.star = next((role for word, role in _STARS.items() if re.search(word, key)), None)
        self.hands: list[SheetHand] = []
        self.last_totals: Figures = {}
        self.next = SheetHand("", after_heading=True)  # It gathers what is written above its row.

    def read(self) -> list[SheetHand]:
        for row in self.table.above:
            self._above(row)
        for row in self.table.rows:
            self.next.after_gap |= row.after_gap
            label = self._label(row)
            if label == "summary":
                self._leave_out(row, "it sums up other rows")
            elif not self._has_scores(row):
                self._text_row(row)
            elif label and self.hands and not self.columns.row_for_each_player:
                self._labelled_row(row, label)
            elif label == "total":
                self._totals_of_one(row)
            elif label:
                self.next.adjustments |= {name: n for name, n in self._figures(row)[0].items() if n}
                self.told.append(f"{row.place.capitalize()} is an adjustment to the totals, and not a hand")
            else:
                self._hand(row)
        return self.hands

    def _label(self, row: Row) -> str | None:
        """A hand's note may say `final` and a player may be called Max, so neither is a label by itself."""
        is_numbered = is_figure(row.at(self.columns.roles.get(Role.HAND)))
        for at, cell in enumerate(row.cells):
            label = row_label(cell) if cell and not cell.isdigit() else None
            leads = label and not any(row.cells[:at])
            if label == "total" and (at not in self.of_text or (not is_numbered and (leads or fold(cell) != "final"))):
                return label
            if leads and not is_numbered and at not in self.of_names:
                return label
        return None

    def _has_scores(self, row: Row) -> bool:
        cells = [row.at(at) for at in self.of_figures]
        is_unknown_score = Role.CHECKED in self.columns.roles and bool(row.at(self.columns.seats[0].named_in))
        is_caption = sum(map(bool, row.cells)) == 1 and is_date(row.text)
        return is_unknown_score or (any(map(is_meant_as_figure, cells)) and not is_caption)

    def _leave_out(self, row: Row, why: str) -> None:
        self.told.append(f"{row.place.capitalize()} ('{row.text[:60]}') is not a hand: {why}")
        (self.hands[-1] if self.hands else self.next).remarks.append(f"{row.place}: {row.text}")

    def _above(self, row: Row) -> None:
        """A title, a date or a place. A title with a year in it dates a game that has no other date."""
        is_year = re.fullmatch(r"(19|20)\d\d", row.text)
        figures = sum(is_figure(row.at(at)) for at in self.of_figures)
        if not self.turned and not is_year and figures >= min(2, sum(map(bool, row.cells))):
            raise SheetError(
                Advice(f"{row.place} has figures above the headings; move it, or add ", Choice("skip-rows", row.number))
            )
        if any(map(row.at, row.hidden)):
            self._leave_out(row, "it is hidden")
            return
        key, _, value = ":".join(cell.rstrip(":") for cell in row.cells if cell).partition(":")
        role, facts = role_of(key), self.next.facts
        date, words = date_in(row.text)
        has_dates = {Role.DATE, Role.YEAR} & {
            role for role, at in self.columns.roles.items() if any(row.at(at) for row in self.table.rows)
        }
        if role in (Role.DATE, Role.PLACE, Role.TITLE) and value.strip():
            facts[role] = value.strip()
        elif not value and ((date and not words) or (not date and is_date(key) and len(key.split()) <= 3)):
            role, facts[Role.DATE] = Role.DATE, date or key
        elif date and not has_dates and Role.DATE not in facts:
            role, facts[Role.DATE] = Role.DATE, date
            if _STAR_KEY.search(words) or Role.TITLE in facts:
                self.next.remarks.append(f"{row.place}: {row.text}")
            else:
                facts[Role.TITLE] = words if value else key
        elif not value and Role.TITLE not in facts:
            role, facts[Role.TITLE] = Role.TITLE, key
            if (year := re.search(r"\b(19|20)\d\d\b", key)) and not has_dates:
                facts.setdefault(Role.DATE, year[0])
        else:
            self._leave_out(row, "it is above the headings")
            return
        self.told.append(f"{row.place.capitalize()} gives the {role}: {facts[role]}")

    def _text_row(self, row: Row) -> None:
        filled = [cell for cell in row.cells if cell]
        date, words = date_in(row.text)
        starts_game = len(filled) <= 2 and all(is_date(cell) or NEW_GAME.fullmatch(cell) for cell in filled)
        if date and len(filled) == 1 and len(re.findall(r"\b\d+\b(?![:.]\d)", words)) > 1:
            raise _unreadable(row, row.text, "a date, or as scores", "write it like the other rows")
        if starts_game or (date and len(filled) == 1 and row.after_gap):
            self.next.after_heading = True
            self.next.facts |= {Role.DATE if is_date(cell) else Role.TITLE: cell for cell in filled}
            self.next.facts |= {Role.DATE: date} if date and not is_date(row.text) else {}
            if any(map(row.at, row.hidden)) and Role.TITLE in self.next.facts:
                self.next.remarks.append(f"{row.place}: {self.next.facts.pop(Role.TITLE)}")
            self.told.append(f"{row.place.capitalize()} ('{row.text[:60]}') starts a game")
        elif self.hands and (winner := self._winner_in(row)):
            self.hands[-1].winner = winner
        elif (
            is_figure(row.at(self.columns.roles.get(Role.HAND)))
            and any(not is_blank(row.at(at)) for at in self.of_figures)
            and len(filled) > 2
        ):
            self._hand(row)  # Which says what it cannot read.
        else:
            self._leave_out(row, "it has no scores")
            keys = (Role.GAME, Role.SESSION, Role.DATE)
            if not self._label(row):
                self.next.facts |= {
                    role: fact for role, fact in self._facts(row).items() if role in keys and re.search(r"\d", fact)
                }

    def _winner_in(self, row: Row) -> str:
        """A row under the hands may say `Winner: Mom`, or have her name or a tick in a column."""
        roles = self.columns.roles
        if cell := row.at(roles.get(Role.GAME_WINNER)) or row.at(roles.get(Role.WINNER)):
            return cell if _says_something(Role.WINNER, cell) else ""
        won = WON.fullmatch(row.text)
        ticked = [seat.name for seat in self.columns.seats if fold(row.at(seat.score)) in TICKS]
        named = won and (", ".join(ticked) or won[1] or player_meant(won[2], self.hands[-1].players))
        return named or ""

    def _labelled_row(self, row: Row, label: str) -> None:
        if label == "total":
            self.hands[-1].winner = self._winner_in(row) or self.hands[-1].winner
            figures = {}
            for seat in self.columns.seats:
                cell = row.at(seat.score) or row.at(seat.total)
                if not is_blank(cell) and (name := seat.name or row.at(seat.named_in)):
                    figures[name] = self._number(cell)
            self.hands[-1].totals_rows.append((row.place, figures))
            return
        adjustments = self.hands[-1].adjustments
        for name, figure in self._figures(row)[0].items():
            adjustments[name] = adjustments.get(name, 0) + (figure or 0)
        self.hands[-1].remarks.append(f"{row.place}: {row.text}")
        self.told.append(f"{row.place.capitalize()} ('{row.text[:60]}') is added to the totals, and is not a hand")

    def _totals_of_one(self, row: Row) -> None:
        seat = self.columns.seats[0]
        name = row.at(seat.named_in)
        if self.hands and name and not row_label(name):
            self.hands[-1].totals_rows.append(
                (row.place, {name: self._number(row.at(seat.score) or row.at(seat.total))})
            )
        else:
            self._leave_out(row, "it sums up other rows")

    def _hand(self, row: Row) -> None:
        self._check_width(row)
        hand, roles = self.next, self.columns.roles
        self.next = SheetHand("")
        hand.place = row.place
        hand.scores, hand.totals = self._figures(row)
        hand.facts |= self._facts(row)
        hand.seats = [seat.name for seat in self.columns.seats if seat.name]
        if not self.columns.row_for_each_player:
            hand.winner = hand.facts.pop(Role.GAME_WINNER, "")
        elif Role.GAME_WINNER in hand.facts:
            hand.facts[Role.WINNER] = hand.facts.pop(Role.GAME_WINNER)
        self._note_stars(row, hand)
        if not is_blank(label := row.at(roles.get(Role.HAND))):
            numbered = _NUMBERED.fullmatch(label)
            hand.number = whole_number(label) if is_figure(label) else int(numbered[1]) if numbered else None
            if hand.number is None:
                hand.remarks.append(f"{self.columns.name_of(roles[Role.HAND])}: {label}")
                if any(earlier.number is not None for earlier in self.hands):
                    raise _unreadable(row, label, "the number of a hand", "number it, write Total if it is one")
        if not is_blank(adjustment := row.at(roles.get(Role.ADJUST))):
            hand.adjustments |= dict.fromkeys(hand.players, self._figure(row, roles[Role.ADJUST], adjustment) or 0)
        hidden = [at for role in _TEXT if (at := roles.get(role)) in row.hidden]
        remarked = [*self.unused, *hidden, *(roles[role] for role in [Role.TIME] if role in roles)]
        hand.notes += filter(None, [row.at(roles.get(Role.NOTE))] if roles.get(Role.NOTE) not in hidden else [])
        hand.remarks += [f"{self.columns.name_of(at)}: {row.at(at)}" for at in remarked if row.at(at)]
        self.privacy.apply(row, hand)
        hand.is_hidden = row.is_hidden
        if row.hidden and not row.is_hidden and any(self._is_hidden(seat, row) for seat in self.columns.seats):
            hand.publish = "no"  # A hidden player cannot be left out of a game.
        self.hands.append(hand)

    def _note_stars(self, row: Row, hand: SheetHand) -> None:
        """A star marks who went out, unless the sheet has a key that says otherwise."""
        for seat in self.columns.seats:
            if is_starred(row.at(seat.score)) or is_starred(row.at(seat.total)):
                name = seat.name or player_name(row.at(seat.named_in))
                if self.star is None:
                    hand.remarks.append(f"{name}'s figure has a star")
                    continue
                if player_meant(hand.fact(self.star), hand.players) != name:
                    hand.facts[self.star] = ", ".join(filter(None, [hand.fact(self.star), name]))
                self.told.append(f"A star by a figure marks {'the ' * (self.star is not Role.OUT)}{self.star}")

    def _is_hidden(self, seat: PlayerColumns, row: Row) -> bool:
        own = [at for at in (seat.named_in, seat.score, seat.total) if at is not None]
        return seat.named_in in row.hidden or (row.hidden.issuperset(own) and any(map(row.at, own)))

    def _check_width(self, row: Row) -> None:
        """A row that has slipped sideways would give one player's score to another."""
        heading_width = len((self.table.heading or self.table.rows[0]).cells)
        if self.separator == " " and len(row.cells) != heading_width:
            raise SheetError(
                f"{row.place} has {counted(len(row.cells), 'cell')} where others have {heading_width}, so it is not "
                "clear whose they are; write - for a player who sat out"
            )
        if self.separator != "," or len(row.cells) <= heading_width:
            return
        last_figure = max(self.of_figures)
        split = re.search(
            r"(?:^|,)(-?\d{1,3},\d{3})(?:,|$)", ",".join(row.cells[min(self.of_figures) : last_figure + 2])
        )
        if split and row.at(last_figure + 1):
            raise SheetError(f"{row.place} has too many cells; if {split[1]} is one figure, write it without the comma")

    def _figures(self, row: Row) -> tuple[Figures, Figures]:
        scores: Figures = {}
        totals: Figures = {}
        for seat in self.columns.seats:
            given = {at: cell for at in (seat.score, seat.total) if at is not None and not is_blank(cell := row.at(at))}
            if not seat.name and not row.at(seat.named_in):
                if given:
                    raise SheetError(
                        Advice(
                            f"{row.place} has a figure with no player's name; add it, or add ",
                            Choice("skip-rows", row.number),
                        )
                    )
                continue
            name = seat.name or player_name(row.at(seat.named_in))
            if name in scores or name in totals:
                raise SheetError(f"{row.place} has {name} twice")
            only_totals = seat.score is None or (self.choices.figures == "totals" and seat.total is None)
            if seat.score in given:
                (totals if only_totals else scores)[name] = self._figure(row, seat.score, given[seat.score])
            elif Role.CHECKED in self.columns.roles:
                scores[name] = None  # In this program's own export, whoever has a row played.
            elif self.choices.blank in ("zero", "unknown") and not only_totals and seat.total in given:
                scores[name] = 0 if self.choices.blank == "zero" else None
            if seat.total in given:
                total = self._figure(row, seat.total, given[seat.total])
                # Beside a blank score, a total that has not moved is that of someone who sat out.
                if only_totals or name in scores or total not in (0, self.last_totals.get(name)):
                    totals[name] = self.last_totals[name] = total
        return scores, totals

    def _number(self, cell: str) -> int | None:
        return whole_number(cell[:-4] if self.has_three_decimals and cell.endswith((".000", ",000")) else cell)

    def _figure(self, row: Row, at: int, cell: str) -> int | None:
        figure = self._number(cell)
        if figure is None and not is_illegible(cell):
            remedy = (
                "open the workbook and save it, so that its formulas have results"
                if cell.startswith("=")
                else "correct it, write ? if it is illegible"
            )
            raise _unreadable(row, cell, f"a whole number for {self.columns.name_of(at)}", remedy)
        return figure

    def _facts(self, row: Row) -> dict[Role, str]:
        roles = self.columns.roles
        cells = {role: row.at(at) for role, at in roles.items() if role not in _NOT_FACTS}
        cells |= {role: "" for role in _TEXT if role in cells and roles[role] in row.hidden}
        if Role.PLAYED in cells:
            cells[Role.PLAYED] = unicodedata.normalize("NFKC", cells[Role.PLAYED])
        if self.columns.split is not None:
            cells[Role.OTHER] = row.at(self.columns.split)
        if year := row.at(roles.get(Role.YEAR)):
            month, day = row.at(roles.get(Role.MONTH)), row.at(roles.get(Role.DAY))
            month = MONTHS[number - 1] if (number := whole_number(month) or 0) in range(1, 13) else month
            cells[Role.DATE] = " ".join(filter(None, (str(whole_number(part) or part) for part in (day, month, year))))
        for role in (Role.GAME, Role.SESSION):
            if (key := whole_number(cells.get(role, ""))) is not None:
                cells[role] = str(key)
        return {role: cell for role, cell in cells.items() if _says_something(role, cell)}


def _says_something(role: Role, cell: str) -> bool:
    if role in (*_NAMES, Role.WILD) and cell.isalpha():
        return True  # Here `x` is a tick, and `none` an answer.
    return not is_blank(cell) and fold(cell) not in _DITTO and not _SPREADSHEET_ERROR.fullmatch(cell)


def _unreadable(row: Row, cell: str, what: str, remedy: str) -> SheetError:
    skip = "" if row.turned else Advice(", or leave the row out with ", Choice("skip-rows", row.number))
    return SheetError(Advice(f"{row.place}: cannot read '{cell[:60]}' as {what}; {remedy}", skip))
