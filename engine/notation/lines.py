"""Reads one line of a record."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from engine.cards import rank_named
from engine.notation.actions import plainly_written, read_actions
from engine.notation.grammars import read_cards, read_pile, read_play
from engine.notation.keys import (
    ANYONE,
    HAND_HEADING,
    KEYS,
    LATER_KEYS,
    NOBODY,
    READERS,
    UNNUMBERED_HAND,
    FigureKey,
    could_be_title,
    name_fault,
    privacy_word_like,
    read_figures,
    read_spread,
    read_treatment,
    read_turns_field,
    without_stop,
)
from engine.notation.statements import (
    BLEEP,
    GAP,
    RESUME,
    SKIP,
    SOMEONE,
    Dealer,
    Figures,
    HandStart,
    Line,
    Misread,
    Note,
    Out,
    Private,
    Span,
    Speech,
    Statement,
    Story,
    TitleLine,
    Turn,
    Unreadable,
    Wild,
    Winner,
)
from engine.notation.text import HIDDEN_WORDS, fold, partners_in, plain, remark_start, tidy_name
from engine.notation.times import read_span, spell_span, unsigned_span
from engine.problems import Problem
from engine.wording import did_you_mean, listed

_LAST_TAG = re.compile(r"[(\[] *(sic\.?|private|public) *[)\]][ .,;]*$", re.IGNORECASE)
_MOST_WORDS_IN_A_NAME = 6
_PRIVACY_MARKS = ("private", "public")  # The first wins.
_MARKED_NAMES = ("(private)", "(public)", "[private]", "[public]")
_SPEECH = re.compile(r"""(?:"(.*)"|'(.*)')[ .,]*""")
_SAYS = re.compile(r'(?:says|said|asks|asked),? +(?=")', re.IGNORECASE)
# A value with no time, mark, remark or quotation to be parted from it.
_BARE_VALUE = re.compile("[A-Za-z0-9 ,.=?+-]*[A-Za-z0-9.?]")
_PLAIN_HEADING = re.compile("Hand ([1-9][0-9]{0,3})(?: +(# .*))?")
_MARKS: dict[str, Statement] = {"gap": GAP, "bleep": BLEEP, "private": Private(""), "(private)": Private("")}
_WHOLE_LINES = {"hand": "Hand 2", "gap": "Gap", "bleep": "@14:02-14:03 Bleep", "skip": "@14:02-14:20 Skip"}
_LATER_READERS: dict[str, Callable[[str], Statement]] = {
    "pile": read_pile, "sound": read_treatment, "turns": read_turns_field,
}  # fmt: skip
_FIGURE_KEYS: dict[str, FigureKey] = {
    "score": "Score", "scores": "Score", "total": "Total", "totals": "Total", "adjust": "Adjust",
}  # fmt: skip
_KEYS_OF_EVERY_HAND = ("dealer", "wild", "upcard", "score", "total")
_TIME_STARTS = frozenset("[(0123456789")
_WILDS_NAMED = re.compile(
    r"(?:the )?(?:(\S+) (?:are|is|were|was) wild|(\S+) wild"
    r"|wilds? (?:cards? |rank )?(?:are|is|were|was) (?:the |a )?(\S+))"
    r"(?: this (?:hand|time))?"
)


class Layout(NamedTuple):
    """Where the parts of a line are. Its statement runs from `start` to `end`, and its value starts at `value`."""

    plain: str
    time: Span | None
    start: int
    key: str
    value: int
    end: int
    sic: bool
    mark: str
    remark: int


def layout_of(text: str, *, marks: bool = True) -> Layout:
    """Without `marks`, a `(private)` is part of what the line says."""
    line = plain(text)
    remark = remark_start(line)
    content = line[:remark].rstrip()
    start = len(content) - len(content.lstrip())
    time = None
    if content.startswith("@", start):
        time, start = read_span(content)
    elif content[start : start + 1] in _TIME_STARTS and (span := unsigned_span(content)):
        time, start = span
    tags = set()
    is_note = content.startswith(">", start)
    while (")" in content or "]" in content) and (tag := _LAST_TAG.search(content, start)):
        word, rest = tag[1].lower().rstrip("."), content[: tag.start()].rstrip()
        is_all_it_says = rest[start:] in ("", ">") or (not is_note and rest.find(":", start) == len(rest) - 1)
        if (is_note or word in tags) if word == "sic" else (is_all_it_says or not marks):
            break
        tags.add(word)
        content = rest
    end = max(len(content), start)
    colon = content.find(":", start)
    value = end - len(content[colon + 1 :].lstrip()) if colon >= 0 else start
    key = content[start:colon].rstrip() if colon >= 0 else ""
    if marks and not is_note and (tag := _LAST_TAG.search(key)) and tag.start() and tag[1].lower() in _PRIVACY_MARKS:
        tags.add(tag[1].lower())
        key = key[: tag.start()].rstrip()
    mark = next((mark for mark in _PRIVACY_MARKS if mark in tags), "")
    return Layout(line, time, start, key, value, end, "sic" in tags, mark, remark)


def with_mark(text: str, mark: str) -> str:
    """Return a line with `(private)` or `(public)` put at its end, before any remark that follows its words."""
    end = len(text[: layout_of(text).remark].rstrip()) or len(text.rstrip())
    return f"{text[:end]} ({mark}){text[end:]}"


def with_time(text: str, time: Span | None) -> str:
    indent = text[: len(text) - len(text.lstrip())]
    return indent + (spell_span(time) + " " if time else "") + text[layout_of(text).start :]


class LineReader:
    """Reads lines for a record with these players. With none known, any name is accepted and no figure is read."""

    def __init__(self, players: Iterable[str] = ()) -> None:
        self.players: dict[str, str] = {}
        for name in players:
            self.players.setdefault(fold(name), name)
        self._everyone = tuple(self.players.values())
        # Those whose lines may be read at a glance. A hidden name needs its brackets checked.
        self._names = {name for name in self._everyone if "[[" not in name and "]]" not in name}
        self._keys = {KEYS[key]: key for key in _KEYS_OF_EVERY_HAND if key not in self.players}
        # A name such as `Joe (Private)` would lose its end wherever it ends a line.
        self.reads_marks = not any(name.endswith(_MARKED_NAMES) for name in self.players)
        # Who bare figures belong to. None once the seats have changed.
        self.bare_order: tuple[str, ...] | None = None

    def spelling(self, name: str) -> str:
        """A name as it was first written."""
        return self.players.get(fold(name), name)

    def read(self, number: int, text: str, *, title_allowed: bool = False) -> Line:
        """Never fails: a line that cannot be read says `Unreadable`."""
        if not text:
            return Line(number, text)
        if says := self._at_a_glance(text):
            return Line(number, text, says)
        if heading := _PLAIN_HEADING.fullmatch(text):
            return Line(number, text, HandStart(int(heading[1])), remark=(heading[2] or "").rstrip())
        layout = None
        try:
            layout = layout_of(text, marks=self.reads_marks)
            says = self._statement(text, layout, title_allowed)
        except Misread as misread:
            problem = Problem(misread.code, number, misread.message, column=misread.at + 1, width=misread.width)
            return Line(number, text, Unreadable(problem, misread.guesses), layout.time if layout else None)
        return Line(number, text, says, layout.time, layout.sic, text[layout.remark :].rstrip(), layout.mark)

    def _at_a_glance(self, text: str) -> Statement | None:
        """A short cut for most lines: those that are spelled as `fmt` would, with nothing around them."""
        key, _, value = text.partition(": ")
        if key in self._names and _BARE_VALUE.fullmatch(value):
            return plainly_written(key, value)
        if key in self._keys and _BARE_VALUE.fullmatch(value):
            with suppress(Misread):
                return self._after_key(self._keys[key], value, value)
        return None

    def _statement(self, text: str, layout: Layout, title_allowed: bool) -> Statement | None:
        line, time, start, key, value, end, sic, _, _ = layout
        content = line[start:end]
        if not content:
            if time or sic:
                raise Misread(
                    "a time needs something after it" if time else "(sic) goes at the end of the line it is for"
                )
            return None
        if ("[[" in content or "]]" in content) and (odd := re.search(r"\[\[|\]\]", HIDDEN_WORDS.sub(_blank, content))):
            raise Misread("a hidden word needs [[ before it and ]] after it", start + odd.start(), 2)
        if content[0] == ">":
            return Note(text[start + 1 : end].strip())
        folded = fold(key)
        is_later_key = (folded in LATER_KEYS or folded in ANYONE) and not line.startswith(('"', "'"), value)
        if folded in self.players or is_later_key or (folded in KEYS and folded not in ("hand", "gap", "bleep")):
            try:
                return self._keyed(folded, line[value:end], text[value:end], sic)
            except Misread as misread:
                raise misread.moved(value, end - value) from None
        if heading := HAND_HEADING.fullmatch(content):
            return HandStart(int(heading[1]) if heading[1] else None)
        if UNNUMBERED_HAND.fullmatch(content):
            return HandStart("?")
        if mark := _MARKS.get(content.rstrip(" .,:").lower()):
            return mark
        if time and (word := content.rstrip(" .,:").lower()) in ("skip", "story"):
            return SKIP if word == "skip" else Story("")
        if key and line[value:end].startswith(('"', "'")):
            return self._visitor(text[start : start + len(key)], line[value:end], text[value:end], start)
        if title_allowed and not time and could_be_title(content):
            return TitleLine(text[start:end])
        if key and not self.players and folded not in KEYS:
            try:
                return read_actions(tidy_name(key), line[value:end])
            except Misread:
                pass
        if says := self._sentence(content, text[start:end], start, sic):
            return says
        raise self._unknown(key, content, start)

    def _sentence(self, content: str, as_typed: str, at: int, sic: bool) -> Statement | None:
        """Read a line that has no key: `Resume`, `sevens are wild`, `someone discards a king`."""
        folded = fold(content.rstrip(" .,:!"))
        if folded == "resume":
            return RESUME
        if (named := _WILDS_NAMED.fullmatch(folded)) and (rank := rank_named(named[named.lastindex or 0])):
            return Wild(rank)
        if re.fullmatch(rf"(?:{'|'.join(NOBODY)}) (?:goes|went|is|was|got) out", folded):
            return Out(None)
        for gap in reversed([*islice(re.finditer(" +", content), _MOST_WORDS_IN_A_NAME)]):
            name, rest = fold(content[: gap.start()]), content[gap.end() :]
            if name in self.players and (verb := _SAYS.match(rest)):
                return _speech(self.players[name], rest[verb.end() :], as_typed[gap.end() + verb.end() :])
            if (name in self.players or name in ANYONE) and not rest.startswith(('"', "'")):
                try:
                    return self._play(name, rest, sic)
                except Misread as misread:
                    if misread.guesses:
                        raise misread.moved(at + gap.end(), len(rest)) from None
                return None
        return None

    def _play(self, key: str, value: str, sic: bool) -> Statement:
        """Read what a player did. A player's name is preferred to any word of the notation."""
        if key in self.players:
            return read_play(self.players[key], value, self._everyone, sic=sic)
        if namesake := self.players.get(ANYONE[0]):
            raise Misread(f"a player here is called {namesake}, so every line needs a name")
        says = read_play(SOMEONE, value, self._everyone, sic=sic)
        if not isinstance(says, Turn | Out):
            raise Misread("this needs a player's name; only a turn can be someone's")
        return says

    def _keyed(self, key: str, value: str, as_typed: str, sic: bool) -> Statement:
        if key in self.players and value.startswith(('"', "'")):
            return _speech(self.players[key], value, as_typed)
        if key in self.players and (verb := _SAYS.match(value)):
            return _speech(self.players[key], value[verb.end() :], as_typed[verb.end() :])
        if key in self.players or key in ANYONE:
            try:
                return self._play(key, value, sic)
            except Misread:
                with suppress(Misread):
                    if key in LATER_KEYS:
                        return self._after_key(key, value, as_typed)
                raise
        return self._after_key(key, value, as_typed)

    def _after_key(self, key: str, value: str, as_typed: str) -> Statement:
        if key in READERS:
            return READERS[key](as_typed)
        if key in _FIGURE_KEYS:
            kind = _FIGURE_KEYS[key]
            return read_figures(kind, value, self.players, self.bare_order) if self.players else Figures(kind, ())
        if key in LATER_KEYS:
            if key == "spread":
                return read_spread(value, self.players, read_cards)
            return _LATER_READERS[key](value)
        name = without_stop(value)
        if key == "out" and fold(name) in NOBODY:
            return Out(None)
        if key == "out" and (name == "?" or fold(name) in ANYONE) and fold(name) not in self.players:
            return Out(SOMEONE)
        if not name:
            raise Misread(f"'{KEYS[key]}:' needs a player's name")
        if key == "winner":
            return Winner(tuple(dict.fromkeys(self._several(name))))
        return Out(self._one(name)) if key == "out" else Dealer(self._one(name))

    def _one(self, name: str) -> str:
        if self.players and fold(name) not in self.players:
            teams = [player for player in self.players.values() if fold(name) in map(fold, partners_in(player))]
            hint = f" (did you mean {teams[0]}?)" if teams else did_you_mean(name, self.players.values())
            raise Misread(f"'{name}' is not one of the players{hint}")
        return self.spelling(name)

    def _several(self, text: str) -> list[str]:
        """Read `Ann, Bob and Cy`. One name may have an `and` in it."""
        for between in ("[,;]", "[,;]| and ", "[,;&]| and "):
            names = [name.strip() for name in re.split(between, text) if name.strip()]
            if not self.players or all(fold(name) in self.players for name in names):
                break
        return list(map(self._one, names or [text]))

    def _visitor(self, name: str, value: str, as_typed: str, at: int) -> Speech:
        if fault := name_fault(name):
            raise Misread(f"'{name}' {fault}", at, len(name))
        if not re.fullmatch(r"Private [A-Z]\S*", name) and (slip_for := privacy_word_like(name)):
            raise Misread(f"'{name}' looks like a slip for '{slip_for}'; if it is a name, add to it", at, len(name))
        return _speech(tidy_name(name), value, as_typed)

    def _unknown(self, key: str, content: str, at: int) -> Misread:
        known = [*self.players.values(), *KEYS.values(), *LATER_KEYS.values(), "Resume"]
        word = key or content.split()[0]
        if fold(word) not in self.players and (example := _WHOLE_LINES.get(fold(word))):
            return Misread(f"this line should say just '{example}'; a note can follow on a line that starts with >")
        if counter := re.match(r"[0-9]{2,4}(?= +[^\W\d])", content):
            advice = "write minutes and seconds, as in 12:41, or end the line with a remark: # counter"
            return Misread(f"'{counter[0]}' is not a time; {advice} {counter[0]}", at, counter.end())
        if key:
            part_of = [name for name in self.players.values() if fold(key) in fold(name).split()]
            hint = (f" (did you mean {listed(part_of, 'or')}?)" if part_of else did_you_mean(key, known)) or (
                f" (the players are {listed(self.players.values())})" if self.players else ""
            )
            return Misread(f"'{key}' is not a player or a key{hint}", at, len(key))
        if fold(word) in self.players:
            forms = f'a turn is {word}: draw; talk is {word}: "Well!"; and scores are Score: {word} 45'
            return Misread(f"a colon is missing after '{word}' ({forms})", at, len(word))
        if fold(word) in KEYS:
            return Misread(f"a colon is missing after '{word}'", at, len(word))
        hint = did_you_mean(word, known) or "; a note starts with >, and a private remark with #"
        return Misread(f"cannot read this line{hint}", at, len(content))


def _speech(speaker: str, value: str, as_typed: str) -> Speech:
    quoted = _SPEECH.fullmatch(value)
    if not quoted:
        raise Misread("something said has to end with its closing quote; to keep it private, put (private) after that")
    return Speech(speaker, as_typed[quoted.start(quoted.lastindex or 1) : quoted.end(quoted.lastindex or 1)].strip())


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])
