"""A story or a hand as a sound file of its own, with the same silences and bleeps as the site."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from archive.audio.ffmpeg import BadRecording
from archive.audio.pcm import ENCODINGS, encode, rendered
from archive.audio.reels import Reel, Source, excerpt_of
from archive.audio.timeline import Edits
from archive.audio.times import chosen_side
from archive.errors import Advice, ArchiveError, Choice, cause_of, shown
from archive.publish.plan import Plan, Planned, Tape, make_plan
from archive.publish.redaction import public_archive, public_record, record_plan
from archive.store.files import replacing, stem_for
from archive.store.folder import record_stem
from archive.store.session import Session
from engine.notation.record import Record
from engine.notation.statements import Line, Private
from engine.notation.text import fold
from engine.notation.timeline import Stretch, Telling, is_edit
from engine.wording import did_you_mean, listed

_NOTHING = "so there is nothing to put in a clip"


class Cut(NamedTuple):
    """What to cut: a story, a hand, or a stretch of one tape."""

    story: str | None = None
    hand: int | None = None
    since: float | None = None
    until: float | None = None
    tape: str | None = None


def make_clip(session: Session, cut: Cut, target: Path | None = None) -> Path:
    """Write a clip, named after what it is unless a `target` is given, and return its path."""
    record, stem = session.readable(), record_stem(session.path.name)
    plan = make_plan(session.archive)
    entry = _for_its_owner(plan.entry_for(session.path))
    tags: dict[str, str] = {}
    if cut.story is not None:
        story = story_called(record, cut.story)
        reel, tags = _story_reel(entry, record, story), _tags(plan, entry, story)
        name = cut.story if fold(cut.story) in fold(tags.get("title", "")) else tags.get("title", "")
    elif cut.hand is not None:
        name, reel = f"{stem} hand {cut.hand}", _reel_of(entry, hand_stretches(record, cut.hand))
    else:
        stretch = max(cut.since or 0, 0), math.inf if cut.until is None else cut.until
        name, reel = f"{stem} clip", _reel_of(entry, [(chosen_side(session, cut.tape).number, stretch)])
    target = target or Path(f"{stem_for(name, 'story', longest=80)}.mp3")
    if target.exists():
        advice = f"{target} already exists, and was left alone; give the clip another name with "
        raise ArchiveError(Advice(advice, Choice("output")))
    _write(reel, target, tags)
    return target


def _for_its_owner(entry: Planned) -> Planned:
    """A record that is not published keeps what it has timed from other records, and not from itself."""
    tapes = [
        replace(tape, wanted=True, silences=[s for s in tape.silences if s.is_marked or s.record != entry.path])
        for tape in entry.tapes
    ]
    return replace(entry, tapes=tapes)


def story_called(record: Record, title: str) -> Telling:
    found = {story.title: story for story in record.timeline.stories if any(part.time for part in story.parts)}
    exact = [name for name in found if fold(name) == fold(title)]
    matching = exact or [name for name in found if fold(title) in fold(name)]
    if len(matching) != 1:
        stories_here = f"its stories are {listed(map(repr, matching or found))}" if found else "it has no timed stories"
        raise ArchiveError(
            f"no one story in this record is called '{title}'{did_you_mean(title, found)}; {stories_here}"
        )
    return found[matching[0]]


def _story_reel(entry: Planned, record: Record, story: Telling) -> Reel:
    """Return the very sound that the site has for a story."""
    timeline = record.timeline
    for part in (part for part in story.parts if part.time):
        _source_of(entry, timeline.side_of(part).number, timeline.reach(part))
    reels = entry.story_reels()
    if reel := next((reels[part.number] for part in story.parts if part.number in reels), None):
        return reel
    raise ArchiveError(
        f"that is marked private{' or skipped' * any(side.skips for side in timeline.sides)}, {_NOTHING}"
    )


def _tags(plan: Plan, entry: Planned, story: Telling) -> dict[str, str]:
    """Return what a music player shows. It is read from the redacted record, as a page is."""
    record = public_record(record_plan(plan, entry))
    lines = {part.number for part in story.parts}
    for public in record.timeline.stories if record else ():
        if record and any(part.number in lines for part in public.parts):
            people, year = public_archive(plan).settings.people, record.header.year
            tellers = dict.fromkeys(people.name_of(name, year) for name in public.items("Told by"))
            return {"title": public.title, "artist": ", ".join(tellers), "date": str(year or "")}
    return {}


def hand_stretches(record: Record, number: int) -> list[tuple[int, Stretch]]:
    """From the hand's first time to the next hand's, or else to the end of the tape."""
    hand = next((hand for hand in record.hands if hand.number == number), None)
    if hand is None:
        raise ArchiveError(f"this record has no hand {number}")
    first, last = hand.heading.number, max(line.number for line in (hand.heading, *hand.lines))
    stretches = []
    for side in record.timeline.sides:
        times = [(line.number, start) for line, start, _ in side.timed() if _is_at_its_place(line)]
        if own := [start for at, start in times if first <= at <= last]:
            until = min((start for at, start in times if at > last and start > max(own)), default=math.inf)
            stretches.append((side.number, (min(own), until)))
    if not stretches:
        raise ArchiveError(f"hand {number} has no times; add some with rummy audio mark")
    return stretches


def _is_at_its_place(line: Line) -> bool:
    return not is_edit(line) and not isinstance(line.says, Private)


def _source_of(entry: Planned, side: int, stretch: Stretch) -> tuple[Source, Edits]:
    tape = entry.tapes[side] if entry.tapes else Tape()
    if tape.withheld:
        raise ArchiveError(f"this recording is withheld, because {tape.withheld}")
    if tape.source is None:
        raise ArchiveError(f"the recording of {shown(entry.path)} cannot be found or read; rummy check says more")
    if stretch[0] >= min(stretch[1], tape.source.recording.seconds):
        raise ArchiveError("that stretch is not on the recording")
    return tape.source, tape.edits


def _reel_of(entry: Planned, stretches: Sequence[tuple[int, Stretch]]) -> Reel:
    """Return what the publication plan lets through of these stretches."""
    excerpts = (excerpt_of(*_source_of(entry, side, stretch), stretch) for side, stretch in stretches)
    if not (reel := Reel(tuple(filter(None, excerpts)))).excerpts:
        raise ArchiveError(f"that is marked private, {_NOTHING}")
    return reel


def _write(reel: Reel, target: Path, tags: Mapping[str, str]) -> None:
    ending = target.suffix.lower()
    if ending not in ENCODINGS:
        raise ArchiveError(f"a clip's name has to end in {listed(ENCODINGS, 'or')}")
    try:
        with replacing(target) as unfinished:
            encode(rendered(reel), reel.channels, unfinished, ending, tags)
    except (BadRecording, OSError) as error:
        if isinstance(error, BadRecording) and error.path in [each.source.recording.path for each in reel.excerpts]:
            raise
        cause = cause_of(error) if isinstance(error, OSError) else f"it {error.cause}"
        raise ArchiveError(
            f"{shown(target)} could not be written, and is not there ({cause}); is the disk full?"
        ) from None
