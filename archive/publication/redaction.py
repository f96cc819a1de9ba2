"""A record and the settings with everything private taken out. What is left is all that the site is ever given."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Sequence
from dataclasses import replace
from typing import NamedTuple

from archive.caching import digest_of_text
from archive.settings import Settings
from engine.notation.lines import layout_of
from engine.notation.record import Record, parse
from engine.notation.spelling import spell_line
from engine.notation.statements import BLEEP, Audio, Line, Photo, Private, Publish
from engine.notation.timeline import Stretch, sides_of, touches
from engine.privacy.names import Hider
from engine.privacy.withheld import Silences
from engine.rules import BUILT_IN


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


# Stands in for a line that was taken out, and reads as a blank one.
_GONE = "\t"


def redact(
    record: Record,
    withheld: Container[int],
    plans: Sequence[SidePlan],
    hider: Hider | None,
    publish_photo: Callable[[Line, Photo], str | None],
) -> Redacted:
    """`publish_photo` is called for each photo that stays, and gives its published name, or None if it is unusable."""

    def public(line: Line, side: int, plan: SidePlan) -> Line | None:
        says = line.says
        if line.number in withheld or says is BLEEP or isinstance(says, Private | Publish):
            return None
        if isinstance(says, Audio):
            says = Audio(plan.sound or f"unpublished-{side}")
        elif isinstance(says, Photo):
            if not (name := publish_photo(line, says)):
                return None
            says = Photo(name, says.caption)
        is_silent = line.time and touches([*plan.silences.private, *plan.silences.outside_stories], line.time.start)
        says = hider.statement(says) if hider and says else says
        is_as_it_was = says is line.says and not is_silent and not line.mark
        return line if is_as_it_was else line._replace(says=says, time=None if is_silent else line.time, mark="")

    texts = [
        _text_of(line, public(line, side.number, plan))
        for side, plan in zip(sides_of(record.lines), plans, strict=True)
        for line in side.lines
    ]
    unchanged = all(text == line.text for text, line in zip(texts, record.lines, strict=True))
    return Redacted(record if unchanged else parse("\n".join(texts) + "\n"))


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
        for name, rules in settings.rule_sets.items()
        if name not in BUILT_IN
    )
    default = settings.default_rules
    return replace(
        settings,
        title=hider.text(settings.title),
        default_rules=default if default is None or default in BUILT_IN else hider.text(default),
        rule_sets={**BUILT_IN, **{rules.name: rules for rules in own_rules}},
        people=settings.people.without_hidden(hider),
        source=digest_of_text(settings.source, *names),
    )
