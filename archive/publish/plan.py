"""The publication plan: which records and recordings are published, and with what taken out. In doubt, less."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import permutations, product
from pathlib import Path
from typing import NamedTuple

from archive.audio.ffmpeg import BadRecording
from archive.audio.reels import Excerpt, Reel, Source, excerpt_of, whole_tape
from archive.audio.tapes import TO_OVERRULE, is_past_the_end, past_the_end, source_of, what_was_chosen
from archive.audio.timeline import Edits, Recording, recording_at
from archive.audio.times import UNFINISHED_SHIFT
from archive.errors import ArchiveError, Notice, shown
from archive.pages.addresses import game_slug
from archive.store.caches import recall, remember
from archive.store.files import first_free
from archive.store.folder import Archive, Survey, file_stamp, record_stem, survey, wish_in_path
from archive.store.media import MediaNotFound, find_media, loose_file_name
from archive.store.records import read_record
from archive.store.requests import Requests, SideRequests, StoryPart, fault_of, requests_of, unread
from archive.store.twins import twins_among, twins_warning
from engine.notation.timeline import Stretch, everything_but, merged, touches, without
from engine.notation.times import spell_stretch
from engine.privacy.marks import marks_of
from engine.privacy.names import Hider, names_hidden_in
from engine.privacy.withheld import Silences, public_words
from engine.problems import Code, Problem


class Silence(NamedTuple):
    stretch: Stretch
    record: Path
    is_marked: bool = True  # or else it is only timed by a record that is not published


@dataclass(slots=True, eq=False)
class Tape:
    """One recording, under all of its names, with the requests of every record that names it."""

    recording: Recording | None = None
    source: Source | None = None  # how it is heard, which may be by another of its file's tracks
    silences: list[Silence] = field(default_factory=list)
    bleeps: list[Stretch] = field(default_factory=list)
    stories: list[Stretch] = field(default_factory=list)
    stories_only: bool = False
    wanted: bool = False  # by a record that is published
    withheld: str = ""  # why, if it must not be published
    in_doubt: bool = False  # whether that is because any of it might be private

    @property
    def private(self) -> tuple[Stretch, ...]:
        return merged(silence.stretch for silence in self.silences)

    @property
    def outside_stories(self) -> list[Stretch]:
        if not self.stories_only:
            return []
        private = self.private
        return everything_but(story for story in self.stories if not touches(private, story[0]))

    @property
    def unheard(self) -> Silences:
        return Silences(self.private, merged(self.outside_stories), self.in_doubt)

    @property
    def marked_edits(self) -> Edits:
        """Only what is marked as private or bleeped."""
        return Edits(merged(silence.stretch for silence in self.silences if silence.is_marked), merged(self.bleeps))

    @property
    def edits(self) -> Edits:
        return Edits(merged([*self.private, *self.outside_stories]), merged(self.bleeps))

    @property
    def reel(self) -> Reel | None:
        """The whole tape as it is published, if it is."""
        return whole_tape(self.source, self.edits) if self.source and self.wanted and not self.withheld else None

    @property
    def is_published(self) -> bool:
        return self.reel is not None

    @property
    def tracks(self) -> list[Recording]:
        """Those by which a copy of it can be known."""
        return list(dict.fromkeys(filter(None, (self.recording, self.source and self.source.recording))))

    def doubt(self, why: str) -> None:
        self.withheld, self.in_doubt = self.withheld or why, True


@dataclass(slots=True, eq=False)
class Planned:
    """A record in the plan. `tapes` has one for each of its sides."""

    path: Path
    stamp: str  # of the file that the requests were read from
    requests: Requests
    is_chosen: bool  # whether it is in the folder that is being published
    extent: str
    fault: Problem | None
    doubt: str = ""  # why it and its tapes are withheld, although nothing says `Publish: no`
    name: str = ""  # its path as the site knows it
    tapes: list[Tape] = field(default_factory=list)
    twins: list[Planned] = field(default_factory=list)
    words: tuple[str, ...] | None = None  # if its twins keep words back, the only ones that it may publish
    game_withheld: bool = False  # by a twin

    @property
    def withheld(self) -> str:
        """Why it is not published, if it is not."""
        if self.fault:
            return f"line {self.fault.line} has an error"
        if self.extent == "no":
            return "it says Publish: no" if self.requests.extent == "no" else "a copy of it says Publish: no"
        return self.doubt or ("" if self.is_chosen else "it is outside the folder that is being published")

    @property
    def is_published(self) -> bool:
        return not self.withheld

    def story_reels(self) -> dict[int, Reel]:
        """Return the sound of each story that has any, under the line of each part that is in it."""
        if not self.requests.stories:
            return {}
        published = {side: tape for side, tape in enumerate(self.tapes) if tape.is_published}
        # These take work, so they are found once for each tape and not for each story.
        private = {side: tape.private for side, tape in published.items()}
        edits = {side: tape.edits for side, tape in published.items()}

        def is_told(part: StoryPart) -> bool:
            is_in_twins = self.words is None or part.spelling in self.words
            return part.side in published and is_in_twins and not touches(private[part.side], part.stretch[0])

        def excerpt(side: int, stretch: Stretch) -> Excerpt | None:
            source = published[side].source
            return source and excerpt_of(source, edits[side], stretch, self.requests.sides[side].skips)

        reels: dict[int, Reel] = {}
        for story in self.requests.stories:
            told = list(filter(is_told, story))
            sides = sorted({part.side for part in told})
            stretches = [(side, each) for side in sides for each in merged(p.stretch for p in told if p.side == side)]
            if excerpts := tuple(filter(None, (excerpt(*each) for each in stretches))):
                reels |= dict.fromkeys((part.line for part in told), Reel(excerpts))
        return reels


@dataclass(slots=True)
class Plan:
    archive: Archive
    entries: list[Planned]
    tapes: list[Tape]
    names: tuple[str, ...]  # those that are hidden everywhere
    notices: list[Notice]
    sites: list[Path]  # those that lie inside the archive

    def entry_for(self, record: Path) -> Planned:
        for entry in self.entries:
            with suppress(OSError):
                if entry.path.samefile(record):
                    return entry
        raise ArchiveError(f"{shown(record)} is not one of the archive's records, whose names end in .rummy")

    def reels(self) -> dict[str, Reel]:
        """Return every sound that is published, by name: whole tapes, then stories."""
        stories = (reel for entry in self.entries if entry.is_published for reel in entry.story_reels().values())
        return {reel.name: reel for reel in (*(tape.reel for tape in self.tapes), *stories) if reel}


def withheld_notice(path: Path, fault: Problem) -> Notice:
    why = (
        "Until that is mended this record is withheld, with any recording it names, in case it hides something private."
    )
    return Notice.of(path, fault)._replace(remedy=why)


def make_plan(archive: Archive, only: Path | None = None) -> Plan:
    """Return the plan for an archive, or for `only` one of its folders under the privacy of the whole."""
    return _Planner(archive, only).plan()


def entry_for(archive: Archive, record: Path) -> Planned:
    return make_plan(archive).entry_for(record)


class _Planner:
    def __init__(self, archive: Archive, only: Path | None) -> None:
        self.archive, self.only = archive, only
        self.tapes: list[Tape] = []
        self.lost: dict[str, Tape] = {}  # those that are named but cannot be found, by name
        self.notices: list[Notice] = []
        self.no_sound = ""  # why, if none at all can be published
        self._by_path: dict[Path, tuple[Tape, Recording]] = {}

    def plan(self) -> Plan:
        found = survey(self.archive.surroundings)
        entries = list(self._entries(found))
        by_path = {entry.path: entry for entry in entries}
        for entry in entries:
            entry.tapes = [self._tape_for(entry, side) for side in entry.requests.sides]
            self._heed_doubts(entry)
        for twins in twins_among(list(by_path)):
            self._join([by_path[path] for path in twins])
        for entry in entries:
            self._enter(entry)
        others = [entry for entry in entries if entry.extent != "no"]
        for entry in entries:
            if entry.extent == "no":
                self._silence_what_is_timed(entry, others)
        self._choose_sources(entries)
        self._share_between_tapes(entries)
        self._tell_what_is_heard(entries)
        names = self._hidden_names(entries)
        self._name([entry for entry in entries if entry.is_published], Hider(names))
        return Plan(self.archive, entries, self.tapes, names, self.notices, found.sites)

    def _entries(self, found: Survey) -> Iterator[Planned]:
        cache = self.archive.derived / "requests"
        known: dict[tuple[str, str], Requests] = recall(cache) or {}
        current = {}
        chosen = self.only or self.archive.root
        for path in [*found.records, *found.unread]:
            key = path.relative_to(self.archive.surroundings).as_posix(), file_stamp(path)
            requests = unread(found.unread[path]) if path in found.unread else known.get(key) or requests_of(path)
            if not requests.blind:  # It may become readable without changing.
                current[key] = requests
            yield Planned(path, key[1], requests, path.is_relative_to(chosen), requests.extent, requests.fault)
        if current != known:
            remember(cache, current)

    def _heed_doubts(self, entry: Planned) -> None:
        requests = entry.requests
        self.notices += (Notice.of(entry.path, warning) for warning in requests.warnings)
        if requests.doubt:
            entry.doubt = f"line {requests.doubt} seems to ask for privacy"
        elif not requests.says_publish and (problem := wish_in_path(self.archive, entry.path)):
            entry.doubt = "its name seems to ask for privacy"
            self.notices.append(Notice.of(entry.path, problem))

    def _join(self, twins: list[Planned]) -> None:
        """Give each of these copies of one record the strictest requests of any."""
        self.notices.append(twins_warning([twin.path for twin in twins]))
        extents = {twin.extent for twin in twins}
        records = {twin: read_record(twin.path) for twin in twins}
        marks = {twin: marks_of(record) for twin, record in records.items()}
        kept_to = {twin: public_words(records[twin], marks[twin]) for twin in twins}
        unsure = [twin for twin in twins if twin.fault or twin.doubt or fault_of(records[twin])]
        for entry in twins:
            entry.twins = [twin for twin in twins if twin is not entry]
            entry.extent = next((extent for extent in ("no", "stories") if extent in extents), "yes")
            entry.game_withheld = any(marks[twin].game for twin in entry.twins)
            if limits := [words for twin in entry.twins if (words := kept_to[twin]) is not None]:
                entry.words = tuple(sorted(set.intersection(*limits)))
            if unsure and entry not in unsure:
                entry.doubt = f"its copy {shown(unsure[0].path)} is withheld"

    def _enter(self, entry: Planned) -> None:
        path, requests = entry.path, entry.requests
        if entry.fault:
            self.notices.append(withheld_notice(path, entry.fault))
            for tape in (*entry.tapes, *self._tapes_maybe_named(entry)):
                tape.doubt(f"{shown(path)}:{entry.fault.line} has an error")
        if requests.blind:
            self._silence_everything(f"{shown(path)} cannot be read, and might make any recording private")
        for number, (side, tape) in enumerate(zip(requests.sides, entry.tapes, strict=True)):
            # A `Private` above the first `Audio:` could be meant for any of the record's tapes.
            tape.silences += (Silence(stretch, path) for stretch in {*side.private, *requests.sides[0].private})
            tape.bleeps += side.bleeps
            tape.stories_only |= entry.extent == "stories"
            if entry.doubt:
                tape.doubt(f"{shown(path)} is withheld, as {entry.doubt}")
            if entry.is_published:
                in_twins = (other.stories for twin in entry.twins for other in twin.requests.sides[number : number + 1])
                untold = [gap for stories in in_twins for gap in everything_but(stories)]
                tape.stories += without(side.stories, untold) if untold else side.stories
                tape.wanted = True

    def _silence_what_is_timed(self, entry: Planned, others: list[Planned]) -> None:
        """A last hand or story with no end lasts until another record starts one."""
        for side, tape in zip(entry.requests.sides, entry.tapes, strict=True):
            if side.timed:
                sides = (pair for other in others for pair in zip(other.requests.sides, other.tapes, strict=True))
                starts = (start for other, its_tape in sides if its_tape is tape for start in other.headings)
                end = min((start for start in starts if start > side.latest[0]), default=math.inf)
                stretches = ((since, end if until == math.inf else until) for since, until in side.timed)
                tape.silences += (Silence(stretch, entry.path, is_marked=False) for stretch in stretches)

    def _choose_sources(self, entries: list[Planned]) -> None:
        asked: dict[Tape, list[tuple[Planned, SideRequests]]] = {}
        for entry in entries:
            for side, tape in zip(entry.requests.sides, entry.tapes, strict=True):
                asked.setdefault(tape, []).extend([(entry, side)] if side.treatments else [])
        for tape in self.tapes:
            sides, recording = asked.get(tape, []), tape.recording
            # A tape's other names may be those of sound that was taken out of the video.
            for entry, side in sides:
                if any(treatment.track for treatment in side.treatments):
                    recording = self._tape_named(entry.path, side.file)[1]
                    break
            try:
                treatments = [treatment for _, side in sides for treatment in side.treatments]
                tape.source = recording and source_of(self.archive, recording, treatments)
            except BadRecording as bad:
                tape.withheld = tape.withheld or str(bad)
                self.notices.append(Notice(f"{bad}; that sound is left out", "error"))

    def _tell_what_is_heard(self, entries: list[Planned]) -> None:
        for tape in self.tapes:
            if tape.source and (chosen := what_was_chosen(tape.source)) and tape.is_published:
                self.notices.append(Notice(chosen, "note", remedy=TO_OVERRULE))
        for entry in entries:
            for part in (part for story in entry.requests.stories for part in story if not part.has_end):
                if entry.is_published and entry.tapes[part.side].stories_only and entry.tapes[part.side].is_published:
                    message = f"this story has no end, so it is published from {spell_stretch(part.stretch)}"
                    self.notices.append(Notice(message, "note", str(entry.path), part.line))

    def _share_between_tapes(self, entries: list[Planned]) -> None:
        if (self.archive.surroundings / UNFINISHED_SHIFT).exists():
            self._silence_everything(
                "a 'rummy audio shift' was interrupted, so private times may be wrong; run it again"
            )
        # What is private on a tape that was not found still hides the talk of others who name such a file.
        for entry in entries:
            for side, tape in zip(entry.requests.sides, entry.tapes, strict=True):
                if side.file and tape.recording and (namesake := self.lost.get(loose_file_name(side.file))):
                    tape.silences = namesake.silences = list(dict.fromkeys([*tape.silences, *namesake.silences]))
                    if why := tape.withheld or namesake.withheld:
                        tape.doubt(why)
                        namesake.doubt(why)
        own = {tape: (list(tape.silences), list(tape.bleeps)) for tape in self.tapes}
        for one, other in permutations(self.tapes, 2):
            for track, copy in (pair for pair in product(one.tracks, other.tracks) if pair[0].is_copy_of(pair[1])):
                silences, bleeps = own[one]
                other.silences += (s._replace(stretch=track.on(copy, s.stretch)) for s in silences)
                other.bleeps += (track.on(copy, bleep) for bleep in bleeps)
                other.stories_only |= one.stories_only
                if one.withheld:
                    other.doubt(one.withheld)
        for tape in [*self.tapes, *self.lost.values()] if self.no_sound else ():
            tape.doubt(self.no_sound)

    def _hidden_names(self, entries: list[Planned]) -> tuple[str, ...]:
        settings = self.archive.settings
        titles = [settings.title, settings.lock_title, *(rules.title for rules in settings.rule_sets.values())]
        names = [
            *(name for entry in entries for name in entry.requests.names),
            *settings.hidden_names,
            *(name for title in titles for name in names_hidden_in(title)),
        ]
        return tuple(dict.fromkeys(names))

    def _name(self, entries: list[Planned], hider: Hider) -> None:
        """Give each record a name with nothing hidden in it, and an address that is its alone."""
        wanted = {}
        for entry in entries:
            name = self.archive.name_of(entry.path)
            hidden = [word for twin in (entry, *entry.twins) for word in twin.requests.hidden_words]
            stem = record_stem(name)
            wanted[entry] = hider.address(stem, hidden), name[len(stem) :], stem
        taken: set[str] = set()
        # Whoever can keep their own name does, and of two Unicode forms the shorter one is the usual one.
        for entry in sorted(entries, key=lambda e: (wanted[e][0] != wanted[e][2], len(wanted[e][2]))):
            stem, ending, _ = wanted[entry]
            entry.name = first_free(stem, ending, lambda name: game_slug(name) not in taken)
            taken.add(game_slug(entry.name))

    def _silence_everything(self, why: str) -> None:
        self.no_sound = self.no_sound or why
        until = "No sound at all is published until that is mended, nor any talk from a tape."
        self.notices.append(Notice(why, "error", remedy=until))

    def _tape_named(self, record: Path, name: str) -> tuple[Tape, Recording]:
        path = find_media(self.archive, record, name)
        if path not in self._by_path:
            recording = recording_at(self.archive, path)
            tape = next((t for t in self.tapes if t.recording and t.recording.shares_timeline(recording)), None)
            if tape is None:
                self.tapes.append(tape := Tape(recording))
            elif tape.recording and recording.seconds < tape.recording.seconds:
                tape.recording = recording
            self._by_path[path] = tape, recording
        return self._by_path[path]

    def _tape_for(self, entry: Planned, side: SideRequests) -> Tape:
        try:
            if side.file:
                tape, recording = self._tape_named(entry.path, side.file)
                time, line = side.latest
                if is_past_the_end(time, recording):
                    entry.fault = entry.fault or Problem(Code.BAD_AUDIO, line, past_the_end(side.file, recording))
                return tape
        except (MediaNotFound, BadRecording) as missing:
            if entry.is_published:
                self.notices.append(Notice(f"{missing}; that sound is left out", "note", str(entry.path), side.line))
        if side.first_silencing:
            place = f"{shown(entry.path)}:{side.first_silencing}"
            self._silence_everything(f"{place}: the recording that this is on cannot be found, so it could be any")
        return self.lost.setdefault(loose_file_name(side.file), Tape()) if side.file else Tape()

    def _tapes_maybe_named(self, entry: Planned) -> Iterator[Tape]:
        for names in entry.requests.maybe_named:
            found = []
            for name in names:
                with suppress(MediaNotFound, BadRecording):
                    found.append(self._tape_named(entry.path, name)[0])
            if not found and entry.requests.may_silence:
                self._silence_everything(
                    f"{shown(entry.path)} may name a recording, '{names[-1]}', that cannot be found"
                )
            yield from found
