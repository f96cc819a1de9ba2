"""The fast player, which plays a hand out on the arrays of `arrays.py`. It sees only its own cards and the table.

All of the compiled code is in this one file, because numba does not notice a change to any other.
`t` is a table and `r` its rules. `tables` has the table in play, and room for two copies to go back to.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numba.cpython.unsafe import numbers
from numba.extending import register_jitable
from numpy.typing import NDArray

from engine.review.arrays import (
    ANY_PLAY,
    CALL,
    DISCARD,
    DRAW,
    END,
    FREE,
    FROM_HAND,
    KEEP,
    LAY,
    LOGGED,
    MELD,
    NEVER,
    NONE,
    SWAP,
    TAKE,
    Records,
)  # fmt: skip

_Function = TypeVar("_Function", bound=Callable[..., Any])
Record = Any
_lowest_card = cast(Callable[[int], int], numbers.trailing_zeros)

# How much of a hand is put down: nothing that need not be, no wilds, what usually pays, or all that can be.
LEAST, NO_WILDS, USUAL, ALL = range(4)
# The columns of a roll-out's result. Each seat's score and points on the table follow.
OUT, TURNS, HELD, TAKER, BY_SEAT = range(5)

_SUITS = 1 | 1 << 16 | 1 << 32 | 1 << 48  # times a mask of ranks, it gives their cards
_RANKS = (1 << 14) - 2
_ACES_AND_TWOS = 6 * _SUITS
_LONGEST_RUN = 13
_DEEPEST_TAKE = 14
_FEW_CARDS = 3
_MOST_TURNS = 300  # Under some house rules nobody can go out.


def _compiled(function: _Function) -> _Function:
    return cast(_Function, njit(cache=True, nogil=True, error_model="numpy")(function))


def _inner(function: _Function) -> _Function:
    """For what only compiled code calls. None of it makes an array, so it need not count references to them."""
    return register_jitable(error_model="numpy", _nrt=False)(function)


@_inner
def _mixed(number: int) -> int:
    """Return a random-looking number from 0 to 2**31, by SplitMix64's way of mixing."""
    bits = np.uint64(number) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return int(np.int64(bits >> np.uint64(33)))


@_inner
def _chance(t: Record, about: int, among: int) -> int:
    """It depends on the deal and the turn alone, so that the options being compared have the same luck."""
    return _mixed(t.random + (t.clock << 12) + about) * among >> 31


# Moves. Each is made only where it is legal.


@_inner
def _log(t: Record, kind: int, card: int, part: int, spread: int, seat: int) -> None:
    at = min(t.logged, LOGGED - 1)
    t.log[at, 0], t.log[at, 1], t.log[at, 2], t.log[at, 3], t.log[at, 4] = kind, card, part, spread, seat
    t.logged = at + 1


@_inner
def _hold(t: Record, r: Record, seat: int, card: int, change: int) -> None:
    copies, bit = t.copies[seat, card] + change, 1 << card
    t.copies[seat, card] = copies
    t.once[seat] = t.once[seat] | bit if copies > 0 else t.once[seat] & ~bit
    t.twice[seat] = t.twice[seat] | bit if copies > 1 else t.twice[seat] & ~bit
    t.size[seat] += change
    t.wilds[seat] += change * (r.wilds >> card & 1)


@_inner
def _card_at(suit: int, place: int) -> int:
    return 16 * suit + (place + 25) % 13 + 1


@_inner
def _wants(t: Record, r: Record, spread: int) -> int:
    """Return the cards that could be laid off on a spread as themselves."""
    low, length, suit = int(t.low[spread]), int(t.length[spread]), int(t.suit[spread])
    wanted = 0
    if suit == NONE:
        for other in range(4 * (length < r.set_max)):
            wanted |= (not (r.suits_differ and t.suits[spread] >> other & 1)) << 16 * other + low
    elif length < _LONGEST_RUN:
        wanted |= (low + length <= r.highest) << _card_at(suit, low + length)
        wanted |= (low > r.lowest) << _card_at(suit, low - 1)
    return wanted


@_inner
def _survey(t: Record, r: Record) -> None:
    t.wanted = 0
    for spread in range(t.spreads):
        t.wanted |= _wants(t, r, spread)


