"""What goes out and what is withheld, building and locking the site, and its preview."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Any

from flask import Blueprint, Response, request

from archive.app.desk import Desk, desk
from archive.app.jobs import Cancelled, Job
from archive.app.outgoing import Outgoing, outgoing
from archive.app.titles import title_of
from archive.app.wording import page, what_went_wrong
from archive.catalogue.index import Filters, find_games
from archive.errors import Advice, ArchiveError, shown
from archive.publish.build import Built, build, empty_site, prepare_sound
from archive.publish.lock import Keys, keys_to, lock_of, new_keys
from archive.publish.locked_site import build_locked
from archive.publish.passphrases import made_up_passphrase
from archive.publish.plan import make_plan
from archive.publish.preview import Preview, preview
from archive.publish.withdrawal import is_locked
from archive.shelf import errors_in, state_of_site
from archive.store.folder import Archive
from archive.store.freshness import noting_sources
from archive.store.records import read_record
from archive.store.requests import requests_of
from archive.store.settings_edits import set_lock_title
from archive.store.sites import ARCHIVE_LOCK, is_built_site, is_locked_site

routes = Blueprint("publishing", __name__)
_BUILD, _LOCK = "build", "lock"
_DONE = {"go": "/publish"}


def _preview_with_errors(archive: Archive) -> tuple[Preview, list[Outgoing]]:
    found = preview(plan := make_plan(archive))
    errors = errors_in(archive, find_games(archive, Filters()).everything)
    return found._replace(notices=[*found.notices, *errors]), outgoing(plan, found)


def _to_share(archive: Archive, found: Preview) -> list[tuple[str, str]]:
    """Return each published record and story, as a form names it and in words."""
    published, choices = {item.file for item in found.items if item.published}, []
    for game in find_games(archive, Filters()).everything[::-1]:
        if shown(path := archive.root / game.file) in published:
            name = title_of(path)
            stories = read_record(path).timeline.stories if requests_of(path).stories else ()
            choices += [(f"{game.file}|{story.title}", f"The story “{story.title}”, from {name}") for story in stories]
            choices.append((game.file, f"All of {name}"))
    return sorted(choices, key=lambda choice: "|" not in choice[0])


@routes.get("/publish")
def publish() -> Response:
    own, archive = desk(), desk().archive
    label = "Working out what would be published"
    found, files = own.worked_out("plan", label, lambda _: _preview_with_errors(archive))
    state, is_under_lock = state_of_site(archive, own.site), is_locked(archive, own.site)
    is_half_locked = is_under_lock != is_locked_site(own.site)
    state = "old" if state == "current" and (own.preview.has_failed or is_half_locked) else state
    from_build = own.preview.notices if state == "current" and not is_under_lock else []
    notices = [*found.notices, *(each for each in from_build if not (each.line and each.severity == "error"))]
    return page(
        "publish.html",
        files=files,
        hidden_names=found.hidden_names,
        notices=sorted(dict.fromkeys(notices), key=lambda notice: notice.severity == "note"),
        state=state,
        job=own.jobs.going_on(_BUILD) or own.jobs.going_on(_LOCK),
        is_locked=is_under_lock,
        has_keys=own.keys is not None and own.keys.lock == lock_of(archive, own.site),
        offered=made_up_passphrase(),
        to_share=_to_share(archive, found),
    )


def _built(own: Desk, job: Job, site: Path, *, despite_lock: bool = False) -> Built:
    """Stopping it never leaves half a site, which someone might share."""
    archive = own.archive
    prepare_sound(archive, job.progress)
    try:
        with noting_sources(archive, site):
            return build(archive, site, job.progress, despite_lock=despite_lock)
    except Cancelled:
        empty_site(site)
        raise ArchiveError("the build was stopped, so the site's folder is empty until the next one") from None
    except (ArchiveError, OSError) as error:
        if is_built_site(own.site) and site == own.site:
            warning = ". Do not share the site's folder until a build has finished"
            raise ArchiveError(Advice(what_went_wrong(error), warning)) from None
        raise


def _build_open(own: Desk, job: Job) -> dict[str, Any]:
    """While the site is locked, this builds only the preview."""
    own.preview.rebuild(partial(_built, own, job, own.preview.site))
    return _DONE


def _build_locked(own: Desk, keys: Keys, new_passphrase: str, job: Job) -> dict[str, Any]:
    prepare_sound(own.archive, job.progress)
    own.keys = keys
    if new_passphrase:
        own.news.append(f"The passphrase is now “{new_passphrase}”. Write it down, since it is kept nowhere.")
        own.news.append("Next, put the site on the web, and print invitations with that passphrase.")
    with noting_sources(own.archive, own.site):
        built = build_locked(own.archive, own.site, keys, job.progress)
    own.news += (f"{each.message}. {each.remedy}" for each in built.notices if not each.file)
    return _DONE


@routes.post("/publish")
def start_building() -> dict[str, Any]:
    own, archive = desk(), desk().archive
    if not is_locked(archive, own.site):
        return own.in_background(_BUILD, "Building the site", partial(_build_open, own))
    lock = lock_of(archive, own.site)
    keys = keys_to(lock, request.form["passphrase"]) if "passphrase" in request.form else own.keys
    if keys is None or keys.lock != lock:
        raise ArchiveError("that is not the site's passphrase. If it is lost, choose a new one under The lock")
    return own.in_background(_LOCK, "Building the site", partial(_build_locked, own, keys, ""))


@routes.post("/publish/lock")
def lock_anew() -> dict[str, Any]:
    own, passphrase = desk(), request.form["passphrase"].strip()
    if own.jobs.going_on(_LOCK):
        raise ArchiveError("the site is being built; wait for that to finish")
    keys = keys_to(lock_of(own.archive, own.site), passphrase) or new_keys(own.archive, passphrase)
    if (title := request.form.get("title", "").strip()) != own.archive.settings.lock_title:
        set_lock_title(own.root, title)
    return own.in_background(_LOCK, "Locking the site", partial(_build_locked, own, keys, passphrase))


@routes.post("/publish/unlock")
def take_lock_off() -> dict[str, Any]:
    own = desk()
    if "sure" not in request.form:
        raise ArchiveError("tick the box if you mean it")

    def work(job: Job) -> dict[str, Any]:
        own.preview.rebuild(partial(_built, own, job, own.site, despite_lock=True))
        (own.archive.surroundings / ARCHIVE_LOCK).unlink(missing_ok=True)
        return _DONE

    return own.in_background("unlock", "Building the site with no lock", work)


@routes.get("/preview/", defaults={"name": ""})
@routes.get("/preview/<path:name>")
def show_preview(name: str) -> Any:
    return desk().preview.respond(request, name)


@routes.post("/preview/-preview.json")
def keep_preview_fresh() -> Any:
    """An open preview asks this every second, so the site is rebuilt only while someone is looking."""
    if desk().preview.is_stale:
        desk().in_background(_BUILD, "Building the site", partial(_build_open, desk()))
    return desk().preview.respond(request, "-preview.json")
