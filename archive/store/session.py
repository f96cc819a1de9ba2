"""Editing a record. Every front end changes one in the same way: edits make a draft, which is tried, then committed."""

from __future__ import annotations

import os
import threading
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from archive.errors import ArchiveError, shown
from archive.store.caches import digest_of_text
from archive.store.files import clear_litter
from archive.store.folder import Archive
from archive.store.records import RecordFile, differences
from engine.checker.results import Replay
from engine.notation.lines import with_mark, with_time
from engine.notation.parsing import parse
from engine.notation.record import Record, obstacles
from engine.notation.statements import Span
from engine.notation.text import LINE_END, printable
from engine.problems import Code, Problem


class Insert(NamedTuple):
    after: int  # 0 is the top
    lines: Sequence[str]


class Replace(NamedTuple):
    number: int
    text: str | None  # None takes the line out


class Retime(NamedTuple):
    number: int
    time: Span | None


class MarkPrivate(NamedTuple):
    number: int


Edit = Insert | Replace | Retime | MarkPrivate


def edited(lines: Sequence[str], *edits: Edit) -> list[str]:
    """Return the draft that some edits make of these lines. Each edit goes by the lines' present numbers."""
    texts: list[str | None] = [None, *lines]
    below: defaultdict[int, list[str]] = defaultdict(list)
    for edit in edits:
        match edit:
            case Insert(after, new):
                below[after] += new
            case Replace(number, text):
                texts[number] = text
            case Retime(number, time):
                texts[number] = with_time(texts[number] or "", time)
            case MarkPrivate(number):
                texts[number] = with_mark(texts[number] or "", "private")
    for number in {edit[0] for edit in edits}:
        kept = [text for text in (texts[number], *below[number]) if text is not None]
        below[number] = [line for text in kept for line in LINE_END.split(text)]
    return [line for number, text in enumerate(texts) for line in below.get(number, () if text is None else (text,))]


class Version:
    """A record's lines at one time. They are read and replayed only if asked, and only from where they differ."""

    def __init__(self, archive: Archive, lines: Sequence[str], earlier: Version | None = None) -> None:
        self.archive, self.lines = archive, list(lines)
        self._earlier_record: Record | None = vars(earlier).get("record") if earlier else None
        self._earlier_game: Replay | None = vars(earlier).get("game") if earlier else None

    @cached_property
    def record(self) -> Record:
        return parse("\n".join([*self.lines, ""]), earlier=self._earlier_record)

    @cached_property
    def game(self) -> Replay:
        return self.archive.replay(self.record, earlier=self._earlier_game)

    def problems_since(self, before: Version) -> list[Problem]:
        known = Counter(before._identity(problem) for problem in before.game.problems if before.record.lines)
        news = []
        for problem in self.game.problems:
            known[identity := self._identity(problem)] -= 1
            if known[identity] < 0:
                news.append(problem)
        return news

    def _identity(self, problem: Problem) -> tuple[str, ...]:
        """Return what stays the same when lines are added above."""
        return problem.severity, problem.code, *self.lines[problem.line - 1 : problem.line], problem.message


class Change(NamedTuple):
    before: Version
    after: Version
    added: list[str]
    removed: list[str]
    notice: str  # for the user, if the file was not Unicode

    @property
    def problems(self) -> list[Problem]:
        """Those that the record did not have before."""
        return self.after.problems_since(self.before)


class Refused(ArchiveError):
    """A draft that the checker finds fault with. `game` is the replay that has the `problems`."""

    def __init__(self, problems: Sequence[Problem], game: Replay) -> None:
        super().__init__(problems[0].message)
        self.problems, self.game = problems, game


def _is_likely_a_slip(odd: Problem, record: Record) -> bool:
    """A figure that is merely too large may be a table's own way of counting, so the warning is left to speak."""
    return not odd.disputes and not record.lines[odd.line - 1].sic


