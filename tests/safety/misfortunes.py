"""A copy of this process does something, and comes to grief at one of the steps in which it changes the disk.

A kill at a random time nearly always lands where nothing is being written, so the copy counts its own steps.
"""

import json
import os
import select
import signal
import sys
import traceback
import warnings
from typing import NamedTuple

import pytest

resource = pytest.importorskip("resource", reason="these need signals and resource limits")

_CHANGES = ("os.rename", "os.remove", "os.chmod")


class Outcome(NamedTuple):
    complaint: str | None  # None if it was killed
    steps: list[str]  # the file of each


class Child:
    """Does `action`, calling `misfortune` just before its step number `at` in `folder`, which counts from 0."""

    def __init__(self, action, folder, misfortune=None, at=None):
        self._folder, self._misfortune, self._at, self._steps = str(folder), misfortune, at, []
        self._answer, answering = os.pipe()
        with warnings.catch_warnings(action="ignore"):  # They are of pytest's own threads.
            self._id = os.fork()
        if not self._id:
            try:
                sys.addaudithook(self._watch)
                os.write(answering, json.dumps([action(), self._steps]).encode())
            except BaseException:
                os.write(answering, json.dumps([traceback.format_exc(), []]).encode())
            finally:
                os._exit(0)
        os.close(answering)

    def _watch(self, event, arguments):
        is_opening = event == "open" and arguments[1] and arguments[2] & os.O_CREAT
        if (is_opening or event in _CHANGES) and not isinstance(arguments[0], int):
            path = os.path.abspath(arguments[0])  # noqa: PTH100
            if path.startswith(self._folder) and (is_opening or os.path.lexists(path)):
                self._step(path)
                if is_opening:
                    os.close(os.open(path, arguments[2], 0o666))  # So that the next step finds it made, but empty.
                    self._step(path)

    def _step(self, path):
        self._steps.append(path)
        if len(self._steps) - 1 == self._at:
            self._misfortune()

    def has_ended(self, within):
        return bool(select.select([self._answer], [], [], within)[0])

    def wait_until_paused(self):
        os.waitid(os.P_PID, self._id, os.WSTOPPED | os.WEXITED | os.WNOWAIT)

    def outcome(self):
        os.kill(self._id, signal.SIGCONT)
        with os.fdopen(self._answer, "rb") as pipe:
            answer = pipe.read()
        os.waitpid(self._id, 0)
        outcome = Outcome(*json.loads(answer)) if answer else Outcome(None, [])
        assert "Traceback" not in (outcome.complaint or "") and "program itself" not in (outcome.complaint or ""), (
            answer
        )
        return outcome


def kill():
    os.kill(os.getpid(), signal.SIGKILL)


def fill_the_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (8, 8))


def pause():
    os.kill(os.getpid(), signal.SIGSTOP)
