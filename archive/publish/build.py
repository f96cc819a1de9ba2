"""Builds the site: the plan, what is withdrawn, the sound, each record's pages, the other pages, and the audit."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Container, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from archive.audio.copies import Copy, discard_others, playable_copy
from archive.audio.ffmpeg import BadRecording
from archive.audio.reels import Reel
from archive.catalogue.analyses import analyse_game
from archive.catalogue.reviews import Scope, can_review, review_game, usable_cores
from archive.errors import Advice, ArchiveError, Choice, Notice, Progress, missing_extra, shown, unwatched
from archive.pages.album import album_files
from archive.pages.game_pages import game_files
from archive.pages.published import Files, GameCard, Published, Sound, Taken
from archive.pages.theme import Theme
from archive.publish.audit import Auditor
from archive.publish.handouts import shared_file_warnings
from archive.publish.plan import Plan, make_plan
from archive.publish.redaction import RecordPlan, clear, public_archive, record_plan, sound_name
from archive.publish.site_folder import SiteFolder
from archive.publish.withdrawal import audit, names_no_longer_hidden, other_site_warnings, preview_folder, withdraw
from archive.store.caches import digest_of_text, recall, remember
from archive.store.files import locked
from archive.store.folder import RECORD_ENDINGS, Archive, file_stamp, root_of
from archive.store.resources import TEMPLATES
from archive.store.settings import SETTINGS_NAME
from archive.store.sites import is_built_site, refuse_inside_site
from engine.review.results import Review

# Starting processes costs more than it saves on fewer records than this.
_FEWEST_SHARED_OUT = 12
_MOST_PROCESSES = 8


class Built(NamedTuple):
    published: int
    withheld: int
    notices: list[Notice]
    hidden_names: tuple[str, ...]
    archive: Archive  # as it was read for this build


class PageJob(NamedTuple):
    source: str
    plan: RecordPlan
    sounds: dict[str, Sound]
    story_sounds: dict[int, Sound]

    @classmethod
    def of(cls, source: str, record: RecordPlan, heard: Mapping[str, Sound]) -> PageJob:
        sounds = {side.sound: heard[side.sound] for side in record.sides if side.sound}
        return cls(source, record, sounds, {line: heard[name] for line, name in record.stories.items()})


class _Made(NamedTuple):
    """What is remembered of a record's pages, so that they need not be made again."""

    source: str
    card: GameCard | None
    notices: list[Notice]
    stamps: dict[str, str]  # of each of its files in the site


def chosen_for_building(folder: Path | None) -> tuple[Archive, Path | None]:
    """Return the archive that a folder belongs to, and the folder itself if that is only a part of the archive."""
    root = _root_for(folder)
    refuse_inside_site(root)
    archive, named = Archive(root), Path(os.path.normpath((folder or root).absolute()))
    if not (root / SETTINGS_NAME).exists():
        archive = replace(archive, wider=_archive_around(root))
    return archive, None if named == root else named


def default_site(folder: Path | None) -> Path:
    """Return the archive's own site from anywhere inside the archive, and from outside it one in this folder."""
    root = _root_for(folder)
    return Path(os.path.relpath(root / "site")) if Path.cwd().is_relative_to(root) else Path("site")


def _root_for(folder: Path | None) -> Path:
    root = root_of(folder or Path())
    if folder or (root / SETTINGS_NAME).exists() or is_built_site(root / "site"):
        return root
    return next((around for around in root.parents if _has_been_built(around)), root)


def _has_been_built(folder: Path) -> bool:
    return (folder / ".rummy").is_dir() and is_built_site(folder / "site")


def _archive_around(root: Path) -> Path | None:
    """With no settings to mark its top, a folder is part of the current one if that is plainly an archive too."""
    here = Path.cwd()
    is_an_archive = (here / ".rummy").is_dir() or any(any(here.glob(f"*{ending}")) for ending in RECORD_ENDINGS)
    return here if here in root.parents and is_an_archive else next(filter(_has_been_built, root.parents), None)


def build(
    archive: Archive, output: Path, progress: Progress, only: Path | None = None, *, despite_lock: bool = False
) -> Built:
    """If this raises, the site is unfinished and must not be uploaded."""
    with holding(archive, output):
        if not despite_lock and output != preview_folder(archive, output):
            raise ArchiveError("this archive's site is locked, so it is not built open unless you ask for that")
        return build_held(archive, output, progress, only)


