"""Small helpers for sentences that people read."""

import math
from collections.abc import Iterable, Sequence


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def rounded(number: float, places: int = 0) -> float:
    """Return a number with its halves rounded away from zero. Python's own `round` takes them to the even side."""
    scaled = math.floor(round(abs(number) * 10**places, 6) + 0.5)
    return math.copysign(scaled / 10**places, number) + 0.0


def ordinal(number: int) -> str:
    return f"{number}{'th' if number % 100 in (11, 12, 13) else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def listed(items: Iterable[object], conjunction: str = "and") -> str:
    words = [str(item) for item in items]
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}" if len(words) > 1 else "".join(words)


def first_few(items: Sequence[object], most: int) -> str:
    """Return a list that is cut short if need be, as in `Ann, Bob and 12 more`."""
    return listed([*items[:most], f"{len(items) - most:,} more"] if len(items) > most else items)


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The choice that `word` is most likely a slip for."""
    from difflib import get_close_matches  # Only mistakes need it, and start-up time matters.

    folded = {choice.casefold(): choice for choice in choices}
    matches = get_close_matches(word.casefold()[:100], folded, n=1, cutoff=cutoff)
    return folded[matches[0]] if matches else None


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A clause to end a message with, or nothing."""
    match = nearest(word, choices)
    return f" (did you mean {match}?)" if match else ""
