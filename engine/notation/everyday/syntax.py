"""Reads tokens into clauses. It goes on past a doubt, so that there is always a best guess."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

from engine.cards import JOKER, SUIT_FACES, card_of, card_with
from engine.notation.everyday.card_phrases import CardReader, rank_in_plural
from engine.notation.everyday.clauses import ACQUIRING, CARDISH, ENDS, POSSESSIVES, Clause, Doubt
from engine.notation.everyday.lexer import Token
from engine.notation.everyday.vocabulary import VERBS, Sense
from engine.table.moves import Described, Target

_LAST_WORDS = (Sense.OUT, Sense.FLOAT)
_KINDS: dict[str, Literal["set", "run"]] = {"run": "run", "sequence": "run", "set": "set", "book": "set"}


def clauses_in(tokens: list[Token], player: str) -> tuple[list[Clause], list[Doubt]]:
    reader = _ClauseReader(tokens, player)
    while reader.at < len(tokens):
        reader.read_phrase()
    return [clause for clause in reader.clauses if not clause.is_empty and not clause.is_hedged], reader.doubts


class _ClauseReader(CardReader):
    def read_phrase(self) -> None:
        if not (self._place() or self._spread_named() or self.read_stand_in() or self.read_cards() or self._verb()):
            self._small_word(self.next())

    # Verbs and small words.

    def _verb(self) -> bool:
        token, clause = self.peek(), self.clause
        if token.sense not in VERBS:
            return False
        self.next()
        if self._is_passed_over(token):
            return True
        if token.sense is Sense.DEALT and not self.sees(*CARDISH):
            token = replace(token, sense=Sense.DEALS)
        is_way_out = token.sense is Sense.OUT and len(clause.cards) == 1 and not (clause.marks or clause.target)
        if clause.verb or (clause.cards and self._has_object()) or (token.sense in _LAST_WORDS and not is_way_out):
            self.begin(Sense.STOP)
        elif not clause.cards:
            self.suit = ""
        elif token.text == "out":  # `the 3S out` may only mean that it was thrown
            self.doubt(token)
            token = replace(token, sense=Sense.DISCARD)
        self.suitless = []
        self.clause.verb, self.clause.verb_is_last = token, bool(self.clause.cards)
        if token.sense is Sense.OUT and self.sees(Sense.ON, Sense.WITH) and self.sees(*CARDISH, ahead=1):
            self.next()
        return True

    def _is_passed_over(self, verb: Token) -> bool:
        """Return whether a verb only adds to the clause that it is in: `threw it out`, `the 5 he drew`."""
        clause = self.clause
        if verb.text == "out":
            return clause.verb is not None
        if verb.text == "discard" and clause.action in ACQUIRING and clause.cards and not self._has_object():
            clause.marks |= {Sense.PILE, Sense.FROM}
            return True
        is_named = (
            self.sees(Sense.RANK, Sense.CARD, Sense.SUIT, ahead=-2) and "the" in clause.cards[-1].token.articles
            if clause.cards
            else False
        )
        has_drawn = any(other.action is Sense.DRAW for other in self.clauses[:-1])
        return verb.text == "drew" and is_named and has_drawn and not self._has_object()

    def _has_object(self) -> bool:
        """Return whether the verb just read has cards of its own, and so is not the end of `6C discarded`."""
        ahead = 1 if self.sees(Sense.DOWN, Sense.OFF, Sense.UP, Sense.BACK) else 0
        return self.sees(*CARDISH, ahead=ahead)

    def _small_word(self, token: Token) -> None:
        sense, clause = token.sense, self.clause
        if sense in ENDS:
            self.begin(Sense.STOP if sense is Sense.STOP else Sense.PAUSE)
        elif sense is Sense.WITH:
            if token.text in ("plus", "+") and len(clause.cards) > 2:
                self.begin(Sense.PAUSE)
            self.suitless, self.after_with = [], True
        elif sense is Sense.SPREAD:
            self.new_spread()
        elif sense in (Sense.DOWN, Sense.UP, Sense.OFF, Sense.BACK, Sense.WHOLE, Sense.TOP, Sense.DEEP, Sense.DEEPEST):
            clause.marks.add(sense)
            if sense is Sense.WHOLE and token.text != "whole" and token.text != "entire":
                clause.marks.add(Sense.PILE)
        elif sense is Sense.ABOVE and all(other.action in (None, *ACQUIRING) for other in self.clauses):
            clause.marks.add(sense)
        elif sense in (Sense.TO, Sense.THROUGH, Sense.FOR, Sense.FROM) and self.is_acquiring() and self.sees(*CARDISH):
            if clause.cards:
                self.doubt(token)
                self.begin(Sense.STOP)
            else:
                clause.marks.add(Sense.DEEPEST)
        elif sense is Sense.NAME:
            self._named(token)
        elif sense is Sense.HEDGE:
            self._hedge(token)
        elif not self._means_nothing(token):
            self.doubt(token, f"'{token.text}' is not a word of the table" if sense is Sense.UNKNOWN else "")

    def _means_nothing(self, token: Token) -> bool:
        before, sense = self.peek(-2), token.sense
        if sense is Sense.TO:
            return self.sees(Sense.OUT, Sense.DISCARD, Sense.MELD, Sense.FLOAT)
        if sense in (Sense.OF, Sense.FROM):  # a run from the five, a book out of both aces
            return before.sense in (Sense.SPREAD, Sense.RANKS)
        if (
            sense in (Sense.IN, Sense.FOR)
            and self.sees(Sense.SPREAD, Sense.RANK, Sense.CARD)
            and not self.is_acquiring()
        ):
            is_within = sense is Sense.IN and bool(self.clause.cards and self.clause.cards[-1].stands_for)
            self.clause.marks |= {Sense.IN} if is_within else set()  # as the 8 in 7-8-9
            return is_within or (self.sees(Sense.SPREAD) and "a" in self.peek().articles)
        if sense is Sense.IS and (self._is_ongoing() or self._names_card_drawn()):
            return True
        if sense in (Sense.IS, Sense.AS):
            return self.sees(Sense.WILD) or (self.is_acquiring() and before.sense in (Sense.DEEPEST, Sense.CARDS))
        if sense is Sense.OWNER:  # Jack's out
            return token.value == self.player and (self.sees(Sense.OUT, Sense.FLOAT) or self._is_ongoing())
        return sense is Sense.IN and self.clause.action in (Sense.SWAP, Sense.TAKE) and self.sees(*ENDS, Sense.FOR)

    def _is_ongoing(self, ahead: int = 0) -> bool:
        """Return whether the `drawing` of `she is drawing` comes next."""
        return self.sees(*VERBS, ahead=ahead) and self.peek(ahead).text.split()[0].endswith("ing")

    def _names_card_drawn(self) -> bool:
        """Return whether the card of `draws, and it's the 2 of clubs` comes next."""
        is_drawing = all(clause.action in (None, *ACQUIRING) and not clause.cards for clause in self.clauses)
        return is_drawing and self.sees(Sense.CARD, Sense.RANK)

    def _named(self, token: Token) -> None:
        before = self.peek(-2)
        is_after_take = before.sense in (Sense.CARD, Sense.SUIT) and self.is_acquiring()
        if token.value == self.player:
            return
        if is_after_take and self.sees(Sense.THROW, Sense.DISCARD) and self.sees(*ENDS, ahead=1):  # the 7D Mom threw
            self.next()
            self.clause.marks |= {Sense.PILE, Sense.FROM}
        else:
            self._hedge(token, f"this line is for what {self.player or 'someone'} did, and it speaks of {token.value}")

    def _hedge(self, token: Token, message: str = "") -> None:
        """The rest of the clause may not have happened, so it is left out of the guess."""
        if (
            token.text.startswith(("kep", "keep"))
            and self.peek().value is JOKER
            and any(c.wants_wild for c in self.clauses)
        ):
            self.next()
            return
        self.doubt(token, message or f"'{token.text}' leaves it in doubt what was done")
        if self.clause.cards:
            self.begin(Sense.STOP)
        self.clause.is_hedged = True
        has_verb = False
        while self.at < len(self.tokens) and not self.sees(Sense.PAUSE, Sense.STOP):
            if self.sees(*VERBS) and has_verb:
                break
            has_verb = self.next().sense in (*VERBS, *CARDISH) or has_verb
        self.begin(Sense.STOP)

    # Places.

    def _place(self) -> bool:
        """Read `from the deck`, `on the pile` or `the discard`."""
        ahead = int(self.sees(Sense.FROM, Sense.OFF, Sense.ON, Sense.TO, Sense.IN, Sense.DEEPEST, Sense.OWNER))
        if self.sees(Sense.TOP, ahead=ahead) and self.sees(Sense.OF, ahead=ahead + 1):
            ahead += 2
        if not self.sees(Sense.STOCK, Sense.PILE, ahead=ahead):
            return False
        first, place = self.peek(), self.peek(ahead)
        self.at += ahead + 1
        is_bare = ahead == 0 and not place.articles
        if is_bare and self.clause.cards and self.clause.action not in ACQUIRING:
            self.doubt(place)
        self.clause.marks.add(place.sense)
        if first.sense in (Sense.ON, Sense.TO, Sense.DEEPEST):
            self.clause.marks.add(Sense.TO)
        if place.text != "pile" or (ahead and first.sense is not Sense.OWNER):
            self.clause.marks.add(Sense.FROM)
        return True

    def _spread_named(self) -> bool:
        """Read `on Gran's club run`, `to it`, `on spread 2`, or a wild that lies on the table."""
        start, clause = self.at, self.clause
        before = (
            self.next()
            if self.sees(Sense.ON, Sense.TO, Sense.IN, Sense.WITH, Sense.FROM, Sense.OFF, Sense.FOR)
            else None
        )
        is_their_card = not before and self.sees(Sense.OWNER) and self._is_one_natural_card(ahead=1)
        if is_their_card and clause.action in ACQUIRING and not clause.cards:  # takes Earl's deuce
            clause.marks |= {Sense.PILE, Sense.FROM}
            return bool(self.next())
        if is_their_card and clause.action in (Sense.PLAY, Sense.PUT, Sense.MELD):
            self.doubt(self.peek(), "it is not clear whether this is the card played, or where it went")
        owner = self.next().value if self.sees(Sense.OWNER) and not self._owner_is_subject(before) else ""
        way = before.sense if before else None
        is_wild = (
            self.peek().value is JOKER or self.sees(Sense.JOKERS) or (self.sees(Sense.WILD) and way is not Sense.FOR)
        )
        is_wild = is_wild or (self.sees(Sense.WILD) and clause.action is Sense.SWAP)
        if is_wild and self.sees(Sense.SPREAD, ahead=1):  # Ellie's joker run
            is_wild = not self.next()
        if is_wild and (owner or (way is Sense.FOR and not self.is_acquiring()) or self._is_swapping(way)):
            self.next()
            clause.wants_wild = True
            clause.target = Described(owner) if owner else clause.target
            return True
        target = self._description(owner, way) if owner or self._may_name_spread(way) else None
        if target is None:
            self.at = start
            return False
        if clause.target and not clause.wants_wild:
            self.doubt(self.peek(-1))
        if self.is_acquiring() and (clause.verb or clause.marks) and not clause.wants_wild:
            self.begin(Sense.STOP)
        self.clause.target, self.clause.target_is_first, self.suitless = target, not self.clause.cards, []
        return True

    def _is_one_natural_card(self, ahead: int) -> bool:
        is_card = self.sees(Sense.CARD, Sense.RANK, ahead=ahead) and self.peek(ahead).value is not JOKER
        return is_card and not self.sees(Sense.RANK, Sense.RANKS, Sense.DASH, ahead=ahead + 1)

    def _owner_is_subject(self, before: Token | None) -> bool:
        """Return whether `Pop's` is short for `Pop is`."""
        return self.sees(Sense.OUT, Sense.FLOAT, ahead=1) or (not before and self._is_ongoing(ahead=1))

    def _is_swapping(self, way: Sense | None) -> bool:
        is_lifted = self.sees(Sense.IN, Sense.FROM, Sense.OFF, ahead=1) and self.sees(Sense.OWNER, ahead=2)
        return self.clause.action is Sense.SWAP or (way is None and is_lifted and self.clause.action in ACQUIRING)

    def _may_name_spread(self, way: Sense | None) -> bool:
        token = self.peek()
        if "a" in token.articles or "new" in token.articles or way is Sense.FOR:
            return False
        if way is None:  # hits his eights with, adds the ace there
            is_hit = self.clause.action is Sense.ADD and not self.clause.cards
            with_ahead = self.sees(Sense.WITH, ahead=1) or (self.sees(Sense.SUIT) and self.sees(Sense.WITH, ahead=2))
            return (is_hit and with_ahead and not self.sees(Sense.CARD)) or token.sense is Sense.THERE
        if way is Sense.WITH:
            return "own" in token.articles
        if way in (Sense.FROM, Sense.OFF):
            return self.clause.wants_wild
        if way is Sense.IN:
            return bool(token.articles) and (self.clause.wants_wild or not self.sees(Sense.CARD, Sense.RANK))
        is_card = self.sees(Sense.CARD, Sense.RANK) and not token.articles & POSSESSIVES
        return not is_card or way is Sense.ON or self.clause.action is Sense.ADD

    def _description(self, owner: str, way: Sense | None) -> Target | Literal["the same"] | None:
        token = self.peek()
        owner = owner or (self.player if token.articles & {"own", "my"} else "")
        is_owned = bool(owner or token.articles & POSSESSIVES)
        if self.skip(Sense.IT, Sense.THEM, Sense.THERE):
            return "the same"
        if is_owned and token.count and self.sees(Sense.RANKS, ahead=1):  # Ellie's three aces
            self.next()
            token = self.peek()
        if token.text == "spread" and self.peek(1).text.isdigit():
            self.at += 2
            return int(self.peek(-1).text)
        if rank := rank_in_plural(token, may_be_code=is_owned or "the" in token.articles):
            self.next()
            return Described(owner, "set", card_of(rank))
        if self.skip(Sense.SUIT):
            self.skip(Sense.SPREAD)
            return Described(owner, "run", card_with(SUIT_FACES[token.value]))
        if self.skip(Sense.SPREAD):
            if self.sees(Sense.OF, Sense.IN) and self.sees(Sense.SUIT, Sense.RANKS, Sense.CARD, ahead=1):
                self.next()
                return self._description(owner, way)
            return Described(owner, _KINDS.get(token.text, ""))
        if self.sees(Sense.CARD, Sense.RANK):
            return self._spread_by_cards(owner, is_owned)
        return Described(owner) if owner and way else None

    def _spread_by_cards(self, owner: str, is_owned: bool) -> Target:
        """Read `Pop's 5-6-7 of spades`, or the `4H` of `on 4H`."""
        first, cards = self.peek(), 0
        while self.sees(Sense.RANK) or (self.sees(Sense.CARD) and (not cards or self.sees(Sense.DASH, ahead=-1))):
            self.next()
            cards += 1
            self.skip(Sense.DASH)
            if (
                is_owned
                and self.peek().text == ","
                and self.sees(Sense.RANK, ahead=1)
                and self.sees(Sense.RANK, ahead=-1)
            ):
                self.at += self.peek(1).value == self.peek(-1).value + 1
        card = first.value if first.sense is Sense.CARD else card_of(first.value)
        if self.sees(Sense.SUIT, ahead=int(self.sees(Sense.OF))) and card.rank:
            self.skip(Sense.OF)
            card = card_of(card.rank, self.next().value)
        elif cards == 1 and first.text.isdigit() and not first.articles and not is_owned:
            self.doubt(first, f"'on {first.text}' could mean a spread's number or a card")
        self.skip(Sense.SPREAD)
        return Described(owner, "run") if owner and cards > 1 else card
