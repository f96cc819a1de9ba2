"""The settings as forms: the title, people, correcting a name, and the family's own rules."""

from __future__ import annotations

import re
from typing import Any

from flask import Blueprint, Response, request

from archive.app.desk import desk
from archive.app.wording import link, page
from archive.catalogue.index import Filters, find_games
from archive.catalogue.summaries import spelled_alike
from archive.errors import ArchiveError
from archive.store.caches import digest_of_text
from archive.store.folder import Archive
from archive.store.records import RecordFile
from archive.store.renaming import NewName, Renaming, plan_renaming
from archive.store.settings import SETTINGS_NAME
from archive.store.settings_edits import (
    people_as_written,
    replace_settings,
    rule_sets_as_written,
    set_basics,
    set_person,
    set_rule_set,
)
from engine.notation.record import split_lines
from engine.notation.text import fold
from engine.rules.options import OPTIONS
from engine.rules.words import describe
from engine.wording import counted

routes = Blueprint("settings", __name__, url_prefix="/settings")


def _saved(what: str, address: str = "/settings") -> dict[str, Any]:
    desk().news.append(what)
    return {"go": address}


@routes.get("")
def settings() -> Response:
    archive = desk().archive
    games = desk().worked_out("names", "Reading the games", lambda _: find_games(archive, Filters()).everything)
    names = sorted(
        {name for game in spelled_alike(games) for name in game.people} | {*archive.settings.people.every_name}
    )
    return page("settings.html", people=people_as_written(archive.root), names=names)


@routes.post("")
def basics() -> dict[str, Any]:
    set_basics(desk().root, request.form["title"], request.form["rules"], review="review" in request.form)
    return _saved("The title and the usual game are saved.")


@routes.post("/person")
def person() -> dict[str, Any]:
    name, is_removed = request.form["name"], "remove" in request.form
    if "new" in request.form and fold(name) in map(fold, people_as_written(desk().root)):
        raise ArchiveError(f"{name} is on the list already; change their names there")
    set_person(desk().root, name, None if is_removed else re.split("[,;]", request.form["others"]))
    return _saved(f"{name} is {'off the list. The settings as they were are in the bin' if is_removed else 'saved'}.")


def _renaming(archive: Archive, asked: dict[str, str]) -> Renaming:
    since, until = (asked.get(name, "").strip() for name in ("from", "to"))
    if not all(re.fullmatch(r"([0-9]{4})?", year) for year in (since, until)):
        raise ArchiveError("write each year with four digits")
    games = find_games(archive, Filters(since=since, until=until)).games if since or until else None
    chosen = None if games is None else [archive.root / game.file for game in games]
    return plan_renaming(archive, NewName(asked.get("old", ""), asked.get("new", "")), chosen)


@routes.get("/rename")
def show_renaming() -> Response:
    archive, asked = desk().archive, request.args.to_dict()
    renaming = desk().worked_out(request.full_path, "Looking for the name", lambda _: _renaming(archive, asked))
    return page("rename.html", renaming=renaming, asked=asked)


@routes.post("/rename")
def rename() -> dict[str, Any]:
    own, archive, asked = desk(), desk().archive, request.form.to_dict()

    def work(job: Any) -> dict[str, Any]:
        renaming = _renaming(archive, asked)
        job.check()
        own.news += renaming.save()
        own.news.append(f"{asked['old']} is now {asked['new']}, in {counted(len(renaming.changes), 'file')}.")
        return {"go": "/settings"}

    return own.in_background("rename", "Correcting the name", work)


@routes.get("/rules")
def rules() -> Response:
    name, rule_sets = request.args.get("name", ""), desk().archive.settings.rule_sets
    written = rule_sets_as_written(desk().root).get(name, {})
    if name and not written:
        raise ArchiveError(f"the family has no rules called '{name}'")
    others = {key: value for key, value in written.items() if key not in (*OPTIONS, "extends", "title")}
    sections = describe(rule_sets[name]) if name else []
    return page("rules.html", name=name, written=written, options=OPTIONS, others=others, sections=sections)


@routes.post("/rules")
def save_rules() -> dict[str, Any]:
    name, form = request.form["name"], request.form
    if "remove" in form:
        if games := find_games(desk().archive, Filters(rules=name)).games:
            raise ArchiveError(f"these rules are still those of {counted(len(games), 'game')}, such as {games[0].file}")
        set_rule_set(desk().root, name, None)
        return _saved("Those rules are removed. The settings as they were are in the bin.")
    options = {key: value for key in ("extends", "title", *OPTIONS) if (value := " ".join(form.get(key, "").split()))}
    for setting in filter(str.strip, re.split("[,;]", form.get("others", ""))):
        card, equals, points = map(str.strip, setting.partition("="))
        if not equals:
            raise ArchiveError(f"write the points of a card like A = 15, and not '{setting.strip()}'")
        options[card] = points
    return _saved("The rules are saved.", link("/settings/rules", name=set_rule_set(desk().root, name, options)))


def _as_written() -> list[str]:
    path = desk().root / SETTINGS_NAME
    return RecordFile.open(path).lines if path.exists() else []


@routes.get("/text")
def as_text(fault: str = "") -> Response:
    """This is also what every page shows while the settings cannot be read."""
    try:
        lines = _as_written()
    except ArchiveError as error:
        return page("problem.html", 400, why=error.args[0])
    return page("settings-text.html", text="\n".join(lines), version=digest_of_text(*lines), fault=fault)


@routes.post("/text")
def save_text() -> dict[str, Any]:
    if request.form["version"] != digest_of_text(*_as_written()):
        raise ArchiveError("the settings were changed elsewhere meanwhile; copy what you typed, and reload this page")
    replace_settings(desk().root, split_lines(request.form["text"]))
    return _saved("The settings are saved.")
