"""The publication plan: which records and recordings are published, and with what taken out. In doubt, less."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from archive.audio.checks import is_past_the_end, past_the_end
from archive.audio.edits import Edits, Stretch, everything_but, merged, touches
from archive.audio.ffmpeg import BadRecording
from archive.audio.media import MediaNotFound, Recording, find_media, loose_name, recording_at
from archive.audio.shifting import UNFINISHED_SHIFT
from archive.caching import recall, remember
from archive.errors import ArchiveError, shown
from archive.folder import Archive, file_stamp
from archive.publication.wishes import SideWishes, Wishes, wishes_of
from engine.problems import Code, Problem


class Notice(NamedTuple):
    """Something that the user should know of a build. With `is_error`, something that they need to mend."""

    text: str
    is_error: bool = False


@dataclass(slots=True)
class Tape:
    """One recording, under all of its names, with the wishes of every record that names it."""

    recording: Recording | None = None
    private: list[Stretch] = field(default_factory=list)
    bleeps: list[Stretch] = field(default_factory=list)
    stories: list[Stretch] = field(default_factory=list)
    stories_only: bool = False
    wanted: bool = False  # by a record that is published
    withheld: str = ""  # why, if it must not be published

    @property
    def outside_stories(self) -> list[Stretch]:
        told = (story for story in self.stories if not touches(self.private, story[0]))
        return everything_but(told) if self.stories_only else []

    @property
    def marked_edits(self) -> Edits:
        """Only what `Private` and `Bleep` take out."""
        return Edits(merged(self.private), merged(self.bleeps))

    @property
    def edits(self) -> Edits:
        return Edits(merged([*self.private, *self.outside_stories]), merged(self.bleeps))

    @property
    def is_published(self) -> bool:
        return bool(self.recording) and self.wanted and not self.withheld and bool(everything_but(self.edits.silences))


@dataclass(slots=True)
class Entry:
    """A record in the plan. `tapes` has one for each of its sides."""

    path: Path
    stamp: str  # of the file that the wishes were read from
    wishes: Wishes
    tapes: list[Tape] = field(default_factory=list)
    fault: Problem | None = None

    @property
    def is_published(self) -> bool:
        return self.fault is None and self.wishes.extent != "no"


@dataclass(slots=True)
class Plan:
    entries: list[Entry]
    tapes: list[Tape]
    notices: list[Notice]


def withheld_notice(path: Path, fault: Problem) -> Notice:
    place = f"{shown(path)}:{fault.line}"
    why = (
        "Until that is mended this record is withheld, with any recording it names, in case it hides something private."
    )
    return Notice(f"{place}: error[{fault.code}]: {fault.message}\n  {why}", is_error=True)


def make_plan(archive: Archive) -> Plan:
    planner = _Planner(archive)
    entries = [planner.enter(entry) for entry in _entries(archive)]
    planner.close(entries)
    return Plan(entries, list(planner.tapes.values()), planner.notices)


def entry_for(archive: Archive, record: Path) -> Entry:
    for entry in make_plan(archive).entries:
        if entry.path.resolve() == record.resolve():
            return entry
    raise ArchiveError(f"{shown(record)} is not one of the archive's records, whose names end in .rummy")


def _entries(archive: Archive) -> Iterator[Entry]:
    cache = archive.derived / "wishes"
    known: dict[tuple[str, str], Wishes] = recall(cache) or {}
    current = {}
    for path in archive.records():
        key = archive.name_of(path), file_stamp(path)
        current[key] = known.get(key) or wishes_of(path)
        yield Entry(path, key[1], current[key], fault=current[key].fault)
    if current != known:
        remember(cache, current)


class _Planner:
    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        self.tapes: defaultdict[str, Tape] = defaultdict(Tape)
        self.notices: list[Notice] = []
        self.no_sound = ""  # why, if none at all can be published
        self._recordings: dict[Path, Recording] = {}

    def enter(self, entry: Entry) -> Entry:
        path, wishes = entry.path, entry.wishes
        entry.tapes = [self._tape_for(entry, side) for side in wishes.sides]
        if entry.fault:
            self.notices.append(withheld_notice(path, entry.fault))
            for tape in (*entry.tapes, *self._tapes_maybe_named(entry)):
                tape.withheld = f"{shown(path)}:{entry.fault.line} has an error"
        if wishes.blind:
            self._silence_everything(f"{shown(path)} cannot be read, and might make any recording private")
        for side, tape in zip(wishes.sides, entry.tapes, strict=True):
            # A `Private` above the first `Audio:` could be meant for any of the record's tapes.
            tape.private += [*side.private, *wishes.sides[0].private]
            tape.bleeps += side.bleeps
            tape.stories_only |= wishes.extent == "stories"
            if entry.is_published:
                tape.stories += side.stories
                tape.wanted = True
        return entry

    def close(self, entries: list[Entry]) -> None:
        if (self.archive.root / UNFINISHED_SHIFT).exists():
            self._silence_everything(
                "a 'rummy audio shift' was interrupted, so private times may be wrong; run it again"
            )
        # What is private on a tape that was not found still hides the talk of others who name such a file.
        for entry in entries:
            for side, tape in zip(entry.wishes.sides, entry.tapes, strict=True):
                if side.file and tape.recording and (namesake := self.tapes.get(_by_name(side.file))):
                    tape.private = namesake.private = list(merged([*tape.private, *namesake.private]))
                    tape.withheld = tape.withheld or namesake.withheld
        for tape in self.tapes.values():
            tape.withheld = tape.withheld or self.no_sound

    def _silence_everything(self, why: str) -> None:
        self.no_sound = self.no_sound or why
        self.notices.append(Notice(f"{why}\n  No sound at all is published until that is mended.", is_error=True))

    def _recording(self, record: Path, name: str) -> Recording:
        path = find_media(self.archive, record, name)
        if path not in self._recordings:
            self._recordings[path] = recording_at(self.archive, path)
        return self._recordings[path]

    def _tape(self, recording: Recording) -> Tape:
        tape = self.tapes[recording.digest]
        tape.recording = tape.recording or recording
        return tape

    def _tape_for(self, entry: Entry, side: SideWishes) -> Tape:
        try:
            recording = self._recording(entry.path, side.file) if side.file else None
        except (MediaNotFound, BadRecording) as missing:
            recording = None
            if entry.is_published:
                self.notices.append(Notice(f"{shown(entry.path)}:{side.line}: {missing}; that sound is left out"))
        if recording is None:
            if side.first_silencing:
                place = f"{shown(entry.path)}:{side.first_silencing}"
                self._silence_everything(f"{place}: the recording that this is on cannot be found, so it could be any")
            return self.tapes[_by_name(side.file)] if side.file else Tape()
        time, line = side.latest
        if is_past_the_end(time, recording):
            entry.fault = entry.fault or Problem(Code.BAD_AUDIO, line, past_the_end(side.file, recording))
        return self._tape(recording)

    def _tapes_maybe_named(self, entry: Entry) -> Iterator[Tape]:
        for names in entry.wishes.maybe_named:
            found = []
            for name in names:
                with suppress(MediaNotFound, BadRecording):
                    found.append(self._tape(self._recording(entry.path, name)))
            if not found and entry.wishes.may_silence:
                self._silence_everything(
                    f"{shown(entry.path)} may name a recording, '{names[-1]}', that cannot be found"
                )
            yield from found


def _by_name(file: str) -> str:
    return "named " + loose_name(PureWindowsPath(file).name)
