"""The record being kept. A change is judged by the engine, and is on disk before it counts."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from archive.errors import ArchiveError, shown
from archive.folder import Archive
from archive.record_file import RecordFile
from archive.recorder.catching_up import caught_up, replay_lines, shared_start
from archive.reports import printable
from archive.saving import Busy, locked
from engine.problems import Code, Problem
from engine.replay.results import Replay


class Refused(ArchiveError):
    """An entry that the engine finds fault with. `game` is the replay that has the `problems`."""

    def __init__(self, problems: Sequence[Problem], game: Replay) -> None:
        super().__init__(problems[0].message)
        self.problems = problems
        self.game = game


class Change(NamedTuple):
    added: list[str]
    removed: list[str]
    problems: list[Problem]  # those that the record did not have before
    notice: str


@contextmanager
def sole_recorder(path: Path) -> Iterator[None]:
    with ExitStack() as stack:
        try:
            stack.enter_context(locked(path, "record", wait=0))
        except Busy:
            raise Busy(
                f"another 'rummy record' is keeping {shown(path)}; carry on in that window, or quit it first"
            ) from None
        yield


class Scorebook:
    """An edit is given as the whole list of lines that the record should have."""

    def __init__(self, archive: Archive, path: Path) -> None:
        self.archive, self.path = archive, path
        self.exists = os.path.lexists(path)
        self._file = RecordFile.open(path) if self.exists else RecordFile(path)
        self._file.check_writable()
        self.lines = self._file.lines
        self.game = replay_lines(archive, self.lines)
        self._tried = self.lines, self.game
        self.edited_elsewhere = False
        self._past: list[list[str]] = []
        self._undone: list[list[str]] = []

    def trial(self, lines: list[str]) -> Replay:
        """The game as it would be. Nothing is written."""
        if lines == self.lines:
            return self.game
        if lines != self._tried[0]:
            self._tried = list(lines), caught_up(self.archive, self.game, lines)
        return self._tried[1]

    def errors_in(self, lines: list[str], *, wary: bool = False) -> list[Problem]:
        """The errors that an edit would add. To be `wary` is to count a figure that no cards can make as one."""
        game = self.trial(lines)
        return [problem for problem in self._news(game) if _is_fault(problem, game, wary)]

    def refusal(self, lines: list[str], errors: Sequence[Problem]) -> Refused:
        """These errors of an edit, now with the engine's advice."""
        game = caught_up(self.archive, self.game, lines, advise=True)
        advised = {(problem.line, problem.code, problem.message): problem for problem in game.problems}
        return Refused([advised.get((error.line, error.code, error.message), error) for error in errors], game)

    def check(self, lines: list[str], *, wary: bool = False) -> None:
        if errors := self.errors_in(lines, wary=wary):
            raise self.refusal(lines, errors)

    def write(self, lines: list[str]) -> Change:
        """Saves an edit, without judging it. If that fails, nothing has changed."""
        before = self.lines
        change = self._save(lines)
        if lines != before:
            self._past.append(before)
            self._undone.clear()
        return change

    @property
    def remembers_an_edit(self) -> bool:
        return bool(self._past)

    def undo(self, otherwise: list[str] | None) -> Change:
        """Takes back the last edit. If it was made before this sitting, the record becomes `otherwise`."""
        before, lines = self.lines, self._past[-1] if self._past else otherwise
        if lines is None:
            raise ArchiveError("there is nothing to undo")
        change = self._save(lines)
        del self._past[-1:]
        self._undone.append(before)
        return change

    def redo(self) -> Change:
        if not self._undone:
            raise ArchiveError("there is nothing to redo")
        before = self.lines
        change = self._save(self._undone[-1])
        self._undone.pop()
        self._past.append(before)
        return change

    def forget_edits(self) -> None:
        self._past.clear()
        self._undone.clear()

    def reread(self) -> bool:
        """Takes in what was changed elsewhere, and says whether anything was."""
        if not self.exists and not os.path.lexists(self.path):
            return False
        self._file, self.exists = RecordFile.open(self.path), True
        lines = self._file.lines
        if lines == self.lines:
            return False
        self.game, self.lines = self.trial(lines), lines
        self.edited_elsewhere = True
        self.forget_edits()  # Going back to an older version would wipe out the other person's edit.
        return True

    def restore(self) -> None:
        """Writes the record again, after its file has been moved or deleted."""
        file = RecordFile(self.path)
        file.append(*self.lines)
        file.save()
        self._file = file

    def _news(self, game: Replay) -> list[Problem]:
        known = Counter(_identity(problem, self.game) for problem in self.game.problems if self.game.record.lines)
        news = []
        for problem in game.problems:
            known[identity := _identity(problem, game)] -= 1
            if known[identity] < 0:
                news.append(problem)
        return news

    def _save(self, lines: list[str]) -> Change:
        game = self.trial(lines)
        start = shared_start(self.lines, lines)
        old, new = self.lines[start:], lines[start:]
        edits = [edit[1:] for edit in SequenceMatcher(None, old, new).get_opcodes() if edit[0] != "equal"]
        removed = [line for first, last, _, _ in edits for line in old[first:last]]
        added = [_as_text(line) for _, _, first, last in edits for line in new[first:last]]
        try:
            if old:
                self._file.set_lines(lines)
            else:
                self._file.append(*new)
            notice = self._file.save()
        except BaseException:
            self._file.revert()
            raise
        change = Change(added, removed, self._news(game), notice)
        self.lines, self.game, self.exists = list(lines), game, True
        return change


def _as_text(line: str) -> str:
    """A control character would make the whole file unreadable."""
    if printable(line) != line.replace("\t", " "):
        raise ArchiveError("this has a character in it that is not text")
    return line


def _identity(problem: Problem, game: Replay) -> tuple[str, ...]:
    """What stays the same when lines are added above."""
    lines = game.record.lines
    text = lines[problem.line - 1].text if problem.line <= len(lines) else ""
    return problem.severity, problem.code, text, problem.message


def _is_fault(problem: Problem, game: Replay, wary: bool) -> bool:
    if problem.code is Code.ODD_SCORE:
        return wary and not game.record.lines[problem.line - 1].sic
    return problem.severity == "error"
