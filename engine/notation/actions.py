"""What follows a player's name: a turn, a deal, the cards held, or the final count, in the standard spelling."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from engine.cards import (
    CARD_NAMES,
    DECK,
    JOKER,
    MORE,
    PLURAL_RANK_NAMES,
    RANK_NAMES,
    RANKS,
    SUIT_FACES,
    SUIT_NAMES,
    SUIT_WORDS,
    UNKNOWN,
    Card,
    card_named,
    card_of,
    card_with,
    rank_named,
)
from engine.notation.statements import Counted, Dealt, Held, Misread, Out, Turn
from engine.table.moves import (
    WHOLE_PILE,
    Call,
    Described,
    Discard,
    Draw,
    EndTurn,
    Lay,
    Meld,
    Move,
    Named,
    Swap,
    Take,
    Tally,
    Target,
)
from engine.wording import did_you_mean

_WORD = re.compile(r"\.{3,}|[…=]|\w+ +of +\w+|[^\s,;=.…]+(?:[.,][0-9]{3}(?![^\s,;.]))?|\.(?= *[^\s,;])", re.IGNORECASE)
_FILLERS = frozenset({"the", "and", "then"})
_SPELLINGS = {
    "draw": "draw, draws, drew",
    "take": "take, takes, took, pick up, picks up, picked up",
    "meld": "meld, melds, melded, spread, spreads, lay down, lays down, laid down",
    "lay": "lay, lays, laid, layed, lay off, lays off, laid off, layed off, lay-off, layoff",
    "rummy": "rummy, rummy on, call rummy, calls rummy, called rummy, call rummy on, calls rummy on, called rummy on",
    "swap": "swap, swaps, swapped",
    "discard": "discard, discards, discarded, throw, throws, threw",
    "float": "float, floats, floated, floating",
    "out": "out, went out, goes out, go out",
    "dealt": "dealt, was dealt",
    "table": "table, tabled",
    "caught": "caught, caught with",
    "holds": "holds",
}
STANDARD_VERBS = tuple(_SPELLINGS)
VERBS = {spelling: verb for verb, spellings in _SPELLINGS.items() for spelling in spellings.split(", ")}
_ANY_VERB = "|".join(spelling.replace(" ", " +") for spelling in sorted(VERBS, key=len, reverse=True))
# In `on spread 2`, `Gran's spread` and `the discard` the word is not the verb.
_VERB = re.compile(
    rf"\b(?:on(?:to)? +(?:the +)?spread|the +discard|'s +spread|({_ANY_VERB}))\b", re.IGNORECASE | re.ASCII
)
_NUMBER_WORDS = {"no": 0, "one": 1} | {name: rank for name, rank in RANK_NAMES.items() if 2 <= rank <= 10 and name[2:]}
_MOST_CARDS = 250  # more than any pack
_COUNTING_VERBS = frozenset({"table", "caught", "out"})
_PLAIN_CARDS = re.compile(r"([0-9A-Z?][0-9A-Z?= ]*?)(?: on spread ([1-9][0-9]?))?")
_CODES = {card.code: card for card in (*DECK, JOKER, UNKNOWN, *map(card_of, RANKS))}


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
    """Return the words that matter. `KD or KH` is one."""
    words = [Word(match[0], match.start()) for match in _WORD.finditer(text) if match[0].lower() not in _FILLERS]
    for index in reversed(range(1, len(words) - 1)):
        if words[index].text.lower() == "or" and index + 1 < len(words):
            first, last = words[index - 1], words[index + 1]
            words[index - 1 : index + 2] = [Word(text[first.at : last.at + len(last.text)], first.at)]
    return words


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
        raise word.misread("'...' cannot stand here; write ? for each card that nobody noted")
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
        case [*owner, word] if described := _described(" ".join(part.text for part in owner), word.text.lower()):
            return described
        case [word]:
            return read_card(word)
    raise on.misread("after 'on' comes one card of the spread, or its number, as in 'on 4H' or 'on spread 2'")


def _described(owner: str, name: str) -> Described | None:
    """Read `Gran's clubs`, or `the jacks`. Whether the owner is a player is for the caller to see."""
    if (owner and not owner.endswith("'s")) or name in CARD_NAMES:
        return None
    owner = owner.removesuffix("'s")
    if rank := PLURAL_RANK_NAMES.get(name):
        return Described(owner, "set", card_of(rank))
    if name in SUIT_WORDS.values():
        return Described(owner, "run", card_with(SUIT_FACES[SUIT_NAMES[name]]))
    return {"run": Described(owner, "run"), "set": Described(owner, "set"), "spread": Described(owner)}.get(name)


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


def read_actions(player: str, text: str, *, as_is_ace: bool | None = None) -> Turn | Dealt | Held | Counted | Out:
    actions = actions_of(text)
    if as_is_ace is None:
        as_is_ace = "as" in text and has_lower_case_card(text)
    action = actions[0]
    try:
        if action.verb == "dealt" and len(actions) == 1:
            return _dealt(player, words_of(action.rest))
        if action.verb == "holds" and len(actions) == 1:
            return Held(player, read_cards_seen(_some(words_of(action.rest), "holds")))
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
            if action.verb == "rummy" and (len(actions) > 1 or not player):
                raise Misread("a call of rummy needs the caller's name, and a line of its own")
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
    try:
        if text.startswith("dealt "):
            before, dots, after = text[6:].partition("...")
            return Dealt(player, cards, _coded(after) if dots else None) if (cards := _coded(before)) else None
        moves = tuple(map(_lone_move, text.split(", ")))
    except (KeyError, Misread):
        return None
    return None if type(moves[0]) is EndTurn else Turn(player, moves)


def _coded(text: str) -> tuple[Card, ...]:
    return tuple([_CODES[code] for code in text.split()])


@lru_cache(maxsize=4096)
def _lone_move(text: str) -> Move:
    verb, _, rest = text.partition(" ")
    if verb not in _SPELLINGS or verb == "rummy":
        raise Misread("this is not one plain action")
    if plain := _PLAIN_CARDS.fullmatch(rest):
        cards, spread = plain.groups()
        if verb == "lay":
            return Lay(tuple(map(_lone_card, cards.split())), int(spread) if spread else None)
        if verb == "meld" and not spread:
            return Meld(tuple(map(_lone_card, cards.split())))
        if verb == "take" and not spread and "=" not in cards:
            return Take(_coded(cards))
    return _move(verb, rest, as_is_ace=False)


@lru_cache(maxsize=1024)
def _lone_card(text: str) -> Named:
    code, equals, part = text.partition("=")
    return Named(_CODES[code], _read_part(Word(part, 0)) if equals else None)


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
        case "rummy":
            words, on = split_target(words)
            if len(called := read_named(_some(words, verb), as_is_ace)) > 1:
                raise words[-1].misread("rummy is called on one card, the top discard")
            return Call(called, on)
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


def _number_of_cards(words: list[Word], *, fewest: int = 1, most: int = _MOST_CARDS) -> int | None:
    """Return the number in `3 cards`, or None if the words are of another kind."""
    if len(words) != 2 or words[1].text.lower() not in ("card", "cards"):
        return None
    count = words[0]
    number = _NUMBER_WORDS.get(count.text.lower(), count.number)
    if number is None or not fewest <= number <= most:
        raise count.misread(f"'{count.text}' is not a number of cards")
    return number


def read_cards_seen(words: list[Word]) -> tuple[Card, ...]:
    """Read `7H 2C ?`, `7H ...`, `3 cards` or `none`."""
    if (number := _number_of_cards(words, fewest=0)) is not None:
        return (UNKNOWN,) * number
    if len(words) == 1 and words[0].text.lower() in ("none", "nothing", "empty"):
        return ()
    return (*map(read_card, words[:-1]), MORE if words[-1].is_dots else read_card(words[-1]))


def _take(words: list[Word]) -> Take:
    if number := _number_of_cards(words, most=10**9):
        return Take(count=number)
    match words:
        case [word] if word.text.lower() == "all":
            return Take(count=WHOLE_PILE)
        case [word] if word.number:
            rank = f", or 'take {word.number}?' for a card of that rank" if 2 <= word.number <= 10 else ""
            raise word.misread(f"'take {word.text}' could mean two things: write 'take {word.text} cards'{rank}")
    return Take(tuple(map(read_card, words)))


def _dealt(player: str, words: list[Word]) -> Dealt:
    if number := _number_of_cards(words):
        return Dealt(player, (UNKNOWN,) * number, is_count=True)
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
    if words[-1].is_dots:
        return (*read_named(words[:-1], as_is_ace or verb == "caught"), Named(MORE))
    return read_named(words, as_is_ace or verb == "caught")


def card_words(text: str) -> Iterator[tuple[int, Action, Word]]:
    """Every word after a verb, with the number of its action from 0, placed within the whole text."""
    for index, action in enumerate(actions_of(text)):
        for word in words_of(action.rest):
            yield index, action, Word(word.text, action.rest_at + word.at)
