"""A record and the settings with everything private taken out. What is left is all that the site is ever given."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from archive.errors import ArchiveError, Notice, shown
from archive.publish.plan import Plan, Planned, Tape, withheld_notice
from archive.store.caches import digest_of_text
from archive.store.files import UnreadableFile
from archive.store.folder import Archive, file_stamp
from archive.store.media import MediaNotFound, find_media
from archive.store.pictures import Picture, pictures_from
from archive.store.records import read_record
from archive.store.requests import fault_of
from archive.store.settings import Settings
from engine.notation.lines import layout_of
from engine.notation.parsing import parse
from engine.notation.record import Record
from engine.notation.spelling import spell_line
from engine.notation.statements import (
    BLEEP,
    SKIP,
    Audio,
    Line,
    Note,
    Photo,
    Private,
    Publish,
    Span,
    Speech,
    Story,
    Treatment,
)
from engine.notation.text import fold
from engine.notation.timeline import Side, Stretch, Timeline, merged, near, numbered_apart, touches, without
from engine.privacy.marks import Reason, audible_warning, marks_of
from engine.privacy.names import Hider, hides_words
from engine.privacy.withheld import Silences, doubt_warnings, outside, withheld_lines
from engine.problems import Problem
from engine.rules.ruleset import OFFERED

# Stands in for a line that was taken out, and reads as a blank one.
_GONE = "\t"


class SidePlan(NamedTuple):
    """How one side of a record is published."""

    sound: str = ""  # the published file's name; empty if there is none
    silences: Silences = Silences()
    bleeps: tuple[Stretch, ...] = ()


class Redacted(NamedTuple):
    """The lines keep their numbers, so that a problem can be reported against the original."""

    record: Record

    @property
    def text(self) -> str:
        """With no gaps to show where something was."""
        return re.sub(r"\n{3,}", "\n\n", "".join(
            line.text.rstrip() + "\n" for line in self.record.lines if line.text != _GONE
        )).strip() + "\n"  # fmt: skip


def redact(
    record: Record,
    withheld: Container[int],
    plans: Sequence[SidePlan],
    hider: Hider | None,
    publish_photo: Callable[[Line, Photo], Photo | Note | None],
) -> Redacted:
    """`publish_photo` is called for each photo that stays, and gives what to say in its place."""
    titles = _story_titles(record.timeline, withheld, hider)
    unheard = [merged([*plan.silences.private, *plan.silences.outside_stories]) for plan in plans]

    def public(line: Line, side: int, plan: SidePlan) -> Line | None:
        says, time, silences = line.says, line.time, unheard[side]
        if line.number in withheld or says is BLEEP or isinstance(says, Private | Publish | Treatment):
            return None
        if isinstance(says, Audio):
            says = Audio(plan.sound or f"unpublished-{side}")
        elif isinstance(says, Photo) and not (says := publish_photo(line, says)):
            return None
        if says is SKIP:
            reach = record.timeline.reach(line)
            if not (heard := without([reach], near(silences, *reach))):
                return None
            time = Span(heard[0][0], heard[-1][1])
        elif time and touches(silences, time.start):
            time = None
        elif time and isinstance(says, Story) and (end := record.timeline.reach(line)[1]) < math.inf:
            time = Span(time.start, end) if end > time.start else time  # The story that ends it may be withheld.
        says = titles.get(line.number) or (hider.statement(says) if hider and says else says)
        is_as_it_was = says is line.says and time is line.time and not line.mark
        return line if is_as_it_was else line._replace(says=says, time=time, mark="")

    texts = [
        _text_of(line, public(line, side.number, plan))
        for side, plan in zip(record.timeline.sides, plans, strict=True)
        for line in side.lines
    ]
    unchanged = all(text == line.text for text, line in zip(texts, record.lines, strict=True))
    return Redacted(record if unchanged else parse("\n".join(texts) + "\n"))


def _story_titles(timeline: Timeline, withheld: Container[int], hider: Hider | None) -> dict[int, Story]:
    """Return what to call each part of a story whose title hides something, so that two such stories stay two."""
    shown_titles = [(story, hider.text(story.title)) for story in timeline.stories] if hider else []
    taken = {fold(title) for story, title in shown_titles if title == story.title}
    titles: dict[int, Story] = {}
    for story, title in shown_titles:
        if title != story.title and (parts := [part.number for part in story.parts if part.number not in withheld]):
            taken.add(fold(title := numbered_apart(title, lambda name: fold(name) in taken)))
            titles |= dict.fromkeys(parts, Story(title))
    return titles


def _text_of(line: Line, public: Line | None) -> str:
    if public is None:
        return _GONE
    if public != line:
        return spell_line(public._replace(remark=""))
    if line.remark:
        return line.text[: layout_of(line.text).remark].rstrip() or _GONE
    return line.text


def redact_settings(settings: Settings, names: Sequence[str]) -> Settings:
    hider = Hider(names)
    own_rules = (
        replace(rules, name=hider.text(name), title=hider.text(rules.title))
        for name, rules in settings.own_rule_sets.items()
    )
    default = settings.default_rules
    return replace(
        settings,
        title=hider.text(settings.title),
        lock_title=hider.text(settings.lock_title),
        default_rules=hider.text(default) if default and default in settings.own_rule_sets else default,
        rule_sets={**OFFERED, **{rules.name: rules for rules in own_rules}},
        people=settings.people.without_hidden(hider),
        renamed={
            old: new for old, new in settings.renamed.items() if (hider.person(old), hider.person(new)) == (old, new)
        },
        source=digest_of_text(settings.source, *names),
    )


def public_archive(plan: Plan) -> Archive:
    """Return the archive with its settings redacted."""
    return replace(plan.archive, settings=redact_settings(plan.archive.settings, plan.names))


class RecordPlan(NamedTuple):
    """All that publishing a record depends on, so it is also the key to a cached copy of its pages."""

    path: Path
    stamp: str
    name: str
    sides: tuple[SidePlan, ...]
    photos: Mapping[str, tuple[Path, str] | str]  # each one's place and stamp, or why it cannot be used
    names: tuple[str, ...]  # those that are hidden
    words: tuple[str, ...] | None  # if its twins keep words back, the only ones that it may publish
    game_withheld: bool
    stories: Mapping[int, str]  # the name of a story's sound, by the line of each of its parts


class Cleared(NamedTuple):
    """`redacted` is None if the record turns out to be one to withhold."""

    redacted: Redacted | None
    photos: list[list[Picture]]  # the pages of each
    notices: list[Notice]
    withheld: list[tuple[Line, Reason]]


def sound_name(tape: Tape) -> str:
    return reel.name if (reel := tape.reel) else ""


def record_plan(plan: Plan, entry: Planned) -> RecordPlan:
    sides = tuple(SidePlan(sound_name(tape), tape.unheard, merged(tape.bleeps)) for tape in entry.tapes)
    photos: dict[str, tuple[Path, str] | str] = {}
    for name in entry.requests.photos:
        try:
            path = find_media(plan.archive, entry.path, name)
            photos[name] = path, file_stamp(path)
        except MediaNotFound as missing:
            photos[name] = str(missing)
    return RecordPlan(
        entry.path,
        entry.stamp,
        entry.name,
        sides or (SidePlan(),),
        photos,
        plan.names,
        entry.words,
        entry.game_withheld,
        {line: reel.name for line, reel in entry.story_reels().items()},
    )


def read_as_planned(plan: RecordPlan) -> Record:
    record = read_record(plan.path)
    if file_stamp(plan.path) != plan.stamp:
        raise ArchiveError(f"{shown(plan.path)} changed while the site was being built; build it again")
    return record


def withheld_by(plan: RecordPlan, record: Record) -> dict[int, Reason]:
    """Return the lines of a record that the plan withholds."""
    marks = marks_of(record)
    marks.game = marks.game or int(plan.game_withheld)
    if plan.words is not None:
        marks.lines = dict.fromkeys(outside(record, set(plan.words)), Reason.IN_TWIN) | marks.lines
    return withheld_lines(record, marks, [side.silences for side in plan.sides])


def clear(plan: RecordPlan) -> Cleared:
    record = read_as_planned(plan)
    if fault := fault_of(record):
        return Cleared(None, [], [withheld_notice(plan.path, fault)], [])
    withheld = withheld_by(plan, record)
    hider = _hider(plan.names) if plan.names or hides_words(record.lines) else None
    warnings = [*doubt_warnings(record, withheld), *(_names_heard(plan, record, withheld, hider) if hider else ())]
    notices = [Notice.of(plan.path, warning) for warning in warnings]
    photos: list[list[Picture]] = []
    captions: set[tuple[str, str]] = set()

    def publish_photo(line: Line, photo: Photo) -> Photo | Note | None:
        try:
            if isinstance(found := plan.photos[photo.file], str):
                raise MediaNotFound(found)
            pages = pictures_from(found[0])
        except (MediaNotFound, UnreadableFile) as fault:
            cause = f"{photo.file}: {fault.cause}" if isinstance(fault, UnreadableFile) else str(fault)
            notices.append(Notice(f"{cause}; that photo is left out", "note", str(plan.path), line.number))
            return None
        is_new_caption = photo.caption and (pages[0].name, photo.caption) not in captions
        captions.add((pages[0].name, photo.caption))
        if pages in photos:
            return Note(photo.caption) if is_new_caption else None
        photos.append(pages)
        return Photo(pages[0].name, photo.caption)

    redacted = redact(record, withheld, plan.sides, hider, publish_photo)
    if not redacted.record.has_key:
        return Cleared(None, [], [*notices, Notice("nothing is left of this to publish", "note", str(plan.path))], [])
    if fault := fault_of(redacted.record):
        return Cleared(None, [], [withheld_notice(plan.path, fault)], [])
    return Cleared(redacted, photos, notices, [(record.lines[at - 1], why) for at, why in sorted(withheld.items())])


def public_record(plan: RecordPlan) -> Record | None:
    """Return a record as the site has it, but without its photos, which are slow to read. None if it is withheld."""
    redacted = clear(plan._replace(photos=dict.fromkeys(plan.photos, "not needed"))).redacted
    return redacted.record if redacted else None


_hider = lru_cache(maxsize=1)(Hider)


def _names_heard(plan: RecordPlan, record: Record, withheld: Mapping[int, Reason], hider: Hider) -> Iterator[Problem]:
    """Yield a warning for each name that is hidden somewhere else, and is said aloud here."""
    for side, published in zip(record.timeline.sides, plan.sides, strict=True):
        for line in naming_aloud(record, side, published.bleeps, withheld, hider) if published.sound else ():
            yield audible_warning(line, record.timeline.reach(line))


def naming_aloud(
    record: Record, side: Side, bleeps: Sequence[Stretch], withheld: Container[int], hider: Hider
) -> Iterator[Line]:
    """Yield the lines that say a hidden name with no brackets and no bleep."""
    for line, _, _ in side.timed():
        text = line.says.text if isinstance(line.says, Speech) and line.number not in withheld else ""
        if "[[" not in text and hider.text(text) != text and not touches(bleeps, *record.timeline.reach(line)):
            yield line
