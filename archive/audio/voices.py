"""Speakers' names in a transcript, and words that only look like one."""

from __future__ import annotations

import html
import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from engine.notation.text import fold
from engine.privacy.wishes import wish_in

_NAME = r"(?:\[\[)?[^\W\d][\w.'’& -]{0,39}?(?:\]\])?"
_CHANGE = re.compile(r">>+ *|- +(?=\S)|-(?=[A-Z])")
_NAMED = re.compile(
    rf"\[(?P<bracketed>{_NAME})\](?P<colon>:)? *"
    rf"|(?P<name>{_NAME}(?:, [A-Z][\w'’-]+)?) *"
    rf"(?P<aside>\([^()]{{1,30}}\)|\[[^\[\]]{{1,30}}\]|, [a-z][a-z ]{{1,25}}(?=:))?"
    r"(?::(?![0-9/])|(?P<loose>;| [-–—]+ | ?--|—)) *"
)
_PLACEHOLDER = re.compile(r"(?i)(?:unknown ?|unidentified ?)?(?:speaker|spk|voice)[ _-]?(?:\d+|[a-z])?|someone|unknown")
_NOT_NAMES = re.compile(
    "a|about|after|again|also|and|anyway|around|at|because|before|but|by|first|he|he's|here's|i|imagine|it|it's|like"
    "|listen|look|my|no|note|now|oh|okay|one|picture|plus|point|question|remember|rule|say|second|see|she|she's|so|that"
    "|that's|the|then|there's|they|think|this|till|two|until|warning|we|well|why|yeah|yes|you"
)
_PARTICLES = re.compile("and|&|van|von|de[lnr]?|d[aiu]|l[ae]|bin|al")
_SAYING = re.compile(r"(?i)\b(?:sa(?:id|ys?)|told|tells|ask\w*|wrote|goes|went|was|is|thought|answered|yelled)\b")
_SOUNDS = re.compile(
    r"(?i)laugh|chuckl|music|applause|audi[bo]|intelligible|indistinct|unclear|talk|silence|cough|sigh|pause|noise"
    r"|static|clear|shuffl|tape|ring|click"
)
_BEFORE_A_NAME = re.compile(r"""(?<=[.?!…"”)\]]) +(?=[^\W\d][^:.?!]{0,40}:)| +(?=>>)""")
_TITLES = ("Mr.", "Mrs.", "Ms.", "Dr.", "St.")
_MOST_WORDS_IN_A_NAME = 5


def is_placeholder(speaker: str) -> bool:
    """Return whether a program, and not a person, chose this name."""
    return _PLACEHOLDER.fullmatch(speaker) is not None


def _forename_first(name: str) -> str:
    """Meeting programs write `Miller, June`."""
    surname, comma, forename = name.partition(", ")
    return f"{forename} {surname}" if comma else name


def could_be_name(words: str) -> bool:
    """Not the start of `And then he said: no`, or of `Remember: he was nine`."""
    parts = _forename_first(words).strip("[]").split()
    if not 0 < len(parts) <= _MOST_WORDS_IN_A_NAME or not re.fullmatch(_NAME, _forename_first(words)):
        return False
    is_owned = len(parts) > 1 and parts[-2].endswith(("'s", "’s"))  # Ray's wife
    plain = [word for word in parts[: -1 if is_owned else None] if word[0].islower() or not word[0].isalnum()]
    is_capitalised = parts[0] not in plain and all(map(_PARTICLES.fullmatch, plain))
    return is_placeholder(words) or (is_capitalised and not _starts_a_sentence(words))


def _starts_a_sentence(words: str) -> bool:
    return bool(_NOT_NAMES.fullmatch(fold(words).split()[0].rstrip(",")) or _SAYING.search(words))


class Speaking(NamedTuple):
    name: str | None  # None if the line names nobody, and "" if it shows only that the speaker has changed
    is_private: bool
    words: str


class Voices:
    """The speakers of one file. `known` are the names that the archive has."""

    def __init__(self, known: Iterable[str]) -> None:
        self._known = {fold(name): name for name in known}

    def learn(self, lines: Iterable[str]) -> None:
        """Take as names whatever starts a line as one does, and anything else that keeps on doing so."""
        starts = [_NAMED.match(" ".join(line.split())) for line in lines if line.strip()]
        labels = Counter(start["name"].strip() for start in starts if start and start["name"] and not start["loose"])
        is_the_custom = labels.total() > 0.7 * len(starts) > 2
        for label, uses in sorted(labels.items(), key=lambda each: each[0].islower()):
            is_likely = (uses > 1 or is_the_custom) and len(label.split()) <= 3 and not _starts_a_sentence(label)
            if could_be_name(label) or is_likely:
                self._known.setdefault(fold(label), self.spelling(label))

    def is_known(self, name: str) -> bool:
        return fold(name) in self._known or is_placeholder(name)

    def spelling(self, name: str) -> str:
        name = " ".join(html.unescape(name).split())
        has_no_case = (name.isupper() or name.islower()) and len(name) > 2 and not is_placeholder(name)
        return self._known.get(fold(name)) or _forename_first(name.title() if has_no_case else name)

    def is_name_alone(self, line: str) -> bool:
        """Not `Walter.`, which somebody said."""
        return not line.endswith(".") and self.is_known(line.strip())

    def speaking(self, line: str) -> Speaking:
        """Return who a line starts by naming, and the rest of it."""
        line = " ".join(line.split())
        change = _CHANGE.match(line)
        rest = line[change.end() :] if change else line
        if named := _NAMED.match(rest):
            name, words = (named["bracketed"] or named["name"]).strip(), rest[named.end() :]
            is_sound = named["bracketed"] and not named["colon"] and (_SOUNDS.search(name) or not words)
            # `Walter - my uncle - said so`, and `Never; not once`.
            goes_on = named["loose"] and (re.search(" [-–—] ", words) or not words[:1].isupper() or "," in name)
            is_plain = not is_sound and (not named["loose"] or named["loose"].strip() in ("-", "–", "—"))
            if not goes_on and (self.is_known(name) or (could_be_name(name) and is_plain)):
                return Speaking(name, bool(named["aside"] and wish_in(named["aside"])), words)
        return Speaking("" if change else None, False, rest)

    def turns_in(self, line: str) -> list[str]:
        """Return a line cut wherever a known speaker starts a new sentence in it."""
        first, *others = _BEFORE_A_NAME.split(line)
        turns = [first]
        for part in others:
            name = self.speaking(part).name
            if part.startswith(">>") or (name and self.is_known(name) and not turns[-1].endswith(_TITLES)):
                turns.append(part)
            else:
                turns[-1] += f" {part}"
        return turns
