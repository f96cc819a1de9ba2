"""Fits the weights that tell card play from a story: `python -m benchmarks._talk_weights` writes them again."""

from __future__ import annotations

import json
import re
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import numpy

from archive.audio.card_talk import WEIGHTS, CardTalk, features_alone, features_together, phrases_in
from engine.notation.statements import Speech

Matrix = numpy.ndarray[Any, Any]
WRITERS = ("everyday", "fragmented", "roundabout", "argued")
_FOLDS = 6
_FEWEST_USES = 4
_SHRINKING = 0.1


class Talk(NamedTuple):
    title: str
    lines: list[Speech]
    is_cards: list[bool]


def talks_in(name: str) -> list[Talk]:
    talks = []
    for story in (Path(__file__).with_name("talk") / f"{name}.txt").read_text("utf-8").split("\n= ")[1:]:
        rows = re.findall(r"^([SC]) ([^:]+): (.+)", story, re.MULTILINE)
        talks.append(Talk(story.splitlines()[0], [Speech(*row[1:]) for row in rows], [row[0] == "C" for row in rows]))
    return talks


def _fitted(rows: list[Matrix], talks: list[Talk], shrinking: float) -> Matrix:
    """Logistic regression, by Newton's method."""
    features, labels = numpy.vstack(rows), numpy.concatenate([talk.is_cards for talk in talks])
    weights = numpy.zeros(features.shape[1])
    for _ in range(8):
        chances = 1 / (1 + numpy.exp(-features @ weights))
        curvature = (features.T * chances * (1 - chances)) @ features + shrinking * numpy.eye(len(weights))
        weights -= numpy.linalg.solve(curvature, features.T @ (chances - labels) + shrinking * weights)
    return weights


def fit(talks: list[Talk], meanings: list[Matrix]) -> dict[str, Any]:
    """The second stage learns from what the first says of stories that it has not seen."""
    uses = Counter(phrase for talk in talks for said in talk.lines for phrase in phrases_in(said))
    phrases = sorted(phrase for phrase, count in uses.items() if count >= _FEWEST_USES)
    alone = [features_alone(talk.lines, each, phrases) for talk, each in zip(talks, meanings, strict=True)]
    folds = [[at for at in range(len(talks)) if at % _FOLDS != fold] for fold in range(_FOLDS)]
    without = [_fitted([alone[at] for at in fold], [talks[at] for at in fold], _SHRINKING) for fold in folds]
    together = [
        features_together(talk.lines, meanings[at], alone[at] @ without[at % _FOLDS]) for at, talk in enumerate(talks)
    ]
    return {
        "phrases": phrases,
        "alone": _fitted(alone, talks, _SHRINKING).round(3).tolist(),
        "together": _fitted(together, talks, 1).round(3).tolist(),
    }


if __name__ == "__main__":
    model, learnt = CardTalk(), [talk for name in WRITERS for talk in talks_in(name)]
    fitted = fit(learnt, [model.meanings(talk.lines) for talk in learnt])
    WEIGHTS.write_text(json.dumps(fitted) + "\n", "utf-8")
