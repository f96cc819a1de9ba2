"""A line of everyday words as tokens, with its names found, its slips mended and its asides left out."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from engine.cards import ACE, CARD_NAMES, KING, RANK_NAMES
from engine.notation.everyday.vocabulary import MEANINGS, NICKNAMES, SUIT_MARKS, VERBS, Sense
from engine.notation.text import unaccented
from engine.wording import nearest

_SOUNDS_LIKE = {"to": 2, "too": 2, "for": 4, "fore": 4, "ate": 8}
_ACCENT = "ʔ"  # keeps the place of an accent that was typed apart from its letter
_SHORTEST_SLIP = 6
_RANK = "(?:10|[2-9ajqk])"
_WORD = re.compile(
    rf"{_RANK}[shdc](?=(?:{_RANK}[shdc])+\b)"  # the first of 2c3c4c
    rf"|{_RANK} ?[♠♥♦♣♤♡♢♧](?! (?:run|seq))|(?:{_RANK}|w)\?|\?[shdc]\b"
    r"|\([^()]*\bnow\b[^()]*\)"  # `(now 2-6)` is about the spread, and not more cards played
    r"|\.{3,}|->|p/u|l/o|w/|(?:lay-off|face-up|face-down|twenty-one)s?|'em\b"
    r"|[^\W_]+(?:'[^\W_]*)?|\S"
)
_RANKS_RUN_TOGETHER = "a2345678910jqka"
_LONGEST_PHRASE = max(phrase.count(" ") for phrase in MEANINGS) + 1
_SINGLE_WORDS = [word for word in MEANINGS if word.isalpha() and len(word) > 2]
_PREPOSITIONS = (
    Sense.ON,
    Sense.TO,
    Sense.IN,
    Sense.FROM,
    Sense.OFF,
    Sense.WITH,
    Sense.FOR,
    Sense.ADD,
    Sense.GIVE,
    Sense.SWAP,
)
_NAMES_A_CARD = (Sense.CARD, Sense.RANK, Sense.SUIT, Sense.IT, Sense.JOKERS)


@dataclass(frozen=True, slots=True)
class Token:
    """A word or a phrase, and where it is in the text."""

    sense: Sense
    text: str
    at: int
    end: int
    value: Any = None  # its card, rank, suit, number or player
    articles: frozenset[str] = frozenset()  # the, a, his, other, wild and such, from just before it
    other: Token | None = None  # what else the same letters could be
    is_slip: bool = False  # whether `text` is a correction that nobody could doubt

    @property
    def count(self) -> int | None:
        """The number of cards that it could mean."""
        is_number = (
            self.sense is Sense.RANK and 2 <= self.value <= 10 and self.text not in ("deuce", "trey", *NICKNAMES)
        )
        return self.value if is_number or self.sense is Sense.NUMBER else None


def tokens_in(text: str, players: Sequence[str]) -> list[Token]:
    """Return the tokens of a plain text, without its asides. Articles are folded into the token after them."""
    lower = "".join(unaccented(letter)[:1] or _ACCENT if letter != "…" else letter for letter in text)
    words = [
        (
            match[0].replace(" ", "").replace(_ACCENT, "")[: 3 if match[0][0] == "." else None],
            match.start(),
            match.end(),
        )
        for match in _WORD.finditer(lower)
        if match[0].strip(_ACCENT)  # An accent may have no letter to go with.
    ]
    names = _names_of(tuple(players))
    tokens: list[Token] = []
    at = 0
    while at < len(words):
        new, size = _name(words, at, names, tokens) or _phrase(words, at, text)
        tokens += new
        at += size
    has_small_codes = any(t.sense is Sense.CARD and text[t.at : t.end].islower() and len(t.text) < 4 for t in tokens)
    nothing = Token(Sense.STOP, "", len(text), len(text))
    beside = zip([nothing, *tokens], tokens, [*tokens[1:], nothing], [*tokens[2:], nothing, nothing], strict=False)
    return _with_articles([_in_context(*each, text, has_small_codes) for each in beside])


@lru_cache(maxsize=64)
def _names_of(players: tuple[str, ...]) -> dict[tuple[str, ...], str]:
    """Return each player by their name's words, and by any one of them that is nobody else's."""
    whole = {tuple(_WORD.findall(unaccented(player))): player for player in players}
    parts = [(word, player) for words, player in whole.items() for word in words if word.isalpha() and word[1:]]
    return {(word,): player for word, player in parts if sum(word == other for other, _ in parts) == 1} | whole


_Words = list[tuple[str, int, int]]


def _name(
    words: _Words, at: int, names: dict[tuple[str, ...], str], before: list[Token]
) -> tuple[list[Token], int] | None:
    for name in sorted(names, key=len, reverse=True):
        found = words[at : at + len(name)]
        if not name or len(found) < len(name) or tuple(word for word, _, _ in found[:-1]) != name[:-1]:
            continue
        last, _, end = found[-1]
        size = len(name)
        if last == name[-1] and [word for word, _, _ in words[at + size : at + size + 2]] == ["'", "s"]:
            last, end, size = last + "'s", words[at + size + 1][2], size + 2
        if last not in (name[-1] + ending for ending in ("", "s", "'s", "'")):
            continue
        sense = Sense.NAME if last == name[-1] else Sense.OWNER
        if len(name) == 1 and last in MEANINGS and not _is_name_here(words, at, sense, before):
            continue
        return [Token(sense, last, found[0][1], end, names[name])], size
    return None


def _is_name_here(words: _Words, at: int, sense: Sense, before: list[Token]) -> bool:
    """Return whether Jack is the player, and not the card, or Pop's run is meant by `pops`."""
    following = MEANINGS.get(words[at + 1][0] if at + 1 < len(words) else "", (Sense.STOP,))[0]
    previous = before[-1].sense if before else Sense.STOP
    if sense is Sense.NAME:
        return previous is Sense.STOP and following in VERBS
    is_owned = following in (Sense.SPREAD, Sense.RANKS, Sense.SUIT, Sense.CARD, Sense.RANK)
    return previous in _PREPOSITIONS and (is_owned or MEANINGS[words[at][0]][0] in VERBS)


