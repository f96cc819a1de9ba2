"""What cards are worth, what a hand scores, and who has won the game."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, reduce
from typing import NamedTuple

from engine.cards import ACE, DECK, JOKER, JOKER_RANK, KING, RANKS, SUITS, UNKNOWN, Card, card_of
from engine.rules import Rules
from engine.table.holding import Holding
from engine.table.moves import Named, Tally
from engine.table.pack import Pack
from engine.table.points import Picks, Points
from engine.table.position import Position
from engine.table.spreads import SMALLEST_SPREAD, Played
from engine.table.whereabouts import unseen


def total_of(parts: Iterable[Points]) -> Points:
    return reduce(Points.plus, parts, Points())


def caught_seats(rules: Rules, seat: int, out: int | None, players: int) -> list[int]:
    """Whose unplayed cards are part of a player's score."""
    if seat == out:
        return [other for other in range(players) if other != seat] if rules.caught == "to-winner" else []
    return [seat] if rules.caught == "subtract" else []


def hand_score(rules: Rules, table: Points, caught: Points, *, is_out: bool) -> Points:
    """A player's score from what they played, and what the hands of `caught_seats` are worth."""
    return table.plus(caught).plus(Points(rules.out_bonus)) if is_out else table.minus(caught)


def table_values(pack: Pack, played: Played) -> set[int]:
    """What one card on the table could be worth."""
    card, stands_for, _, below_two = played
    if card.known and stands_for.rank:
        return {pack.table_value(card, stands_for, below_two)}
    parts = [*DECK, *map(card_of, RANKS)]
    return {
        pack.table_value(face, part, low)
        for face in card.possibilities()
        if face in pack.values
        for part in (parts if face is JOKER else [face])
        if card.known or face is not JOKER or part.could_be(card) or part.could_be(stands_for)
        for low in (False, True)  # The table's shape does not say whether this is a low ace.
    } or {0}


def played_by(position: Position, seat: int) -> list[Played]:
    return [played for spread in position.spreads for played in spread.cards if played.seat == seat]


class Count:
    """The count at the end of a hand: what each player's cards are worth, or could be where some were never seen."""

    def __init__(self, position: Position) -> None:
        self.position = position
        self.pack = position.pack
        self._picks: dict[Card, Picks] = {}

    @cached_property
    def _unseen(self) -> list[Card]:
        return unseen(self.position)

    def table(self, seat: int) -> Points:
        certain, doubtful = 0, []
        for played in played_by(self.position, seat):
            if len(values := table_values(self.pack, played)) == 1:
                certain += values.pop()
            else:
                doubtful.append(Points.one_of(values))
        return reduce(Points.plus, doubtful, Points(certain))

    def caught(self, seats: Sequence[int]) -> Points:
        """What the cards left in some hands are worth together."""
        certain, parts = 0, []
        not_known: dict[Card, int] = {}
        for seat in seats:
            hand = self.position.hands[seat]
            for card in hand.cards:
                if card.known:
                    certain += self.pack.values[card]
                else:
                    not_known[card] = not_known.get(card, 0) + 1
            if hand.debts:
                parts.append(self._doubtful(hand))
        # Equally unknown cards are picked from the unseen ones together, so that no copy is counted twice.
        for card, count in not_known.items():
            parts.append(self._picks_of(card).total(count) or self._any_cards(count))
        return reduce(Points.plus, parts, Points(certain))

    def _picks_of(self, kind: Card) -> Picks:
        """Return what the unseen cards of one kind could add up to, which is the same whoever holds them."""
        if kind not in self._picks:
            picks = self._picks[kind] = Picks(sum([hand.cards.count(kind) for hand in self.position.hands]))
            picks.offer(self._unseen_values(kind))
        return self._picks[kind]

    def _unseen_values(self, kind: Card) -> list[int]:
        values, faces = self.pack.values, kind.faces
        return [values[card] for card in self._unseen if card.faces & faces]

    def _doubtful(self, hand: Holding) -> Points:
        """What the cards that a hand still has of its doubtful ones could be worth."""
        cards, count = hand.unspent(), hand.size - len(hand.cards)
        picks = Picks(count)
        picks.offer(self.pack.values[card] for card in cards if card.known)
        for card, copies in Counter(cards).items():
            if not card.known:
                picks.offer_some(self._unseen_values(card), copies)
        return picks.total(count) or self._any_cards(count)

    def _any_cards(self, count: int) -> Points:
        return total_of([Points.one_of(self.pack.values.values())] * count)


def final_scores(position: Position) -> list[int]:
    """Each seat's score for a finished hand in which every card is known."""
    count, rules, players = Count(position), position.pack.rules, len(position.players)
    caught = [count.caught(caught_seats(rules, seat, position.out, players)) for seat in range(players)]
    return [
        hand_score(rules, count.table(seat), caught[seat], is_out=seat == position.out).low for seat in range(players)
    ]


