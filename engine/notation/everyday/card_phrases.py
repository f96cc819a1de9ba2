"""Cards as people speak of them: `8-9-10 of clubs`, `both black tens`, `a joker for the 6`."""

from __future__ import annotations

from dataclasses import replace

from engine.cards import ACE, JOKER, KING, MORE, SOME_WILD, SUIT_FACES, UNKNOWN, Card, card_of, card_with, one_of
from engine.notation.everyday.clauses import ACQUIRING, CARDISH, POSSESSIVES, Cursor, Mention
from engine.notation.everyday.lexer import Token
from engine.notation.everyday.vocabulary import Sense


class CardReader(Cursor):
    """Each method that returns a flag reads one kind of phrase, if that is what comes next."""

    def _mention(self, token: Token, card: Card, copies: int = 0) -> Mention:
        is_placed = self.clause.target and not self.clause.target_is_first
        has_its_card = is_placed or self.clause.action is Sense.DRAW or Sense.STOCK in self.clause.marks
        if has_its_card and self.clause.cards and not self.sees(Sense.OR, ahead=-2):  # 5d on dads fives 6c on zoes run
            self.begin(Sense.STOP)
        mention = Mention(token, card, None, "wild" in token.articles, follows_with=self.after_with, copies=copies)
        self.clause.cards.append(mention)
        return mention

    def read_cards(self) -> bool:
        token = self.peek()
        if self._counted() or self._set():
            return True
        if token.sense is Sense.SUIT:
            self._suit()
        elif self.sees(Sense.OF, Sense.IN) and self.sees(Sense.SUIT, ahead=1):
            self.next()
            self._suit()
        elif self.sees(Sense.CARD, Sense.RANK):
            self._one_card()
        elif self.skip(Sense.IT, Sense.THEM, Sense.MORE):
            self._mention(token, MORE if token.sense is Sense.MORE else UNKNOWN)
        elif self.skip(Sense.WILD):
            self._wild(token)
        elif self.skip(Sense.NATURAL):
            for mention in self.clause.cards[-1:]:
                mention.is_called_wild = True  # It is of the wild rank, or nobody would say this.
                mention.is_remark = token.text.startswith(("is", "being", "just"))
        elif token.sense is Sense.CARDS:
            self.next()
            if token.text != "cards" and not self.clause.cards and not token.articles & {"last", *POSSESSIVES}:
                self.clause.count = replace(token, sense=Sense.NUMBER, value=1)
        else:
            return False
        return True

    def _wild(self, token: Token) -> None:
        named = [mention for clause in self.clauses[-2:] for mention in clause.cards]
        is_card = ("a" in token.articles or "other" in token.articles) and not self.sees(Sense.AS, Sense.IS, ahead=-2)
        if is_card:
            self._mention(token, SOME_WILD)
        elif named and token.text != "wilds":
            named[-1].is_called_wild = True
            named[-1].is_remark |= self.sees(Sense.IS, ahead=-2) and self.peek(-2).text in ("is", "was")
        elif not named or not self.sees(Sense.AS, Sense.IS, ahead=-2):
            self.doubt(token)

    def _counted(self) -> bool:
        """Read `two jokers`, `3 cards`, or the `2` of `takes 2 from the pile`."""
        token, following = self.peek(), self.peek(1)
        if not token.count:
            return False
        if following.sense is Sense.JOKERS or following.text in ("wilds", "wild cards", "wildcards"):
            self.at += 2
            for _ in range(token.count):
                self._mention(following, JOKER if following.sense is Sense.JOKERS else SOME_WILD)
            return True
        is_plural = following.text.endswith("s") and not self.sees(*CARDISH, ahead=-1)
        if is_plural and (following.sense is Sense.SPREAD or following.text in ("melds", "layoffs")):
            if token.articles or self.clause.cards:
                return False
            self.next()  # two runs: ...
            return True
        is_code = following.sense is Sense.CARD and following.value.suit and not self.sees(Sense.OF, ahead=2)
        is_twice = not rank_in_plural(following, may_be_code=True) and not self.is_acquiring()
        if is_code and (token.text == "both" or (token.text in ("two", "pair of") and is_twice)):
            self.at += 2
            twin = replace(self._mention(following, following.value))
            self.clause.cards.append(twin)
            return True
        is_of_pile = following.sense in (
            Sense.FROM,
            Sense.OFF,
            Sense.DEEP,
            Sense.DEEPEST,
            Sense.PILE,
            Sense.DOWN,
            Sense.FOR,
        )
        is_depth = (is_of_pile and not token.articles) or self.sees(Sense.TOP, ahead=-1) or token.sense is Sense.NUMBER
        if following.sense in (Sense.CARDS, Sense.DEEP) or (
            is_depth and self.is_acquiring() and not self.clause.cards and following.sense not in (*CARDISH, Sense.OF)
        ):
            is_plain = following.sense in (Sense.CARDS, Sense.DEEP, Sense.PILE) or self.sees(Sense.TOP, ahead=-1)
            self.clause.count = replace(token, sense=Sense.NUMBER) if is_plain else token
            self.at += 1 + (following.sense is Sense.CARDS)
            return True
        return False

    def _set(self) -> bool:
        """Read `three jacks`, `both black tens`, or `the sixes of hearts, diamonds and clubs`."""
        start, first = self.at, self.peek()
        count = self.next().count if first.count else None
        colour = self.next().value if self.sees(Sense.COLOUR) else ""
        token = self.peek()
        is_word = count is not None and not first.text.isdigit()
        is_label = self.sees(Sense.OF, Sense.IN, Sense.SUIT, ahead=1) or (
            self.sees(Sense.OF, ahead=-1) and not self.sees(Sense.CARD, ahead=1) and not self.sees(Sense.WITH, ahead=1)
        )
        rank = rank_in_plural(token, may_be_code=is_word or bool(colour) or is_label)
        if is_word and token.sense is Sense.RANK and token.text.isdigit() and count == 2:  # two 7 of hearts
            rank = token.value
        if not rank and first.sense is Sense.RANK and self.peek(1 - (self.at - start)).sense is Sense.OF:
            self.at = start + 1
            if len(suits := self._suits()) > 2:  # the three of clubs, diamonds and hearts
                for suit in suits:
                    self._mention(first, card_of(first.value, suit))
                return True
        if not rank:
            self.at = start
            return False
        self.next()
        suits = self._suits() or list(colour if count in (2, None) else "")
        if not suits and self._is_spelled_out(rank, count):
            if self.clause.action not in ACQUIRING and not self.after_with:
                self.new_spread()
            return True
        if count and len(suits) == 1:
            suits *= count
        if (count and suits and count != len(suits)) or not (count or len(suits) > 1):
            self.doubt(token, f"it is not clear how many {token.text} there were, or of which suits")
        token = replace(token, sense=Sense.RANKS, articles=token.articles | first.articles)
        size = max(count or (0 if len(suits) > 1 else 3), len(suits))
        for suit in [*suits, *[""] * (size - len(suits))]:
            self._mention(token, card_of(rank, suit), 0 if suit else size)
        self.suitless = []
        return True

    def _suits(self) -> list[str]:
        """Read `of hearts and clubs`, or `(two hearts, a diamond and a club)`."""
        suits: list[str] = []
        while True:
            start, count = self.at, 1
            while self.skip(Sense.PAUSE, Sense.OPEN, Sense.OF, Sense.IN, Sense.IS, Sense.DASH, Sense.DOWN, Sense.WITH):
                pass
            if self.peek().count and self.sees(Sense.SUIT, ahead=1) and not self.peek().articles:
                is_count = self.peek().text in ("one", "two", "both") or (
                    self.peek().text == "2" and self.sees(Sense.OPEN, ahead=-1)
                )
                count = self.next().count or 1 if is_count else 1
            if not self.sees(Sense.SUIT) or self.sees(Sense.SPREAD, ahead=1):
                self.at = start
                return suits
            suits += [self.next().value] * count

    def _is_spelled_out(self, rank: int, count: int | None) -> bool:
        """Return whether `three queens` only announces the cards that follow it."""
        ahead = 0
        joining = (
            Sense.PAUSE,
            Sense.OPEN,
            Sense.DOWN,
            Sense.AS,
            Sense.FROM,
            Sense.OFF,
            Sense.PILE,
            *([] if count else [Sense.WITH]),
        )
        while self.sees(*joining, ahead=ahead):
            ahead += 1
        token = self.peek(ahead)
        is_of_rank = token.sense is Sense.CARD and token.value.rank == rank
        is_so = is_of_rank or (
            not count and (token.sense is Sense.IT or (token.sense is Sense.RANK and token.value == rank))
        )
        if is_so and self.clause.action not in ACQUIRING:
            self.at += ahead
        return is_so

    def _one_card(self) -> None:
        token = self.next()
        card = token.value if token.sense is Sense.CARD else card_of(token.value, self.lone_suit or self.suit)
        self.lone_suit = ""
        is_listed = self.sees(Sense.RANK, Sense.DASH, ahead=-2)
        if card.suit and token.sense is Sense.CARD and is_listed:  # 5-6-7♠
            self._give_suit(card.suit, card.rank)
        elif card.suit:
            self.suitless = []
        mention = self._mention(token, card)
        if mention.lacks_suit:
            self.suitless.append(mention)
        self._range(mention)
        if self.sees(Sense.OR) and self.sees(Sense.CARD, Sense.RANK, ahead=1):
            self._alternative(mention)

    def _range(self, first: Mention) -> None:
        """Fill in `5 through 8`, or `8-10`. In `8-9-10` the dashes only join."""
        joint, last = self.peek(), self.peek(1)
        if joint.sense not in (Sense.DASH, Sense.THROUGH, Sense.TO) or last.sense not in (Sense.CARD, Sense.RANK):
            return
        is_dash = joint.sense is Sense.DASH
        if not is_dash and self.clause.action in (*ACQUIRING, Sense.ADD):
            return
        self.next()
        low, high = first.card.rank, last.value.rank if last.sense is Sense.CARD else last.value
        high = KING + 1 if high == ACE else high
        is_list = is_dash and (self.sees(Sense.DASH, ahead=1) or self.sees(Sense.DASH, ahead=-3))
        if is_list or JOKER in (first.card, last.value):
            return
        if high <= low and not is_dash:
            self.doubt(joint, "a run is read from its low end, as in 5 to 8 of hearts")
        for rank in range(low + 1, high):
            mention = self._mention(replace(first.token, sense=Sense.RANK), card_of(rank, first.card.suit))
            self.suitless += [mention] if mention.lacks_suit else []
        if last.sense is Sense.CARD and last.value.suit:
            self._give_suit(last.value.suit, last.value.rank)

    def _alternative(self, mention: Mention) -> None:
        joint = self.next()
        self._one_card()
        if self.sees(Sense.OF) and self.sees(Sense.SUIT, ahead=1):
            self.next()
            self._suit()
        self._either(mention, self.clause.cards.pop().card, joint)

    def _either(self, mention: Mention, other: Card, joint: Token) -> None:
        if card := one_of([mention.card, other]):
            mention.card, mention.token = card, replace(mention.token, sense=Sense.CARD)
            self.suitless = []
        else:
            self.doubt(joint, "that is too many cards for one to be; write ? instead")

    def _give_suit(self, suit: str, but_rank: int = 0) -> None:
        for mention in self.suitless:
            is_apart = mention is not self.suitless[-1] and _is_apart(mention, self.suitless[-1])
            if not is_apart and mention.card.rank != but_rank:
                mention.card = card_of(mention.card.rank, suit)
        self.suitless = []

    def _suit(self) -> None:
        token = self.next()
        if self.suitless:
            last = self.suitless[-1]
            if last.token.count and self.peek(-2) is last.token and len(self.suitless) == 1:
                self.clause.marks.add(Sense.NUMBER)
                last.may_be_count = not last.token.articles and token.text.endswith("s") and len(token.text) > 1
            self._give_suit(token.value)
            if self.sees(Sense.OR) and self.sees(Sense.SUIT, ahead=1):
                self._either(last, card_of(last.card.rank, self.peek(1).value), self.next())
                self.next()
            elif self.sees(Sense.OR) and self.sees(Sense.CARD, Sense.RANK, ahead=1):
                self._alternative(last)
        elif self.sees(Sense.RANK) and not self.sees(Sense.RANK, Sense.DASH, Sense.THROUGH, ahead=1):
            self.lone_suit = token.value
        elif self.sees(Sense.SPREAD, Sense.RANK) or self.sees(Sense.SPREAD, ahead=-3):
            self.suit = self.clause.suit = token.value
        elif "a" in token.articles:
            self._mention(replace(token, sense=Sense.CARD), card_with(SUIT_FACES[token.value]))
        else:
            self.doubt(token, f"it is not clear which cards are {token.text}")

    def read_stand_in(self) -> bool:
        """Read what a wild stands for: `as the queen`, `for the 6`, `(10D)`, `is the king`."""
        joint, start = self.peek(), self.at
        clause = self.clauses[-2] if self.clause.is_empty and self.clauses[1:] else self.clause
        named = clause.cards
        if self._sums_up(named):
            return True
        if joint.sense not in (Sense.AS, Sense.FOR, Sense.IS, Sense.OPEN) or not named or clause.wants_wild:
            return False
        is_new_sentence = joint.text.startswith("it") and clause is not self.clause and self.clause.after is Sense.STOP
        if clause.action in ACQUIRING or Sense.PILE in clause.marks or is_new_sentence:
            return False
        self.next()
        if self.sees(Sense.SPREAD) and joint.sense is not Sense.OPEN:  # as a set of fours
            clause.marks.add(self.next().sense)
            if not self.skip(Sense.OF):
                return True
        if self.peek().count and self.sees(Sense.RANKS, ahead=1) and joint.sense is Sense.AS:  # as three sixes
            self.next()
        token = self.next()
        if rank := rank_in_plural(token, may_be_code=joint.text == "as" and token.text[:1] in _codes(named)):
            if joint.sense is Sense.OPEN:
                self.at = start
                return False
            for mention in named:
                mention.stands_for = card_of(rank) if mention.card.rank != rank else None
            return True
        if token.sense not in (Sense.CARD, Sense.RANK) or token.value is JOKER or self.sees(Sense.RANKS):
            self.at = start
            return False
        part = token.value if token.sense is Sense.CARD else card_of(token.value)
        if token.sense is Sense.RANK and self.sees(Sense.SUIT, ahead=int(self.sees(Sense.OF))):
            self.skip(Sense.OF)
            part = card_of(token.value, self.next().value)
        if joint.sense is Sense.OPEN and not self.skip(Sense.CLOSE):
            self.at = start
            return False
        mention = named[-1]
        if mention.copies:
            self.doubt(joint)
        if joint.text.endswith(("really", "actually")):  # the 7 is really the 5 of hearts
            mention.card, part = part, mention.card
        mention.stands_for, mention.is_remark = part if part.rank else None, joint.sense is Sense.IS
        self.suitless = [mention for mention in self.suitless if mention is not named[-1]]
        return True

    def _sums_up(self, named: list[Mention]) -> bool:
        """Read `for three jacks` or `to make three jacks`, after just so many cards."""
        ahead = 1 if self.sees(Sense.FOR) else 2 if self.sees(Sense.TO) and self.peek(1).text == "make" else 0
        rank = rank_in_plural(self.peek(ahead + 1), may_be_code=True)
        is_theirs = rank and any(mention.card.rank == rank for mention in named)
        if not (ahead and self.peek(ahead).count == len(named) > 2 and is_theirs):
            return False
        self.at += ahead + 2
        self.clause.marks.add(Sense.SPREAD)
        return True


def _codes(mentions: list[Mention]) -> list[str]:
    """Return how the ranks of a set's cards begin, so that `as Qs` can be told from the queen of spades."""
    ranks = [mention.card.code[0].lower() for mention in mentions if mention.card.suit]
    return ranks if len(set(ranks)) == 1 and len(mentions) > 2 else []


def _is_apart(earlier: Mention, last: Mention) -> bool:
    """Return whether a card does not share the suit of the last: the king, in `a king and the 5 of hearts`."""
    return earlier.card.rank == last.card.rank or ("a" in earlier.token.articles and bool(last.token.articles))


def rank_in_plural(token: Token, *, may_be_code: bool) -> int:
    """Return the rank of `fives`, or 0. `5s` is the five of spades, unless its place shows that it is not."""
    if token.sense is Sense.RANKS:
        return int(token.value)
    is_code = token.sense is Sense.CARD and token.text.endswith("s") and token.text[0] != "s"
    return int(token.value.rank) if is_code and may_be_code else 0
