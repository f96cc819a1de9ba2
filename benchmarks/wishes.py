"""How many wishes for privacy in free words are noticed, and how many ordinary lines are mistaken for one.

The lines in `wishes.tsv` are model-written and model-labelled, without sight of the phrasebook. Do not tune it to them.
"""

from __future__ import annotations

from collections import Counter
from pathlib import Path

from engine.privacy.wishes import wish_in


def main() -> None:
    lines = [line.split("\t") for line in Path(__file__).with_suffix(".tsv").read_text("utf-8").splitlines()]
    labelled = Counter(label for label, _, _ in lines)
    noticed = Counter(label for label, place, text in lines if wish_in(text, spoken=place == "speech"))
    for label, number in labelled.items():
        print(f"{label}: {noticed[label]} of {number} taken for a wish")