@_inner
def _score(t: Record, r: Record, seat: int, card: int, part: int, spread: int, is_low: int) -> None:
    """Put a card in front of a player. In a set its part is a rank."""
    is_set, is_wild = t.suit[spread] == NONE, r.wilds >> card & 1
    t.points[seat] += r.in_set[card, part] if is_set else r.in_run[card, part, is_low]
    t.opened |= 1 << seat
    t.length[spread] += 1
    if is_set and not is_wild:
        t.suits[spread] |= 1 << (card >> 4)
    if is_wild and r.swaps and (card & 15 if is_set else card) != part:
        at = t.stand_ins
        t.stand_in[at, 0], t.stand_in[at, 1], t.stand_in[at, 2] = spread, card, part
        t.stand_in[at, 3], t.stand_in[at, 4] = seat, is_low
        t.stand_ins += 1


@_inner
def _release(t: Record, r: Record, kind: int, card: int, part: int, spread: int) -> None:
    _hold(t, r, t.seat, card, -1)
    _log(t, kind, card, part, spread, t.seat)
    if card == t.duty_card:
        t.duty, t.duty_card = FREE, NONE


@_inner
def _add(t: Record, r: Record, seat: int, card: int, part: int, spread: int) -> None:
    """Add a card to a spread, at a run's high end if it fits there."""
    suit, above = int(t.suit[spread]), int(t.low[spread]) + int(t.length[spread])
    is_below = suit != NONE and (above > r.highest or _card_at(suit, above) != part)
    t.low[spread] -= is_below
    _score(t, r, seat, card, part, spread, int(is_below and part & 15 == 1))
    _survey(t, r)


@_inner
def _place_for(t: Record, r: Record, card: int, held: int) -> tuple[int, int]:
    """Return a spread that a card fits, and its part there. A wild goes where it makes room for one that is `held`."""
    is_wild, best, best_spread, best_part = r.wilds >> card & 1, -1, NONE, NONE
    for spread in range(t.spreads if is_wild or t.wanted >> card & 1 else 0):
        wants, suit, low = _wants(t, r, spread), int(t.suit[spread]), int(t.low[spread])
        if not is_wild:
            if wants >> card & 1:
                return spread, low if suit == NONE else card
        elif suit == NONE:
            if t.length[spread] < r.set_max and 2 * r.in_set[card, low] + 1 > best:
                best, best_spread, best_part = 2 * r.in_set[card, low] + 1, spread, low
        else:
            length = int(t.length[spread])
            for place, beyond in (low + length, low + length + 1), (low - 1, low - 2):
                part = _card_at(suit, place)
                bridges = (
                    r.lowest <= beyond <= r.highest and length + 1 < _LONGEST_RUN and held >> _card_at(suit, beyond) & 1
                )
                merit = 2 * r.in_run[card, part, 0] + (1 << 20 if bridges else 0)
                if r.lowest <= place <= r.highest and wants and merit > best:
                    best, best_spread, best_part = merit, spread, part
    return best_spread, best_part


@_inner
def _may_lay_off(t: Record, r: Record, seat: int) -> bool:
    return bool(not r.needs_own_spread or t.owners >> seat & 1)


@_inner
def _lay(t: Record, r: Record, card: int) -> bool:
    spread, part = _place_for(t, r, card, t.once[t.seat] & ~r.wilds)
    if spread == NONE or not _may_lay_off(t, r, t.seat):
        return False
    _release(t, r, LAY, card, part, spread)
    _add(t, r, t.seat, card, part, spread)
    return True


@_inner
def _dearest(r: Record, cards: int) -> int:
    best = _lowest_card(cards)
    while cards:
        card = _lowest_card(cards)
        best = card if r.held[card] > r.held[best] else best
        cards &= cards - 1
    return int(best)


@_inner
def _next_wild(t: Record, r: Record) -> int:
    is_due = t.duty_card != NONE and r.wilds >> t.duty_card & 1
    return int(t.duty_card) if is_due else _dearest(r, t.once[t.seat] & r.wilds)


