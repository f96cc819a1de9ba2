"""What any entry may have about it."""

from __future__ import annotations

import re

_SIC = re.compile(r"(?:(?:^|[ ,]+)sic| *[(\[]sic[)\]])\.?$", re.IGNORECASE)


def without_sic(text: str) -> tuple[str, bool]:
    """The entry, and whether it ended in `(sic)` or `sic`."""
    bare = _SIC.sub("", text)
    return bare, bare != text
