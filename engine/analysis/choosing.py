"""The choice of options that loses the fewest points, by branch and bound.

Cards are decided lowest first: each goes down in some option, or stays in the hand. Wilds make that far too wide, so
the search is guided by the exact answer to an easier question, in which wilds are all alike and a spare one always
finds a place. That answer is never worse than the true one, and is usually the same.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from engine.analysis.options import FIELD_BITS, Option, Options

NO_WAY = 1 << 40
# In steps, never in seconds, so that a result is the same on every computer.
_BUDGET = 400_000


class TooHard(Exception):
    """The search ran out of its budget."""


class Choice(NamedTuple):
    loss: int
    options: tuple[Option, ...]


def _first_field(packed: int) -> int:
    return ((packed & -packed).bit_length() - 1) // FIELD_BITS


class Chooser:
    """Unless `may_keep`, every card must go down. The spreads in `must_use` must each be laid on."""

    def __init__(self, hand: Options, options: Iterable[Option], *, may_keep: bool, must_use: int = 0) -> None:
        self._guards, self._must_use, self._budget = hand.guards, must_use, _BUDGET
        self._plain = (1 << FIELD_BITS * hand.wild_kinds.start) - 1
        self._cards = (1 << FIELD_BITS * len(hand.kinds)) - 1
        self._by_kind: list[list[Option]] = [[] for _ in hand.kinds]
        for option in options:
            self._by_kind[_first_field(option.need)].append(option)
        for kind, own in enumerate(self._by_kind):
            if may_keep:
                own.append(Option(1 << FIELD_BITS * kind, hand.worth[kind], kind in hand.wild_kinds))
            own.sort(key=lambda option: (option.loss, 2 * option.wilds - len(option.places)))
        self._easier = [self._without_spare_wilds(own) for own in self._by_kind[: hand.wild_kinds.start]]
        # A spread that no card from here on could use is forgotten, so that more positions are the same one.
        self._in_use = [self._plain] * (len(self._easier) + 1)
        for kind in reversed(range(len(self._easier))):
            self._in_use[kind] = self._in_use[kind + 1]
            for need, _, _ in self._easier[kind]:
                self._in_use[kind] |= need
        self._floors: dict[tuple[int, int], tuple[int, bool]] = {}
        self._solved: dict[int, Choice] = {}
        self._beyond: dict[int, int] = {}

    def _without_spare_wilds(self, options: list[Option]) -> list[tuple[int, int, int]]:
        """As need, loss and wilds, less those that another beats with the same plain cards."""
        kept: dict[int, list[tuple[int, int, int]]] = {}
        tight = []
        for option in sorted(options, key=lambda option: (option.loss, option.wilds, option.on is not None)):
            plain = option.need & self._plain
            need = option.need & ~self._cards | plain
            rivals = kept.setdefault(plain, [])
            if not any(wilds <= option.wilds and other in (plain, need) for other, _, wilds in rivals):
                rivals.append((need, option.loss, option.wilds))
                tight.append(((option.loss, 3 * option.wilds - len(option.places)), rivals[-1]))
        return [option for _, option in sorted(tight)]

    def _spend(self) -> None:
        self._budget -= 1
        if self._budget < 0:
            raise TooHard

    def _floor(self, state: int, wilds: int, limit: int) -> int:
        """The least loss in the easier question if that is under `limit`, or else a figure that it is not under."""
        if not state & self._plain:
            return 0
        kind = _first_field(state)
        state &= self._in_use[kind]
        floor, is_exact = self._floors.get((state, wilds), (0, False))
        if is_exact or floor >= limit:
            return floor
        self._spend()
        least, guards = NO_WAY, self._guards
        spendable = state | guards
        for need, loss, used in self._easier[kind]:
            if used <= wilds and (spendable - need) & guards == guards:
                under = min(least, limit) - loss
                if under <= 0:
                    least = min(least, loss)
                    break
                least = min(least, loss + self._floor(state - need, wilds - used, under))
                if least <= floor:
                    break
        self._floors[state, wilds] = max(least, floor), least < limit
        return max(least, floor)

    def best(self, state: int, wilds: int, limit: int = NO_WAY) -> Choice | None:
        """For what is left to spend, with `wilds` wild cards among it. None if nothing loses less than `limit`."""
        # Asking for a nearly perfect play first rules out most branches at once.
        under = 1
        while True:
            if choice := self._under(state, wilds, min(under, limit)):
                return choice
            floor = self._floor(state, wilds, under)
            if under >= limit or floor >= limit:
                return None
            under = max(floor + 1, under + under // 2 + 1)

    def _under(self, state: int, wilds: int, limit: int) -> Choice | None:
        if not state & self._cards:
            return None if state & self._must_use or limit <= 0 else Choice(0, ())
        if best := self._solved.get(state):
            return best if best.loss < limit else None
        floor = max(self._beyond.get(state, 0), self._floor(state, wilds, limit))
        if floor >= limit:
            return None
        self._spend()
        guards = self._guards
        for option in self._by_kind[_first_field(state)]:
            if option.loss >= limit or limit <= floor:
                break
            if ((state | guards) - option.need) & guards == guards and (
                rest := self._under(state - option.need, wilds - option.wilds, limit - option.loss)
            ):
                limit = option.loss + rest.loss
                best = Choice(limit, (option, *rest.options))
        if best:
            self._solved[state] = best
        else:
            self._beyond[state] = limit
        return best