@_inner
def _meld(t: Record, r: Record, suit: int, low: int, first: int, naturals: int) -> None:
    """Make a spread of three: a run from `low` up, or with no suit a set of that rank, with wilds for what it lacks."""
    spread = t.spreads
    t.spreads += 1
    t.owners |= 1 << t.seat
    t.suit[spread], t.low[spread], t.length[spread], t.suits[spread] = suit, low, 0, 0
    for at in range(3):
        part = low if suit == NONE else _card_at(suit, low + at)
        own = t.once[t.seat] & ~r.wilds & (_wants(t, r, spread) * (at < naturals) if suit == NONE else 1 << part)
        card = _next_wild(t, r) if not own else first if suit == NONE and not at else _dearest(r, own)
        _release(t, r, MELD, card, part, spread)
        _score(t, r, t.seat, card, part, spread, int(suit != NONE and part & 15 == 1 and at < 2))
    _survey(t, r)


@_inner
def _swap(t: Record, r: Record) -> bool:
    """Buy a wild from the table, if one can be bought. In one spread a joker goes first, and then the earliest."""
    chosen, card = NONE, NONE
    for at in range(t.stand_ins):
        spread, part = int(t.stand_in[at, 0]), int(t.stand_in[at, 2])
        payers = t.once[t.seat] & ~r.wilds & (_SUITS << part if t.suit[spread] == NONE else 1 << part)
        for suit in range(4 * (r.suits_differ and t.suit[spread] == NONE)):
            payers &= ~((t.suits[spread] >> suit & 1) << 16 * suit + part)
        payers &= ~(1 << t.duty_card) if t.duty_card != NONE else -1
        if payers and (chosen == NONE or (t.stand_in[at, 1] == 0 and t.stand_in[chosen, 1] != 0)):
            chosen, card = at, _lowest_card(payers)
    if chosen == NONE:
        return False
    spread, wild, part = int(t.stand_in[chosen, 0]), int(t.stand_in[chosen, 1]), int(t.stand_in[chosen, 2])
    owner, is_low = int(t.stand_in[chosen, 3]), int(t.stand_in[chosen, 4])
    if t.suit[spread] == NONE:
        t.points[owner] += r.in_set[card, part] - r.in_set[wild, part]
        t.suits[spread] |= 1 << (card >> 4)
    else:
        t.points[owner] += r.in_run[card, part, is_low] - r.in_run[wild, part, is_low]
    t.stand_ins -= 1
    for at in range(chosen, t.stand_ins):
        for column in range(5):
            t.stand_in[at, column] = t.stand_in[at + 1, column]
    _release(t, r, SWAP, card, part, spread)
    _hold(t, r, t.seat, wild, 1)
    _survey(t, r)
    return True


@_inner
def _may_go_out(t: Record, r: Record, discard: int) -> bool:
    if t.turns < r.players and not (r.first_out if discard == NONE else r.first_out_by_discard):
        return False
    if discard == NONE:
        return not r.needs_discard
    is_forced = (r.forces_all or (r.forces_floater and t.is_floating)) and _may_lay_off(t, r, t.seat)
    return not is_forced or _place_for(t, r, discard, 0)[0] == NONE


@_inner
def _end_turn(t: Record, r: Record, discard: int) -> bool:
    """Discard a card or none, if the turn may end so."""
    seat = t.seat
    is_out = t.size[seat] == (discard != NONE) and (discard != NONE or not r.needs_discard)
    is_short = t.is_opening and t.opened >> seat & 1 and t.points[seat] < r.first_spread
    is_unmet = t.duty > KEEP or (t.duty == KEEP and discard == t.duty_card and t.copies[seat, discard] == 1)
    if is_short or is_unmet or (is_out and not _may_go_out(t, r, discard)):
        return False
    if discard == NONE:
        _log(t, END, 0, 0, 0, seat)
    else:
        _release(t, r, DISCARD, discard, 0, 0)
        t.pile[t.pile_size] = discard
        t.pile_size += 1
    t.turns += 1
    t.clock += 1
    t.may_call, t.duty, t.duty_card = discard != NONE, FREE, NONE
    t.is_over, t.out = is_out, seat if is_out else NONE
    t.seat = seat if is_out else (seat + 1) % r.players
    return True


@_inner
def _lift(t: Record, seat: int) -> int:
    """Return the top card of the pile, which goes to `seat`."""
    t.pile_size -= 1
    if t.pile_size == t.watched:
        t.watched, t.taker = NONE, seat
    return int(t.pile[t.pile_size])


