"""Bipartite matching: can each of these wants be met by a different one of those things?"""

from collections.abc import Sequence


def pair_up(wants: Sequence[int]) -> list[int] | None:
    """Each want is a bit mask of the things that would do. Gives the index chosen for each, or else None."""
    holder: dict[int, int] = {}
    taken = tried = 0

    def serve(want: int) -> bool:
        nonlocal taken, tried
        if free := wants[want] & ~taken:
            holder[free & -free] = want
            taken |= free & -free
            return True
        while untried := wants[want] & ~tried:
            thing = untried & -untried
            tried |= thing
            if serve(holder[thing]):
                holder[thing] = want
                return True
        return False

    for want in range(len(wants)):
        tried = 0
        if not serve(want):
            return None
    return [thing.bit_length() - 1 for thing in sorted(holder, key=holder.__getitem__)]
