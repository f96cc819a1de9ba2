"""What the cards of a `table` or `caught` line are worth, on their own showing."""

from __future__ import annotations

from engine.cards import ACE, UNKNOWN
from engine.moves import Named
from engine.notation.statements import Tally
from engine.pack import Pack
from engine.points import Points
from engine.scoring import table_values, total_of
from engine.spreads import Played


def table_points(pack: Pack, tally: Tally, ace_places: dict[str, bool] | None = None) -> Points:
    """`ace_places` says, for the suits where it is known, whether an ace on the table lies below a 2."""
    if isinstance(tally, int):
        return Points(tally)
    return total_of(Points.one_of(table_values(pack, _as_played(pack, named, ace_places or {}))) for named in tally)


def _as_played(pack: Pack, named: Named, ace_places: dict[str, bool]) -> Played:
    part = named.stands_for or (UNKNOWN if pack.could_be_wild(named.card) else named.card)
    if part.rank != ACE or (named.stands_for and not part.known):
        return Played(named.card, part, 0)
    if part.suit in ace_places:
        return Played(named.card, part, 0, ace_places[part.suit])
    return Played(named.card, UNKNOWN, 0)


def caught_points(pack: Pack, tally: Tally) -> Points:
    if isinstance(tally, int):
        return Points(tally)
    return total_of(
        Points.one_of([pack.values[face] for face in card.possibilities() if face in pack.values] or [0])
        for card, _ in tally
    )