@_inner
def _draw(t: Record, r: Record) -> bool:
    """Each turn has its own card of the stock, so that a take by one player does not change what the others draw."""
    if not t.stock_size:
        if not r.reshuffles or t.pile_size < 2:
            return False
        t.stock_size, t.watched = t.pile_size - 1, NONE
        for at in range(t.stock_size):
            other = _chance(t, 256 + at, at + 1)
            t.stock[at] = t.stock[other]
            t.stock[other] = t.pile[at]
        t.pile[0], t.pile_size = t.pile[t.pile_size - 1], 1
    t.stock_size -= 1
    at = min(t.clock, t.stock_size)
    card, t.stock[at] = int(t.stock[at]), t.stock[t.stock_size]
    _hold(t, r, t.seat, card, 1)
    _log(t, DRAW, card, 0, 0, t.seat)
    return True


@_inner
def _call(t: Record, r: Record) -> None:
    """Anyone but its discarder may be the first to call a card that plays."""
    card, caller = int(t.pile[t.pile_size - 1]), (t.seat + _chance(t, 255, r.players - 1)) % r.players
    spread, part = _place_for(t, r, card, 0)
    if spread != NONE and _may_lay_off(t, r, caller) and (not r.first_spread or t.opened >> caller & 1):
        _log(t, CALL, _lift(t, caller), part, spread, caller)
        _add(t, r, caller, card, part, spread)


# Choices.


@_inner
def _run_windows(r: Record, cards: int, needed: int) -> tuple[int, int]:
    """Return where each row of three places starts that has so many of these cards, and the cards that are in one."""
    places = cards | (cards & _ACES_AND_TWOS) << 13
    one, two, three = places, places >> 1, places >> 2
    starts = (
        one & two & three
        if needed == 3
        else one & two | one & three | two & three
        if needed == 2
        else one | two | three
    )
    starts &= r.run_starts
    inside = (starts | starts << 1 | starts << 2) & places
    return starts, inside & _RANKS * _SUITS | inside >> 13 & _ACES_AND_TWOS


@_inner
def _in_sets(r: Record, once: int, twice: int, needed: int) -> int:
    one = two = three = 0
    for cards in once, 0 if r.suits_differ else twice:
        for suit in range(4):
            ranks = cards >> 16 * suit & _RANKS
            one, two, three = one | ranks, two | one & ranks, three | two & ranks
    return once & (three if needed == 3 else two if needed == 2 else one) * _SUITS


@_inner
def _in_spreads(r: Record, once: int, twice: int, needed: int) -> int:
    """Return the natural cards of which `needed` go together, where the rules allow a spread with so few."""
    once, twice = once & ~r.wilds, twice & ~r.wilds
    return 0 if needed < r.naturals else _in_sets(r, once, twice, needed) | _run_windows(r, once, needed)[1]


@_inner
def _meld_among(t: Record, r: Record, among: int, wilds: int, runs_first: bool) -> bool:
    """Make a spread with so many wilds, around the dearest of some cards that will go in one."""
    once, twice, needed = t.once[t.seat] & ~r.wilds, t.twice[t.seat] & ~r.wilds, 3 - wilds
    if t.wilds[t.seat] < wilds or needed < r.naturals:
        return False
    if not needed:
        _meld(t, r, NONE, 1, NONE, 0)
        return True
    in_sets, (starts, in_runs) = _in_sets(r, once, twice, needed) & among, _run_windows(r, once, needed)
    if not in_sets | in_runs & among:
        return False
    card = _dearest(r, in_runs & among if runs_first and in_runs & among else in_sets if in_sets else in_runs & among)
    if in_sets >> card & 1 and not (runs_first and in_runs >> card & 1):
        _meld(t, r, NONE, card & 15, card, needed)
    else:
        places = 1 << card | (1 << card & _ACES_AND_TWOS) << 13
        start = _lowest_card(starts & (places | places >> 1 | places >> 2))
        _meld(t, r, start >> 4, start & 15, card, needed)
    return True


@_inner
def _meet_duty(t: Record, r: Record) -> bool:
    card = t.duty_card
    is_wild = r.wilds >> card & 1
    for wilds in range(is_wild, 3 + is_wild):
        if _meld_among(t, r, -1 if is_wild else 1 << card, wilds, False):
            return True
        if t.duty == ANY_PLAY and _lay(t, r, card):
            return True
    return False