def winners_after_hand(rules: Rules, totals: Mapping[str, int | None], out: str | None, hands: int) -> tuple[str, ...]:
    """Return those known to have won, given the totals at the table, who just went out, and the hands played."""
    is_over = rules.hands is not None and hands >= rules.hands
    if rules.win == "going-out" and rules.target is not None:
        if out and (total := totals.get(out)) is not None and total >= rules.target:
            return (out,)
    elif rules.target is not None:
        is_over = is_over or any(total is not None and total >= rules.target for total in totals.values())
    best = leaders(rules, totals) if is_over else ()
    return best if len(best) == 1 or rules.tie == "shared" else ()


def leaders(rules: Rules, totals: Mapping[str, int | None]) -> tuple[str, ...]:
    """Return those with the best total, or nobody if any total is unknown."""
    known = {player: rules.sign * total for player, total in totals.items() if total is not None}
    best = max(known.values(), default=0)
    return tuple(player for player in known if known[player] == best) if len(known) == len(totals) else ()


def could_have_won(
    rules: Rules,
    players: Sequence[str],
    totals: Mapping[str, int | None],
    outs: Iterable[str | None],
    hands: int | None,
) -> bool:
    """Return whether just these players may have won, for all that the totals show.

    `outs` are those who may just have gone out, and `hands` is None if it is not known how many were played.
    """
    if not rules.has_end:
        return True
    if any(player not in totals for player in players) or (len(players) > 1 and rules.tie != "shared"):
        return False
    own = {total for player in players if (total := totals[player]) is not None}
    is_over = rules.hands is not None and (hands is None or hands >= rules.hands)
    if rules.win == "going-out" and rules.target is not None:
        if len(players) == 1 and players[0] in outs and all(total >= rules.target for total in own):
            return True
    elif rules.target is not None:
        reaching = totals.values() if rules.win == "lowest" else own or [None]
        is_over = is_over or any(total is None or total >= rules.target for total in reaching)
    others = [total for player, total in totals.items() if player not in players and total is not None]
    return is_over and len(own) <= 1 and all(rules.sign * (total - other) > 0 for total in own for other in others)


class Working(NamedTuple):
    """What a count is worth, card by card. One that was given in points has no parts."""

    parts: tuple[tuple[Card, Points], ...]
    total: Points


def value_count(pack: Pack, tally: Tally, *, on_table: bool, whole_table: Sequence[Named] | None = ()) -> Working:
    """Return what the cards of a `table` or a `caught` are worth.

    What an ace is worth can depend on the cards beside it. `whole_table` is everyone's, where they are all known.
    None says that these cards alone are to settle it, as when one player counts aloud.
    """
    if isinstance(tally, int):
        return Working((), Points(tally))
    tally = tuple(Named(pack.definite(card), part) for card, part in tally)
    if on_table:
        places = _ace_places(pack, tally if whole_table is None else whole_table, is_whole=whole_table is not None)
        values = [_table_values(pack, named, places) for named in tally]
    else:
        values = [{pack.values[face] for face in card.possibilities() if face in pack.values} for card, _ in tally]
    parts = tuple((named.card, Points.one_of(worths or [0])) for named, worths in zip(tally, values, strict=True))
    return Working(parts, total_of(points for _, points in parts))


def _table_values(pack: Pack, named: Named, ace_places: dict[str, bool]) -> set[int]:
    card, stands_for = named
    part = stands_for or (UNKNOWN if pack.could_be_wild(card) else card)
    if part.rank != ACE or (stands_for and not part.known):
        return table_values(pack, Played(card, part, 0))
    if not all(ace.suit in ace_places for ace in part.possibilities()):
        return table_values(pack, Played(card, UNKNOWN, 0))
    played = (Played(card if stands_for else ace, ace, 0, ace_places[ace.suit]) for ace in part.possibilities())
    return {value for each in played for value in table_values(pack, each)}


def _ace_places(pack: Pack, table: Sequence[Named], *, is_whole: bool) -> dict[str, bool]:
    """Return, for each suit where the rules or the cards leave no doubt, whether its ace lies below a 2."""
    if pack.rules.low_ace is None or pack.rules.ace == "high":
        return dict.fromkeys(SUITS, False)
    cards = [part or card for card, part in table]
    parts = [card if card.rank not in (JOKER_RANK, pack.wild_rank) else None for card in cards]
    parts = parts if is_whole else [part for part in parts if part and part.rank]

    def has(*needed: Card) -> bool:
        # The rest of a run that one player has laid off on may be another's.
        return all(any(part is None or part.could_be(card) for part in parts) for card in needed[: 1 + is_whole])

    in_a_set = sum(part is None or part.could_be(card_of(ACE)) for part in parts) >= SMALLEST_SPREAD
    places = {}
    for suit in SUITS:
        low = has(card_of(2, suit), *([] if pack.rules.ace == "wrap" else [card_of(3, suit)]))
        high = in_a_set or (pack.rules.ace != "low" and has(card_of(KING, suit), card_of(KING - 1, suit)))
        if low != high:
            places[suit] = low
    return places
