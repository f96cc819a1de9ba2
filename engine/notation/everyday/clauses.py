"""Clauses: each a verb with its cards, and where they came from or went."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from engine.cards import UNKNOWN, Card
from engine.notation.everyday.lexer import Token
from engine.notation.everyday.vocabulary import Sense
from engine.table.moves import Target

ACQUIRING = (Sense.DRAW, Sense.TAKE, Sense.GET)
POSSESSIVES = frozenset({"his", "her", "my", "their", "own"})
ENDS = (Sense.PAUSE, Sense.STOP, Sense.OPEN, Sense.CLOSE)
CARDISH = (
    Sense.CARD,
    Sense.RANK,
    Sense.RANKS,
    Sense.NUMBER,
    Sense.JOKERS,
    Sense.COLOUR,
    Sense.IT,
    Sense.THEM,
    Sense.WILD,
)


class Doubt(NamedTuple):
    token: Token
    message: str = ""


@dataclass(slots=True, eq=False)
class Mention:
    """A card as it is spoken of. A pronoun has no card yet, and `the four` may turn out to be one named earlier."""

    token: Token
    card: Card = UNKNOWN
    stands_for: Card | None = None
    is_called_wild: bool = False
    is_remark: bool = False  # `the 4 is the king` speaks of a card that has been named
    follows_with: bool = False
    may_be_count: bool = False  # `two hearts` may be two cards
    copies: int = 0  # of a suitless set, how many were counted

    @property
    def lacks_suit(self) -> bool:
        return self.token.sense is Sense.RANK and not self.card.known and bool(self.card.rank) and not self.copies


@dataclass(slots=True)
class Clause:
    """The words from a verb or a pause to the next one."""

    start: Token
    after: Sense = Sense.STOP  # what parted it from the clause before
    verb: Token | None = None
    cards: list[Mention] = field(default_factory=list)
    marks: set[Sense] = field(default_factory=set)  # its particles, and STOCK, PILE, WHOLE, TOP, SPREAD and the like
    count: Token | None = None
    suit: str = ""  # of `a run in hearts`
    target: Target | Literal["the same"] | None = None
    wants_wild: bool = False  # whether it speaks of a wild that is on the table
    is_hedged: bool = False
    follows_and: bool = False
    target_is_first: bool = False  # `hits the run with`
    verb_is_last: bool = False  # `6C discarded`

    @property
    def action(self) -> Sense | None:
        return self.verb.sense if self.verb else None

    @property
    def is_empty(self) -> bool:
        return not (self.verb or self.cards or self.marks or self.count or self.target or self.wants_wild)


class Cursor:
    """A place in a line's tokens, with the clauses read so far. What does not fit the grammar is noted as a doubt."""

    def __init__(self, tokens: list[Token], player: str) -> None:
        self.tokens, self.player, self.at = tokens, player, 0
        self.end = Token(Sense.STOP, "", tokens[-1].end, tokens[-1].end)
        self.clauses = [Clause(tokens[0])]
        self.doubts: list[Doubt] = []
        self.lone_suit = ""  # in `the spade queen`
        self.suitless: list[Mention] = []  # the 4 and 5, in `the 4 and 5 of diamonds`
        self.suit = ""  # in `a club run, 4 5 6`
        self.after_with = False

    @property
    def clause(self) -> Clause:
        return self.clauses[-1]

    def peek(self, ahead: int = 0) -> Token:
        return self.tokens[self.at + ahead] if 0 <= self.at + ahead < len(self.tokens) else self.end

    def sees(self, *senses: Sense, ahead: int = 0) -> bool:
        return self.peek(ahead).sense in senses

    def next(self) -> Token:
        self.at += 1
        return self.peek(-1)

    def skip(self, *senses: Sense) -> bool:
        if found := self.sees(*senses) and self.at < len(self.tokens):
            self.at += 1
        return found

    def doubt(self, token: Token, message: str = "") -> None:
        self.doubts.append(Doubt(token, message))

    def begin(self, after: Sense) -> None:
        if after is not Sense.PAUSE:
            self.suitless, self.suit = [], ""
        if self.clause.is_empty and not self.clause.is_hedged:
            after = Sense.STOP if Sense.STOP in (after, self.clauses.pop().after) else after
        self.clauses.append(Clause(self.peek(), after, follows_and=self.peek(-1).text in ("and", "&")))
        self.after_with = False

    def is_acquiring(self) -> bool:
        clause = self.clause
        if clause.action in ACQUIRING or clause.marks & {Sense.DEEP, Sense.DEEPEST, Sense.STOCK}:
            return True
        earlier = self.clauses[:-1]
        is_first = not any(other.cards or other.action not in (None, *ACQUIRING) for other in earlier)
        return not clause.verb and is_first and Sense.SPREAD not in clause.marks

    def new_spread(self) -> None:
        if self.clause.action in ACQUIRING or self.clause.target or (self.clause.cards and self._has_cards_to_come()):
            self.begin(Sense.STOP)
        if not self.clause.cards and not self.clause.verb:
            self.clause.after = Sense.STOP
        self.clause.marks.add(Sense.SPREAD)

    def _has_cards_to_come(self) -> bool:
        return self.sees(Sense.CARD, Sense.RANK) and Sense.IN not in self.clause.marks
