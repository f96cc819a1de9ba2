"""Plays that were only heard. Any legal play may be missing between two of them, so little is certain, but this is:

one rank is wild for the whole hand, what goes on the table stays there, a floater stays one, and going out is the end.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from engine.cards import DECK, JOKER, MORE, SOME_WILD, UNKNOWN, Card, card_of, show_cards, spell_card
from engine.checker.facts import Facts, Passage, Said
from engine.checker.findings import Broken, Failure
from engine.notation.lines import layout_of
from engine.notation.statements import Held, Line, Out, PileSeen, SpreadSeen, Turn
from engine.notation.text import fold
from engine.problems import Code, Illegal, Problem
from engine.table.holding import pair_up
from engine.table.moves import Call, Described, Discard, Draw, EndTurn, Lay, Meld, Move, Named, Swap, Take, Target
from engine.table.pack import Pack
from engine.table.play import FLOATER_DRAWS, NO_CALLS, NOBODY_FLOATS, ONLY_THE_TOP, WILDS_STAY
from engine.table.position import Phase, Position
from engine.table.scoring import table_values
from engine.table.spreads import NOT_WILD, SMALLEST_SPREAD, Played, could_stand_for, readings, why_no_spread
from engine.table.whereabouts import more_than_there_are, too_many
from engine.wording import counted, listed


class _Tabled(NamedTuple):
    """Cards that went on the table together. With no `seat`, nobody knows whose they are."""

    seat: int | None
    cards: tuple[Named, ...]
    is_spread: bool = False


class Fragments:
    """Takes in a hand's play a passage at a time, and raises `Broken` at what cannot have happened."""

    def __init__(self, facts: Facts, packs: Sequence[Pack]) -> None:
        self.facts, self.rules = facts, packs[0].rules
        self.packs = list(packs)  # one for each rank that could still be the wild
        self.notes: list[Problem] = []
        self.out: Said[int | None] | None = None
        self.floaters: set[int] = set()
        self._tabled: list[_Tabled] = []
        self._numbered: Sequence[tuple[Card, ...]] = ()  # the cards of those spreads whose numbers are known
        self._ended: Said[str] | None = None
        self._may_finish: int | None = None  # someone who has called out, and may still be putting cards down
        self._wilds_stay = self.rules.swap == "no"
        self._line, self._action = facts.heading, 0
        self._narrowed_on = 0
        self._has_turns = False

    def hear_table(self, passage: Passage) -> None:
        """Take in the spreads that a `Resume` states, which have to include all that was played before."""
        before, self._tabled = self._tabled, []
        for line in passage.stated:
            self._line, self._action = line, 0
            if isinstance(line.says, SpreadSeen):
                parts = [_Tabled(self.facts.seats.index(player), cards) for player, cards in line.says.parts]
                cards = tuple(named for part in parts for named in part.cards)
                self._check_spread(cards)
                self._check_copies(named.card for named in cards)
                self._tabled += parts
        stated, self._tabled = self._tabled, before
        for seat in range(len(self.facts.seats)):
            seen = [named.card for part in stated if part.seat == seat for named in part.cards]
            if missing := self.missing_from(seat, seen):
                if len(passage.hands) < len(self.facts.seats):
                    return
                message = f"{self.facts.seats[seat]} had played {missing}, and no 'Spread:' line below has that"
                raise Broken(Failure(passage.start, Illegal(Code.WRONG_COUNT, message)))
        self._tabled = stated

    def hear(self, passage: Passage) -> None:
        for line in passage.lines:
            self._line, self._action = line, 0
            match line.says:
                case Turn(player, moves):
                    self._has_turns = True
                    for self._action, move in enumerate(moves):
                        self._move(self.facts.seats.index(player) if player else None, move)
                case Held(player, cards):
                    self._holds(self.facts.seats.index(player), cards)
                case PileSeen(cards):
                    self._check_copies(cards)
                # An `Out:` above all the turns is a result written first. `Dad: out` is something that happened.
                case Out(player) if player is not None and (self._has_turns or fold(layout_of(line.text).key) != "out"):
                    if not self._ended:
                        self._ended = Said(line, player)
                        self._may_finish = self.facts.seats.index(player) if player else None

    def take_in(self, end: Position, line: Line) -> None:
        """Learn what a replayed passage has shown, whether or not its lines said so."""
        self._numbered = [tuple(played.card for played in spread.cards) for spread in end.spreads]
        if end.out is not None:
            self._line = line
            self._go_out(end.out)
        elif self.rules.going_out == "discard":
            is_between_turns = end.phase is Phase.DRAW
            empty = (seat for seat, hand in enumerate(end.hands) if not hand.size)
            self.floaters |= {seat for seat in empty if is_between_turns or seat != end.seat}

    def _refuse(self, code: Code, message: str, card: Card | None = None, *, excusable: bool = True) -> None:
        illegal = Illegal(code, message, card, excusable=excusable)
        if not (excusable and self._line.sic):
            raise Broken(Failure(self._line, illegal, self._action if isinstance(self._line.says, Turn) else None))
        self.notes.append(illegal.at(self._line.number, "note"))

    def _move(self, seat: int | None, move: Move) -> None:
        who = "someone" if seat is None else self.facts.seats[seat]
        if self._ended and not self._is_finishing(seat, move):
            message = f"the hand is over: {self._ended.value or 'someone'} has gone out"
            self._refuse(Code.HAND_OVER, message, excusable=False)
        if seat in self.floaters:
            self._check_floater(seat, move)
        match move:
            case Draw(card) | Discard(card):
                self._check_copies([card])
            case Take(cards, count):
                if self.rules.deep_take == "never" and (len(cards) or count) > 1:
                    self._refuse(Code.NOT_IN_PILE, ONLY_THE_TOP)
                self._check_copies(cards or [UNKNOWN] * min(count, self.packs[0].size + 1))
            case Meld(cards):
                self._check_spread(cards)
                self._put_down(_Tabled(seat, cards, is_spread=True))
            case Lay(cards, on):
                if type(move) is Call and self.rules.call_rummy == "no":
                    self._refuse(Code.BAD_TURN, NO_CALLS)
                for named in cards:
                    self._check_fit(named, on)
                self._put_down(_Tabled(seat, cards))
            case Swap(card):
                if self.rules.swap == "no":
                    self._refuse(Code.BAD_SWAP, WILDS_STAY, card)
                self._wilds_stay = False
                self._put_down(_Tabled(None, (Named(card),)))
            case EndTurn("float") if self.rules.going_out == "either":
                self._refuse(Code.BAD_TURN, NOBODY_FLOATS.format(who), excusable=False)
            case EndTurn("float") if seat is not None:
                self.floaters.add(seat)
        if move == EndTurn("out") or (isinstance(move, Discard) and seat in self.floaters):
            self._go_out(seat)

    def _is_finishing(self, seat: int | None, move: Move) -> bool:
        """Return whether a move can be part of the turn in which someone has gone out."""
        assert self._ended
        is_theirs = seat is None or self._ended.value in ("", self.facts.seats[seat])
        is_called = self._ended.line.says == Out(self._ended.value) and (self._may_finish is not None or seat is None)
        return is_theirs and (move == EndTurn("out") or (is_called and isinstance(move, Meld | Lay | Swap | Discard)))

    def _go_out(self, seat: int | None) -> None:
        self._ended, self._may_finish = Said(self._line, "" if seat is None else self.facts.seats[seat]), None
        if seat is not None:
            self.out = self.out or Said(self._line, seat)

    def _check_floater(self, seat: int, move: Move) -> None:
        player = self.facts.seats[seat]
        if isinstance(move, Take):
            self._refuse(Code.FLOATER_MUST_DRAW, FLOATER_DRAWS.format(player))
            self.floaters.remove(seat)
        elif isinstance(move, Meld):
            self._refuse(Code.NOT_HELD, f"{player} is floating, so has no cards for a new spread")
            self.floaters.remove(seat)

    def _holds(self, seat: int, cards: tuple[Card, ...]) -> None:
        shown, player = [card for card in cards if card is not MORE], self.facts.seats[seat]
        self._check_copies(shown)
        has_gone_out = self._ended and self._ended.value == player and self._may_finish is None
        if shown and has_gone_out:
            self._refuse(Code.WRONG_COUNT, f"{player} has gone out, so holds no cards")
        elif len(shown) > 1 and seat in self.floaters:
            self._refuse(Code.WRONG_COUNT, f"{player} is floating, so cannot hold {counted(len(shown), 'card')}")
            self.floaters.remove(seat)
        elif not cards and self.rules.going_out == "discard":
            self.floaters.add(seat)
        elif not cards and not self._ended:
            self._go_out(seat)

    def _narrow(
        self, allows: Callable[[Pack], object], code: Code, why: Callable[[Pack], str], card: Card | None
    ) -> None:
        """Keep those wild ranks that allow something, unless the table let it stand whatever was wild."""
        packs = [pack for pack in self.packs if allows(pack)]
        if not packs:
            ranks = [card_of(pack.wild_rank).code[:-1] for pack in self.packs if pack.wild_rank]
            since = f"; by line {self._narrowed_on} the wild rank is {listed(ranks, 'or')}" if ranks else ""
            self._refuse(code, why(self.packs[0]) + (since if self._narrowed_on else ""), card)
        elif len(packs) < len(self.packs) and not self._line.sic:
            self.packs, self._narrowed_on = packs, self._line.number

    def _check_spread(self, cards: tuple[Named, ...]) -> None:
        def is_spread(pack: Pack) -> bool:
            definite = _definite(pack, cards)
            # Nobody at the table says what a spread of nothing but wilds stands for.
            is_all_wild = all(pack.could_be_wild(card) and not part for card, part in definite)
            return bool(readings(pack, definite, 0)) or (
                is_all_wild and len(cards) >= SMALLEST_SPREAD and not self.rules.naturals
            )

        shown = show_cards(named.card for named in cards)
        self._narrow(
            is_spread, Code.BAD_SPREAD, lambda pack: f"{shown} is not a spread: {why_no_spread(pack, cards)}", None
        )

    def _check_fit(self, named: Named, on: Target | None) -> None:
        """Other cards may have joined a spread unheard, so a card only has to be of its rank or of its suit."""

        def fits(pack: Pack) -> bool:
            faces = could_stand_for(pack, *_definite(pack, (named,)))
            if isinstance(on, Described):
                return bool(faces & on.part.faces)
            beside = (
                (on,) if isinstance(on, Card) else self._numbered[on - 1] if on and on <= len(self._numbered) else ()
            )
            plain = [card for card in beside if card.known and not pack.could_be_wild(card)]
            return any(
                faces & face.faces
                and (all(c.rank == face.rank for c in plain) or all(c.suit == face.suit for c in plain))
                for face in DECK
            )

        def why(pack: Pack) -> str:
            if not could_stand_for(pack, named):
                return NOT_WILD.format(named.card)
            where = f"spread {on}" if isinstance(on, int) else f"a spread with the {on}" if isinstance(on, Card) else on
            return f"the {named.card} does not fit on {where}"

        self._narrow(fits, Code.NO_FIT, why, named.card)

    def _put_down(self, tabled: _Tabled) -> None:
        self._check_copies(named.card for named in tabled.cards)
        self._tabled.append(tabled)

    def _lasting(self, pack: Pack, seat: int | None = None) -> list[Card]:
        """Return the cards that are still on the table for certain: one player's, or everyone's."""
        parts = (part for part in self._tabled if seat is None or part.seat == seat)
        cards = (pack.definite(named.card) for part in parts for named in part.cards)
        return [card for card in cards if self._wilds_stay or not pack.could_be_wild(card)]

    def _check_copies(self, shown: Iterable[Card]) -> None:
        """Check that the pack has these cards, as well as those on the table."""
        cards = list(shown)
        named = [*(named.card for part in self._tabled for named in part.cards), *cards]
        if _has_all(self.packs[0], named) and SOME_WILD not in named:
            return
        packs = [pack for pack in self.packs if _has_all(pack, [*self._lasting(pack), *map(pack.definite, cards)])]
        if not packs:
            pack, action = self.packs[0], self._action if isinstance(self._line.says, Turn) else None
            raise Broken(Failure(self._line, _shortage(pack, self._lasting(pack), cards), action))
        self.packs = packs

    # What the count at the end has to agree with.

    def check_caught(self, caught: Iterable[Said[Card]]) -> None:
        cards: list[Card] = []
        for self._line, card in caught:
            cards.append(card)
            self._check_copies(cards)

    def missing_from(self, seat: int, cards: Sequence[Card]) -> str:
        """Return what a player was heard to play, if it cannot all be among these cards."""

        def has_all(pack: Pack) -> bool:
            heard = self._lasting(pack, seat)
            wants = [sum(1 << at for at, card in enumerate(cards) if card.could_be(each)) for each in heard]
            return pair_up(wants) is not None

        return "" if any(map(has_all, self.packs)) else show_cards(self._lasting(self.packs[0], seat))

    def least_played(self, pack: Pack, seat: int) -> int:
        """Return the fewest points that a player can have on the table."""
        return sum(self._least(pack, part) for part in self._tabled if part.seat == seat)

    def _least(self, pack: Pack, part: _Tabled) -> int:
        def least(played: Played) -> int:
            values = table_values(pack, played)
            if not self._wilds_stay and pack.could_be_wild(played.card):
                values |= table_values(pack, played._replace(card=played.stands_for))
            return min(values)

        cards = _definite(pack, part.cards)
        spreads = readings(pack, cards, 0) if part.is_spread and all(card.known for card, _ in cards) else ()
        shapes = [spread.cards for spread in spreads] or [tuple(Played(card, UNKNOWN, 0) for card, _ in cards)]
        return min(sum(map(least, shape)) for shape in shapes)