@_inner
def _fewest_held_by_others(t: Record, r: Record) -> int:
    fewest = 1000
    for seat in range(r.players):
        fewest = fewest if seat == t.seat else min(fewest, int(t.size[seat]))
    return fewest


@_inner
def _put_down(t: Record, r: Record, style: int, runs_first: bool) -> None:
    seat = t.seat
    while style != LEAST and t.size[seat]:
        naturals = t.once[seat] & ~r.wilds
        if (t.stand_ins and r.swaps and _swap(t, r)) or _meld_among(t, r, -1, 0, runs_first):
            continue
        if naturals & t.wanted and _lay(t, r, _dearest(r, naturals & t.wanted)):
            continue
        if style == NO_WILDS or not t.wilds[seat]:
            return
        if _meld_among(t, r, -1, 1, runs_first) or _meld_among(t, r, -1, 2, runs_first):
            continue
        # A last wild is kept for a pair, until the hand looks like ending.
        is_late = min(t.size[seat], _fewest_held_by_others(t, r)) <= _FEW_CARDS or (t.is_opening and r.first_spread)
        if not (style == ALL or is_late or t.wilds[seat] > 1):
            return
        if not _lay(t, r, _next_wild(t, r)) and not _meld_among(t, r, -1, 3, False):
            return


@_inner
def _least_wanted(t: Record, r: Record, among: int) -> int:
    """Return the card to discard: one that goes with no other, and that it would cost most to be caught with."""
    once, twice = t.once[t.seat] & ~r.wilds, t.twice[t.seat] & ~r.wilds
    in_sets, in_runs = _in_sets(r, once, twice, 2), _run_windows(r, once, 2)[1]
    is_late, best, least = _fewest_held_by_others(t, r) <= _FEW_CARDS, NONE, 1e9
    while among:
        card = _lowest_card(among)
        among &= among - 1
        dearness = r.held[card] / (r.held[card] + r.usual_card)
        use = (
            1.2 * (in_sets >> card & 1) + (in_runs >> card & 1) + 2 * (t.wanted >> card & 1) + 9 * (r.wilds >> card & 1)
        )
        use += dearness * (-2.0 if is_late else 0.0 if r.pays_own else 1.5) + _chance(t, card, 100) / 300
        if use < least and not (t.duty == KEEP and card == t.duty_card and t.size[t.seat] > 1):
            best, least = card, use
    return best


@_inner
def _discard(t: Record, r: Record) -> bool:
    card = _least_wanted(t, r, t.once[t.seat])
    return (card != NONE or not t.size[t.seat]) and _end_turn(t, r, card)


@_inner
def _go_out_on_a_spare(tables: Records, r: Record, runs_first: bool) -> bool:
    """For a hand that can all be played, where going out takes a discard. The cheapest card is tried first."""
    t = tables[0]
    untried = tables[2].once[t.seat]
    while untried:
        spare, others = _lowest_card(untried), untried
        while others:
            spare = _lowest_card(others) if r.held[_lowest_card(others)] < r.held[spare] else spare
            others &= others - 1
        untried &= ~(1 << spare)
        tables[0] = tables[2]
        if spare != t.duty_card:
            _hold(t, r, t.seat, spare, -1)
            _put_down(t, r, ALL, runs_first)
            _hold(t, r, t.seat, spare, 1)
            if t.size[t.seat] == 1 and _end_turn(t, r, spare):
                return True
    return False


@_inner
def _finish_turn(tables: Records, r: Record, style: int, runs_first: bool) -> bool:
    """Play and discard. Return False if it finds no legal way to, and then the table is spoilt."""
    t, seat = tables[0], tables[0].seat
    if t.duty > KEEP and not _meet_duty(t, r):
        return False
    once, twice = t.once[seat] & ~r.wilds, t.twice[seat] & ~r.wilds
    in_sets, in_runs = _in_sets(r, once, twice, 3), _run_windows(r, once, 3)[1]
    if not (in_sets | in_runs | once & t.wanted or t.wilds[seat] or t.stand_ins):  # As most turns are.
        return _discard(t, r)
    tables[2] = tables[0]
    if in_sets & in_runs and style == USUAL:
        _put_down(t, r, style, not runs_first)
        left = t.size[seat]
        tables[0] = tables[2]
        _put_down(t, r, style, runs_first)
        runs_first ^= left < t.size[seat]
        tables[0] = tables[2]
    _put_down(t, r, style, runs_first)
    if not t.size[seat] and not _may_go_out(t, r, NONE):
        if _go_out_on_a_spare(tables, r, runs_first):
            return True
        tables[0] = tables[2]
        _put_down(t, r, style, runs_first)
    if _discard(t, r):
        return True
    tables[0] = tables[2]
    return _discard(t, r)


