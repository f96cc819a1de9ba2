"""Hidden words and names. A word is hidden where it is in `[[brackets]]`, and a name wherever it is used."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import count, product
from string import ascii_uppercase

from engine.notation import statements as s
from engine.notation.dates import MONTHS
from engine.notation.text import HIDDEN_WORDS, is_unspaced, unaccented
from engine.rules import RulesError, rules_named
from engine.rules.ruleset import OFFERED

HIDDEN = "[…]"
_WORD = re.compile(r"[^\W_]+")
_MOST_WORDS_IN_A_NAME = 4
_SHORTEST_INSIDE_A_WORD = 4
_TITLES = frozenset(
    [
        "aunt",
        "auntie",
        "aunty",
        "uncle",
        "cousin",
        "mr",
        "mrs",
        "ms",
        "miss",
        "dr",
        "doctor",
        "rev",
        "father",
        "sister",
        "brother",
        "nurse",
        "sergeant",
        "captain",
        "private",
        "mom",
        "mum",
        "dad",
        "grandma",
        "grandpa",
        "gran",
        "granny",
        "nan",
        "old",
        "young",
        "big",
        "little",
        "jr",
        "sr",
        "st",
        "de",
        "du",
        "la",
        "le",
        "van",
        "von",
        "der",
        "of",
        "the",
    ]
)
_SMALL_WORDS = frozenset(
    [
        "i",
        "a",
        "an",
        "the",
        "he",
        "she",
        "it",
        "we",
        "they",
        "you",
        "his",
        "her",
        "my",
        "our",
        "no",
        "yes",
        "oh",
        "and",
        "but",
        "that",
        "this",
    ]
)
# Names that are everyday words too, and so count only with their capital letter.
EVERYDAY_NAMES = frozenset(
    [
        "ace",
        "amber",
        "art",
        "baker",
        "bell",
        "best",
        "bill",
        "black",
        "bob",
        "brown",
        "bud",
        "buck",
        "chip",
        "chuck",
        "cook",
        "dawn",
        "day",
        "don",
        "dot",
        "drew",
        "earl",
        "faith",
        "frank",
        "gene",
        "grace",
        "grant",
        "gray",
        "green",
        "guy",
        "hall",
        "hazel",
        "hill",
        "holly",
        "hope",
        "iris",
        "ivy",
        "jack",
        "joy",
        "king",
        "lily",
        "little",
        "long",
        "mark",
        "max",
        "may",
        "miles",
        "nick",
        "pat",
        "peg",
        "penny",
        "pop",
        "price",
        "queen",
        "ray",
        "rich",
        "rob",
        "rod",
        "rose",
        "ruby",
        "sandy",
        "skip",
        "sue",
        "white",
        "will",
        "win",
        "wood",
        "young",
    ]
)


def plain_words(text: str) -> list[str]:
    """Return a text's words in small letters and without accents."""
    return _WORD.findall(unaccented(text))


def hidden_in(text: str) -> list[str]:
    return [hidden[2:-2].strip() for hidden in HIDDEN_WORDS.findall(text) if plain_words(hidden)]


def without_brackets(text: str) -> str:
    """Return a text with its hidden words as plain as the rest, for use at home."""
    return re.sub(r"\[\[|\]\]", "", text)


def hides_words(lines: Iterable[s.Line]) -> bool:
    """Return whether any of these lines has something in `[[brackets]]`."""
    return any("[[" in line.text for line in lines)


def has_gaps(text: str) -> bool:
    """Return whether a `Hider` has taken something out of this."""
    return HIDDEN in text or "[hidden " in text


def names_hidden_in(text: str) -> list[str]:
    """Return those hidden words of a text that are spelled as names are."""
    names = (re.sub(r"['’]s$", "", hidden) for hidden in hidden_in(text))
    return [
        name
        for name in names
        if len(name.split()) <= _MOST_WORDS_IN_A_NAME
        and not any(word[0].islower() and word not in _TITLES for word in name.split())
        and any(word not in _SMALL_WORDS and not word.isdigit() for word in plain_words(name))
    ]


def hidden_names(lines: Iterable[s.Line]) -> Iterator[str]:
    """Yield the names that a record hides."""
    for line in lines:
        if "[[" in line.text:
            match line.says:
                case s.Players(names):
                    yield from hidden_in(", ".join(names))
                case s.Speech(name, _) | s.Detail("Told by", name):
                    yield from hidden_in(name)
            yield from names_hidden_in(line.text[: len(line.text.rstrip()) - len(line.remark)])


