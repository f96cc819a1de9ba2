"""A record with everything private taken out. What is left is all that the site is ever given."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from archive.audio.edits import Stretch, touches
from engine.notation.lines import layout_of
from engine.notation.record import Record, parse
from engine.notation.spelling import spell_line
from engine.notation.statements import BLEEP, Audio, Field, Line, Note, Photo, Private, Publish, Speech, Story
from engine.notation.tape import Side, sides_of
from engine.notation.text import HIDDEN_WORDS, fold

HIDDEN = "[…]"


class SidePlan(NamedTuple):
    """How one side of a record is published."""

    sound: str = ""  # the published file's name; empty if there is none
    private: tuple[Stretch, ...] = ()
    outside_stories: tuple[Stretch, ...] = ()  # empty unless only its stories are published


class Redacted(NamedTuple):
    """The lines keep their numbers, so that a problem can be reported against the original."""

    record: Record
    left_out: tuple[int, ...]

    @property
    def text(self) -> str:
        """With no gaps to show where something was."""
        return re.sub(r"\n{3,}", "\n\n", "".join(
            line.text.rstrip() + "\n" for line in self.record.lines if line.text != _GONE
        )).strip() + "\n"  # fmt: skip


# Stands in for a line that was taken out, and reads as a blank one.
_GONE = "\t"


def redact(record: Record, plans: Sequence[SidePlan], publish_photo: Callable[[Line, Photo], str | None]) -> Redacted:
    """`publish_photo` is called for each photo that stays, and gives its published name, or None if it is unusable."""
    sides = sides_of(record.lines)
    texts, left_out = [], []
    for side, plan in zip(sides, plans or [SidePlan()], strict=True):
        for line, public in zip(side.lines, _public_lines(side, plan), strict=True):
            if public is None and isinstance(line.says, Speech | Note | Photo | Story):
                left_out.append(line.number)
            if public and isinstance(public.says, Audio):
                public = public._replace(says=Audio(plan.sound or f"unpublished-{side.number}"))
            elif public and isinstance(public.says, Photo):
                name = publish_photo(line, public.says)
                public = public._replace(says=Photo(name, public.says.caption)) if name else None
            texts.append(_GONE if public is None else _text_of(line, public))
    if any("[[" in text for text in texts):
        texts = list(map(_word_hider(record.players), texts))
    unchanged = all(text == line.text for text, line in zip(texts, record.lines, strict=True))
    return Redacted(record if unchanged else parse("\n".join(texts) + "\n"), tuple(left_out))


def _text_of(line: Line, public: Line) -> str:
    if public != line:
        return spell_line(public._replace(remark=""))
    if line.remark:
        return line.text[: layout_of(line.text).remark].rstrip() or _GONE
    return line.text


def _public_lines(side: Side, plan: SidePlan) -> Iterator[Line | None]:
    """Each line as it may be published, or None. An untimed line is taken to be at the last time given."""
    in_private = story_hidden = after_hidden_speech = False
    off_story = bool(plan.outside_stories)
    for line in side.lines:
        says = line.says
        if says is BLEEP or isinstance(says, Private | Publish):
            in_private = in_private or isinstance(says, Private)
            yield None
            continue
        if line.time:
            start, end = line.time
            # Speech that runs on into a private stretch would give away its first words.
            until = end if isinstance(says, Speech) else None
            in_private = touches(plan.private, start, until)
            off_story = touches(plan.outside_stories, start)
        if isinstance(says, Story):
            hidden = story_hidden = after_hidden_speech = in_private
        elif isinstance(says, Field) and says.key in ("Told by", "About"):
            hidden = story_hidden
        elif isinstance(says, Speech):
            hidden = after_hidden_speech = in_private or off_story
        elif isinstance(says, Note | Photo):
            hidden = in_private or (after_hidden_speech and not line.time)
        else:
            hidden = False
            if says is not None:
                after_hidden_speech = False
                # Talk that follows play may be long after the story has ended.
                off_story = off_story or (bool(plan.outside_stories) and not line.time)
        is_silent = line.time and (in_private or off_story)
        yield None if hidden else line._replace(time=None) if is_silent else line


def _word_hider(players: Sequence[str]) -> Callable[[str], str]:
    """Hidden names are numbered, so that two such players stay two."""
    names = dict.fromkeys(fold(hidden) for player in players for hidden in HIDDEN_WORDS.findall(player))
    numbered = {name: f"[hidden {chr(ord('A') + index)}]" for index, name in enumerate(names)}
    return lambda text: HIDDEN_WORDS.sub(lambda hidden: numbered.get(fold(hidden[0]), HIDDEN), text)
