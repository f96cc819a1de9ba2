"""Decides which of a sheet's games are new to the archive, and what their files are called."""

from __future__ import annotations

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

from archive.errors import shown
from archive.folder import Archive, records_in
from archive.name_doubts import unaccented
from archive.record_file import RecordFile, read_record
from archive.settings import SETTINGS_NAME
from archive.sheets.drafts import Draft
from archive.summaries import GameSummary, summarise
from engine.notation.record import Record
from engine.notation.text import fold
from engine.privacy.marks import marks_of
from engine.replay.results import Replay

_MARK = "# imported game "
_RUN = 3  # So many hands alike, in a row, are no coincidence.
_Scores = tuple[tuple[str, int | None], ...]


class Placed(NamedTuple):
    """`path` is where a new game goes, or else the record that already has it, or has some of it."""

    draft: Draft
    path: Path
    state: Literal["new", "already there", "overlaps"]
    mark: str

    def save(self) -> None:
        record = RecordFile(self.path)
        record.append(*self.draft.lines, "", f"{_MARK}{self.mark} (this line keeps it from being imported twice)")
        record.save()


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
    words = re.findall(r"[^\W_]+", unaccented(title or ("" if date else Path(record.source).stem)))
    stem = "-".join([*filter(None, [date]), *(word for word in words if word != date)])[:60].strip("-")
    if not stem or re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", stem):  # Windows keeps these names for itself.
        stem = "game"
    number, name = 1, f"{stem}.rummy"
    while name in taken:
        number += 1
        name = f"{stem}-{number}.rummy"
    taken.add(name)
    return name
