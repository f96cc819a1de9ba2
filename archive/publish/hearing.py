"""A story, or a stretch of a tape, just as the site would have it: for its owner to hear before anyone else does."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from archive.audio.copies import discard_others, playable_copy
from archive.audio.reels import Reel, excerpt_of
from archive.errors import Advance, ArchiveError
from archive.publish.plan import make_plan
from archive.publish.redaction import public_record, record_plan
from archive.store.folder import Archive
from engine.notation.spelling import spell
from engine.notation.statements import Note, Speech
from engine.notation.timeline import Stretch, touches


class Hearing(NamedTuple):
    sound: Path
    words: list[str]


def as_published(archive: Archive, record: Path, side: int, what: int | Stretch, advance: Advance) -> Hearing:
    """`what` is the line of a story, or a stretch of the side. Raises, with the reason, if the site has none of it."""
    plan = make_plan(archive)
    entry = plan.entry_for(record)
    tape = entry.tapes[side]
    if why := entry.withheld or tape.withheld:
        raise ArchiveError(f"none of this would be published, because {why}")
    excerpt = None if isinstance(what, int) or not tape.source else excerpt_of(tape.source, tape.edits, what)
    reel = entry.story_reels().get(what) if isinstance(what, int) else excerpt and Reel((excerpt,), is_faded=False)
    if not reel:
        raise ArchiveError("none of that would be heard: it is all private or skipped, or is outside the stories")
    words = []
    if public := public_record(record_plan(plan, entry)):
        timeline = public.timeline
        if isinstance(what, int):
            parts = (
                part for story in timeline.stories if any(p.number == what for p in story.parts) for part in story.parts
            )
            lines = [line for part in parts for line in timeline.talk_in(part) if not timeline.is_skipped(line)]
        else:
            starts = [*(each.line for each in entry.requests.sides), len(public.lines)]
            own = public.lines[starts[side] : starts[side + 1]]
            lines = [line for line in own if line.time and touches([what], *timeline.heard(line))]
        words = [spell(line.says) for line in lines if isinstance(line.says, Speech | Note)]
    copy = playable_copy(reel, archive.derived / "hearing", advance, in_one_file=True)
    with suppress(PermissionError):  # Windows keeps one that is still playing. It goes the next time.
        discard_others(copy.paths[0].parent, {reel.name})
    return Hearing(copy.paths[0], words)
