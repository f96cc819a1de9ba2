"""The figures that something could come to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from engine.wording import listed

_FEW = 4


class Points(NamedTuple):
    """A set of whole numbers: `low`, and `low + n` for each bit `n` of `bits`."""

    low: int = 0
    bits: int = 1

    @staticmethod
    def one_of(values: Iterable[int]) -> Points:
        distinct = set(values)
        low = min(distinct)
        return Points(low, sum(1 << value - low for value in distinct))

    @staticmethod
    def _from_zero(bits: int) -> Points:
        low = (bits & -bits).bit_length() - 1
        return Points(low, bits >> low)

    @property
    def exact(self) -> int | None:
        return self.low if self.bits == 1 else None

    @property
    def high(self) -> int:
        return self.low + self.bits.bit_length() - 1

    def allows(self, figure: int) -> bool:
        return figure >= self.low and bool(self.bits >> figure - self.low & 1)

    def figures(self) -> Iterator[int]:
        return (self.low + n for n, bit in enumerate(f"{self.bits:b}"[::-1]) if bit == "1")

    def likely(self) -> tuple[int, ...]:
        """Return every figure if there are few, or else the two ends."""
        return tuple(self.figures()) if self.bits.bit_count() <= _FEW else (self.low, self.high)

    def plus(self, other: Points) -> Points:
        if self.bits == 1 or other.bits == 1:
            return Points(self.low + other.low, self.bits * other.bits)
        few, many = (self, other) if self.bits.bit_count() < other.bits.bit_count() else (other, self)
        bits = 0
        for figure in few.figures():
            bits |= many.bits << figure - few.low
        return Points(self.low + other.low, bits)

    def minus(self, other: Points) -> Points:
        if other.bits == 1:
            return Points(self.low - other.low, self.bits)
        return self.plus(Points(-other.high, int(f"{other.bits:b}"[::-1], 2)))

    def __str__(self) -> str:
        if self.bits.bit_count() <= _FEW:
            return listed(self.figures(), "or")
        return f"from {self.low} to {self.high}"


class Picks:
    """What any number of cards, up to `most`, could add up to when picked from those offered."""

    def __init__(self, most: int) -> None:
        self._sums = [1] + [0] * most  # for each number of cards, a bit for each total

    def offer(self, values: Iterable[int]) -> None:
        """Offers a card of each of these values."""
        sums = self._sums
        for value, copies in Counter(values).items():
            # Bundles of 1, 2, 4... can make up any number of the copies.
            left, size = min(copies, len(sums) - 1), 1
            while left:
                size = min(size, left)
                worth = size * value
                sums[size:] = [without | less << worth for without, less in zip(sums[size:], sums, strict=False)]
                left, size = left - size, 2 * size

    def offer_some(self, values: Iterable[int], most: int) -> None:
        """Offers up to `most` of the cards with these values."""
        if most >= len(self._sums) - 1:
            self.offer(values)
            return
        some = Picks(most)
        some.offer(values)
        before = self._sums[:]
        for count, bits in enumerate(some._sums[1:], 1):
            for already, theirs in enumerate(before[: max(len(before) - count, 0)]):
                if bits and theirs:
                    total = Points._from_zero(bits).plus(Points._from_zero(theirs))
                    self._sums[already + count] |= total.bits << total.low

    def total(self, count: int) -> Points | None:
        """What exactly so many of them could come to. None if too few were offered."""
        return Points._from_zero(self._sums[count]) if self._sums[count] else None
