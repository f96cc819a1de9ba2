"""Puts sheets' games in their places in the archive, and never one twice."""

from __future__ import annotations

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

from archive.catalogue.summaries import GameSummary, doubts_in_archive, summarise
from archive.errors import Advice, Choice, shown
from archive.sheets.choices import Choices, SheetError
from archive.sheets.dates import date_in, read_dates
from archive.sheets.drafts import Draft, drafts_of
from archive.sheets.games import SheetHand
from archive.sheets.headings import Role
from archive.sheets.reading import read_sheet
from archive.sheets.rulebook import Rulebook
from archive.sheets.sources import grids_in
from archive.store.files import locked
from archive.store.folder import Archive, file_stamp, name_for_record, records_in
from archive.store.records import RecordFile, read_record
from engine.notation.text import fold, printable
from engine.privacy.marks import keeps_back
from engine.rules import Rules

_MARK = "# imported game "
_RUN = 3  # So many hands alike, in a row, are no coincidence.
_NOT_WHEN_PLAYED = re.compile(r"(?i)export|backup|download|scan|saved")


_Scores = tuple[tuple[str, int | None], ...]


class _Known(NamedTuple):
    path: Path
    game: GameSummary
    source: str
    scores: list[_Scores]
    marks: set[str]
    keeps_back: bool
    stamp: str = ""


class Placed(NamedTuple):
    """`path` is where a new game goes, or else the record that already has it, or has some of it."""

    draft: Draft
    path: Path
    state: Literal["new", "already there", "overlaps"]
    mark: str
    known: _Known  # the record at `path`

    def save(self) -> None:
        mark = f"{_MARK}{self.mark} (this line keeps it from being imported twice)"
        RecordFile(self.path).saved_as([*self.draft.lines, "", mark])


class SheetImport(NamedTuple):
    games: list[Placed]
    told: list[str]  # how the sheet was read
    warnings: list[str]


class _Holdings:
    """What an archive has already, arranged for finding a game in it."""

    def __init__(self, known: Iterable[_Known], taken: set[str]) -> None:
        self.taken = taken  # the names of files
        self.by_mark: defaultdict[str, list[_Known]] = defaultdict(list)
        self._by_clue: defaultdict[object, list[_Known]] = defaultdict(list)
        for each in known:
            self.add(each)

    def add(self, known: _Known) -> None:
        for mark in known.marks:
            self.by_mark[mark].append(known)
        for clue in {*_runs(known.scores), (known.game.sort_date, *known.scores[:1])}:
            self._by_clue[clue].append(known)

    def overlapped(self, new: _Known, but: set[Path]) -> _Known | None:
        """Return the record of this game from before the sheet was added to, corrected, or split another way."""

        def having(clue: object) -> Iterator[_Known]:
            return (other for other in self._by_clue.get(clue, ()) if other.path not in but)

        date = new.game.sort_date
        for other in having((date, new.scores[0])):
            if date or other.source == new.source:
                return other
        sharing = (other for run in _runs(new.scores) for other in having(run))
        return next((other for other in sharing if other.game.sort_date == date or other.source == new.source), None)


