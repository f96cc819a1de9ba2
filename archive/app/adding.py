"""Files that are dropped on the shelf. Each waits in a batch, is shown as it was read, and only then is added."""

from __future__ import annotations

import re
import shutil
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, get_args

from flask import Blueprint, Response, redirect, request

from archive.app.desk import desk
from archive.app.jobs import Job
from archive.app.wording import link, page
from archive.arrivals import FileKind, add_transcript, kind_of_file, known_voices, new_record
from archive.audio.labels import read_labels
from archive.audio.tapes import attach, source_of, what_was_chosen
from archive.audio.timeline import recording_at
from archive.catalogue.index import Filters, find_games
from archive.errors import ArchiveError
from archive.record_imports import RecordImporter, news_of
from archive.recorder.evening import games_folder
from archive.recorder.homecoming import Keep
from archive.sheets.choices import Choices, Question, row_numbers
from archive.sheets.imports import Importer, SheetImport
from archive.shelf import tapes_in
from archive.store.files import first_free, portable_name, replacing
from archive.store.folder import Archive
from archive.store.notes import add_note, one_line
from archive.store.pictures import pictures_from
from archive.store.requests import requests_of
from archive.store.session import Session
from engine.notation.keys import name_fault
from engine.notation.statements import Publish
from engine.rules import RulesError, rules_named
from engine.wording import counted

LARGEST_UPLOAD = 4_000_000_000
_PIECE = 1 << 20
_LONGEST_NAME = 100
_LONGEST_WAIT = 24 * 3600  # seconds
_ANSWERS = ("players", "figures", "dates", "blank", "split", "rows", "game", "tab")

routes = Blueprint("adding", __name__)


def _batch(name: str) -> Path:
    if not re.fullmatch("[0-9a-f]{8,32}", name):
        raise ArchiveError("there are no such files waiting")
    return desk().archive.derived / "uploads" / name


def _waiting_in(batch: Path) -> list[Path]:
    return sorted(path for path in batch.glob("*") if not path.name.startswith("."))


def _safe_name(name: str) -> Path:
    """Return a file's own name, without its folders or anything that some system would refuse."""
    last = Path(portable_name(re.split(r"[/\\]", name)[-1]).lstrip(". ") or "file")
    stem = last.stem.encode(errors="replace")[:_LONGEST_NAME].decode(errors="ignore")
    return Path(portable_name(stem + last.suffix[:12]))


@routes.put("/add/<batch_name>")
def upload(batch_name: str) -> dict[str, Any]:
    batch, name, size = _batch(batch_name), _safe_name(request.args["name"]), request.content_length or 0
    if size > LARGEST_UPLOAD:
        raise ArchiveError(
            f"{name} is larger than the limit of {LARGEST_UPLOAD // 10**9} GB; copy it into the audio folder"
        )
    for old in batch.parent.glob("*"):
        if time.time() - old.stat().st_mtime > _LONGEST_WAIT:
            shutil.rmtree(old, ignore_errors=True)
    batch.mkdir(parents=True, exist_ok=True)
    if shutil.disk_usage(batch).free < 2 * size:
        raise ArchiveError(f"there is not enough room on the disk for {name}")
    request.max_content_length = LARGEST_UPLOAD
    target = batch / first_free(name.stem, name.suffix, lambda free: not (batch / free).exists(), " ({})")
    with replacing(target) as unfinished, unfinished.open("wb") as file:
        shutil.copyfileobj(request.stream, file, _PIECE)
    return {"go": f"/add/{batch_name}"}


class _Next(NamedTuple):
    """The files that one page deals with: all of the sheets, or else one other."""

    kind: str
    files: list[Path]
    batch: Path | None  # None for a tape that is in the archive already

    def done(self, address: str) -> dict[str, Any]:
        """Return where to go now that these are dealt with."""
        if self.batch is None:
            return {"go": address}
        for file in self.files:
            file.unlink(missing_ok=True)
        if _waiting_in(self.batch):
            return {"go": f"/add/{self.batch.name}"}
        shutil.rmtree(self.batch, ignore_errors=True)
        return {"go": address}


def _next(batch_name: str, asked: Mapping[str, str]) -> _Next | None:
    if batch_name == "tape":
        tapes = [path for path in tapes_in(desk().archive) if str(path) == asked.get("path")]
        return _Next("tape", tapes, None) if tapes else None
    batch = _batch(batch_name)
    kinds = {path: kind_of_file(path) for path in _waiting_in(batch)}
    if not kinds:
        return None
    # A transcript or a photo may belong to a tape or a game that came with it.
    kind = min(kinds.values(), key=("record", "sheet", "tape", "transcript", "photo").index)
    files = [path for path in kinds if kinds[path] == kind][: None if kind == "sheet" else 1]
    if asked.get("first", files[0].name) != files[0].name:
        raise ArchiveError(f"{asked['first']} has been dealt with already, perhaps in another tab")
    return _Next(asked["kind"] if asked.get("kind") in get_args(FileKind) and len(files) == 1 else kind, files, batch)


