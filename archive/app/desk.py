"""What the app keeps between requests: the archive, its open records, and its work in hand."""

from __future__ import annotations

import os
import secrets
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from flask import current_app

from archive.app.jobs import Job, Jobs
from archive.app.preview import LivePreview
from archive.app.wording import in_app_words
from archive.errors import ArchiveError, Notice
from archive.publish.lock import Keys
from archive.store.caches import digest_of_text
from archive.store.folder import RECORD_ENDINGS, Archive, file_stamp
from archive.store.session import Session
from archive.store.settings import SETTINGS_NAME, Settings

_T = TypeVar("_T")
_SECONDS_TO_WAIT = 4.0


class BrokenSettings(ArchiveError):
    pass


class NotYet(Exception):
    """What a page shows is still being worked out."""

    def __init__(self, job: Job) -> None:
        super().__init__(job.label)
        self.job = job


class Handout(NamedTuple):
    """What was last made for the user to save and pass on."""

    kind: str  # site, file or player
    files: list[Path]
    notices: list[Notice]
    snippet: str = ""


class Desk:
    def __init__(self, root: Path, marking: Path | None = None) -> None:
        """With a record that it was started for `marking`, Finish in the tape room closes the app."""
        self.root, self.marking = root, marking
        self.site = root / "site"
        self.id = digest_of_text(str(root))
        self.secret = secrets.token_urlsafe(24)
        self.jobs = Jobs()
        self.preview = LivePreview(root, self.site, quotes_records=True, worded=in_app_words)
        self.closed = threading.Event()
        self.news: list[str] = []  # for the next page to show
        self.handout: Handout | None = None
        # These hold or stand for the passphrase, so they are never written down.
        self.keys: Keys | None = None
        self.cards = ""
        self._lock = threading.RLock()
        self._opened: tuple[str, Archive] | None = None
        self._sessions: dict[tuple[Path, str], Session] = {}

    @property
    def archive(self) -> Archive:
        """With its settings as they are now."""
        with self._lock:
            stamp = file_stamp(self.root / SETTINGS_NAME)
            if self._opened is None or self._opened[0] != stamp:
                try:
                    self._opened = stamp, Archive(self.root)
                except ArchiveError as error:
                    raise BrokenSettings(*error.args) from None
                self._sessions.clear()
            return self._opened[1]

    @property
    def archive_regardless(self) -> Archive:
        """Typing has to be saved even while the settings cannot be read."""
        try:
            return self.archive
        except BrokenSettings:
            return Archive(self.root, Settings())

    def inside(self, name: str) -> Path:
        """Return the path that a page names, if that is in the archive and is not one of its hidden files."""
        path = Path(os.path.normpath(self.root / name))
        is_inside = (
            "\0" not in name and path.is_relative_to(self.root) and path.resolve().is_relative_to(self.root.resolve())
        )
        if not is_inside or any(part.startswith(".") for part in path.relative_to(self.root).parts):
            raise ArchiveError(f"'{name}' is not inside the archive")
        return path

    def record(self, name: str) -> Path:
        path = self.inside(name)
        if not path.name.lower().endswith(RECORD_ENDINGS) and path != self.marking:
            raise ArchiveError(f"'{name}' is not a record")
        return path

    def session(self, name: str, purpose: str, *, may_be_gone: bool = False) -> Session:
        """Each `purpose` has its own, so that undoing a mark never takes back someone's typing."""
        path, archive = self.record(name), self.archive_regardless
        with self._lock:
            if not path.exists() and not may_be_gone:
                raise ArchiveError(f"{name} has been moved or removed")
            session = self._sessions.get((path, purpose))
            if session is None or session.exists != path.exists():
                session = self._sessions[path, purpose] = Session(archive, path)
            return session

    def worked_out(self, key: object, label: str, work: Callable[[Job], _T]) -> _T:
        """Return what some work gives, if it is quick. Otherwise raise `NotYet`, and give it when asked again."""
        job = self.jobs.start(key, label, work, fresh_for=_SECONDS_TO_WAIT)
        if not job.has_ended(_SECONDS_TO_WAIT):
            raise NotYet(job)
        self.jobs.forget(job)
        if job.error is not None:
            raise ArchiveError(job.error)
        result: _T = job.result
        return result

    def in_background(self, key: object, label: str, work: Callable[[Job], dict[str, Any]]) -> dict[str, Any]:
        """Return the answer for a page whose request goes on as a job. What the work returns is its last answer."""
        return {"job": self.jobs.start(key, label, work).id}


def desk() -> Desk:
    own: Desk = current_app.extensions["desk"]
    return own
