"""The page on which a tape is marked. A browser is the one dependable way to play sound and know where it is."""

from __future__ import annotations

import json
import math
import secrets
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from werkzeug.exceptions import BadRequest, NotFound
from werkzeug.utils import send_file
from werkzeug.wrappers import Request, Response

from archive.audio.marking import Marking
from archive.errors import ArchiveError
from archive.resources import TEMPLATES

_PAGE = TEMPLATES / "marking"


class MarkingPage:
    """Everything is under a secret path, since the tape here is whole and the page can edit the record."""

    def __init__(self, marking: Marking, sound: Path) -> None:
        self.marking = marking
        self.secret = secrets.token_urlsafe(12)
        self.finished = threading.Event()
        self._files = {
            "": _PAGE / "mark.html",
            "mark.js": _PAGE / "mark.js",
            "mark.css": _PAGE / "mark.css",
            "tape": sound,
        }
        self._one_at_a_time = threading.Lock()

    def respond(self, request: Request) -> Response:
        secret, _, name = request.path.removeprefix("/").partition("/")
        if not secrets.compare_digest(secret.encode(), self.secret.encode()):
            raise NotFound
        if name in self._files:
            mimetype = "audio/mp4" if name == "tape" else "text/javascript" if name == "mark.js" else None
            return send_file(self._files[name], request.environ, mimetype=mimetype)
        if name != "act" or request.method != "POST":
            raise NotFound
        asked = request.get_json()
        with self._one_at_a_time:
            answer = {
                "file": self.marking.file.path.name,
                "error": self._act(asked),
                "told": " ".join(self.marking.told),
                **self.marking.state(),
            }
        response = Response(json.dumps(answer), mimetype="application/json")
        if asked["action"] == "finish":
            response.call_on_close(self.finished.set)  # Any sooner, and the command could end with the answer unsent.
        return response

    def _act(self, asked: Any) -> str:
        marking = self.marking
        try:
            time = float(asked.get("time", 0))
            actions: dict[str, Callable[[], None]] = {
                "look": lambda: None,
                "stamp": lambda: marking.stamp(int(asked["line"]), time),
                "story": lambda: marking.story(time, str(asked.get("title", ""))),
                "bleep": lambda: marking.bleep(time),
                "private": lambda: marking.private(time),
                "undo": marking.undo,
                "finish": lambda: None,
            }
            if not math.isfinite(time):
                raise BadRequest
            action = actions[asked["action"]]
            marking.told = []
            marking.reread()
            # A line's number, and whether a key starts or ends something, hold only for the record as it was drawn.
            if asked["action"] not in ("look", "bleep", "finish") and asked.get("version") != marking.version:
                return "The record had changed since this page showed it, so that was not marked. Try it again."
            action()
        except (AttributeError, KeyError, TypeError, ValueError):
            raise BadRequest from None
        except ArchiveError as error:
            return str(error)
        return ""
