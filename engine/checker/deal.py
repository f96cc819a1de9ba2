"""Checks a hand's deal as it is written, and sets the table for the first turn."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from engine.cards import JOKER, RANK_FACES, UNKNOWN, Card, card_of, card_with, faces_of, rank_plural
from engine.checker.facts import Facts, Said
from engine.checker.findings import Broken, Failure, excused, impossible
from engine.notation.statements import Dealt, Line
from engine.problems import Code, Illegal, Problem
from engine.rules import Rules
from engine.table.deal import DEAL_ON_FACES, hand_size, opening
from engine.table.holding import Holding
from engine.table.pack import Pack, pack_for, packs_possible
from engine.table.position import Position
from engine.table.whereabouts import check_copies
from engine.wording import counted, listed


class DealRead(NamedTuple):
    wild_rank: int | None = None
    wild_known: bool = False
    position: Position | None = None  # None if the hand cannot be replayed, for want of what `missing` names
    missing: str = ""
    problems: Sequence[Problem] = ()
    failure: Failure | None = None

    def packs(self, rules: Rules, players: int) -> Sequence[Pack]:
        """Return a pack for each rank that could be wild."""
        return [pack_for(rules, players, self.wild_rank)] if self.wild_known else packs_possible(rules, players)


def read_deal(rules: Rules, facts: Facts, dealer: int | None) -> DealRead:
    if not (facts.dealt or facts.wild or facts.upcard or facts.turns):
        return _unnoted_deal(rules, facts.seats, dealer)
    return _read_deal(rules, facts, dealer)


@lru_cache(maxsize=256)
def _unnoted_deal(rules: Rules, seats: tuple[str, ...], dealer: int | None) -> DealRead:
    """Most hands are only a row of a score sheet, and their deals are all alike."""
    return _read_deal(rules, Facts(Line(0, ""), seats), dealer)


def _read_deal(rules: Rules, facts: Facts, dealer: int | None) -> DealRead:
    if dealer is not None:
        return _DealReader(rules, facts, dealer).read()
    if not facts.dealt:
        return _DealReader(rules, facts, 0).read()._replace(position=None)
    # Nobody says who dealt, so the deal only has to be right for someone. Whoever is listed first probably led.
    likeliest, players = next(iter(facts.dealt)) - 1, len(facts.seats)
    trials = [_DealReader(rules, facts, (likeliest + offset) % players).read() for offset in range(players)]
    read = [trial for trial in trials if not trial.failure]
    if not read:
        return DealRead(failure=trials[0].failure)
    wilds = {(deal.wild_rank, deal.wild_known) for deal in read}
    rank, known = wilds.pop() if len(wilds) == 1 else (None, False)
    return DealRead(rank, known, missing=read[0].missing, problems=min((deal.problems for deal in read), key=len))


class _DealReader:
    def __init__(self, rules: Rules, facts: Facts, dealer: int) -> None:
        self.rules, self.facts, self.dealer = rules, facts, dealer
        self.notes: list[Problem] = []
        self.players = len(facts.seats)
        self.first = (dealer + 1) % self.players
        self.hands: dict[int, list[Card]] = {}
        self.uncounted: list[str] = []

    def read(self) -> DealRead:
        try:
            return self._read()
        except Broken as broken:
            unknown = [seat for seat in range(self.players) if self._size(self._dealt(seat)) is None]
            return DealRead(missing="a face-up card" if unknown else "", problems=self.notes, failure=broken.failure)

    def _dealt(self, seat: int) -> Dealt:
        return self.facts.dealt[seat].value if seat in self.facts.dealt else Dealt(self.facts.seats[seat], (), ())

    def _size(self, dealt: Dealt) -> int | None:
        size = hand_size(self.rules, self.players, dealt.cards[0] if dealt.cards else UNKNOWN)
        return len(dealt.cards) if size is None and dealt.is_count else size

    def _refuse(self, line: Line, message: str) -> None:
        self.notes.append(excused(line, Code.BAD_DEAL, message))

    def _read(self) -> DealRead:
        facts = self.facts
        for seat in dict.fromkeys([*facts.dealt, *range(self.players)]):
            self.hands[seat] = self._cards(seat)
        wild_rank, wild_known = self._wild()
        upcard = self._upcard()
        pack = pack_for(self.rules, self.players, wild_rank)
        position = opening(pack, facts.seats, self.dealer, [self.hands[seat] for seat in range(self.players)], upcard)
        if facts.dealt or facts.upcard or facts.turns:
            self._check_pack(position)
        missing = [f"the face-up card of {listed(self.uncounted)}"] if self.uncounted else []
        missing += [] if wild_known else ["the wild rank"]
        return DealRead(wild_rank, wild_known, None if missing else position, ", or ".join(missing), self.notes)

    def _line_of(self, seat: int) -> Line:
        return self.facts.dealt[seat].line if seat in self.facts.dealt else self.facts.heading

    def _cards(self, seat: int) -> list[Card]:
        player, dealt = self.facts.seats[seat], self._dealt(seat)
        cards, after = list(dealt.cards), list(dealt.after_dots or ())
        finds_wild = seat == self.first and self.rules.wild == "dealt"
        size = self._size(dealt)
        if dealt.is_count and self.rules.deal == "turn-up":
            cards[0] = self._face_up(seat, len(cards), finds_wild)
        if size is None:
            self.uncounted.append(player)
            return cards + ([] if dealt.after_dots is None else [UNKNOWN, *after])
        if dealt.after_dots is not None:
            if finds_wild and not after and (len(cards) < size or not cards[-1].faces & ~DEAL_ON_FACES):
                after = [UNKNOWN]
            cards += [UNKNOWN] * (size - len(cards) - (min(len(after), 1) if finds_wild else len(after))) + after
        if fault := self._fault(cards, size, finds_wild):
            if dealt.after_dots is not None:
                raise impossible(self._line_of(seat), Code.BAD_DEAL, f"{player} {fault}")
            self._refuse(self._line_of(seat), f"{player} {fault}")
        elif finds_wild:
            cards[size - 1 : -1] = [card.narrowed(DEAL_ON_FACES) for card in cards[size - 1 : -1]]
            cards[-1] = cards[-1].narrowed(~DEAL_ON_FACES)
        return cards

    def _face_up(self, seat: int, count: int, finds_wild: bool) -> Card:
        """Return what the face-up card can have been, for a hand of so many cards."""
        pack = pack_for(self.rules, self.players, None)
        most_extra = pack.jokers + 4 * pack.decks if finds_wild else 0
        ranks = [r for r in map(card_of, RANK_FACES) if 0 <= count - (hand_size(self.rules, 0, r) or 0) <= most_extra]
        if not ranks:
            self._refuse(self._line_of(seat), f"no face-up card gives a hand of {counted(count, 'card')}")
        return card_with(faces_of(ranks)) if ranks else UNKNOWN

    def _fault(self, cards: list[Card], size: int, finds_wild: bool) -> str:
        if len(cards) == size and not finds_wild:
            return ""
        due = f"{size} cards" + (f" with the {cards[0]} face up" if self.rules.deal == "turn-up" else "")
        if len(cards) < size or not finds_wild:
            return f"should be dealt {due}, not {len(cards)}"
        if stop := next((card for card in cards[size - 1 : -1] if not card.faces & DEAL_ON_FACES), None):
            return f"should be dealt {due}, and more only while an ace or a joker turns up, so none after the {stop}"
        if not cards[-1].faces & ~DEAL_ON_FACES:
            return f"turns up the {cards[-1]}, which cannot be the wild rank, so should be dealt another card"
        return ""

    def _wild(self) -> tuple[int | None, bool]:
        """The wild rank, and whether it is known. Also learns the rank of the card that decided it."""
        rules, said = self.rules, self.facts.wild
        seat, at = (self.first, -1) if rules.wild_is_dealt else (self.dealer, 0)
        if rules.wild == "dealt-back":
            at = max((at for at, card in enumerate(self.hands[seat]) if card.faces & ~DEAL_ON_FACES), default=-1)
        shown = self.hands[seat][at] if rules.wild_varies else None
        # Going back, an unseen card may have been passed over too.
        is_passed = rules.wild == "dealt-back" and shown is not None and bool(shown.faces & DEAL_ON_FACES)
        if shown and is_passed and shown.rank:
            due, known = None, True
        elif shown is None:
            due, known = rules.wild if isinstance(rules.wild, int) else None, True
        else:
            due, known = None if shown is JOKER else shown.rank or None, bool(shown.rank)
        if said is None or said.value == "?":
            return due, known
        noted = said.value if isinstance(said.value, int) else None
        noted_faces = RANK_FACES[noted] if noted else JOKER.faces
        if known and noted != due:
            line = max(said.line, self._line_of(seat), key=lambda line: (line.sic, line.number)) if shown else said.line
            why = f"the {shown} was turned up, so" if shown else "under these rules"
            self._refuse(line, f"{why} {_wilds(due)} are wild, not {_wilds(noted)}")
        elif not known and rules.wild_is_dealt and noted_faces & DEAL_ON_FACES:
            self._refuse(said.line, "the deal goes on past an ace or a joker, so neither is the wild")
        elif shown and not is_passed and shown.faces & noted_faces:
            self.hands[seat][at] = shown.narrowed(noted_faces)
        return noted, True

    def _upcard(self) -> Card | None:
        said = self.facts.upcard
        if said is None:
            return UNKNOWN if self.rules.upcard == "yes" else None
        if self.rules.upcard == ("no" if said.value else "yes"):
            turned = "no card is" if said.value else "a card is always"
            self._refuse(said.line, f"under these rules {turned} turned up to start the pile")
        return said.value

    def _check_pack(self, dealt: Position) -> None:
        """Deals again a line at a time, to find the line at which the pack runs short."""
        if _plainly_fits_the_pack(dealt):
            return
        position = dealt.copy()
        position.hands, position.pile = (Holding(),) * self.players, ()
        parts: list[Said[int | None]] = [Said(self._line_of(seat), seat) for seat in self.hands]
        if self.facts.upcard:
            parts.append(Said(self.facts.upcard.line, None))
        parts.sort(key=lambda part: part.line.number)
        for line, seat in parts:
            if seat is None:
                position.pile = dealt.pile
            else:
                position.set_hand(seat, dealt.hands[seat])
            try:
                for card in dict.fromkeys(dealt.pile if seat is None else self.hands[seat]):
                    check_copies(position, card)
            except Illegal as illegal:
                raise Broken(Failure(line, illegal, 0, position)) from None
        dealt.suitless_ranks = position.suitless_ranks
        if dealt.stock < 0:
            needs = counted(dealt.pack.size - dealt.stock, "card")
            raise impossible(
                parts[-1].line, Code.BAD_DEAL, f"this deal needs {needs}, and the pack has {dealt.pack.size}"
            )


def _plainly_fits_the_pack(dealt: Position) -> bool:
    named, pack = Counter(chain(dealt.pile, *[hand.cards for hand in dealt.hands])), dealt.pack
    named.pop(UNKNOWN, 0)
    if dealt.stock < 0 or named.pop(JOKER, 0) > pack.jokers:
        return False
    return named.keys() <= pack.values.keys() and max(named.values(), default=0) <= pack.decks


def _wilds(rank: int | None) -> str:
    return rank_plural(rank) if rank else "only jokers"