@_inner
def _take(t: Record, r: Record, depth: int) -> bool:
    """Return False if the deepest card has to go in a spread from the hand, and will not."""
    card, seat = int(t.pile[t.pile_size - depth]), t.seat
    t.duty, t.duty_card = r.top_duty if depth == 1 else r.deep_duty, card
    _log(t, TAKE, depth, 0, 0, seat)
    _hold(t, r, seat, card, 1)
    if t.duty == NEVER or (t.duty == FROM_HAND and not _meet_duty(t, r)):
        return False
    for _ in range(depth - 1):
        _hold(t, r, seat, _lift(t, seat), 1)
    _lift(t, seat)
    return True


@_inner
def _depth_worth_taking(t: Record, r: Record) -> int:
    """Return how many cards to take, or 0 to draw. The nearer anyone is to going out, the more a spare card costs."""
    seat, best, most = t.seat, 0, 0.0
    once, twice, wilds = t.once[seat], t.twice[seat], int(t.wilds[seat])
    wanted = t.wanted if _may_lay_off(t, r, seat) else 0
    risk = (0.5 + _chance(t, 254, 100) / 100) * 3 / (1 + _fewest_held_by_others(t, r))
    for depth in range(1, min(t.pile_size, 1 if r.deep_duty == NEVER else _DEEPEST_TAKE) + 1):
        card = int(t.pile[t.pile_size - depth])
        bit, duty = 1 << card, r.top_duty if depth == 1 else r.deep_duty
        once, twice, wilds = once | bit, twice | once & bit, wilds + (r.wilds >> card & 1)
        from_hand = duty == FROM_HAND
        own, own_twice = (t.once[seat] | bit, t.twice[seat] | t.once[seat] & bit) if from_hand else (once, twice)
        own_wilds = t.wilds[seat] + (r.wilds >> card & 1) if from_hand else wilds
        uses = _in_spreads(r, own, own_twice, 2 if own_wilds else 3)
        lays = wanted | r.wilds * (t.spreads > 0) if duty <= ANY_PLAY else 0
        if not bit & (uses | lays | r.wilds * (duty <= KEEP or uses != 0)):
            continue
        useful = _in_spreads(r, once, twice, 3) | wanted | r.wilds | bit
        is_new_spread = not bit & lays and (not wilds or bit & _in_spreads(r, own, own_twice, 3) != 0)
        gain = r.held[card] * (2.0 if is_new_spread else 0.0) + (0.5 if depth == 1 else -0.5) * r.usual_card
        gain -= r.usual_card if not is_new_spread and not bit & (lays | r.wilds) else 0
        for at in range(t.pile_size - depth, t.pile_size):
            worth = r.held[t.pile[at]]
            gain += worth if useful >> t.pile[at] & 1 else -risk * (worth + r.usual_card / 2)
        if gain > most:
            best, most = depth, gain
    return best


@_inner
def _begin_turn(t: Record, r: Record) -> None:
    t.logged = 0
    if t.may_call and r.calls:
        _call(t, r)
    t.may_call = False
    t.is_floating, t.is_opening = not t.size[t.seat], r.first_spread and not t.opened >> t.seat & 1


@_inner
def _play_turn(tables: Records, r: Record, must_draw: bool) -> None:
    t = tables[0]
    _begin_turn(t, r)
    has_ended = not t.stock_size and not r.reshuffles
    depth = 0 if must_draw or has_ended or t.is_floating else _depth_worth_taking(t, r)
    if depth:
        tables[1] = tables[0]
        if _take(t, r, depth) and _finish_turn(tables, r, USUAL, False):
            return
        tables[0] = tables[1]
    if not (_draw(t, r) and _finish_turn(tables, r, USUAL, False)):
        t.is_over = True