class Session:
    """One record being edited, which need not exist yet. A change is on disk before it counts.

    Threads may share a session. One that works its edits out from the record does so inside `editing()`.
    """

    def __init__(self, archive: Archive, path: Path, opening: Sequence[str] = ()) -> None:
        """A new record's `opening` lines are saved only with its first change."""
        self.archive, self.path = archive, path
        self.exists = os.path.lexists(path)
        self.edited_elsewhere = False
        self._file = RecordFile.open(path) if self.exists else RecordFile(path)
        self._now = self._tried = Version(archive, self._file.lines if self.exists else opening)
        self._past: list[list[str]] = []
        self._undone: list[list[str]] = []
        self.lock = threading.RLock()
        self._is_tidied = False

    @property
    def lines(self) -> list[str]:
        return self._now.lines

    @property
    def record(self) -> Record:
        return self._now.record

    @property
    def game(self) -> Replay:
        return self._now.game

    @property
    def version(self) -> str:
        """Differs whenever the lines do."""
        return digest_of_text(str(self.exists), *self.lines)

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    def readable(self, draft: list[str] | None = None) -> Record:
        """Return the record, for an edit that depends on what every line means. Raises if one cannot be read."""
        record = self.record if draft is None else self._version(draft).record
        for problem in obstacles(record):
            raise ArchiveError(f"{shown(self.path)}:{problem.line}: {problem.message}. Mend that first")
        return record

    def check_writable(self) -> None:
        self._file.check_writable()

    @contextmanager
    def editing(self) -> Iterator[bool]:
        """Keep other threads out, and take in any outside change first. Gives whether there was one."""
        with self.lock:
            yield self.reread()

    def trial(self, draft: list[str]) -> Replay:
        """Return the game as it would be. Nothing is written."""
        return self._version(draft).game

    def errors_in(self, draft: list[str], *, wary: bool = False) -> list[Problem]:
        """Return the errors that a draft would add. To be `wary` is to count a figure that no cards can make as one."""
        version = self._version(draft)
        return [
            problem
            for problem in version.problems_since(self._now)
            if problem.severity == "error"
            or (wary and problem.code is Code.ODD_SCORE and _is_likely_a_slip(problem, version.record))
        ]

    def refusal(self, draft: list[str], errors: Sequence[Problem]) -> Refused:
        """Return these errors of a draft, now with the checker's advice."""
        version = self._version(draft)
        game = self.archive.replay(version.record, advise=True, earlier=version.game)
        advised = {(problem.line, problem.code, problem.message): problem for problem in game.problems}
        return Refused([advised.get((error.line, error.code, error.message), error) for error in errors], game)

    def check(self, draft: list[str], *, wary: bool = False) -> None:
        if errors := self.errors_in(draft, wary=wary):
            raise self.refusal(draft, errors)

    def apply(self, *edits: Edit) -> Change:
        with self.lock:
            return self.commit(edited(self.lines, *edits))

    def commit(self, draft: list[str]) -> Change:
        """Save a draft, without judging it. If that fails, nothing has changed."""
        with self.lock:
            change = self._save(draft)
            if change.after is not change.before:
                self._past.append(change.before.lines)
                self._undone.clear()
            return change

    def undo(self, otherwise: list[str] | None = None) -> Change:
        """Take back the last change. If it was made before this session, the record becomes `otherwise`."""
        with self.lock:
            if (lines := self._past[-1] if self._past else otherwise) is None:
                raise ArchiveError("there is nothing to undo")
            change = self._save(lines)
            del self._past[-1:]
            self._undone.append(change.before.lines)
            return change

    def redo(self) -> Change:
        with self.lock:
            if not self._undone:
                raise ArchiveError("there is nothing to redo")
            change = self._save(self._undone[-1])
            self._undone.pop()
            self._past.append(change.before.lines)
            return change

    def forget_edits(self) -> None:
        with self.lock:
            self._past.clear()
            self._undone.clear()

    def reread(self) -> bool:
        """Take in what was changed elsewhere, and return whether anything was."""
        with self.lock:
            if not self.exists and not os.path.lexists(self.path):
                return False
            self._file, self.exists = RecordFile.open(self.path), True
            if self._file.lines == self.lines:
                return False
            self._now, self.edited_elsewhere = self._version(self._file.lines), True
            self.forget_edits()  # Going back to an older version would wipe out the other person's edit.
            return True

    def restore(self) -> None:
        """Write the record again, after its file has been moved or deleted."""
        with self.lock:
            self._file = RecordFile(self.path).saved_as(self.lines)[0]

    def _version(self, draft: list[str]) -> Version:
        with self.lock:
            if draft == self.lines:
                return self._now
            if draft != self._tried.lines:
                self._tried = Version(self.archive, draft, self._now)
            return self._tried

    def _save(self, draft: list[str]) -> Change:
        before, after = self._now, self._version(draft)
        changes = list(differences(before.lines, after.lines))
        added = [line for _, new in changes for line in after.lines[new]]
        removed = [line for old, _ in changes for line in before.lines[old]]
        # A control character would make the whole file unreadable.
        if any(printable(letter) != letter for letter in set("".join(added)) - set("\t" + "".join(removed))):
            raise ArchiveError("this has a character in it that is not text")
        if not self._is_tidied:
            clear_litter(self.path.resolve().parent)
            self._is_tidied = True
        self._file, notice = self._file.saved_as(draft)
        self._now, self.exists = after, True
        return Change(before, after, added, removed, notice)