@routes.get("/add/<batch_name>")
def show(batch_name: str) -> Any:
    if (waiting := _next(batch_name, request.args)) is None:
        return redirect("/")
    archive, asked = desk().archive, request.args.to_dict()
    read = _READERS[waiting.kind]
    try:
        found = desk().worked_out(
            request.full_path, f"Reading {waiting.files[0].name}", lambda job: read(archive, waiting.files, asked, job)
        )
    except ArchiveError as error:
        return page("add/base.html", waiting=waiting, asked=asked, failure=error.args[0])
    return page(f"add/{waiting.kind}.html", waiting=waiting, asked=asked, **found)


@routes.get("/add/<batch_name>/picture")
def picture(batch_name: str) -> Response:
    waiting = _next(batch_name, request.args)
    if waiting is None:
        raise ArchiveError("no picture is waiting")
    return Response(pictures_from(waiting.files[0])[0].small, mimetype="image/jpeg")


@routes.post("/add/<batch_name>")
def add(batch_name: str) -> dict[str, Any]:
    own, asked = desk(), request.form.to_dict()
    if (waiting := _next(batch_name, asked)) is None:
        raise ArchiveError("those files have been dealt with already")
    if "leave" in asked:
        return waiting.done("/")
    archive, chosen = own.archive, asked.get("record", "")
    name, _, side = chosen.rpartition("|") if waiting.kind == "transcript" else (chosen, "", "")
    session = Session(archive, own.record(name)) if name else None

    def work(job: Job) -> dict[str, Any]:
        address, news = _ADDERS[waiting.kind](_Adding(archive, waiting.files, asked | {"side": side}, session, job))
        own.news += filter(None, news)
        return waiting.done(address)

    return own.in_background(("add", batch_name), "Adding it to the archive", work)


class _Adding(NamedTuple):
    archive: Archive
    files: list[Path]
    asked: dict[str, str]
    chosen: Session | None
    job: Job

    def record(self) -> Session:
        """Return the record that was chosen, or a new one, which is saved only once it has its file."""
        if self.chosen:
            return self.chosen
        session, lines = new_record(self.archive, self.asked, self.files[0])
        return Session(self.archive, session.path, lines)

    def why_withheld(self, session: Session) -> list[str]:
        """A new record may have been started as one that is not published."""
        whys = (line.remark for line in session.record.lines if isinstance(line.says, Publish) and not self.chosen)
        return [f"This is kept off the site, by its line 'Publish: no', because {why.lstrip('# ')}" for why in whys]

    def address(self, room: str, session: Session, **query: object) -> str:
        return link(room, file=self.archive.name_of(session.path), **query)


class _SheetReading(NamedTuple):
    sheet: Path
    done: SheetImport | None
    question: Question | None = None
    failure: str = ""


def _imported(
    archive: Archive, sheets: list[Path], asked: dict[str, str], job: Job, *, dry_run: bool
) -> list[_SheetReading]:
    """An answer is for one sheet if its name ends in that sheet's number, and otherwise for them all."""
    try:
        rules = rules_named(asked["rules"], archive.settings.rule_sets) if asked.get("rules") else None
        skipped = row_numbers(asked.get("skip-rows", ""))
    except (RulesError, ValueError) as error:
        raise ArchiveError(str(error)) from None
    importer = Importer(
        archive, games_folder(archive.root), rules, asked.get("house", ""), anyway="anyway" in asked, dry_run=dry_run
    )
    readings = []
    with job.progress("Reading the sheets", len(sheets)) as advance:
        for number, sheet in enumerate(sheets):
            answers: dict[str, Any] = {
                about: asked.get(about, "").strip()
                or asked.get(f"{about}-{number}")
                or asked.get(f"{about}-{asked.get(f'every-{about}')}", "")
                for about in _ANSWERS
            }
            answers["players"] = tuple(filter(None, map(str.strip, answers["players"].split(","))))
            choices = replace(Choices(**answers), split=answers["split"].lower(), skip_rows=skipped)
            try:
                readings.append(_SheetReading(sheet, importer.import_sheet(sheet, choices)))
            except Question as question:
                readings.append(_SheetReading(sheet, None, question))
            except ArchiveError as error:
                readings.append(_SheetReading(sheet, None, failure=error.args[0]))
            advance(1)
    return readings


