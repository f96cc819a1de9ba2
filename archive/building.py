"""Builds the site: the plan, then the sound, then each record's pages, then the pages that span the archive."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple

from archive.analysing import analyse_game
from archive.audio.copies import Copy, discard_others, playable_copy
from archive.audio.ffmpeg import BadRecording
from archive.caching import digest_of_text, recall, remember
from archive.errors import ArchiveError, shown
from archive.folder import Archive, file_stamp
from archive.publication.plan import Notice, Plan, Tape, make_plan
from archive.publication.records import RecordPlan, clear, record_plan, sound_name
from archive.saving import locked
from archive.site.album_pages import album_files
from archive.site.game_pages import game_files
from archive.site.output import SiteFolder
from archive.site.published import Files, GameCard, Published, Sound
from archive.site.theme import Theme

Progress = Callable[[str, float], AbstractContextManager[Callable[[float], None]]]

# Starting processes costs more than it saves on fewer records than this.
_FEWEST_SHARED_OUT = 12
_MOST_PROCESSES = 8


class Built(NamedTuple):
    published: int
    withheld: int
    notices: list[Notice]


class _Job(NamedTuple):
    plan: RecordPlan
    sounds: dict[str, Sound]


class _Made(NamedTuple):
    """What is remembered of a record's pages, so that they need not be made again."""

    card: GameCard | None
    notices: list[Notice]
    stamps: dict[str, str]  # of each of its files in the site


def build(archive: Archive, output: Path, progress: Progress) -> Built:
    if archive.root.resolve().is_relative_to(output.resolve()):
        raise ArchiveError(f"{shown(output)} holds the archive itself; give the site a folder of its own with -o")
    with locked(archive.root, "build", wait=600), locked(output, "site", wait=600):
        site = SiteFolder(output)
        plan = make_plan(archive)
        sounds = _publish_sound(archive, plan, site, progress)
        jobs = []
        for entry in plan.entries:
            if entry.is_published:
                record = record_plan(archive, entry)
                jobs.append(_Job(record, {side.sound: sounds[side.sound] for side in record.sides if side.sound}))
        maker = _PageMaker(archive)
        made = _publish_records(maker, jobs, site, progress)
        cards = [pages.card for pages in made if pages.card]
        for files in album_files(cards, maker.theme):
            site.write(files)
        site.finish()
    notices = [*plan.notices, *(notice for pages in made for notice in pages.notices)]
    return Built(len(cards), len(plan.entries) - len(cards), notices)


def _cores() -> int:
    return min(
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1, _MOST_PROCESSES
    )


def _publish_sound(archive: Archive, plan: Plan, site: SiteFolder, progress: Progress) -> dict[str, Sound]:
    folder = archive.derived / "sound"
    tapes = [(tape, tape.recording) for tape in plan.tapes if tape.is_published and tape.recording]
    discard_others(folder, {sound_name(tape) for tape, _ in tapes})
    to_do = sum(recording.seconds for tape, recording in tapes if not (folder / sound_name(tape)).exists())
    sounds = {}
    with progress("Preparing sound", to_do) as advance, ThreadPoolExecutor(_cores()) as threads:

        def prepare(tape: Tape) -> Copy | None:
            try:
                return playable_copy(tape.recording, tape.edits, folder, advance) if tape.recording else None
            except BadRecording as bad:
                tape.withheld = str(bad)
                return None

        for (tape, recording), copy in zip(tapes, threads.map(prepare, [tape for tape, _ in tapes]), strict=True):
            if copy is None:
                plan.notices.append(Notice(f"{tape.withheld}; that sound is left out", is_error=True))
            else:
                site.copy(f"sound/{copy.path.name}", copy.path)
                sounds[copy.path.name] = Sound(recording.seconds, copy.peaks)
    return sounds


class _PageMaker:
    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        self.theme = Theme(archive.settings, archive.root / "templates")

    def make(self, job: _Job) -> tuple[Files, GameCard | None, list[Notice]]:
        redacted, pictures, notices = clear(job.plan)
        if redacted is None:
            return {}, None, notices
        game = self.archive.replay(redacted.record)
        for problem in game.problems:
            if problem.severity == "error":
                place = f"{shown(job.plan.path)}:{problem.line}"
                notices.append(Notice(f"{place}: error[{problem.code}]: {problem.message}", is_error=True))
        sizes = {picture.name: picture.size for picture in pictures}
        published = Published(self.archive.name_of(job.plan.path), game, redacted.text, job.sounds, sizes)
        files, card = game_files(published, analyse_game(game, self.archive.derived), self.theme)
        for picture in pictures:
            files |= {f"photos/{picture.name}": picture.large, f"photos/small/{picture.name}": picture.small}
        return files, card, notices


def _publish_records(maker: _PageMaker, jobs: list[_Job], site: SiteFolder, progress: Progress) -> list[_Made]:
    cache = maker.archive.derived / "pages" / digest_of_text(str(site.path.resolve()))
    known: dict[str, _Made] = recall(cache) or {}
    # Notices name files from the current folder, so that is part of the key too.
    setting = maker.theme.stamp() + str(Path.cwd())
    keys = [digest_of_text(setting, repr(job)) for job in jobs]
    made = {key: known[key] for key in keys if key in known and _is_intact(known[key], site)}
    site.keep({address for pages in made.values() for address in pages.stamps})
    to_do = {key: job for key, job in zip(keys, jobs, strict=True) if key not in made}
    with progress("Making pages", len(to_do)) as advance:
        for key, (files, card, notices) in zip(to_do, _make_all(maker, list(to_do.values())), strict=True):
            site.write(files)
            made[key] = _Made(card, notices, {address: file_stamp(site.path / address) for address in files})
            advance(1)
    if made.keys() != known.keys() or to_do:
        remember(cache, made)
    return [made[key] for key in keys]


def _is_intact(pages: _Made, site: SiteFolder) -> bool:
    return all(file_stamp(site.path / address) == stamp for address, stamp in pages.stamps.items())


def _make_all(maker: _PageMaker, jobs: Sequence[_Job]) -> Iterator[tuple[Files, GameCard | None, list[Notice]]]:
    if len(jobs) < _FEWEST_SHARED_OUT or _cores() == 1:
        yield from map(maker.make, jobs)
        return
    # Spawned on every system, because a forked process would share the build's lock.
    like_this_one = maker.archive, gc.get_threshold()[0]
    workers = ProcessPoolExecutor(_cores(), multiprocessing.get_context("spawn"), _start_worker, like_this_one)
    try:
        yield from workers.map(_work, jobs, chunksize=4)
    finally:
        workers.shutdown(cancel_futures=True)


_worker: list[_PageMaker] = []


def _start_worker(archive: Archive, gc_threshold: int) -> None:
    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    threading.Thread(target=end_with_parent, daemon=True).start()
    gc.set_threshold(gc_threshold)
    _worker.append(_PageMaker(archive))


def _work(job: _Job) -> tuple[Files, GameCard | None, list[Notice]]:
    return _worker[0].make(job)
