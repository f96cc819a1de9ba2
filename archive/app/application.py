"""The Flask app: its parts put together, its own files, and how an error is answered."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from flask import Flask, Response, abort, jsonify, request, send_from_directory
from werkzeug.exceptions import HTTPException, InternalServerError, RequestEntityTooLarge

from archive.app import adding, editor, publishing, settings_forms, sharing, shelf_pages, tape_room
from archive.app.desk import BrokenSettings, Desk, NotYet, desk
from archive.app.guard import guard
from archive.app.preview import MEDIA_TYPES
from archive.app.titles import title_of, with_titles
from archive.app.wording import CHOICE_LABELS, in_app_words, link, name_within, page, sentence, what_went_wrong
from archive.errors import ArchiveError
from archive.pages.theme import clock, data, figure
from archive.store.folder import RECORD_ENDINGS
from archive.store.resources import TEMPLATES
from engine.wording import counted, listed

_LARGEST_REQUEST = 20_000_000


def create_app(own: Desk) -> Flask:
    app = Flask(__name__, template_folder=TEMPLATES / "app", static_folder=None)
    app.extensions["desk"] = own
    app.config.update(MAX_CONTENT_LENGTH=_LARGEST_REQUEST, MAX_FORM_MEMORY_SIZE=_LARGEST_REQUEST)
    guard(app, own.secret)
    app.before_request(_refuse_another_archives_page)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters |= {
        "sentence": sentence, "in_app_words": in_app_words, "counted": counted, "listed": listed, "figure": figure,
        "clock": clock, "data": data, "within": lambda file: name_within(own.root, file),
        "title_of": title_of, "with_titles": with_titles,
    }  # fmt: skip
    app.jinja_env.globals |= {"link": link, "desk": own, "labels": CHOICE_LABELS, "take_news": _take_news}
    app.jinja_env.tests["record"] = lambda name: name.lower().endswith(RECORD_ENDINGS)
    for part in (shelf_pages, adding, editor, tape_room, settings_forms, publishing, sharing):
        app.register_blueprint(part.routes)
    app.get("/<any(app, site):part>/<path:name>")(_asset)
    app.route("/jobs/<job_id>", methods=["GET", "POST"])(_job)
    app.post("/close")(_close)
    app.register_error_handler(NotYet, lambda waiting: page("waiting.html", 202, job=waiting.job))
    for kind in (ArchiveError, OSError, HTTPException):
        app.register_error_handler(kind, _explained)
    return app


def _refuse_another_archives_page() -> None:
    """A tab that was left open may outlive its archive's app, and find another's at the same port."""
    if request.headers.get("Rummy-Archive", desk().id) != desk().id:
        abort(409, "This page belongs to another archive than the one that is open now")


def _take_news() -> list[str]:
    news, desk().news = desk().news, []
    return news


def _asset(part: str, name: str) -> Response:
    return send_from_directory(TEMPLATES / part / "assets", name, mimetype=MEDIA_TYPES.get(Path(name).suffix))


def _job(job_id: str) -> dict[str, Any]:
    """Return how a job stands, waiting a moment for its end. A POST stops it."""
    job = desk().jobs.get(job_id)
    if job is None:
        return {"result": {}}
    job.is_cancelled |= request.method == "POST" and not job.ended_at
    if not job.has_ended(0.3):
        return {"label": "Stopping" if job.is_cancelled else in_app_words(job.label), "share": job.share}
    if job.error is not None:
        return {"error": sentence(job.error)}
    return {"result": job.result if isinstance(job.result, dict) else {}}


def _close() -> Response:
    response = jsonify(closed=True)
    response.call_on_close(desk().closed.set)  # Any sooner, and the command could end with the answer unsent.
    return response


def _explained(error: Exception) -> Response | tuple[Response, int]:
    if isinstance(error, InternalServerError):
        status, why = 500, what_went_wrong(error.original_exception)
    elif isinstance(error, RequestEntityTooLarge):
        status, why = 413, f"that is larger than the limit of {_LARGEST_REQUEST // 10**6} MB"
    elif isinstance(error, HTTPException):
        status, why = error.code or 400, "there is no such page" if error.code == 404 else str(error.description)
    else:
        status, why = 400, what_went_wrong(error)
    if request.method != "GET" or "Rummy-Archive" in request.headers:
        return jsonify(error=sentence(why)), status
    return settings_forms.as_text(why) if isinstance(error, BrokenSettings) else page("problem.html", status, why=why)