def _phrase(words: _Words, at: int, text: str) -> tuple[list[Token], int]:
    """Return the longest phrase that starts at a word, and how many words it has."""
    word, start, end = words[at]
    typed = text[start:end]
    if typed.isupper() and (card := CARD_NAMES.get(word) or CARD_NAMES.get(word[1:] + word[0])) and card.suit:
        return [Token(Sense.CARD, word, start, end, card)], 1
    for size in range(min(_LONGEST_PHRASE, len(words) - at), 0, -1):
        phrase = " ".join(word for word, _, _ in words[at : at + size])
        if meaning := MEANINGS.get(phrase):
            return [Token(meaning[0], phrase, words[at][1], words[at + size - 1][2], meaning[1])], size
    if len(word) > 2 and word in _RANKS_RUN_TOGETHER + " akqj1098765432" and len(re.findall("10|.", word)) > 2:
        ranks = re.findall("10|.", word)
        if all(rank in RANK_NAMES for rank in ranks):
            return [Token(Sense.RANK, rank, start, end, RANK_NAMES[rank]) for rank in ranks], 1
    if word.isascii() and word.isdigit() and len(word) < 3:
        return [Token(Sense.NUMBER, word, start, end, int(word))], 1
    if word == "s" and at and words[at - 1][2] == start and words[at - 1][0][-1] in SUIT_MARKS:  # both 2♣s
        return [], 1
    if word in ("s", "h", "d", "c"):
        return [Token(Sense.SUIT, word, start, end, word.upper())], 1
    meant = [known for known in _SINGLE_WORDS if len(known) >= _SHORTEST_SLIP and _is_slip(word, known)]
    if len({MEANINGS[known] for known in meant}) == 1:
        sense, value = MEANINGS[meant[0]]
        return [Token(sense, meant[0], start, end, value, is_slip=True)], 1
    alike = [known for known in _SINGLE_WORDS if known[0] == word[0] and len(known) > 3]
    guess = next((known for known in _SINGLE_WORDS if _is_slip(word, known)), None) or nearest(word, alike, cutoff=0.79)
    other = Token(MEANINGS[guess][0], guess, start, end, MEANINGS[guess][1]) if guess else None
    return [Token(Sense.UNKNOWN, typed, start, end, other=other)], 1


