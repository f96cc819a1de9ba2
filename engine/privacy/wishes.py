"""A wish for privacy in a person's own words, told apart from ordinary uses of the same words.

A text is cut into clauses, and each is held against the phrasebook. `a private in the army` and `kept it secret for
years` tell of something, while `private`, `not for the site` and `leave this out` ask for something.
"""

from __future__ import annotations

import math
import re
from functools import lru_cache
from typing import NamedTuple

from engine.notation.text import HIDDEN_WORDS, plain, unaccented
from engine.notation.timeline import Stretch
from engine.notation.times import times_in
from engine.privacy import phrasebook as words
from engine.privacy.phrasebook import Holds

_BREAK = r"""([.,;:!?()\[\]{}*<>|/~="＃\n]+| -+ |--+|^-+|-+$)"""
_PUBLISH_LINE = r"(?i)\bpublish\w* *(?:[:=?-] *| )(no|none|never|false|stories)\b(?! +[a-z]+ +[a-z])"
_CALLS_ITSELF_PRIVATE = r"(?i)^(?:a )?(?:private|personal) (?:note|remark|comment)s?\b"
_QUOTED_SIGN = (
    r"(?i)\b(?:sign|gate|door|fence|notice|envelope|box|drawer)\b[^.]{0,80}\b(?:said|says|reads?|marked|stamped)\b.*"
    r"|\brank\b\W+private\b"
)
_LOOKS_AHEAD = r"\b(?:next|below|follow\w*|rest|from here|after this|also|as well|onwards?|starts?|begins?|the end)\b"
_JUST_A_ROW = re.compile(r"row [0-9]+")  # the remark on every hand that came from a sheet
_MOST_WORDS_IN_A_LABEL = 5


class Wish(NamedTuple):
    """What a text asks for."""

    words: str  # the clause that asks
    is_tag: bool = False  # it labels only the text that it is in, as in `the loan - keep private`
    is_sweeping: bool = False  # it speaks of a whole record or tape
    looks_ahead: bool = False
    stretches: tuple[Stretch, ...] = ()  # those that it names
    may_be_own: bool = False  # whether the text has something of its own to keep private


class _Clause(NamedTuple):
    before: str  # the punctuation, with any bracket that is still open
    as_typed: str
    after: str
    simple: str


@lru_cache(maxsize=4096)
def wish_in(text: str, *, spoken: bool = False) -> Wish | None:
    """Return the wish for privacy in a text, if it has one. Speech has to ask more plainly than writing does."""
    text = plain(re.sub("[\v\f\x1c-\x1e]", "\n", text))
    if "ublish" in text.lower() and (publish := re.search(_PUBLISH_LINE, text)) and (not spoken or ":" in publish[0]):
        return Wish(publish[0], is_sweeping=True)
    if not _may_ask(text):
        return None
    stretches, text = _stretches_in(re.sub(_QUOTED_SIGN, "", HIDDEN_WORDS.sub("something", text)))
    clauses = _clauses(text)
    asking = [clause for clause in clauses if _asks(clause, spoken and not _is_set_apart(clause, clauses))]
    if not asking:
        return None
    asked = " ".join(clause.simple for clause in asking)
    is_sweeping = _has(rf"\b(?:(?:this|whole|entire|private|confidential) {words.WHOLE}|everything)\b", asked)
    looks_ahead = _has(_LOOKS_AHEAD, asked)
    points_elsewhere = looks_ahead or _has(rf"\b{words.POINTER}\b|@", asked)
    is_about_itself = len(asking) < len(clauses) and not points_elsewhere
    is_tag = is_about_itself and (asking[0] is not clauses[0] or _has(_CALLS_ITSELF_PRIVATE, text))
    is_tag = is_tag or (spoken and not points_elsewhere and _has(words.TAG, asked))
    quoted = re.sub(" *@ *", " … ", asking[0].as_typed).strip()
    return Wish(quoted, is_tag, is_sweeping, looks_ahead, stretches, is_about_itself or is_tag)


def wish_in_remark(text: str) -> Wish | None:
    """Return the wish in a remark. One that only calls itself private asks for nothing, since they all are."""
    return None if _JUST_A_ROW.fullmatch(text) else wish_in(re.sub(_CALLS_ITSELF_PRIVATE, "", text))


def wish_in_label(text: str) -> Wish | None:
    """Return what the label of a `Private` line asks for beyond that line's own stretch."""
    stretches, rest = _stretches_in(plain(text))
    is_sweeping = _has(rf"\b(?:whole|entire|all of th\w+) {words.WHOLE}\b", _simple(rest)) or _has(_PUBLISH_LINE, rest)
    looks_ahead = _has(r"\b(?:onwards?|the (?:rest|end)(?:$| of th\w+ (?:tape|side|recording)))", _simple(rest))
    return Wish(text, False, is_sweeping, looks_ahead, stretches) if stretches or is_sweeping or looks_ahead else None


