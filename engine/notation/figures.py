"""The figures of a `Score:`, `Total:` or `Adjust:` line."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from engine.notation.statements import Misread
from engine.notation.text import fold
from engine.wording import counted, did_you_mean, listed

Entries = tuple[tuple[str, int | None], ...]

_GROUPED = r"[1-9][0-9]{0,2}(?:,[0-9]{3}){1,2}(?![0-9])"
_FIGURE = rf"[+-]?(?:{_GROUPED}|[0-9]{{1,9}})|\?"
# A dash with a space after it only separates: `Dad - 615` is 615.
_AFTER_NAME = re.compile(rf"\.? *(?:[:=] *|- +)?({_FIGURE})(?: *(?:points?|pts)\b)?(?: *[,;] *| +|$)(?:and )?")
_BARE = re.compile(_FIGURE)
_BARE_SEPARATOR = re.compile(r" - |[ ;/|]|,(?![0-9])")


def read_figures(text: str, players: Mapping[str, str], seats: Sequence[str] | None, *, signed: bool) -> Entries:
    """`players` maps folded names to their spellings. `seats` is the order of bare figures, if they are allowed."""
    folded = fold(text).rstrip(",; ")
    if not folded:
        raise Misread("the figures are missing; write them like Mom 450, Gran 0")
    try:
        written = _named(folded, players)
    except Misread as misread:
        if signed or re.search(r"[^\W\d]", folded):
            at = text.casefold().find(folded[misread.at : misread.at + misread.width])
            raise Misread(misread.message, max(at, 0), misread.width if at >= 0 else 0) from None
        written = _bare(folded, seats)
    for name, figure in written:
        if signed and figure[0] not in "+-":
            raise Misread(f"an adjustment needs a sign that touches its digits, as in {name} -100 or {name} +100")
    return tuple((name, None if figure == "?" else int(figure.replace(",", ""))) for name, figure in written)


def _named(text: str, players: Mapping[str, str]) -> list[tuple[str, str]]:
    figures: dict[str, str] = {}
    at = 0
    while at < len(text):
        names = sorted((name for name in players if text.startswith(name, at)), key=len, reverse=True)
        for name in names:
            end = at + len(name)
            if not text[end - 1 : end + 1].isdigit() and (figure := _AFTER_NAME.match(text, end)):
                break
        else:
            raise _not_an_entry(text, at, players)
        if players[name] in figures:
            raise Misread(f"{players[name]} has two figures on this line", at, len(name))
        figures[players[name]] = figure[1]
        at = figure.end()
    return list(figures.items())


def _not_an_entry(text: str, at: int, players: Mapping[str, str]) -> Misread:
    entry = re.split(", |;", text[at:])[0]
    name = re.split(r"[:=]| [-+?0-9]", entry)[0].strip()
    if name in players or not re.search(r"[^\W\d]", name):
        message = f"cannot read '{entry}'; write a name and a whole number, as in Mom 1,040, or ? if it is illegible"
        return Misread(message, at, len(entry))
    return Misread(f"'{name}' is not one of the players{did_you_mean(name, players.values())}", at, len(name))


def _bare(text: str, seats: Sequence[str] | None) -> list[tuple[str, str]]:
    if seats is None:
        raise Misread("the seats have changed, so each figure needs its name, as in Mom 450, Gran 0")
    words = [word for word in _BARE_SEPARATOR.split(text) if word]
    # `120,450` is two figures only where it cannot be one.
    for figures in (words, [part for word in words for part in word.split(",")]):
        if len(figures) == len(seats) and all(_BARE.fullmatch(f) and not re.match("0[0-9]", f) for f in figures):
            return list(zip(seats, figures, strict=True))
    for word in words:
        if not all(map(_BARE.fullmatch, word.split(","))):
            raise Misread(f"'{word}' is not a whole number; write 1,040 or -25, or ? if it is illegible")
    raise Misread(f"expected {counted(len(seats), 'figure')}, for {listed(seats)}; add the names if some are left out")
