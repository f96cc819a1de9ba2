"""Cells as people and spreadsheets spell them. Scores are whole, so `1.040` and `1,040` are the same."""

from __future__ import annotations

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

from engine.notation.text import plain, printable

_BLANK = re.compile(r"|-+|[x/.]|n/?a|nan|null|none|absent|away|sat out|dnp", re.IGNORECASE)
_GROUPED = re.compile(r"([1-9]\d{0,2}([,.' ])\d{3}(?:\2\d{3})?)(?:(?!\2)[.,]0+)?")
_DECIMAL = re.compile(r"\d{1,12}(?:[.,]\d{0,24})?(?:e[+-]?\d{1,2})?")
_SUM = re.compile(r"\d{1,6}(?: ?\+ ?\d{1,6})+|=-?\d{1,6}(?: ?[-+] ?\d{1,6})*")
_SIGNED = re.compile(r"\((.+)\)|- ?(.+)|(.+)-")
_UNIT = re.compile(r" ?(?:points?|pts?)\.?$")
_STAR = re.compile(r"^\*+ ?| ?(?:\*+|\(out\)|out)$", re.IGNORECASE)
_STARTS_LIKE_A_FIGURE = re.compile(r"[-+(=~]? ?\d|\?+$|=[A-Za-z]|#[A-Z]")
_LARGEST = 99_999_999
_TAKEN_FOR_SOMETHING_ELSE = re.compile(r"'*(?:\s*[-=+@＝＋－＠].*|[\d\s.,:/%-]+|\d+e\d+|true|false)", re.I | re.DOTALL)


def _usual(text: str) -> str:
    return unicodedata.normalize("NFKC", plain(text)).strip()


@lru_cache(maxsize=8192)
def is_blank(text: str) -> bool:
    """Empty, or a mark that stands for nothing, such as a dash."""
    return not text or _BLANK.fullmatch(_usual(text)) is not None


def is_illegible(text: str) -> bool:
    return set(_usual(text)) == {"?"}


def is_figure(text: str) -> bool:
    return whole_number(text) is not None


@lru_cache(maxsize=8192)
def is_starred(text: str) -> bool:
    """Whether a figure is marked, as in `615*`. In `**615**` it is only bold."""
    return _STAR.search(_usual(text)) is not None and not text.startswith("**")


def is_meant_as_figure(text: str) -> bool:
    """A figure, or something that stands where one should: `?`, `45.5`, `12o` or a formula."""
    return is_figure(text) or _STARTS_LIKE_A_FIGURE.match(_usual(text)) is not None


@lru_cache(maxsize=8192)
def whole_number(text: str) -> int | None:
    text = _UNIT.sub("", _STAR.sub("", _usual(text).lower()))
    if _SUM.fullmatch(text):
        return sum(int(term) for term in re.findall(r"-?\d+", text.replace(" ", "")))
    negative = _SIGNED.fullmatch(text)
    digits = negative[negative.lastindex or 0] if negative else text.removeprefix("+")
    if grouped := _GROUPED.fullmatch(digits):
        digits = grouped[1].replace(grouped[2], "")
    if not _DECIMAL.fullmatch(digits):
        return None
    value = Decimal(digits.replace(",", "."))
    if value > _LARGEST or abs(value - round(value)) > Decimal("1e-6"):
        return None
    return -round(value) if negative else round(value)


def guarded(text: str) -> str:
    """Return text that neither a spreadsheet nor a terminal will act on."""
    text = printable(text)
    return f"'{text}" if _TAKEN_FOR_SOMETHING_ELSE.fullmatch(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _TAKEN_FOR_SOMETHING_ELSE.fullmatch(text[1:]) else text
