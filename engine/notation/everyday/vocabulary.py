"""The words of the card table.

The vocabulary is closed: a word that is not here is never passed over in silence, since it could be a "not".
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from typing import Any

from engine.cards import CARD_NAMES, JOKER, PLURAL_RANK_NAMES, RANK_NAMES, SUIT_NAMES, SUIT_SYMBOLS


class Sense(Enum):
    """What kind of thing a word means."""

    # Verbs. A get may be from the stock or the pile, and a put may be to the table or the pile.
    DRAW, TAKE, GET, MELD, PLAY, PUT, ADD, THROW, DISCARD, SWAP, GIVE = (auto() for _ in range(11))
    OUT, FLOAT, DEALT, DEALS, CAUGHT, HOLDS = (auto() for _ in range(6))
    # Cards.
    CARD, RANK, RANKS, SUIT, COLOUR, JOKERS, WILD, NUMBER, CARDS, IT, THEM, THERE, MORE = (auto() for _ in range(13))
    NATURAL = auto()
    # Places and people.
    STOCK, PILE, SPREAD, WHOLE, TOP, DEEP, DEEPEST, ABOVE, NAME, OWNER = (auto() for _ in range(10))
    # Small words.
    ARTICLE, ON, TO, IN, FROM, OF, WITH, FOR, AS, IS, OR, THROUGH, DASH, DOWN, UP, OFF, BACK = (
        auto() for _ in range(17)
    )
    PAUSE, STOP, OPEN, CLOSE = (auto() for _ in range(4))
    # Words that change nothing, words that may undo what is beside them, and the rest.
    ASIDE, HEDGE, UNKNOWN = (auto() for _ in range(3))


# Phrases have commas between them. `toss/es/ed` is toss, tosses and tossed.
_PHRASES = {
    Sense.DRAW: "draw/s/n/ing, drew, dr, drw, pull/s/ed/ing, go/es to the deck, went to the deck, "
    "go/es to the stock, went to the stock, peel/s/ed",
    Sense.TAKE: "take/s/n, took, taking, tk, p/u, pu, pickup, dig/s/ging, dug, scoop/s/ed/ing, go/es digging, "
    "went digging, reach/es/ed in, reach/es/ed back, reach/es/ed down, go/es back to, went back to, dip/s/ped, "
    "reach/es/ed, help/s/ed herself to, help/s/ed himself to",
    Sense.GET: "get/s/ting, got, pick/s/ed/ing, grab/s/bed/bing, snag/s/ged, nab/s/bed, snatch/es/ed, pinch/es/ed, "
    "snap/s/ped, catch/es, caught, find/s, found, fish/es/ed, haul/s/ed in, lift/s/ed, pounce/s/d on, collect/s/ed, "
    "pluck/s/ed, rip/s/ped",
    Sense.MELD: "meld/s/ed/ing, spreaded, spreading, booked, table/s/d, make/s, made, making, ran, open/s/ed with, "
    "form/s/ed, hit/s the table, build/s, built, start/s/ed, down come/s, down came, down go/es, down went",
    Sense.PLAY: "play/s/ed/ing, lay/s/ed/ing, laid, use/s/d, plunk/s/ed, plop/s/ped, slap/s/ped, slam/s/med, "
    "sets down, set down, plonk/s/ed, whack/s/ed, bang/s/ed",
    Sense.PUT: "put/s/ting, place/s/d, placing, drop/s/ped/ping, stick/s, stuck, pop/s/ped, slide/s, slid, "
    "slip/s/ped, go/es, went, send/s, sent, flip/s/ped, bung/s/ed, sneak/s, snuck, tuck/s/ed",
    Sense.ADD: "add/s/ed/ing, layoff/s, lay-off/s, l/o, lo, hit/s/ting, tack/s/ed, tag/s/ged, hang/s, hung, feed/s, "
    "fed, join/s/ed, extend/s/ed/ing, attach/es/ed, hook/s/ed on, hook/s/ed onto, lengthen/s/ed, "
    "stretch/es/ed, piggyback/s/ed, continue/s/d",
    Sense.THROW: "throw/s/n/ing, threw, toss/es/ed/ing, pitch/es/ed/ing, chuck/s/ed/ing, dump/s/ed/ing, "
    "ditch/es/ed/ing, unload/s/ed, get/s/ting rid of, got rid of, fling/s, flung, get/s shot of, got shot of, "
    "kick/s/ed, turf/s/ed, flick/s/ed, fire/s/d",
    Sense.DISCARD: "discard/s/ed/ing, disc/s, dis, dc, disc'd, sluff/s/ed, slough/s/ed, shed/s, bin/s/ned, "
    "let/s go of, let/s go, part/s/ed with, junk/s/ed, trash/es/ed, return/s/ed, bye bye, bye, goodbye, "
    "exit/s/ed with, throw/s off, threw off, was his discard, was her discard, was my discard, was the discard, "
    "is the discard, is his discard, is her discard, his discard was, her discard was, his discard is, "
    "her discard is, my discard was, is the throwaway, go/es in the trash, "
    "discard is, discard was, say/s goodbye to, said goodbye to, out go/es, out went",
    Sense.SWAP: "swap/s/ped/ping, swop/s/ped, trade/s/d, trading, exchange/s/d, exchanging, exch, replace/s/d, "
    "replacing, switch/es/ed, buy/s, bought, steal/s, stole, swipe/s/d, redeem/s/ed, free/s/d, claim/s/ed",
    Sense.GIVE: "give/s, gave, giving, hand/s/ed over, hands, handed",
    Sense.OUT: "out, go/es/ing out, went out, gone out, is out, was out, am out, he's out, she's out, hes out, "
    "shes out, i'm out, im out, out in one go, out in one turn, go/es out in one go, went out in one go, "
    "that's her out, that's him out, win/s/ning, won, rummies, rummied, rummies out, rummied out",
    Sense.FLOAT: "float/s/ed/ing/er, floatin, floatin', is floating, was floating, is a floater, afloat",
    Sense.DEALT: "dealt, was dealt, is dealt, get/s dealt, got dealt",
    Sense.DEALS: "deal/s/ing, is dealing, is the dealer, is dealer, was the dealer",
    Sense.CAUGHT: "caught with, is caught with, was caught with, get/s caught with, got caught with, caught holding, "
    "was caught holding, is caught holding, got stuck with, stuck with, get/s stuck with, is stuck with, "
    "was stuck with, left with, is left with, was left with",
    Sense.HOLDS: "hold/s/ing, held, is holding, has, had, have, is down to, was down to",
    Sense.JOKERS: "jokers, jkrs, jks",
    Sense.WILD: "wild/s, wild card/s, wildcard/s, wild one/s",
    Sense.NATURAL: "natural/s, is natural, is itself, is just itself, being itself, just being itself, as itself, "
    "as themselves, as a natural, as naturals",
    Sense.CARDS: "card/s, something",
    Sense.IT: "it, that card, that one, the same card, same card, the card",
    Sense.THEM: "them, those, 'em, em",
    Sense.THERE: "there",
    Sense.MORE: "..., …, and more, and others, among others, etc",
    Sense.STOCK: "stock, deck, pack, stockpile, stock pile, draw pile, stk, closed pile, closed deck, face-down pile",
    Sense.PILE: "pile, discard pile, disc pile, upcard, up card, face-up card, open pile, open deck",
    Sense.SPREAD: "run/s, set/s, spread/s, book/s, sequence, trip/s, three of a kind, four of a kind, group, trio, "
    "in a row",
    Sense.WHOLE: "whole, entire, lot, everything",
    Sense.TOP: "top",
    Sense.DEEP: "deep, down the pile, deep into the pile",
    Sense.DEEPEST: "down to, back to, all the way to, as far as, to get, to reach, to get to, to get at, starting at, "
    "starting with, starting from, beginning with, beginning at, deepest, lowest, lower, bottom, last of them, "
    "on the bottom, at the bottom, down through",
    Sense.ABOVE: "on top, on top of it, above it, sitting on it, sitting on top of it, over it",
    Sense.ARTICLE: "the, a, an, that, this, same, his, her, my, their, own, other, another, last, second, third, "
    "fourth, new, one more",
    Sense.ON: "on, onto, on to, on the end, upon, →, ->, >, on top of, under, below, on the end of, on the bottom of, "
    "on the top of, on the low end of, on the high end of, on the front of, to the end of, to the low end of, "
    "to the high end of, to the bottom of, to the top of, at the end of, at the bottom of, at the top of, "
    "both ends of, on both ends of, in with, on either end of, onto the end of, in front of",
    Sense.TO: "to",
    Sense.IN: "in, into",
    Sense.FROM: "from, fr, frm, out of, off of, off the top of, from the top of, from top of, off top of",
    Sense.OF: "of",
    Sense.WITH: "with, w, w/, plus, +, along with, together with, alongside, using",
    Sense.FOR: "for",
    Sense.AS: "as, =, standing for, standing in for, standing in as, stand/s in for, filling in for, filling in as, "
    "fill/s in for, subbing for, subbing in for, serving as, acting as, posing as, playing as, used as, counting as, "
    "playing wild for, being, representing, in place of, pretending to be, to be, in for",
    Sense.IS: "is, was, are, were, which is, which was, is really, is actually, was really, was actually, that's, "
    "thats, it's, its, it is, it was",
    Sense.OR: "or",
    Sense.THROUGH: "through, thru, up to",
    Sense.DASH: "-",
    Sense.DOWN: "down",
    Sense.UP: "up",
    Sense.OFF: "off",
    Sense.BACK: "back, away",
    Sense.PAUSE: ",, and, &, n, :, as well as",
    Sense.STOP: "., ;, !, /, •, |, then, so, next, finally, before, after that, afterwards, but, also, lastly",
    Sense.OPEN: "(",
    Sense.CLOSE: ")",
    Sense.ASIDE: "he, she, i, keep/s it, kept it, which, where, very, he's, she's, hes, shes, i'm, he's got, "
    "she's got, just, too, again, now, first, right, straight, right away, straight away, immediately, promptly, "
    "at once, simply, only, quickly, already, all, all the way, as well, by, one being, left, in hand, in his hand, "
    "in her hand, from his hand, from her hand, from hand, from my hand, on the table, to the table, in the middle, "
    "in between, the hand, the round, this turn, finish/es/ed, end/s/ed his turn, end/s/ed her turn, "
    "end/s/ed the turn, to end his turn, to end her turn, to finish, no disc, no discard, with no discard, "
    "without a discard, without discarding, nothing to discard, with nothing to discard, nothing left to discard, "
    "nothing to throw, nothing left to throw, has nothing to discard, had nothing to discard, no cards left, "
    "has no cards left, had no cards left, no play/s, no meld/s, nothing to play, had nothing to play, "
    "has nothing to play, can't play, cant play, couldn't play, couldnt play, could not play, cannot play, no help, "
    "no good, no use, no luck, nothing doing, useless, one of each suit, one of each, no use to him, no use to her, "
    "no use to me,  got nothing, that's the hand, that was the hand, just what he needed, just what she needed, "
    "he just drew, she just drew, i just drew, he had just drawn, she had just drawn, he drew it, lucky, lucky dog, "
    "the lucky dog, of course, naturally, sadly, luckily, unfortunately, nice, lovely, little, big, has a big turn, "
    "big turn, that's it, thats it, that's that, done, lol, haha, ha, ugh, yay, wow, omg, oh, ok, okay, um, uh, well, "
    "whew, phew, darn, boo, gg, btw, woo, woohoo, hooray, here, this time, nope, nothing else, old, "
    "can't use it, couldn't use it, has a think, at both ends, had to, has to, massive turn, huge turn",
    Sense.HEDGE: "make that, scratch that, sorry, oops, wait, not, no, never, neither, nor, without, didn't, didnt, "
    "doesn't, doesnt, don't, dont, couldn't, couldnt, can't, cant, won't, wasn't, isn't, almost, nearly, could, "
    "would, should, might, will, i'll, if, whether, wish/es/ed, hope/s/d, hoping, want/s/ed, need/s/ed, meant, tried, "
    "tries, forgot, thought, tempted, instead, rather, passed, passes, kept, keep/s/ing, saving, saves, still, "
    "sitting, because, maybe, why, did, about, ?, a lot of, lots of, a few, a whole handful",
}
NICKNAMES = {"knave": 11, "hook": 11, "lady": 12, "cowboy": 13, "bullet": 1, "duck": 2, "snowman": 8, "niner": 9}
_PLURAL_NICKNAMES = {"knaves": 11, "hooks": 11, "ladies": 12, "cowboys": 13, "bullets": 1, "ducks": 2, "snowmen": 8}
_PLURAL_NICKNAMES |= {"niners": 9, "johnnies": 11}
_NUMBERS = {"one": 1, "both": 2, "pair": 2, "pair of": 2, "couple of": 2, "eleven": 11, "twelve": 12, "thirteen": 13}
_NUMBERS |= {"fourteen": 14, "fifteen": 15, "sixteen": 16, "twenty": 20, "twenty-one": 21, "twenty one": 21}

SUIT_MARKS = {symbol: suit for suit, symbol in SUIT_SYMBOLS.items()} | dict(zip("♤♡♢♧", "SHDC", strict=True))


def _forms(phrase: str) -> Iterator[str]:
    first, _, rest = phrase.partition(" ")
    stem, *endings = [first] if first in ("p/u", "l/o", "w/", "/") else first.split("/")
    for word in (stem, *(stem + ending for ending in endings)):
        yield from (f"{word} {tail}" for tail in _forms(rest)) if rest else [word]


def _entries() -> Iterator[tuple[str, tuple[Sense, Any]]]:
    for sense, phrases in _PHRASES.items():
        yield from ((form, (sense, None)) for phrase in phrases.split(", ") for form in _forms(phrase))
    values: dict[Sense, Mapping[str, object]] = {
        Sense.RANKS: PLURAL_RANK_NAMES | _PLURAL_NICKNAMES,
        Sense.RANK: RANK_NAMES | NICKNAMES,
        Sense.CARD: CARD_NAMES | {"jkr": JOKER},
        Sense.SUIT: SUIT_NAMES | SUIT_MARKS,
        Sense.COLOUR: {"red": "HD", "black": "SC"},
        Sense.NUMBER: _NUMBERS,
    }
    for sense, words in values.items():
        # `a`, `as` and `?` are words first, and `t` for ten is too much like a slip.
        usable = (word for word in words if word not in ("a", "as", "?") and not re.fullmatch("t.?|t's", word))
        yield from ((word, (sense, words[word])) for word in usable)


MEANINGS = dict(_entries())

VERBS = frozenset(sense for sense in Sense if sense.value <= Sense.HOLDS.value)