def _definite(pack: Pack, cards: tuple[Named, ...]) -> tuple[Named, ...]:
    return tuple(Named(pack.definite(card), part) for card, part in cards)


def _has_all(pack: Pack, cards: Sequence[Card]) -> bool:
    """Return whether each of these can be a different card of the pack."""
    plain, width = ~JOKER.faces, len(DECK)
    jokers = (1 << pack.jokers) - 1 << width * pack.decks
    wants = [
        sum((card.faces & plain) << width * deck for deck in range(pack.decks)) | jokers * card.could_be(JOKER)
        for card in cards
    ]
    return len(cards) <= pack.size and pair_up(wants) is not None


def _shortage(pack: Pack, on_table: list[Card], shown: list[Card]) -> Illegal:
    cards = [*on_table, *map(pack.definite, shown)]
    size = next(size for size in range(len(on_table), len(cards) + 1) if not _has_all(pack, cards[:size]))
    card = cards[size - 1]
    if size > pack.size:
        return more_than_there_are(pack)
    if not card.rank:
        message = f"the pack has no card left that could be {spell_card(shown[size - 1 - len(on_table)])}"
        return Illegal(Code.TOO_MANY_COPIES, message)
    return too_many(pack, card if cards[:size].count(card) > pack.copies(card) else card_of(card.rank), card)