@lru_cache(maxsize=4096)
def wish_in_name(name: str) -> Wish | None:
    """Return the wish in the name of a person, a file or a folder, where `private ryan` is only a name."""
    if not _may_ask(name):
        return None
    label = rf"(?<!\ba )(?<!\bthe )(?<!\bin )\b{words.PRIVATE}(?: (?:{words.PART}|\d+)s?)*$"
    refusal = rf"\b(?:do )?{words.NOT} (?:(?:to be )?(?:{words.PUBLISH}|shared?)|for {words.AUDIENCE})$"
    clauses = _clauses(plain(name).replace("\\", "/"))
    found = (re.search(f"{label}|{refusal}|^{words.SECRET}$", clause.simple) for clause in clauses)
    return next((Wish(wish[0]) for wish in found if wish), None)


def _may_ask(text: str) -> bool:
    simple = _simple(text)
    return any(_has(word, simple) for word in words.PHRASES)


def _stretches_in(text: str) -> tuple[tuple[Stretch, ...], str]:
    """Return the stretches that a text names, and the text with `@` for each. A lone time runs to the tape's end."""
    stretches, rest, done = [], "", 0
    for since, until, (start, end) in times_in(text) if ":" in text else ():
        is_an_end = end is None and re.search(r"(?i)\b(?:until|till|to|before) *$", text[:since])
        stretches.append((0.0, start) if is_an_end else (start, end if end and end > start else math.inf))
        rest, done = f"{rest}{text[done:since]} @ ", until
    return tuple(stretches), rest + text[done:]


def _clauses(text: str) -> list[_Clause]:
    pieces = ["", *re.split(_BREAK, text), ""]
    clauses, depth = [], 0
    for before, typed, after in zip(pieces[0::2], pieces[1::2], pieces[2::2], strict=False):
        depth += sum(map(before.count, "([{")) - sum(map(before.count, ")]}"))
        if simple := _simple(typed):
            clauses.append(_Clause("(" * depth + before, typed, after, simple))
    return clauses


def _simple(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|@", unaccented(text).replace("'", "")))


def _has(pattern: str, text: str) -> bool:
    return re.search(pattern, text) is not None


def _is_set_apart(clause: _Clause, clauses: list[_Clause]) -> bool:
    """Among spoken words, only what stands apart from them can be the transcriber's own."""
    if len(clauses) == 1 and _has(rf"^(?:{words.PRIVATE}|not for {words.AUDIENCE})$", clause.simple):
        return True
    leads = clause is clauses[0] and _has(r"[:\n-]", clause.after)
    return leads or _has(r"[(\[{*<＃\n-]", clause.before) or clause.as_typed.isupper()


def _asks(clause: _Clause, is_spoken: bool) -> bool:
    simple = clause.simple
    is_past = _has(rf"\b{words.PAST}\b", simple)
    holds = {
        Holds.EVEN_SPOKEN: not _has(r"\b(?:was|were|did|had)\b", simple),
        Holds.WRITTEN: not is_spoken,
        Holds.UNLESS_PAST: not is_spoken and not is_past,
    }
    phrases = (phrase for word, group in words.PHRASES.items() if _has(word, simple) for phrase in group)
    if any(holds[phrase.holds] and _has(phrase.pattern, simple) for phrase in phrases):
        return True
    return _shouts(clause.as_typed) or (holds[Holds.UNLESS_PAST] and _is_labelled(clause))


def _shouts(as_typed: str) -> bool:
    """Return whether a wish in capitals starts or ends words that are not."""
    shouted = re.search(r"^ *([A-Z' ]{6,}) +[A-Z]?[a-z]|[a-z] +([A-Z' ]{6,})$", as_typed)
    return bool(shouted and wish_in((shouted[1] or shouted[2]).lower()))


def _is_labelled(clause: _Clause) -> bool:
    """Return whether `private` is a label before or after a few other words, and not a rank or a description."""
    if _has(r"\b(?:nothing|not|isnt|no longer|never) (?:\w+ )?(?:private|confidential)\b", clause.simple):
        return False
    if last := re.search(rf"\b(?:private|confidential|family only){words.END}", clause.simple):
        is_a_title = _has(r"[A-Z]\w* Confidential", clause.as_typed)
        if not is_a_title and not _has(rf"\b{words.DESCRIBING} $", clause.simple[: last.start()]):
            return True
    leads = _has(rf"^(?:private|confidential) (?!{words.DESCRIBED}\b)(?!.*\b(?:is|are)\b)", clause.simple)
    return leads and len(clause.simple.split()) <= _MOST_WORDS_IN_A_LABEL and not _has(r"^ *\w+ [A-Z]", clause.as_typed)