@contextmanager
def holding(archive: Archive, output: Path) -> Iterator[None]:
    """Keep other builds of this archive, or in this folder, waiting."""
    if archive.root.resolve().is_relative_to(output.resolve()):
        raise ArchiveError(
            Advice(
                f"{shown(output)} holds the archive itself; give the site a folder of its own with ", Choice("output")
            )
        )
    with locked(archive.root, "build", wait=600), locked(output, "site", wait=600):
        yield


def build_held(archive: Archive, output: Path, progress: Progress, only: Path | None) -> Built:
    """Build an open site, within `holding`."""
    site = SiteFolder(output)
    plan = make_plan(archive, only)
    public = public_archive(plan)
    cache = _PageCache(archive, site)
    sources = _sources(plan, public)
    reels = plan.reels()
    sounds = {f"sound/{file}" for reel in reels.values() for file in reel.files}
    assets = {address for address in site.built if address.startswith("assets/")}
    withdraw(archive, site, set(sources), {*cache.still_right(sources), *sounds, *assets})
    heard = _publish_sound(archive, plan, site, progress)
    if heard.keys() != reels.keys():
        sources = _sources(plan, public)  # A tape has failed, so its records go without it.
        withdraw(archive, site, set(sources), {*cache.still_right(sources), *sounds, *assets})
    jobs = [PageJob.of(source, record, heard) for source, record in sources.items()]
    maker = PageMaker(public)
    made = _publish_records(maker, jobs, cache, progress)
    cards = [pages.card for pages in made if pages.card]
    for files in album_files(cards, maker.theme):
        site.write(files)
    site.finish()
    audit(auditor := Auditor(plan), site)
    warnings = [*names_no_longer_hidden(plan, is_built=True), *other_site_warnings(auditor, output)]
    warnings += maker.theme.warnings()
    warnings += [Notice(str(missing_extra("Reviewing the play", "review")), "warning")] * (
        archive.settings.review > maker.reviews
    )
    warnings += shared_file_warnings(auditor, output) if only is None else ()
    notices = [*plan.notices, *(notice for pages in made for notice in pages.notices), *warnings]
    withheld = sum(entry.is_chosen for entry in plan.entries) - len(cards)
    return Built(len(cards), withheld, notices, plan.names, archive)


def _sources(plan: Plan, public: Archive) -> dict[str, RecordPlan]:
    """Return the records to publish, each under a key that changes if anything more of it could be private."""
    records = (record_plan(plan, entry) for entry in plan.entries if entry.is_published)
    return {digest_of_text(public.settings.source, repr(record)): record for record in records}


class _PageCache:
    """The pages that the last build of a site made from each record."""

    def __init__(self, archive: Archive, site: SiteFolder) -> None:
        self.site = site
        self.path = archive.derived / "pages" / digest_of_text(str(site.path.resolve()))
        self.known: dict[str, _Made] = recall(self.path) or {}
        self.intact = {
            key: pages
            for key, pages in self.known.items()
            if all(file_stamp(site.path / address) == stamp for address, stamp in pages.stamps.items())
        }

    def still_right(self, sources: Container[str]) -> Iterator[str]:
        return (address for pages in self.intact.values() if pages.source in sources for address in pages.stamps)


def _cores() -> int:
    return min(usable_cores(), _MOST_PROCESSES)


def prepare_sound(archive: Archive, progress: Progress) -> None:
    """Do the slow part of a build ahead of it, which touches no site and so can be stopped at any time."""
    with locked(archive.root, "build", wait=600):
        _copies_of(make_plan(archive).reels(), archive.derived / "sound", progress)


def empty_site(output: Path) -> None:
    """Remove all that builds have put in a folder, as when one was stopped half way."""
    with locked(output, "site", wait=600):
        if is_built_site(output):
            site = SiteFolder(output)
            site.remove(site.built)


def _copies_of(reels: dict[str, Reel], folder: Path, progress: Progress) -> dict[str, Copy | BadRecording]:
    discard_others(folder, set(reels))
    to_do = sum(reel.seconds for name, reel in reels.items() if not (folder / name).exists())
    with progress("Preparing sound", to_do) as advance, ThreadPoolExecutor(_cores()) as threads:

        def prepare(reel: Reel) -> Copy | BadRecording:
            try:
                return playable_copy(reel, folder, advance)
            except BadRecording as bad:
                return bad

        return dict(zip(reels, threads.map(prepare, reels.values()), strict=True))


