"""Marking a tape while it plays, on a page in the browser. Each key press is an edit, saved at once."""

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

from archive.audio.times import Places, keeping_private
from archive.errors import ArchiveError
from archive.store.caches import digest_of_text
from archive.store.resources import TEMPLATES
from archive.store.session import Edit, Insert, Retime, Session
from engine.notation.spelling import spell_line
from engine.notation.statements import BLEEP, HandStart, Line, Private, Span, Speech, Statement, Story, Turn
from engine.notation.text import without_remark
from engine.notation.timeline import Side

# A word is over by the time that anyone reacts to it, so a bleep reaches back from the key press.
BLEEP_SECONDS = 1.5
_SHORTEST_STRETCH = 0.1
_MARKABLE = HandStart | Turn | Speech | Story
_PAGE = TEMPLATES / "marking"


class Marking:
    """The state is all in the record, so marking can stop and go on at any time."""

    def __init__(self, session: Session, side_number: int, seconds: float) -> None:
        self.session, self.side_number, self.seconds = session, side_number, seconds
        self.told: list[str] = []  # what the last mark did besides
        self._tape = session.record.timeline.sides[side_number].file
        self._opened: set[float] = set()  # where the private stretches that were begun here start

    @property
    def version(self) -> str:
        return digest_of_text(*self.session.lines)

    @property
    def side(self) -> Side:
        """Without its lines, if an edit elsewhere has given its number to another recording."""
        sides = self.session.record.timeline.sides[self.side_number :]
        is_there = sides and sides[0].file == self._tape
        return sides[0] if is_there else Side(self.side_number, None, "", ())

    def check_markable(self) -> None:
        self.session.readable()
        if self.side.heading is None:
            raise ArchiveError("the record's Audio: lines have changed; start rummy audio mark again")

    def state(self) -> dict[str, Any]:
        return {
            "lines": [
                {
                    "number": line.number,
                    "text": spell_line(Line(0, "", line.says, mark=line.mark)),
                    "start": line.time.start if line.time else None,
                    "end": line.time.end if line.time else None,
                    "markable": isinstance(line.says, _MARKABLE),
                }
                for line in self.side.lines[1:]
                if line.says
            ],
            "open": {"story": bool(self._open(Story)), "private": bool(self._open(Private))},
            "version": self.version,
            "canUndo": self.session.can_undo,
        }

    def stamp(self, number: int, time: float) -> None:
        line = next((line for line in self.side.lines if line.number == number), None)
        if line is None or not isinstance(line.says, _MARKABLE):
            raise ArchiveError("there is no line left to stamp")
        end = line.time.end if line.time and line.time.end and line.time.end > time else None
        self._commit(Retime(number, Span(self._on_tape(time), end)))

    def bleep(self, time: float) -> None:
        end = max(self._on_tape(time), _SHORTEST_STRETCH)
        self._add(BLEEP, Span(self._on_tape(end - BLEEP_SECONDS), end))

    def private(self, time: float) -> None:
        """The first press silences all the rest of the tape, and the second gives that stretch its end."""
        for line, start, end in self.side.timed():
            if isinstance(line.says, Private) and end is None and start <= time and start not in self._opened:
                raise ArchiveError(
                    f"line {line.number} already makes the rest of the tape private; to end that, edit the record"
                )
        if not self._open(Private):
            self._opened.add(self._on_tape(time))
        self._start_or_end(Private(""), time)

    def story(self, time: float, title: str) -> None:
        self._start_or_end(Story(without_remark(" ".join(title.split())) or "A story"), time)

    def _on_tape(self, time: float) -> float:
        return round(min(max(time, 0), self.seconds), 1)

    def _open(self, kind: type[Statement]) -> Line | None:
        """Return the line that is waiting for its end. What someone wrote as private to the end is not."""
        lines = (
            line
            for line, start, end in self.side.timed()
            if end is None and isinstance(line.says, kind) and (kind is not Private or start in self._opened)
        )
        return max(lines, key=lambda line: line.time.start if line.time else 0, default=None)

    def _start_or_end(self, says: Statement, time: float) -> None:
        line = self._open(type(says))
        if line is None or line.time is None:
            self._add(says, Span(self._on_tape(time)))
            return
        if self._on_tape(time) < line.time.start + _SHORTEST_STRETCH:
            raise ArchiveError("the tape is before the start of that stretch; play on to its end, or undo")
        ending = Retime(line.number, Span(line.time.start, self._on_tape(time)))
        if isinstance(says, Private):
            self.session.apply(ending)  # To make the rest public is just what was asked.
        else:
            self._commit(ending)

    def _add(self, says: Statement, time: Span) -> None:
        self._commit(Insert(Places(self.side).below(time.start), [spell_line(Line(0, "", says, time))]))

    def _commit(self, edit: Edit) -> None:
        draft, told = keeping_private(self.session.record, [edit], self.side_number, None)
        self.session.readable(draft)
        self.session.commit(draft)
        self.told = told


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
        with self.marking.session.lock:
            answer = {
                "file": self.marking.session.path.name,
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
            actions: dict[str, Callable[[], object]] = {
                "look": lambda: None,
                "stamp": lambda: marking.stamp(int(asked["line"]), time),
                "story": lambda: marking.story(time, str(asked.get("title", ""))),
                "bleep": lambda: marking.bleep(time),
                "private": lambda: marking.private(time),
                "undo": marking.session.undo,
                "finish": lambda: None,
            }
            if not math.isfinite(time):
                raise BadRequest
            action = actions[asked["action"]]
            marking.told = []
            marking.session.reread()
            marking.check_markable()
            # A line's number, and whether a key starts or ends something, hold only for the record as it was drawn.
            if asked["action"] not in ("look", "bleep", "finish") and asked.get("version") != marking.version:
                return "The record had changed since this page showed it, so that was not marked. Try it again."
            action()
        except (AttributeError, KeyError, TypeError, ValueError):
            raise BadRequest from None
        except ArchiveError as error:
            return str(error)
        return ""
