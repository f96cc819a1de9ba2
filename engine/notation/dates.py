"""Dates, which may be partial or rough: shown as written, and sorted by what is known."""

from __future__ import annotations

import datetime
import re
from contextlib import suppress
from typing import NamedTuple

from engine.notation.text import plain

MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_MONTH_NUMBERS = {name.lower()[:size]: n for n, name in enumerate(MONTHS, 1) for size in (3, 9)} | {"sept": 9}
_TIME_OF_DAY = re.compile(r"[t ]\d{1,2}:\d\d(:\d\d(\.\d+)?)?(z|[+-]\d\d:?\d\d)? ?([ap]\.?m\.?)?|\b\d{1,2} ?[ap]m\b")
_YEAR_FIRST = re.compile(
    r"(?<!\d)(\d{4})(?:[-/.]|年) ?(\d{1,2})(?:(?:[-/.]|月) ?(\d{1,2}))?(?!\d)|^(\d{4})(\d\d)(\d\d)$"
)
_YEAR_LAST = re.compile(r"(?<!\d)(\d{1,2})[-/. ] ?(\d{1,2})[-/. ] ?(\d{4}|\d\d)(?!\d)")
_MONTH_AND_YEAR = re.compile(r"(\d{1,2})[-/.](\d{4})")
# Two-digit years from here up are read as 19xx.
_FIRST_OLD_YEAR = 50
_DECADE = re.compile(r"(?:\b(early|mid|middle|late)(?: of)?(?: the)?[- ]*)?'?(?<!\d)(\d\d\d|[3-9])0'?s\b")
_PARTS_OF_A_DECADE = {None: (0, 9), "early": (0, 3), "mid": (4, 6), "middle": (4, 6), "late": (7, 9)}
_BETWEEN_DATES = re.compile(r" *(?:[-/]|\b(?:to|or|and|until|till|through)\b) *")
_LONGEST_MONTH = 31
_LONGEST_RANGE = 60  # years


class Date(NamedTuple):
    """`year`, `month` and `day` are 0 where unknown. `doubt` says what else the text could have meant."""

    text: str
    year: int = 0
    month: int = 0
    day: int = 0
    doubt: str = ""
    last: str = ""  # where a range ends, in the form of `sort_key`; the other fields are of its start

    @property
    def years(self) -> range:
        """Every year that it could be in."""
        return range(self.year, int(self.last[:4] or self.year) + 1) if self.year else range(0)

    @property
    def sort_key(self) -> str:
        """As much of `1990-12-24` as is known."""
        parts = (f"{self.year:04}", f"{self.month:02}", f"{self.day:02}")
        return "-".join(parts[: 3 if self.day else 2 if self.month else 1]) if self.year else ""


def read_date(text: str) -> Date:
    """Raises ValueError for a day that no calendar has."""
    words = _TIME_OF_DAY.sub("", plain(text).lower()).strip(" .,")
    # A date may have hyphens of its own, so they are the last places to try.
    for between in sorted(_BETWEEN_DATES.finditer(words), key=lambda between: between[0] == "-"):
        with suppress(ValueError):
            if found := _range(text, words[: between.start()], words[between.end() :]):
                return found
    return _single(text, words)


def _range(text: str, start: str, end: str) -> Date | None:
    """Return the range from one date to another, if that is what they are. Either may lean on the other."""
    if (year := re.search(r"(?<![-/.\d])(\d\d)(\d\d)$", start)) and (short := re.fullmatch(r"'?(\d\d)", end)):
        if int(short[1]) <= len(MONTHS) and (year[2], short[1]) != ("99", "00"):
            return None  # 2001-02 is February.
        end = f"{int(year[1]) + (short[1] == '00')}{short[1]}"
    elif (month := re.fullmatch(r"(\D+) \d\d?\D{0,2}", start)) and re.fullmatch(r"\d\d?\D{0,2},? \d{4}", end):
        end = f"{month[1]} {end}"
    elif start.strip("- ").endswith(("early", "mid")) and (decade := _DECADE.search(end)) and decade[1]:
        start += f" {decade[2]}0s"
    first, last = _single(text, start), _single(text, end)
    if not first.year and last.day and re.fullmatch(r"\D*\d\d?(?:st|nd|rd|th)?", start) and not _month_in(start):
        first = _single(text, f"{start} {MONTHS[last.month - 1].lower()} {last.year}")
    elif not first.year and last.month and _month_in(start) and _month_in(end):
        first = _single(text, f"{start} {last.year - (_month_in(start) > last.month)}")
    until = last.last or last.sort_key
    if not (first.year and first.sort_key < until and last.year - first.year <= _LONGEST_RANGE):
        return None
    return first._replace(last=until, doubt=first.doubt or last.doubt)