def _publish_sound(archive: Archive, plan: Plan, site: SiteFolder, progress: Progress) -> dict[str, Sound]:
    """A tape that fails is withheld, with its stories."""
    folder, reels = archive.derived / "sound", plan.reels()
    copies = _copies_of(reels, folder, progress)
    for name, bad in copies.items():
        if isinstance(bad, BadRecording):
            plan.notices.append(Notice(f"{bad}; that sound is left out", "error"))
            for tape in plan.tapes:
                if any(excerpt.source is tape.source for excerpt in reels[name].excerpts):
                    tape.withheld = str(bad)
    sounds = {}
    for name, reel in plan.reels().items():
        # A story that has lost a part with its tape is another sound now.
        copy = made if isinstance(made := copies.get(name), Copy) else playable_copy(reel, folder)
        for path in copy.paths:
            site.copy(f"sound/{path.name}", path)
        sounds[name] = sound_of(plan, reel, copy)
    return sounds


def sound_of(plan: Plan, reel: Reel, copy: Copy) -> Sound:
    """Return what the pages are told of a sound."""
    sources = {id(excerpt.source) for excerpt in reel.excerpts}
    tape_names = {id(tape.source): sound_name(tape) for tape in plan.tapes if id(tape.source) in sources}
    files = tuple(zip((path.name for path in copy.paths), copy.starts, strict=True))
    taken = tuple(Taken(tape_names[id(excerpt.source)], *times) for excerpt, *times in reel.splices())
    return Sound(reel.seconds, copy.peaks, files, taken, reel.silences)


class PageMaker:
    def __init__(self, archive: Archive, *, stands_alone: bool = False, threads: int = 0) -> None:
        """A page that `stands_alone` has all of its game, no review, and a look that takes nothing from elsewhere."""
        self.reviews, self.threads = archive.settings.review and not stands_alone and can_review(), threads
        self.archive, self.stands_alone = archive, stands_alone
        self.theme = Theme(archive.settings, TEMPLATES / "share" if stands_alone else archive.root / "templates")

    def make(self, job: PageJob) -> tuple[Files, GameCard | None, list[Notice]]:
        redacted, photos, notices, _ = clear(job.plan)
        if redacted is None:
            return {}, None, notices
        game = self.archive.replay(redacted.record)
        notices += (Notice.of(job.plan.path, problem) for problem in game.problems if problem.severity == "error")
        pictures = [picture for pages in photos for picture in pages]
        sizes = {picture.name: picture.size for picture in pictures}
        pages_of = {pages[0].name: [picture.name for picture in pages] for pages in photos}
        published = Published(job.plan.name, game, redacted.text, job.sounds, job.story_sounds, sizes, pages_of)
        analysis = analyse_game(game, self.archive.derived)
        review = (
            review_game(game, self.archive.derived, unwatched, Scope(), self.threads) if self.reviews else Review({})
        )
        files, card = game_files(published, analysis, review, self.theme, in_one_page=self.stands_alone)
        for picture in pictures:
            files |= {f"photos/{picture.name}": picture.large, f"photos/small/{picture.name}": picture.small}
        return files, card, notices


def _publish_records(maker: PageMaker, jobs: list[PageJob], cache: _PageCache, progress: Progress) -> list[_Made]:
    site = cache.site
    setting = f"{maker.theme.stamp()} {maker.reviews}"
    keys = [digest_of_text(setting, job.source, repr(job.sounds)) for job in jobs]
    made = {key: cache.intact[key] for key in keys if key in cache.intact}
    site.keep({address for pages in made.values() for address in pages.stamps})
    to_do = {key: job for key, job in zip(keys, jobs, strict=True) if key not in made}
    with progress("Making pages" + ", and reviewing the play" * maker.reviews, len(to_do)) as advance:
        for key, (files, card, notices) in zip(to_do, _make_all(maker, list(to_do.values())), strict=True):
            site.write(files)
            stamps = {address: file_stamp(site.path / address) for address in files}
            made[key] = _Made(to_do[key].source, card, notices, stamps)
            advance(1)
    if made.keys() != cache.known.keys() or to_do:
        remember(cache.path, made)
    return [made[key] for key in keys]


def _make_all(maker: PageMaker, jobs: Sequence[PageJob]) -> Iterator[tuple[Files, GameCard | None, list[Notice]]]:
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


_worker: list[PageMaker] = []


def _start_worker(archive: Archive, gc_threshold: int) -> None:
    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    threading.Thread(target=end_with_parent, daemon=True).start()
    gc.set_threshold(gc_threshold)
    _worker.append(PageMaker(archive, threads=1))


def _work(job: PageJob) -> tuple[Files, GameCard | None, list[Notice]]:
    return _worker[0].make(job)
