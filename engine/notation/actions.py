"""What follows a player's name: a turn, a deal, or the count at the end of a hand."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple, cast

from engine.cards import CARD_NAMES, JOKER, RANK_NAMES, Card, card_named, card_of, rank_named
from engine.notation.statements import Counted, Dealt, Misread, Out, Turn
from engine.table.moves import Discard, Draw, EndTurn, Lay, Meld, Move, Named, Swap, Take, Tally, Target
from engine.wording import did_you_mean

_WORD = re.compile(r"\.{3,}|[…=]|\w+ +of +\w+|[^\s,;=.…]+(?:[.,][0-9]{3}(?![^\s,;.]))?|\.(?= *[^\s,;])", re.IGNORECASE)
_FILLERS = frozenset({"the", "and", "then"})
_SPELLINGS = {
    "draw": "draw, draws, drew",
    "take": "take, takes, took, pick up, picks up, picked up",
    "meld": "meld, melds, melded, spread, spreads, lay down, lays down, laid down",
    "lay": "lay, lays, laid, layed, lay off, lays off, laid off, layed off, lay-off, layoff",
    "swap": "swap, swaps, swapped",
    "discard": "discard, discards, discarded, throw, throws, threw",
    "float": "float, floats, floated, floating",
    "out": "out, went out, goes out, go out",
    "dealt": "dealt, was dealt",
    "table": "table, tabled",
    "caught": "caught, caught with",
}
VERBS = {spelling: verb for verb, spellings in _SPELLINGS.items() for spelling in spellings.split(", ")}
_ANY_VERB = "|".join(spelling.replace(" ", " +") for spelling in sorted(VERBS, key=len, reverse=True))
# In `on spread 2` the word is not the verb.
_VERB = re.compile(rf"\b(?:on(?:to)? +(?:the +)?spread|({_ANY_VERB}))\b", re.IGNORECASE | re.ASCII)
_COUNTING_VERBS = frozenset({"table", "caught", "out"})
_BARE_CARDS = {card.code: Named(card) for card in CARD_NAMES.values()}


class Word(NamedTuple):
    text: str
    at: int

    def misread(self, message: str) -> Misread:
        return Misread(message, self.at, len(self.text))

    @property
    def number(self) -> int | None:
        digits = self.text.replace(",", "")
        return int(digits) if digits.isascii() and digits.isdigit() and len(digits) < 10 else None

    @property
    def is_dots(self) -> bool:
        return self.text == "…" or self.text.startswith("...")


def words_of(text: str) -> list[Word]:
    return [Word(match[0], match.start()) for match in _WORD.finditer(text) if match[0].lower() not in _FILLERS]


def has_lower_case_card(text: str) -> bool:
    """Whether the writer types cards such as `8h`, so that their `as` is the ace of spades."""
    return any(
        word.text not in ("as", word.text.upper()) and word.text.lower() != "joker" and word.text.lower() in CARD_NAMES
        for word in words_of(text)
    )


def read_card(word: Word) -> Card:
    if card := card_named(word.text):
        return card
    if word.text.lower() in RANK_NAMES:
        rank = card_of(RANK_NAMES[word.text.lower()]).code
        raise word.misread(f"'{word.text}' needs its suit: write {rank[:-1]}H, or {rank} if nobody noted the suit")
    if word.is_dots:
        raise word.misread("'...' only stands for dealt cards; write ? for each card that nobody noted")
    raise word.misread(f"'{word.text}' is not a card; cards are written like AS, 10H, Q♠, JK, 7? or ?")


def read_named(words: list[Word], as_is_ace: bool) -> tuple[Named, ...]:
    """Cards being played, any of which may say what it stands for."""
    cards: list[Named] = []
    index = 0
    while index < len(words):
        word, following = words[index], words[index + 1] if index + 1 < len(words) else None
        after_bare_card = bool(cards) and words[index - 2].text != "=" and cards[-1].stands_for is None
        if word.text == "=" and not (after_bare_card and following):
            raise word.misread("'=' goes between a wild and what it stands for, as in JK=8H")
        if after_bare_card and following and (word.text == "=" or _means_equals(word, following, as_is_ace)):
            cards[-1] = Named(cards[-1].card, _read_part(following))
            index += 2
        else:
            cards.append(Named(read_card(word)))
            index += 1
    return tuple(cards)


def _means_equals(word: Word, following: Word, as_is_ace: bool) -> bool:
    if word.text != "as" or following.text == "=":
        return False
    return not as_is_ace or card_named(following.text) is None


def _read_part(word: Word) -> Card | None:
    card = card_named(word.text)
    if card is JOKER:
        raise word.misread("a wild stands for an ordinary card, not for a joker")
    if card:
        return card if card.rank else None
    if rank := rank_named(word.text):
        return card_of(rank)
    raise word.misread(f"'{word.text}' is not a card or a rank for a wild to stand for")


def split_target(words: list[Word]) -> tuple[list[Word], Target | None]:
    """Separates `on 4H` or `on spread 2` from the words before it."""
    for index, word in enumerate(words):
        if word.text.lower() in ("on", "onto"):
            return words[:index], _read_target(word, words[index + 1 :])
    return words, None


def _read_target(on: Word, words: list[Word]) -> Target:
    match words:
        case [spread, word] if spread.text.lower() == "spread" and word.number:
            return word.number
        case [word] if word.number:
            rank = f", or 'on {word.number}?' for a card of that rank" if 2 <= word.number <= 10 else ""
            raise word.misread(f"'on {word.text}' could mean two things: write 'on spread {word.text}'{rank}")
        case [word]:
            return read_card(word)
    raise on.misread("after 'on' comes one card of the spread, or its number, as in 'on 4H' or 'on spread 2'")


class Action(NamedTuple):
    """A verb and its words. `at` and `rest_at` are where the verb and the words start."""

    verb: str
    rest: str
    at: int
    rest_at: int

    def misread(self, message: str) -> Misread:
        return Misread(message, self.at, self.width)

    @property
    def width(self) -> int:
        return self.rest_at - self.at + len(self.rest)


def actions_of(text: str) -> list[Action]:
    verbs = [match for match in _VERB.finditer(text) if match[1]]
    if (not verbs or verbs[0].start()) and (stray := words_of(text[: verbs[0].start()] if verbs else text)):
        word = stray[0]
        hint = did_you_mean(word.text, VERBS) or '; something said goes in quotes, as in Dad: "Your turn."'
        raise word.misread(f"'{word.text}' is not an action{hint}")
    if not verbs:
        raise Misread("nothing follows the name; write an action such as 'draw', or something said in quotes")
    ends = [match.start() for match in verbs[1:]] + [len(text)]
    return [
        Action(_verb(match[1]), text[match.end() : end].rstrip(" ,;"), match.start(), match.end())
        for match, end in zip(verbs, ends, strict=True)
    ]


def _verb(spelling: str) -> str:
    return VERBS.get(spelling) or VERBS[" ".join(spelling.lower().split())]


def read_actions(player: str, text: str) -> Turn | Dealt | Counted | Out:
    actions = actions_of(text)
    as_is_ace = "as" in text and has_lower_case_card(text)
    action = actions[0]
    try:
        if action.verb == "dealt" and len(actions) == 1:
            return _dealt(player, words_of(action.rest))
        if action.verb in _COUNTING_VERBS and all(other.verb in _COUNTING_VERBS for other in actions):
            parts: dict[str, Tally] = {}
            for action in actions:
                if action.verb in parts:
                    raise Misread(f"'{action.verb}' is on this line twice")
                parts[action.verb] = _tally(action.verb, words_of(action.rest), as_is_ace)
            if list(parts) == ["out"]:
                return Out(player)
            return Counted(player, parts.get("table"), parts.get("caught"), "out" in parts)
        moves = []
        for action in actions:
            moves.append(_move(action.verb, action.rest, as_is_ace))
    except Misread as misread:
        if not misread.width:
            raise action.misread(misread.message) from None
        word = action.rest[misread.at : misread.at + misread.width]
        verb_hint = did_you_mean(word, VERBS) if len(word) > 3 and word.isalpha() else ""
        message = f"'{word}' is not a card or an action{verb_hint}" if verb_hint else misread.message
        raise Misread(message, action.rest_at + misread.at, misread.width) from None
    return Turn(player, tuple(moves))


def plainly_written(player: str, text: str) -> Turn | Dealt | None:
    """A short cut for most lines: a list of short card names, or one action between each pair of commas."""
    if "as" in text:
        return None
    if text.startswith("dealt "):
        before, dots, after = text[6:].lower().partition("...")
        cards, last = (cast("tuple[Card, ...]", tuple(map(CARD_NAMES.get, part.split()))) for part in (before, after))
        return Dealt(player, cards, last if dots else None) if cards and all(cards + last) else None
    moves = tuple(map(_lone_move, text.split(", ")))
    is_turn = all(moves) and not isinstance(moves[0], EndTurn)
    return Turn(player, cast("tuple[Move, ...]", moves)) if is_turn else None


@lru_cache(maxsize=16384)
def _lone_move(text: str) -> Move | None:
    verb, _, rest = text.partition(" ")
    if verb not in _SPELLINGS:
        return None
    if verb == "meld" and (cards := tuple(map(_BARE_CARDS.get, rest.split()))) and all(cards):
        return Meld(cast("tuple[Named, ...]", cards))
    try:
        return _move(verb, rest, as_is_ace=False)
    except Misread:
        return None


@lru_cache(maxsize=16384)
def _move(verb: str, rest: str, as_is_ace: bool) -> Move:
    words = words_of(rest)
    match verb:
        case "draw":
            return Draw(read_card(_only(words, verb))) if words else Draw()
        case "take":
            return _take(words)
        case "meld":
            return Meld(read_named(_some(words, verb), as_is_ace))
        case "lay":
            words, on = split_target(words)
            return Lay(read_named(_some(words, verb), as_is_ace), on)
        case "swap":
            words, on = split_target(words)
            return Swap(read_card(_only(words, verb)), on)
        case "discard":
            return Discard(read_card(_only(words, verb)))
        case "float" | "out":
            _nothing(words, verb)
            claim: Literal["float", "out"] = "out" if verb == "out" else "float"
            return EndTurn(claim)
    raise Misread(f"'{verb}' cannot share a line with a turn; give it a line of its own")


def _some(words: list[Word], verb: str) -> list[Word]:
    if not words:
        raise Misread(f"{verb} what? Name the card, or write ? if nobody noted it")
    return words


def _only(words: list[Word], verb: str) -> Word:
    if len(words) > 1:
        for word in words:
            read_card(word)
        raise words[1].misread(f"'{verb}' takes one card")
    return _some(words, verb)[0]


def _nothing(words: list[Word], verb: str) -> None:
    if words:
        raise words[0].misread(f"nothing can follow '{verb}'")


def _take(words: list[Word]) -> Take:
    match words:
        case [count, unit] if unit.text.lower() in ("card", "cards"):
            number = count.number or {"one": 1, "ace": 0}.get(count.text.lower(), RANK_NAMES.get(count.text.lower()))
            if not number or (count.number is None and (number > 10 or len(count.text) < 3)):
                raise count.misread(f"'{count.text}' is not a number of cards")
            return Take(count=number)
        case [word] if word.number:
            rank = f", or 'take {word.number}?' for a card of that rank" if 2 <= word.number <= 10 else ""
            raise word.misread(f"'take {word.text}' could mean two things: write 'take {word.text} cards'{rank}")
    return Take(tuple(map(read_card, words)))


def _dealt(player: str, words: list[Word]) -> Dealt:
    dots = [index for index, word in enumerate(_some(words, "dealt")) if word.is_dots]
    if len(dots) > 1:
        raise words[dots[1]].misread("'...' can only be used once in a deal")
    cards = tuple(read_card(word) for word in words if not word.is_dots)
    return Dealt(player, cards[: dots[0]], cards[dots[0] :]) if dots else Dealt(player, cards)


def _tally(verb: str, words: list[Word], as_is_ace: bool) -> Tally:
    if verb == "out":
        _nothing(words, verb)
        return ()
    match words:
        case [word] if word.text.lower() in ("none", "nothing"):
            return ()
        case [word, unit] if word.number is not None and unit.text.lower() in ("point", "points", "pts"):
            return word.number
        case [word] if word.number is not None:
            if 1 <= word.number <= 10:
                rank = f", or '{verb} {word.number}?' for a card of that rank" if word.number > 1 else ""
                raise word.misread(
                    f"'{verb} {word.text}' could mean two things: write '{verb} {word.text} points'{rank}"
                )
            return word.number
    if not words:
        raise Misread(f"'{verb}' needs some cards, 'none', or a figure such as '35 points'")
    return read_named(words, as_is_ace or verb == "caught")


def card_words(text: str) -> Iterator[tuple[int, Action, Word]]:
    """Every word after a verb, with the number of its action from 0, placed within the whole text."""
    for index, action in enumerate(actions_of(text)):
        for word in words_of(action.rest):
            yield index, action, Word(word.text, action.rest_at + word.at)
