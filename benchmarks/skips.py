"""How much card play `rummy audio suggest` cuts, and how much story it loses, on model-written, model-labelled talk."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random

from archive.audio.card_talk import CardTalk
from archive.audio.skips import Chances, suggested_skips
from benchmarks._talk_weights import WRITERS, Talk, fit, talks_in
from engine import parse
from engine.notation.spelling import spell_line
from engine.notation.statements import Line, Span, Speech
from engine.notation.timeline import without


def shares_cut(talks: Sequence[Talk], chances: Chances, *, with_ends: bool = True) -> tuple[float, float]:
    """Return the share of the card play's time that is cut, and of the story's. Lines are timed by their words."""
    cut, whole, random = [0.0, 0.0], [0.0, 0.0], Random(1)
    for talk in talks:
        spans, time = [], 1.0
        for said in talk.lines:
            spans.append((time, end := round(time + 0.4 + len(said.text.split()) * random.uniform(0.3, 0.45), 1)))
            time = round(end + random.uniform(0.1, 1.2), 1)
        timed = zip(talk.lines, spans, strict=True)
        lines = (spell_line(Line(0, "", said, Span(start, end if with_ends else None))) for said, (start, end) in timed)
        record = parse("\n".join(["Audio: tape.mp3", f"@0:01 Story: {talk.title}", *lines]))
        skips = [(skip.start, skip.end) for skip in suggested_skips(record.timeline, chances)]
        for (start, end), is_cards in zip(spans, talk.is_cards, strict=True):
            whole[is_cards] += end - start
            cut[is_cards] += end - start - sum(until - since for since, until in without([(start, end)], skips))
    return cut[True] / whole[True], cut[False] / whole[False]


def _tell(name: str, talks: Sequence[Talk], chances: Chances, *, with_ends: bool = True) -> None:
    cards, story = shares_cut(talks, chances, with_ends=with_ends)
    lines = sum(len(talk.lines) for talk in talks)
    print(f"{name}, {lines:,} lines: {cards:.1%} of the card play is cut, and {story:.1%} of the story", flush=True)


def main() -> None:
    model = CardTalk()
    _tell("unseen", talks_in("unseen"), model.chances)
    _tell("unseen, with only the start of each line", talks_in("unseen"), model.chances, with_ends=False)
    chances: dict[tuple[Speech, ...], list[float]] = {}
    for writer in WRITERS:
        others = [talk for name in WRITERS if name != writer for talk in talks_in(name)]
        learnt = fit(others, [model.meanings(talk.lines) for talk in others])
        chances.update({tuple(talk.lines): model.chances(talk.lines, learnt) for talk in talks_in(writer)})
        _tell(f"{writer}, left out of the fitting", talks_in(writer), lambda talk: chances[tuple(talk)])
    _tell("those four", [talk for name in WRITERS for talk in talks_in(name)], lambda talk: chances[tuple(talk)])