class Importer:
    """Brings any number of sheets into one folder. In a dry run, it remembers what it would have written."""

    def __init__(
        self, archive: Archive, into: Path, rules: Rules | None, house: str = "", *, anyway: bool, dry_run: bool
    ) -> None:
        """With `anyway`, a game that only overlaps a record counts as new."""
        self.archive, self.into, self.rules, self.house = archive, into, rules, house
        self.anyway, self.dry_run = anyway, dry_run
        self._home = archive.home_of(into)
        self._known: dict[Path, _Known] = {}
        self._unwritten: list[_Known] = []
        self._new: set[Path] = set()
        self._holdings: _Holdings | None = None  # for as long as no other import can add to them
        if rules:
            Rulebook(archive.settings, rules).with_house(rules, (house,) if house else ())

    def import_sheet(self, sheet: Path, choices: Choices, turn: ExitStack | None = None) -> SheetImport:
        """Write a sheet's new games. Raises `Question`, with nothing written, if the choices leave one.

        Until a `turn` is closed other imports wait, and the archive need not be read again for the next sheet.
        """
        rulebook = Rulebook(self.archive.settings, self.rules, self.house)
        reading = read_sheet(grids_in(sheet), choices, rulebook, sheet.stem)
        is_dated_by_name = _date_by_name(reading.games, sheet, reading.told)
        drafts = drafts_of(reading.games, printable(sheet.name), rulebook, reading.told)
        with ExitStack() as own_turn:
            holdings = self._holdings or (turn or own_turn).enter_context(self._turn())
            placed = list(self._placed(drafts, holdings, is_dated_by_name))
            for game in (game for game in placed if game.state == "new"):
                if self.dry_run:
                    self._unwritten.append(game.known)
                else:
                    game.save()
                    self._known[game.path.absolute()] = game.known._replace(stamp=file_stamp(game.path))
                self._new.add(game.path.absolute())
                holdings.add(game.known)
        held_back = [
            Advice(
                f"the game at {game.draft.place} was not imported, because {shown(game.path)} has some of the same "
                "hands; to replace that record delete it and import again, or to keep both add ",
                Choice("anyway"),
            )
            for game in placed
            if game.state == "overlaps"
        ]
        doubts = dict.fromkeys(doubt for game in placed for doubt in game.draft.doubts)
        return SheetImport(placed, list(dict.fromkeys(reading.told)), [*held_back, *reading.warnings, *doubts])

    def doubts_about_names(self, also_new: Iterable[Path] = ()) -> list[str]:
        """Return those that the new games have raised."""
        self._new.update(path.absolute() for path in also_new)
        known, people = self._everything(), self.archive.settings.people
        before = doubts_in_archive([each.game for each in known if each.path.absolute() not in self._new], people)
        return [doubt for doubt in doubts_in_archive([each.game for each in known], people) if doubt not in before]

    @contextmanager
    def _turn(self) -> Iterator[_Holdings]:
        with nullcontext() if self.dry_run else locked(self._home, "import", wait=120):
            paths = [*(self.into.iterdir() if self.into.is_dir() else ()), *(each.path for each in self._unwritten)]
            self._holdings = _Holdings(self._everything(), {path.name.lower() for path in paths})
            try:
                yield self._holdings
            finally:
                self._holdings = None

    def _everything(self) -> list[_Known]:
        """Each record is read once, unless it changes."""
        paths = records_in(self._home) if self._home.is_dir() else []
        for path in paths:
            stamp = file_stamp(path)
            if path.absolute() not in self._known or self._known[path.absolute()].stamp != stamp:
                record = read_record(path)
                # The mark that an import leaves outlasts any corrections made to the record since.
                remarks = (line.remark.removeprefix(_MARK) for line in record.lines if line.remark.startswith(_MARK))
                marks = {remark.split()[0] for remark in remarks}
                game = summarise(shown(path), self.archive.replay(record))
                known = self._as_known(path, game, record.source, marks, keeps_back=keeps_back(record))
                self._known[path.absolute()] = known._replace(stamp=stamp)
        return [*(self._known[path.absolute()] for path in paths), *self._unwritten]

    def _as_known(self, path: Path, game: GameSummary, source: str, marks: set[str], *, keeps_back: bool) -> _Known:
        scores = _scores(game, self.archive)
        return _Known(path, game, source, scores, marks | {_mark(game.sort_date, scores)}, keeps_back)

    def _placed(self, drafts: list[Draft], holdings: _Holdings, is_dated_by_name: bool) -> Iterator[Placed]:
        news = [self._as_known(Path(), new.game, new.header.source, set(), keeps_back=new.keeps_back) for new in drafts]
        # A copy of a file may have any name, so the mark leaves out a date that only the name gave.
        marks = [_mark("" if is_dated_by_name else new.game.sort_date, new.scores) for new in news]
        matched: set[Path] = set()
        twins = [
            _take([other for each in (mark, *new.marks) for other in holdings.by_mark[each]], matched)
            for mark, new in zip(marks, news, strict=True)
        ]
        for draft, new, mark, twin in zip(drafts, news, marks, twins, strict=True):
            if twin:
                if new.keeps_back and not twin.keeps_back:
                    doubt = f"the sheet keeps some of {shown(twin.path)} private, but that record is already there and"
                    remedy = "add 'Publish: no' to it, or delete it and import again"
                    draft = replace(draft, doubts=[f"{doubt} does not; {remedy}"])
                yield Placed(draft, twin.path, "already there", mark, twin)
            elif (overlapped := holdings.overlapped(new, but=matched)) and not self.anyway:
                yield Placed(draft, overlapped.path, "overlaps", mark, overlapped)
            else:
                if overlapped and overlapped.keeps_back and "Publish: no" not in draft.lines:
                    why = f"since {shown(overlapped.path)} keeps some of it private"
                    doubts = [*draft.doubts, f"the game at {draft.place} gets 'Publish: no', {why}"]
                    draft = replace(draft, lines=["Publish: no", *draft.lines], doubts=doubts, keeps_back=True)
                path = self.into / name_for_record(draft.header, Path(new.source).stem, holdings.taken)
                game = replace(new.game, file=shown(path))
                own = new._replace(path=path, game=game, marks={mark, *new.marks}, keeps_back=draft.keeps_back)
                yield Placed(draft, path, "new", mark, own)


def _date_by_name(games: list[list[SheetHand]], sheet: Path, told: list[str]) -> bool:
    """Date a lone game that has no date, if its file's name has one that reads only one way."""
    written = date_in(
        re.sub(r"(?<!\d)((?:19|20)\d\d)_?(\d\d)_?(\d\d)(?!\d)", r"\1-\2-\3", sheet.stem).replace("_", " ")
    )[0]
    is_undated = len(games) == 1 and all(Role.DATE not in hand.facts for hand in games[0])
    if written and is_undated and not _NOT_WHEN_PLAYED.search(sheet.stem):
        with suppress(SheetError):
            games[0][0].facts[Role.DATE] = read_dates({written: ""}, "", [])[written]
            told.append("The file's name gives the date")
            return True
    return False


def _scores(game: GameSummary, archive: Archive) -> list[_Scores]:
    game = game.with_people(archive.settings.people)
    figures = [hand.scores for hand in game.hands if hand.finished] or [game.totals]
    return [tuple(sorted((fold(name), score) for name, score in scores.items())) for scores in figures]


def _mark(date: str, scores: list[_Scores]) -> str:
    return hashlib.sha256(ascii((date, scores)).encode()).hexdigest()[:16]


def _take(alike: list[_Known], matched: set[Path]) -> _Known | None:
    """One record stands for one game, since a sheet may have two that are just alike."""
    twin = next((other for other in alike if other.path not in matched), None)
    matched.update([twin.path] if twin else [])
    return twin


def _runs(scores: list[_Scores]) -> Iterator[tuple[_Scores, ...]]:
    return (tuple(scores[at : at + _RUN]) for at in range(len(scores) - _RUN + 1))
