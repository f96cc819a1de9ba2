"""Long work, done in the background so that a page can show how far it is, and stop it."""

from __future__ import annotations

import logging
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from archive.app.wording import what_went_wrong
from archive.errors import Advance, ArchiveError

_MOST_REMEMBERED = 50


class Cancelled(BaseException):
    """Raised where work reports its progress. Like Ctrl-C, it passes every handler of ordinary errors."""


class Job:
    def __init__(self, key: object, label: str, work: Callable[[Job], Any]) -> None:
        self.id, self.key, self.label = secrets.token_hex(8), key, label
        self.share: float | None = None  # of the present stage, if its length is known
        self.result: Any = None
        self.error: str | None = None
        self.ended_at = 0.0
        self.is_cancelled = False
        self._thread = threading.Thread(target=self._run, args=(work,), daemon=True)
        self._thread.start()

    def _run(self, work: Callable[[Job], Any]) -> None:
        try:
            self.result, self.is_cancelled = work(self), False  # What was finished all the same is not called stopped.
        except Cancelled:
            self.error = "That was stopped."
        except (ArchiveError, OSError) as error:
            self.error = what_went_wrong(error)
        except Exception as error:
            logging.getLogger(__name__).exception("%s failed", self.label)
            self.error = what_went_wrong(error)
        self.ended_at = time.monotonic()

    def has_ended(self, within: float = 0) -> bool:
        self._thread.join(within)
        return not self._thread.is_alive()

    def check(self) -> None:
        if self.is_cancelled:
            raise Cancelled

    @contextmanager
    def progress(self, label: str, total: float) -> Iterator[Advance]:
        self.check()
        self.label, self.share = label, 0.0 if total else None

        def advance(amount: float) -> None:
            self.check()
            self.share = min((self.share or 0) + amount / total, 1) if total else None

        yield advance
        self.share = None


class Jobs:
    def __init__(self) -> None:
        self._by_id: dict[str, Job] = {}
        self._lock = threading.Lock()

    def start(self, key: object, label: str, work: Callable[[Job], Any], *, fresh_for: float = 0) -> Job:
        """Work with the same key is joined if it is going on, or ended less than `fresh_for` seconds ago."""
        with self._lock:
            for job in self._by_id.values():
                is_current = not job.ended_at or time.monotonic() - job.ended_at < fresh_for
                if job.key == key and is_current and not job.is_cancelled:
                    return job
            for old in [job for job in self._by_id.values() if job.ended_at][:-_MOST_REMEMBERED]:
                del self._by_id[old.id]
            job = Job(key, label, work)
            self._by_id[job.id] = job
            return job

    def get(self, job_id: str) -> Job | None:
        return self._by_id.get(job_id)

    def going_on(self, key: object) -> Job | None:
        with self._lock:
            return next((job for job in self._by_id.values() if job.key == key and not job.ended_at), None)

    def forget(self, job: Job) -> None:
        with self._lock:
            self._by_id.pop(job.id, None)

    def stop_all(self, within: float) -> None:
        """Give each a moment to tidy up."""
        with self._lock:
            jobs = list(self._by_id.values())
        for job in jobs:
            job.is_cancelled = True
        for job in jobs:
            job.has_ended(within)
