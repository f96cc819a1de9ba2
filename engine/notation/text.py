"""Text as people and their editors really type it."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

LINE_END = re.compile("\n|\r\n|\r\r\n|\r|\x85|\u2028|\u2029")

# One character for one, so that a column in the plain text is the same column in the file.
_PLAIN = str.maketrans(
    dict.fromkeys("“”„‟«»″＂", '"')
    | dict.fromkeys("‘’‚‛′", "'")
    | dict.fromkeys("‐‑‒–—−﹣－", "-")
    | dict.fromkeys("\t\x0b\x0c\x1a\xa0\u1680\u202f\u205f\u3000\u200b\u200e\u200f\u2060\ufe0e\ufe0f\ufeff", " ")
    | {chr(space): " " for space in range(0x2000, 0x200B)}
    | {"：": ":", "，": ",", "；": ";", "❤": "♥"}
)
# After a space, unless a digit follows. Within a quoted file name a `#` is never a remark, which `remark_start` knows.
_REMARK = re.compile(r"(?<= )#(?![0-9])")
_QUOTED_FILE = re.compile(r' *(?:[@\[(0-9][^A-Za-z]*)?(?:audio|photo) *: *"[^"]*"', re.IGNORECASE)
HIDDEN_WORDS = re.compile(r"\[\[(?:(?!\[\[).)*?\]\]")


def plain(text: str) -> str:
    """With straight quotes, ordinary spaces and hyphens."""
    return text if text.isascii() and text.isprintable() else text.translate(_PLAIN)


def spellings_of(signs: str) -> str:
    """Return these plain characters, with all others that are read as one of them."""
    return signs + "".join(chr(code) for code, sign in _PLAIN.items() if sign in signs)


def remark_start(line: str) -> int:
    """Where the private remark of a plain line starts, or the line's length."""
    if "#" not in line:
        return len(line)
    if line.lstrip().startswith("#"):
        return line.index("#")
    file_name = _QUOTED_FILE.match(line)
    remark = _REMARK.search(line, file_name.end() if file_name else 0)
    return remark.start() if remark else len(line)


def without_remark(text: str) -> str:
    """Someone's words, with any `#` that would start a remark changed to one that only looks the same."""
    starts = {remark.start() - 1 for remark in _REMARK.finditer(f" {plain(text)}")}
    return "".join("＃" if at in starts else letter for at, letter in enumerate(text))


def tidy_name(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split()))


@lru_cache(maxsize=1024)
def fold(text: str) -> str:
    """The form in which two spellings of one name or key are equal."""
    return tidy_name(plain(text)).casefold().rstrip(". ")


def partners_in(player: str) -> list[str]:
    """Return the people who share a column, as `Mom & Dad` do, or else the one player."""
    if "&" not in player or re.search(r"\[\[[^\]]*&", player):
        return [player]
    names = [name.strip() for name in player.split("&")]
    return names if all(map(fold, names)) else [player]


def printable(text: str) -> str:
    """Someone's text with nothing in it that a terminal would act on."""
    return "".join(" " if unicodedata.category(character) in ("Cc", "Cs") else character for character in text)


def width_of(text: str) -> int:
    """In a terminal's columns."""
    marks = ("Mn", "Me", "Cf")
    return sum(0 if unicodedata.category(c) in marks else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def is_unspaced(text: str) -> bool:
    """Return whether a text starts in a script that has no spaces between its words, as Chinese and Thai have not."""
    return not text.isascii() and (unicodedata.east_asian_width(text[0]) == "W" or "\u0e00" <= text[0] <= "\u0eff")


def unaccented(text: str) -> str:
    """Return the form in which `Zoë` and `zoe` are equal."""
    if text.isascii():
        return text.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