def _is_slip(word: str, known: str) -> bool:
    """Return whether two letters inside a word have changed places, or one is missing or doubled."""
    if word[0] != known[0] or abs(len(word) - len(known)) > 1:
        return False
    return any(
        word in (known[:at] + known[at + 1] + known[at] + known[at + 2 :], known[:at] + known[at + 1 :])
        or word == known[: at + 1] + known[at:]
        for at in range(1, len(known) - 1)
    )


def _in_context(before: Token, token: Token, after: Token, then: Token, text: str, has_small_codes: bool) -> Token:
    """Settle the words that mean different things in different places."""
    sense, word, typed = token.sense, token.text, text[token.at : token.end]
    if word == "as":
        ace = replace(token, sense=Sense.CARD, value=CARD_NAMES["as"])
        is_word = after.sense in (Sense.ARTICLE, Sense.RANK, Sense.RANKS, Sense.WILD, Sense.UNKNOWN) and typed == "as"
        if before.sense is Sense.OWNER or is_word or (typed != "as" and after.sense is Sense.UNKNOWN):
            is_object = before.sense in VERBS and after.sense is not Sense.WILD
            return ace if is_object or before.sense is Sense.OWNER else token
        if typed == "as" and after.sense is Sense.CARD and not has_small_codes and before.sense not in VERBS:
            return token
        if (
            typed != "as"
            or before.sense not in (*_NAMES_A_CARD, Sense.OPEN)
            or after.sense not in (Sense.CARD, Sense.AS)
        ):
            return ace
        return replace(token, other=ace) if has_small_codes else token
    if word == "a":
        ace = replace(token, sense=Sense.RANK, value=ACE)
        follows_rank = before.sense is Sense.RANK and before.value == KING
        if (
            after.sense in (Sense.OF, Sense.DASH)
            or before.sense is Sense.DASH
            or (follows_rank and after.sense is Sense.SUIT)
        ):
            return ace
        if (
            after.sense is Sense.RANK
            and after.value in (2, KING)
            and then.sense in (Sense.RANK, Sense.PAUSE, Sense.CARD)
        ):
            return ace if typed == "A" else replace(token, other=ace)
        is_letter = typed == "A" and (before.sense is not Sense.STOP or after.text.endswith("s"))
        return ace if is_letter and after.sense not in (Sense.SPREAD, Sense.WILD) else token
    if word in _SOUNDS_LIKE and after.sense is Sense.OF and then.sense is Sense.SUIT:
        return replace(token, sense=Sense.UNKNOWN, other=replace(token, sense=Sense.RANK, value=_SOUNDS_LIKE[word]))
    is_noun = before.sense in (
        Sense.ARTICLE,
        Sense.OWNER,
        Sense.TOP,
        Sense.FROM,
        Sense.OFF,
        Sense.ON,
        Sense.IN,
        Sense.NUMBER,
    )
    if sense is Sense.DISCARD and word.startswith("disc"):
        is_counted = (
            before.sense is Sense.RANK
            and word[-1] == "s"
            and (before.text in ("two", "three", "four", "five") or after.sense not in (*_NAMES_A_CARD, Sense.ARTICLE))
        )
        is_pile = is_noun or is_counted or (before.sense is Sense.TO and after.sense in (Sense.STOP, Sense.PAUSE))
        return replace(token, sense=Sense.PILE) if is_pile and word != "discarding" else token
    if word == "draw" and is_noun:
        return replace(token, sense=Sense.STOCK)
    if word == "meld" and before.sense in (Sense.ARTICLE, Sense.OWNER, Sense.SUIT):
        return replace(token, sense=Sense.SPREAD) if after.sense not in _NAMES_A_CARD else token
    if word in ("that", "same", "those"):
        is_article = after.sense in (Sense.CARD, Sense.RANK, Sense.RANKS, Sense.SUIT, Sense.SPREAD)
        return replace(token, sense=Sense.ARTICLE if is_article else Sense.THEM if word == "those" else Sense.IT)
    if (
        word == "both"
        and before.sense in (*_NAMES_A_CARD, Sense.THEM)
        and after.sense in (Sense.ON, Sense.TO, Sense.WILD)
    ):
        return replace(token, sense=Sense.ASIDE)
    if word == "natural" and after.sense in (Sense.CARD, Sense.RANK, Sense.RANKS) and before.sense is not Sense.CARD:
        return replace(token, sense=Sense.ASIDE)
    if word in ("has", "have") and after.sense in VERBS and after.text.endswith(("n", "ed", "laid", "put")):
        return replace(token, sense=Sense.ASIDE)
    if word in ("other", "another", "one more") and after.sense in (Sense.STOP, Sense.PAUSE, *_PREPOSITIONS):
        return replace(token, sense=Sense.UNKNOWN)  # It stands for a card, so it cannot be dropped as an article.
    if word == "one" and after.text == "joker":
        return replace(token, sense=Sense.ARTICLE, text="a")
    if word == "straight" and before.sense is Sense.SUIT and not before.text.endswith("s"):
        return replace(token, sense=Sense.SPREAD, text="run")
    if word == "playing" and before.sense in _NAMES_A_CARD and after.text == "the" and then.sense is Sense.RANK:
        return replace(token, sense=Sense.AS)
    if sense is Sense.MORE and after.text and word[0] in ".…":
        return replace(token, sense=Sense.STOP)
    if sense is Sense.DEEPEST and word.endswith("bottom") and after.sense is Sense.AS:
        return replace(token, sense=Sense.THERE)
    if sense is Sense.DASH and text[token.at - 1 : token.at] == " " and text[token.end : token.end + 1] in " ":
        return replace(token, sense=Sense.STOP)
    if word == "." and before.text in ("disc", "dis", "fr", "exch", "dr") and after.text:
        return replace(token, sense=Sense.ASIDE)
    if (
        word == "?"
        and (before.sense in (*VERBS, Sense.CARD) or before.text in ("?", "down", "off", "and"))
        and before.end < token.at
    ):
        return replace(token, sense=Sense.CARD, value=CARD_NAMES["?"])
    return token


def _with_articles(tokens: list[Token]) -> list[Token]:
    kept: list[Token] = []
    articles: set[str] = set()
    for token, after in zip(tokens, [*tokens[1:], None], strict=False):
        is_adjective = (
            token.text == "wild"
            and after
            and after.sense in (Sense.CARD, Sense.RANK, Sense.RANKS, Sense.ARTICLE)
            and (articles or after.sense is Sense.RANKS or not kept or kept[-1].sense not in _NAMES_A_CARD)
        )
        if is_adjective or (token.sense is Sense.ARTICLE and not token.other):
            articles.add(
                {"an": "a", "that": "the", "this": "the", "same": "the", "those": "the", "another": "other"}.get(
                    token.text, token.text
                )
            )
        elif token.sense is not Sense.ASIDE:
            kept.append(replace(token, articles=frozenset(articles)) if articles else token)
            articles = set()
    return kept