def words_of_name(name: str) -> list[str]:
    """Return the words that give a name away: `Sue`, but not `Aunt`, of `Aunt Sue`."""
    words = plain_words(name)
    return [word for word in words if word not in _TITLES | _SMALL_WORDS and len(word) > 1 and not word.isdigit()] or (
        words if len(words) == 1 else []
    )


class Hider:
    """Takes hidden words and names out of text. People get a letter each, so that two of them stay two."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        names = list(names)
        self._words = dict.fromkeys(word for name in names for word in words_of_name(name))
        self._unspaced = list(filter(is_unspaced, self._words))
        keys = dict.fromkeys([*(" ".join(plain_words(name)) for name in names), *self._words])
        letters = ("".join(letters) for size in count(1) for letters in product(ascii_uppercase, repeat=size))
        self._labels = {key: f"[hidden {letter}]" for key, letter in zip(keys, letters, strict=False)}

    def text(self, text: str, *, keep: Iterable[str] = ()) -> str:
        return self._replaced(HIDDEN_WORDS.sub(HIDDEN, text), is_person=False, keep=keep)

    def person(self, name: str) -> str:
        if label := self._labels.get(" ".join(plain_words(name))):
            return label
        pieces = re.split(f"({HIDDEN_WORDS.pattern})", name)
        return "".join(
            self._labels.get(" ".join(plain_words(piece)), HIDDEN) if at % 2 else self._replaced(piece, is_person=True)
            for at, piece in enumerate(pieces)
        )

    def is_hidden(self, person: str) -> bool:
        """Return whether nothing is left of a name that `person` has returned."""
        return person in self._labels.values()

    def address(self, name: str, also: Iterable[str] = ()) -> str:
        """Return a file's name without the hidden names, or these other words, even where it runs words together."""
        name = HIDDEN_WORDS.sub("hidden", name)
        words = {*self._words, *(word for hidden in also for word in words_of_name(hidden))}

        def hide(found: re.Match[str]) -> str:
            word = "".join(plain_words(found[0]))
            inside = (
                secret in word for secret in words if len(secret) >= _SHORTEST_INSIDE_A_WORD or is_unspaced(secret)
            )
            return "hidden" if word in words or any(inside) else found[0]

        hidden = re.sub(r"[^\W\d_]+", hide, normal := unicodedata.normalize("NFC", name)) if words else ""
        return hidden if words and hidden != normal else name

    def statement(self, says: s.Statement) -> s.Statement:
        match says:
            case s.Speech(speaker, text):
                return s.Speech(self.person(speaker), self.text(text))
            case s.Detail(key, text):
                return s.Detail(key, self.person(text) if key == "Told by" else self.text(text))
            case s.Field(key, text):
                return s.Field(key, self._field(key, text))
            case s.Note(text) | s.TitleLine(text) | s.Story(text):
                return type(says)(self.text(text))
            case s.Photo(file, caption):
                return s.Photo(file, self.text(caption))
        return s.renamed(says, self.person)

    def _field(self, key: str, text: str) -> str:
        if key == "Rules":
            try:
                rules_named(text, OFFERED)
            except RulesError:
                return self.text(text)
        if key in ("Rules", "House", "Notation", "Turns"):
            return HIDDEN_WORDS.sub(HIDDEN, text)
        return self.text(text, keep=[month.lower() for month in MONTHS] if key == "Date" else ())

    def _replaced(self, text: str, *, is_person: bool, keep: Iterable[str] = ()) -> str:
        def hide(found: re.Match[str]) -> str:
            word = "".join(plain_words(found[0]))
            name = word if word in self._words else word.removesuffix("s")
            is_everyday = name in EVERYDAY_NAMES and not is_person and (found[0].islower() or name != word)
            if name not in self._words or is_everyday or word in keep:
                return found[0]
            return self._labels[name] if is_person else HIDDEN

        if not self._words:
            return text
        hidden = normal = unicodedata.normalize("NFC", text)
        for name in self._unspaced:
            hidden = hidden.replace(unicodedata.normalize("NFC", name), self._labels[name] if is_person else HIDDEN)
        hidden = _WORD.sub(hide, hidden)
        return text if hidden == normal else hidden
