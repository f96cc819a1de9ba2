"""What is made to be handed over: the site as a zip file, one game or story, a blog's player, and invitations."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from flask import Blueprint, Response, redirect, request, send_file

from archive.app.desk import Desk, Handout, desk
from archive.app.jobs import Job
from archive.app.wording import page
from archive.errors import ArchiveError
from archive.publish.locked_site import Invitations
from archive.publish.sharing import share
from archive.publish.site_folder import pack, zip_advice
from archive.shelf import state_of_site
from archive.store.freshness import is_up_to_date, noting_sources

routes = Blueprint("sharing", __name__, url_prefix="/publish")
_READY = {"go": "/publish/ready"}


@contextmanager
def _emptied_outbox(own: Desk) -> Iterator[Path]:
    own.handout, folder = None, own.archive.derived / "outbox"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True, exist_ok=True)
    with noting_sources(own.archive, folder):
        yield folder


@routes.post("/zip")
def make_zip() -> dict[str, Any]:
    own = desk()

    def work(job: Job) -> dict[str, Any]:
        if (state := state_of_site(own.archive, own.site)) != "current":
            lack = "there is no site yet" if state == "none" else "the site does not have your latest changes"
            raise ArchiveError(f"{lack}; build it first")
        with _emptied_outbox(own) as outbox:
            packed = pack(own.site, target := outbox / "site.zip", job.progress)
        own.handout = Handout("site", [target], zip_advice(packed))
        return _READY

    return own.in_background("zip", "Packing the site", work)


@routes.post("/share")
def make_shared() -> dict[str, Any]:
    own, (name, is_story, story) = desk(), request.form["what"].partition("|")
    record, address, embed = own.record(name), request.form.get("address", "").strip(), "embed" in request.form
    if embed and not is_story:
        raise ArchiveError("a player is for one story; choose one")

    def work(job: Job) -> dict[str, Any]:
        with _emptied_outbox(own) as outbox:
            shared = share(own.archive, record, story or None, outbox, job.progress, embed=embed)
        snippet = shared.snippet(address) if embed else ""
        own.handout = Handout("player" if embed else "file", shared.files, list(dict.fromkeys(shared.notices)), snippet)
        return _READY

    return own.in_background(("share", name, story, embed), "Making it", work)


def _still_right() -> Handout | None:
    """What was made before the archive last changed may hold what is now private."""
    own = desk()
    return own.handout if own.handout and is_up_to_date(own.archive, own.handout.files[0]) else None


@routes.get("/ready")
def ready() -> Any:
    return page("ready.html", handout=handout) if (handout := _still_right()) else redirect("/publish")


@routes.get("/ready/<int:number>")
def download(number: int) -> Response:
    if (handout := _still_right()) is None or number >= len(handout.files):
        raise ArchiveError("the archive has changed since that was made; make it again on the Publish page")
    return send_file(handout.files[number], as_attachment=True)


@routes.post("/invite")
def make_cards() -> dict[str, Any]:
    own, form = desk(), request.form
    own.cards = Invitations(own.archive, own.site, form["address"]).page(form.get("passphrase", "").strip())
    return {"go": "/publish/invite"}


@routes.get("/invite")
def cards() -> Any:
    return (
        Response(desk().cards.encode(errors="replace"), mimetype="text/html") if desk().cards else redirect("/publish")
    )
