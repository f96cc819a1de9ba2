"""Page addresses. Each depends only on its own page's name, so it survives edits and new games."""

from __future__ import annotations

import re
import unicodedata
from functools import cache

from archive.store.caches import digest_of_text
from archive.store.files import WINDOWS_DEVICE
from archive.store.sites import DOWNLOAD_ENDING
from engine.notation.text import fold

_LONGEST = 60


def slug(name: str, exact: str | None = None) -> str:
    """Plain ASCII. Unless that spells the name exactly, a digest is added, so that different names stay different."""
    exact = name if exact is None else exact
    letters = unicodedata.normalize("NFKD", name.lower()).encode("ascii", "ignore").decode()
    plain = "-".join(re.findall("[a-z0-9]+", letters))[:_LONGEST].strip("-")
    if plain == exact and plain and not WINDOWS_DEVICE.fullmatch(plain):
        return plain
    return f"{plain or 'page'}_{digest_of_text(exact)[:8]}"


@cache
def game_slug(file: str) -> str:
    file = unicodedata.normalize("NFC", file)  # macOS spells accents its own way.
    return slug(re.sub(r"(?i)\.rummy(\.txt)?$", "", file), exact=file.removesuffix(".rummy"))


def numbered(address: str, page: int) -> str:
    """The address of a later page of something long."""
    return address if page == 1 else address.removesuffix(".html") + f".{page}.html"


def game_address(file: str, hand: int | None = None) -> str:
    return f"games/{game_slug(file)}.html" + ("" if hand is None else f"#h{hand}")


def download_address(file: str) -> str:
    return f"games/{game_slug(file)}{DOWNLOAD_ENDING}"


@cache
def person_address(name: str) -> str:
    return f"people/{slug(fold(name))}.html"


def year_address(year: int | None) -> str:
    return f"years/{year or 'undated'}.html"


def story_address(file: str, title: str) -> str:
    return f"stories/{game_slug(file)}.{slug(fold(title))}.html"
