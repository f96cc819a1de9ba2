"""The first page, starting an archive or a game, and the bin."""

from __future__ import annotations

from typing import Any

from flask import Blueprint, Response, request

from archive.app.adding import LARGEST_UPLOAD
from archive.app.desk import desk
from archive.app.titles import title_of
from archive.app.wording import link, page
from archive.arrivals import new_record
from archive.errors import ArchiveError
from archive.publish.removal import remove_record
from archive.recorder.evening import last_game
from archive.shelf import shelf_of
from archive.store.bin import bin_contents, find_in_bin, move_to_bin, restore
from archive.store.files import read_text
from archive.store.folder import start_archive
from archive.store.launchers import write_launchers
from archive.store.settings import Settings
from archive.store.settings_edits import set_basics
from engine.notation.record import MOST_BYTES

routes = Blueprint("shelf", __name__)


@routes.get("/")
def shelf() -> Response:
    archive, site = desk().archive, desk().site
    is_unnamed = archive.settings.title == Settings().title and not archive.settings.default_rules
    if is_unnamed and not archive.records():
        return page("welcome.html", rule_sets=archive.settings.rule_sets)
    found = desk().worked_out("shelf", "Reading the games", lambda _: shelf_of(archive, site))
    return page("shelf.html", shelf=found, largest_upload=LARGEST_UPLOAD)


@routes.post("/start")
def start() -> dict[str, Any]:
    family, rules = " ".join(request.form["family"].split()), request.form.get("rules", "")
    if not family:
        raise ArchiveError("give the family's name")
    start_archive(desk().root)
    set_basics(desk().root, family if len(family.split()) > 1 else f"The {family} family’s games", rules)
    if "shortcut" in request.form:
        desk().news.append(f"To open it from now on, double-click “{write_launchers(desk().root).stem}” in its folder.")
    return {"go": "/"}


@routes.get("/new")
def new_game() -> Response:
    last = last_game(desk().archive)
    return page("new.html", players=", ".join(last[1].record.players) if last else "")


@routes.post("/new")
def start_game() -> dict[str, Any]:
    session, lines = new_record(desk().archive, request.form)
    session.commit(lines if request.form.get("view") == "grid" else [*lines, "", "Hand 1"])
    return {"go": link("/edit", file=desk().archive.name_of(session.path), view=request.form.get("view"))}


@routes.post("/remove")
def remove() -> dict[str, Any]:
    own, name = desk(), request.form["file"]
    archive, path = own.archive, own.inside(name)
    title = title_of(path) or name

    def work(_job: object) -> dict[str, Any]:
        if path in archive.records():
            own.news += remove_record(archive, path)
        elif path in shelf_of(archive, own.site).loose_tapes:
            move_to_bin(own.root, path)
        else:
            raise ArchiveError("only a record, or a tape that no record uses, can be moved to the bin")
        own.news.append(f"“{title}” is in the bin. It stays on the site until you publish again.")
        return {"go": "/"}

    return own.in_background(("remove", name), "Moving it to the bin", work)


@routes.get("/bin")
def the_bin() -> Response:
    return page("bin.html", contents=bin_contents(desk().root))


@routes.get("/bin/text")
def read_in_bin() -> Response:
    binned = find_in_bin(desk().root, request.args["id"])
    return page("binned.html", binned=binned, text=read_text(binned.file, MOST_BYTES).text)


@routes.post("/bin")
def put_back() -> dict[str, Any]:
    path = restore(desk().root, request.form["id"])
    desk().news.append(f"“{title_of(path) or path.relative_to(desk().root).as_posix()}” is back.")
    return {"go": "/"}