def _single(text: str, words: str) -> Date:
    if (decade := _DECADE.search(words)) and not re.search(r"\d{4}\b(?!'s)", words):
        tens, (first, last) = int(decade[2]) + 190 * (len(decade[2]) == 1), _PARTS_OF_A_DECADE[decade[1]]
        return Date(text, 10 * tens + first, last=str(10 * tens + last))
    if match := _YEAR_FIRST.search(words):
        year, month, day = (int(part or 0) for part in (match.groups()[:3] if match[1] else match.groups()[3:]))
        if month > 12 and not day and month == (year + 1) % 100:
            return Date(text, year, last=str(year + 1))  # The winter of 1990-91, at the lake.
        return _checked(Date(text, year, month, day), needs_day=bool(match[3] or match[6]))
    if match := _YEAR_LAST.search(words):
        return _day_or_month_first(text, int(match[1]), int(match[2]), match[3])
    if match := _MONTH_AND_YEAR.fullmatch(words):
        return _checked(Date(text, int(match[2]), int(match[1])))
    return _in_words(text, words)


def _checked(date: Date, *, needs_day: bool = False) -> Date:
    try:
        datetime.date(date.year, date.month, date.day if needs_day else date.day or 1)
    except ValueError:
        raise ValueError(f"there is no such date as '{date.text}'") from None
    return date


def _with_year(text: str, digits: str) -> Date:
    if len(digits) == 4:
        return Date(text, int(digits))
    year = int(digits) + (1900 if int(digits) >= _FIRST_OLD_YEAR else 2000)
    return Date(text, year, doubt=f"the year in '{text}' is taken to be {year}; write all four digits to be sure")


def _day_or_month_first(text: str, first: int, second: int, digits: str) -> Date:
    date = _with_year(text, digits)
    if first != second and 1 <= first <= 12 and 1 <= second <= 12:
        both = f"{MONTHS[first - 1]} {second}, {date.year} or {first} {MONTHS[second - 1]} {date.year}"
        return date._replace(doubt=f"'{text}' could be {both}, so it only counts as {date.year}; write one of those")
    month, day = (second, first) if first > 12 else (first, second)
    return _checked(date._replace(month=month, day=day), needs_day=True)


def _month_in(words: str) -> int:
    return next((_MONTH_NUMBERS[word] for word in re.findall("[a-z]+", words) if word in _MONTH_NUMBERS), 0)


def _in_words(text: str, words: str) -> Date:
    numbers = re.findall(r"\d+", words)
    month = _month_in(words)
    years = [number for number in numbers if len(number) == 4]
    years = years or re.findall(r"'(\d\d)(?!\d)", words) or [n for n in numbers[1:] if month and len(n) == 2]
    years = years or [n for n in numbers if month and len(n) == 2 and int(n) > _LONGEST_MONTH]
    if not years:
        if any(len(number) > 2 for number in numbers):
            raise ValueError(f"cannot find the year in '{text}'; write it with four digits")
        return Date(text)
    date = _with_year(text, years[0])
    numbers.remove(years[0])
    days = [int(number) for number in numbers if len(number) <= 2]
    return _checked(date._replace(month=month, day=days[0] if days else 0), needs_day=bool(days)) if month else date
