"""A move as one reading settled it, with nothing left open."""

from __future__ import annotations

from collections import Counter

from engine.moves import Lay, Meld, Move, Named, Swap, Take
from engine.pack import Pack
from engine.position import Position
from engine.spreads import Played


def settled(move: Move, before: Position, after: Position) -> list[Move]:
    """A lay-off on several spreads becomes one move for each."""
    changed = [
        (number, Counter(new.cards) - Counter(old.cards))
        for number, (old, new) in enumerate(zip(before.spreads, after.spreads, strict=False), 1)
        if old != new
    ]
    match move:
        case Take():
            taken = before.pile[len(after.pile) :]
            return [Take(taken) if len(taken) > 1 and all(card.rank for card in taken) else Take(count=len(taken))]
        case Meld():
            return [Meld(tuple(_declared(after.pack, played) for played in after.spreads[-1].cards))]
        case Lay():
            return [Lay(tuple(_declared(after.pack, p) for p in added.elements()), number) for number, added in changed]
        case Swap(card) if changed:
            return [Swap(card, changed[0][0])]
    return [move]


def _declared(pack: Pack, played: Played) -> Named:
    is_wild = played.card.rank and pack.could_be_wild(played.card)
    return Named(played.card, played.stands_for if is_wild and played.stands_for.rank else None)
