"""One game or story, as a file to send or a player for a blog. It has what the site would have of that, and no more."""

from __future__ import annotations

import shutil
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from archive.audio.copies import Copy, playable_copy
from archive.audio.reels import Reel
from archive.errors import Advice, ArchiveError, Choice, Notice, Progress, shown
from archive.pages.addresses import game_address, story_address
from archive.pages.standalone import SIGN, as_data, cut_loose, frame_for, media_in, with_media
from archive.pages.theme import clock
from archive.publish.audit import Auditor
from archive.publish.build import PageJob, PageMaker, sound_of
from archive.publish.clips import story_called
from archive.publish.handouts import note_shared
from archive.publish.plan import Plan, make_plan
from archive.publish.redaction import RecordPlan, public_archive, public_record, read_as_planned, record_plan
from archive.publish.withdrawal import is_locked
from archive.store.files import locked, stem_for, write_whole
from archive.store.folder import Archive
from archive.store.sites import refuse_inside_site
from engine.notation.timeline import Telling

# Most mail stops at 25 MB, and sending a file makes it a third larger.
MOST_BYTES_BY_MAIL = 18_000_000


class Shared(NamedTuple):
    files: list[Path]  # the page, and then any sound beside it
    notices: list[Notice]
    title: str
    has_words: bool

    def snippet(self, folder_address: str | None) -> str:
        """Return what to paste into a blog, once the files are at an address. With none, it has one to fill in."""
        address = f"{(folder_address or 'https://YOUR-ADDRESS').rstrip('/')}/{quote(self.files[0].name)}"
        return frame_for(address, self.title, has_words=self.has_words)


class _Page(NamedTuple):
    title: str
    html: str
    media: dict[str, bytes]
    notices: list[Notice]


def share(
    archive: Archive, record: Path, story: str | None, target: Path, progress: Progress, *, embed: bool = False
) -> Shared:
    """In a `target` that is a folder, the page is named after its title. To `embed` is to put the sound beside it."""
    refuse_inside_site(target)
    with locked(archive.root, "build", wait=600):
        plan = make_plan(archive)
        entry = plan.entry_for(record)
        if not entry.is_published:
            raise ArchiveError(f"{shown(record)} is withheld, because {entry.withheld}; so it is not shared either")
        planned = record_plan(plan, entry)
        told = _public_story(planned, story) if story is not None or embed else None
        page = _page_of(plan, planned, told, progress)
        _audit(plan, page)
    if embed and not page.media:
        raise ArchiveError("that story has no sound that is published, so there is nothing for a player to play")
    if target.suffix.lower() not in (".html", ".htm"):
        target /= f"{stem_for(page.title, 'shared')}.html"
    files = _write(page, target, embed=embed)
    note_shared(archive, files[0], entry.path, page.html, page.media)
    notices = [*page.notices, *_advice(archive, files)]
    return Shared(files, notices, page.title, "<ol" in page.html)


def _public_story(planned: RecordPlan, title: str | None) -> Telling:
    record = read_as_planned(planned)
    if title is None and len(record.timeline.stories) != 1:
        raise ArchiveError(Advice("a player is for one story; name it with ", Choice("story")))
    lines = {part.number for part in story_called(record, title or "").parts}
    public = public_record(planned)
    for story in public.timeline.stories if public else ():
        if any(part.number in lines for part in story.parts):
            return story
    raise ArchiveError("that story is private, so it is not shared")


def _page_of(plan: Plan, planned: RecordPlan, story: Telling | None, progress: Progress) -> _Page:
    archive, reels = plan.archive, plan.reels()
    tapes = {side.sound for side in planned.sides if side.sound}
    wanted = {planned.stories.get(part.number, "") for part in story.parts} - {""} if story else tapes
    with progress("Preparing sound", sum(reels[name].seconds for name in wanted)) as advance:
        copies = {name: playable_copy(reels[name], archive.derived / "sound", advance) for name in wanted}
    heard = {
        name: sound_of(plan, reels[name], copies.get(name) or _unmade(reels[name]))
        for name in (*tapes, *planned.stories.values())
    }
    public = public_archive(plan)
    files, card, notices = PageMaker(public, stands_alone=True).make(PageJob.of("", planned, heard))
    if card is None:
        raise ArchiveError(f"nothing of {shown(planned.path)} can be published, so it is not shared")
    files |= {f"sound/{path.name}": path.read_bytes() for copy in copies.values() for path in copy.paths}
    html = cut_loose(story_address(planned.name, story.title) if story else game_address(planned.name), files)
    if tapes and not story:
        length = clock(sum(reels[name].seconds for name in tapes))
        notices.append(Notice(f"It has all that the site would have of this record's tape, which runs for {length}."))
    notices += (notice for notice in plan.notices if notice.file in (str(planned.path), ""))
    return _Page(story.title if story else card.title, html, {name: files[name] for name in media_in(html)}, notices)


def _unmade(reel: Reel) -> Copy:
    """A sound that the page leaves out is only needed for its name."""
    return Copy([Path(reel.name)], [0], b"")


def _audit(plan: Plan, page: _Page) -> None:
    """The audit reads a folder, and could not search sound or pictures once they were inside the page."""
    folder = plan.archive.derived / "sharing"
    shutil.rmtree(folder, ignore_errors=True)
    try:
        for address, content in {"page.html": page.html.encode(), **page.media}.items():
            write_whole(folder / address, content, sync=False)
        for find in Auditor(plan).finds(folder):
            raise ArchiveError(f"the last check found {find.what}, so nothing was shared. This is a fault of ours")
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _write(page: _Page, target: Path, *, embed: bool) -> list[Path]:
    earlier = b""
    with suppress(FileNotFoundError), target.open("rb") as file:
        if SIGN not in (earlier := file.read(100_000)):
            raise _taken(target)
    # Its own ending tells a player's sound from any recording that has the page's name.
    beside = {name: target.with_name(f"{target.stem}.sound{at or ''}.m4a") for at, name in enumerate(page.media)}
    replaced = set(target.parent.glob("*.sound*.m4a")) if earlier else set()
    replaced = {path for path in replaced if f'src="{quote(path.name)}"'.encode() in earlier}
    for path in beside.values() if embed else ():
        if path.exists() and path not in replaced:
            raise _taken(path)
    for path in replaced:
        path.unlink()
    if not embed:
        write_whole(target, with_media(page.html, lambda name: as_data(name, page.media[name])))
        return [target]
    write_whole(target, with_media(page.html, lambda name: quote(beside[name].name)))
    for name, path in beside.items():
        write_whole(path, page.media[name])
    return [target, *beside.values()]


def _taken(path: Path) -> ArchiveError:
    advice = f"{shown(path)} already exists, and was left alone; give another name with "
    return ArchiveError(Advice(advice, Choice("output")))


def _advice(archive: Archive, files: list[Path]) -> list[Notice]:
    notices = []
    if (size := sum(path.stat().st_size for path in files)) > MOST_BYTES_BY_MAIL:
        remedy = "Send one story instead, or put it on a memory stick or in a shared folder."
        notices.append(Notice(f"at {size / 1e6:.0f} MB this is too big for most mail", "warning", remedy=remedy))
    if is_locked(archive, archive.root / "site"):
        notices.append(Notice("Unlike the site, this has no lock: whoever gets it can read and hear it."))
    return notices