@_inner
def _count(t: Record, r: Record, viewer: int, result: NDArray[np.int32]) -> None:
    result[OUT], result[TURNS], result[TAKER] = t.out, t.clock, t.taker
    for seat in range(r.players):
        result[BY_SEAT + seat] = result[BY_SEAT + r.players + seat] = t.points[seat]
    for seat in range(r.players):
        held, cards = 0, t.once[seat]
        while cards:
            held += r.held[_lowest_card(cards)] * t.copies[seat, _lowest_card(cards)]
            cards &= cards - 1
        result[BY_SEAT + seat] -= held * r.pays_own
        if t.out != NONE:
            result[BY_SEAT + t.out] += r.bonus if seat == t.out else held * r.collects
        if seat == viewer:
            result[HELD] = held


@_inner
def _deal(pool: NDArray[np.int8], places: NDArray[np.int64], seed: int, dealt: NDArray[np.int8]) -> None:
    """Shuffle the unseen cards so that the first go to `places`, and the rest are the stock."""
    for at in range(len(pool)):
        dealt[at] = pool[at]
    for at in range(len(pool)):
        faces, end = (places[at, 1], places[at, 2]) if at < len(places) else (-1, len(pool))
        chosen = at + (_mixed(seed + at) * (end - at) >> 31)
        if faces != -1:
            fitting = 0
            for other in range(at, end):
                fitting += faces >> dealt[other] & 1
                if faces >> dealt[other] & 1 and not _mixed(seed + (at + 1 << 8) + other) * fitting >> 31:
                    chosen = other
        dealt[at], dealt[chosen] = dealt[chosen], dealt[at]


@_compiled
def roll_out(
    options: Records, starts: NDArray[np.int64], rules: Records, viewer: int, pool: NDArray[np.int8],
    places: NDArray[np.int64], seed: int, deals: int,
) -> NDArray[np.int32]:  # fmt: skip
    """Play each option out on the same deals, and return the results by option, deal and column.

    An option `starts` with the turn of whoever is next (0), their draw (1), or their play after it (2). Each of
    `places` is a seat or, counting down from -1, a place in the pile; the cards that it may have; and where its part
    of the `pool` ends.
    """
    r, tables, dealt = rules[0], np.empty(3, options.dtype), np.empty_like(pool)
    results = np.empty((len(options), deals, BY_SEAT + 2 * r.players), np.int32)
    t = tables[0]
    for deal in range(deals):
        luck = (_mixed(seed + deal) << 31 | _mixed(~(seed + deal))) & ~0xFFFFFF
        _deal(pool, places, ~luck, dealt)
        for option in range(len(options)):
            tables[0] = options[option]
            t.random, t.stock_size = luck, len(pool) - len(places)
            for at in range(len(places)):
                if places[at, 0] >= 0:
                    _hold(t, r, places[at, 0], int(dealt[at]), 1)
                else:
                    t.pile[-1 - places[at, 0]] = dealt[at]
            for at in range(t.stock_size):
                t.stock[at] = dealt[len(places) + at]
            _survey(t, r)
            if starts[option] == 2 and not _finish_turn(tables, r, USUAL, False):
                t.is_over = True
            while not t.is_over and t.clock < _MOST_TURNS:
                _play_turn(tables, r, starts[option] == 1 and not t.clock)
            _count(t, r, viewer, results[option, deal])
    return results


@_compiled
def propose(tables: Records, rules: Records, depth: int, style: int, runs_first: bool) -> bool:
    """Finish the turn on the first of three tables, after taking so many cards, if any. Return whether it could."""
    t, r = tables[0], rules[0]
    _survey(t, r)
    if depth:
        _begin_turn(t, r)
    return (not depth or _take(t, r, depth)) and _finish_turn(tables, r, style, runs_first)


@_compiled
def next_discard(tables: Records, rules: Records, among: int) -> int:
    _survey(tables[0], rules[0])
    return _least_wanted(tables[0], rules[0], among)


@_compiled
def play_turn(tables: Records, rules: Records, result: NDArray[np.int32]) -> None:
    """Play one turn of a roll-out, and count the hand as it then stands. The differential test follows this."""
    _survey(tables[0], rules[0])
    _play_turn(tables, rules[0], False)
    _count(tables[0], rules[0], 0, result)