def _new_games(readings: list[_SheetReading]) -> int:
    return sum(game.state == "new" for reading in readings if reading.done for game in reading.done.games)


def _read_sheets(archive: Archive, files: list[Path], asked: dict[str, str], job: Job) -> dict[str, Any]:
    try:
        readings = _imported(archive, files, asked, job, dry_run=True)
    except ArchiveError as error:
        return {"readings": [], "new": 0, "fault": error.args[0]}
    return {"readings": readings, "new": _new_games(readings)}


def _add_sheets(adding: _Adding) -> tuple[str, list[str]]:
    readings = _imported(adding.archive, adding.files, adding.asked, adding.job, dry_run=False)
    left = [f"{reading.sheet.name} was not added." for reading in readings if not reading.done]
    return "/", [f"Added {counted(_new_games(readings), 'game')}.", *left]


def _records(archive: Archive) -> dict[str, Any]:
    return {"games": find_games(archive, Filters()).everything[::-1]}


def _read_tape(archive: Archive, files: list[Path], _asked: dict[str, str], job: Job) -> dict[str, Any]:
    with job.progress(f"Listening through {files[0].name}", 0) as advance:
        recording = recording_at(archive, files[0], advance=advance)
    return {"recording": recording, "chosen": what_was_chosen(source_of(archive, recording, ())), **_records(archive)}


def _add_tape(adding: _Adding) -> tuple[str, list[str]]:
    recording_at(adding.archive, adding.files[0])  # What cannot be played must not start a record.
    session = adding.record()
    told = [*attach(session, adding.files[0], 0), *adding.why_withheld(session)]
    return adding.address("/tape", session, side=len(session.record.timeline.sides) - 1), told


def _read_transcript(archive: Archive, files: list[Path], _asked: dict[str, str], _job: Job) -> dict[str, Any]:
    told: list[str] = []
    labels = read_labels(files[0], archive.settings.people.every_name, told)
    games = ((game, requests_of(archive.root / game.file).sides) for game in _records(archive)["games"])
    tapes = [(game, number, side.file) for game, sides in games for number, side in enumerate(sides) if number]
    return {"labels_read": labels, "told": told, "tapes": tapes}


def _add_transcript(adding: _Adding) -> tuple[str, list[str]]:
    session, speaker = adding.chosen, one_line(adding.asked.get("speaker", "")) or "Someone"
    sides = {str(side.number): side for side in session.readable().timeline.sides} if session else {}
    if session is None or (side := sides.get(adding.asked["side"])) is None:
        raise ArchiveError("choose the tape that these words are from")
    if fault := name_fault(speaker):
        raise ArchiveError(f"'{speaker}' {fault}")
    done = add_transcript(session, side, read_labels(adding.files[0], [*known_voices(session), speaker], []), speaker)
    return adding.address("/tape", session, side=side.number), [done.summary, *done.notices]


def _read_photo(archive: Archive, files: list[Path], _asked: dict[str, str], _job: Job) -> dict[str, Any]:
    return {"pages": len(pictures_from(files[0])), **_records(archive)}


def _add_photo(adding: _Adding) -> tuple[str, list[str]]:
    pictures_from(adding.files[0])
    session = adding.record()
    _, change = add_note(session, one_line(adding.asked.get("caption", "")), None, None, adding.files[0])
    told = [change.notice, *adding.why_withheld(session)]
    return adding.address("/edit", session, view="grid" * bool(session.record.players)), told


def _read_record(archive: Archive, files: list[Path], _asked: dict[str, str], _job: Job) -> dict[str, Any]:
    arrival = RecordImporter(archive, games_folder(archive.root), dry_run=True).bring(files[0])
    return {"arrival": arrival, "game": arrival.game}


def _add_record(adding: _Adding) -> tuple[str, list[str]]:
    keep = next(side for side in get_args(Keep) if side in (adding.asked.get("keep"), ""))
    arrival = RecordImporter(adding.archive, games_folder(adding.archive.root), keep).bring(adding.files[0])
    if arrival.conflicts:
        raise ArchiveError(f"{news_of(arrival)} Nothing was changed. Reload this page to see how")
    return link("/edit", file=adding.archive.name_of(arrival.path), line=1), [news_of(arrival), *arrival.told]


_READERS: dict[str, Callable[[Archive, list[Path], dict[str, str], Job], dict[str, Any]]] = {
    "sheet": _read_sheets,
    "tape": _read_tape,
    "transcript": _read_transcript,
    "photo": _read_photo,
    "record": _read_record,
}
_ADDERS: dict[str, Callable[[_Adding], tuple[str, list[str]]]] = {
    "sheet": _add_sheets,
    "tape": _add_tape,
    "transcript": _add_transcript,
    "photo": _add_photo,
    "record": _add_record,
}
