"""Tells talk about the cards in play from a story, by a small sentence model, the table's words and the lines around.

The weights in `card_talk.json` are fitted by `benchmarks/_talk_weights.py`, to model-written and model-labelled talk.
"""

from __future__ import annotations

import json
import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

from archive.errors import ArchiveError, first_line_of, missing_extra
from engine.notation.statements import Speech

try:
    import numpy
    from huggingface_hub import hf_hub_download
    from onnxruntime import InferenceSession
    from tokenizers import Tokenizer
except ImportError:
    raise missing_extra("finding the card play") from None

if TYPE_CHECKING:
    Matrix = numpy.ndarray[Any, Any]

MODEL = "Xenova/all-MiniLM-L6-v2"
WEIGHTS = Path(__file__).with_suffix(".json")
_FILES = ("onnx/model.onnx", "tokenizer.json")
_MOST_TOKENS = 128
_BATCH = 32
_RANK = "ace|deuce|two|trey|three|four|five|six|seven|eight|nine|ten|jack|queen|king|[2-9]|10"
_SIGNS = [
    re.compile(rf"\b(?:{words})\b")
    for words in (
        rf"(?:{_RANK}) of (?:spade|heart|diamond|club)s?",
        rf"(?:{_RANK})(?:s|es|'s)|(?:that|the|a|an|my|your|this) (?:{_RANK})(?=[.,?!]|$)",
        r"jokers?|wilds?|discard\w*|rummy|float\w*|meld\w*|dora|shuffl\w+|spreads?|spades|clubs|hearts|diamonds",
        r"cards?|deck|pack|pile|deal(?:t|er|ing)?|draw[sn]?|drew|hand|points|score|run|sets?|stock",
        r"(?:your|my|whose|his|her|\w+'s) (?:turn|go|deal|draw|play)|is it (?:me|you)|it's (?:you|me)"
        r"|go(?:es|ing)? out",
        r"pick(?:ing|ed)? (?:\w+ )?up|(?:lay|laying|laid|put|putting|go|going) (?:\w+ )?(?:down|off)|thr[eo]w\w*",
        r"i'll|i'm|i've|you're|you've|is|are|can|can't|don't|need|want|have|this|these|here|now",  # the present
        r"was|were|had|would|used to|said|says|told|went|came|he'd|she'd|we'd|they'd|didn't|never",
        r"he|she|they|him|them|his|their|we",
        r"you|your|yours",
        r"where was i|go on|anyway|what happened|tell (?:\w+ )?about|remember",
    )
]


class CardTalk:
    def __init__(self, folder: Path | None = None) -> None:
        """The model comes from a `folder`, or is downloaded once."""
        try:
            if folder:
                model, words = (str(next(folder.rglob(Path(name).name), folder / name)) for name in _FILES)
            else:
                model, words = (hf_hub_download(MODEL, name) for name in _FILES)
            self._session = InferenceSession(model, providers=["CPUExecutionProvider"])
            self._tokenizer = Tokenizer.from_file(words)
        except Exception as error:  # These libraries raise all sorts, for no network or a bad folder.
            raise ArchiveError(
                f"the sentence model could not be loaded: {first_line_of(error)}\nIt is {MODEL}, which needs the "
                "internet once, or a folder with its model.onnx and tokenizer.json."
            ) from None
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        self._tokenizer.enable_padding()

    def chances(self, talk: Sequence[Speech], learnt: Mapping[str, Any] | None = None) -> list[float]:
        """Return the chance that each line of one story's talk is only about the game being played."""
        if not talk:
            return []
        learnt, meanings = learnt or json.loads(WEIGHTS.read_bytes()), self.meanings(talk)
        alone = features_alone(talk, meanings, learnt["phrases"]) @ learnt["alone"]
        odds = features_together(talk, meanings, alone) @ learnt["together"]
        return [(1 + math.tanh(each / 2)) / 2 for each in odds]

    def meanings(self, talk: Sequence[Speech]) -> Matrix:
        """Return a vector of length one for each line."""
        rows = []
        order = numpy.argsort([len(said.text) for said in talk])  # Lines of one length need little padding.
        for at in range(0, len(talk), _BATCH):
            encoded = self._tokenizer.encode_batch([talk[each].text for each in order[at : at + _BATCH]])
            ids = numpy.array([each.ids for each in encoded], numpy.int64)
            mask = numpy.array([each.attention_mask for each in encoded], numpy.int64)
            tokens = self._session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})[0]
            rows.append((tokens * mask[:, :, None]).sum(axis=1))
        sums = numpy.concatenate(rows)[numpy.argsort(order)]
        return numpy.asarray(sums / numpy.linalg.norm(sums, axis=1, keepdims=True))


def phrases_in(said: Speech) -> set[str]:
    """Return a line's words, and each pair of them."""
    words = re.findall(r"[a-z']+|[0-9]+|\?", said.text.lower().replace("’", "'"))
    return {*words, *map(" ".join, pairwise(words))}


def features_alone(talk: Sequence[Speech], meanings: Matrix, phrases: Sequence[str]) -> Matrix:
    columns = {phrase: at for at, phrase in enumerate(phrases)}
    uses = numpy.zeros((len(talk), len(phrases)))
    for row, said in zip(uses, talk, strict=True):
        used = [columns[phrase] for phrase in phrases_in(said) if phrase in columns]
        row[used] = 1 / math.sqrt(max(len(used), 4))
    texts = [said.text.lower().replace("’", "'") for said in talk]
    signs = [[0.3 * min(len(sign.findall(text)), 2) for sign in _SIGNS] for text in texts]
    lengths = [[0.2 * math.log(min(len(text.split()), 30) + 1), 1] for text in texts]
    return numpy.hstack([meanings, signs, lengths, uses])


def features_together(talk: Sequence[Speech], meanings: Matrix, odds: Matrix) -> Matrix:
    """A reply such as `Yep` belongs with its neighbours, and a story keeps to its teller and its subject."""
    words = numpy.array([len(said.text.split()) for said in talk])
    told = words * (odds < 0)
    share = Counter[str]()
    for said, count in zip(talk, told, strict=True):
        share[said.speaker] += count
    subject = meanings.T @ told
    around = numpy.pad(numpy.tanh(odds / 2), 2, constant_values=-0.5)
    rows = []
    for at, said in enumerate(talk):
        rest = subject - meanings[at] * told[at]
        neighbours = [around[at + 2 + step] for step in (-2, -1, 1, 2)]
        is_brief, is_unsure = words[at] <= 3, 1 - abs(around[at + 2])
        rows.append([
            odds[at], *neighbours, *(is_unsure * each for each in neighbours[1:3]), is_brief * neighbours[1],
            share[said.speaker] / max(told.sum(), 1) - 1 / len(share),
            4 * meanings[at] @ rest / max(numpy.linalg.norm(rest), 1e-9), max(words[at] - 14, 0) / 5, 1,
        ])  # fmt: skip
    return numpy.array(rows)
