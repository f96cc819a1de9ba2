"""A column of dates. One date such as 23/4/20 says which way round all of the others are."""

from __future__ import annotations

import datetime
import re
import unicodedata
from collections.abc import Mapping

from archive.sheets.cells import whole_number
from archive.sheets.choices import Question, SheetError
from engine.notation.dates import MONTHS, read_date
from engine.notation.text import plain

_NUMERIC = re.compile(r"(?<![\d:])(?<!\d[-/.])(\d{1,2})([-/. ]) ?(\d{1,2})\2 ?(\d{4}|\d\d)(?!\d)")
# Spreadsheets count days from here. These are the years 1927 to 2099.
_DAY_ZERO = datetime.date(1899, 12, 30)
_SERIAL = re.compile(r"([1-6]\d{4}|7[0-2]\d{3})(?:[.,]\d+)?")


def is_date(text: str) -> bool:
    """Whether this can only be a date."""
    try:
        return whole_number(text) is None and len(text) < 40 and bool(_numeric(text) or read_date(text).month)
    except ValueError:
        return False


def _numeric(text: str) -> re.Match[str] | None:
    return _NUMERIC.search(unicodedata.normalize("NFKC", plain(text)))


def read_dates(places: Mapping[str, str], order: str, told: list[str]) -> dict[str, str]:
    """Each date as a record should have it. `places` says where each one first appears."""
    numeric = {text: match for text in places if (match := _numeric(text))}
    order = order or _order_of(numeric, places)
    dates = {}
    for text, place in places.items():
        try:
            dates[text] = _in_full(numeric[text], order) if text in numeric else _as_date(text)
        except ValueError:
            how = f" {order.replace('-', ' ')}" if text in numeric else ""
            raise SheetError(f"{place}: cannot read '{text}' as a date{how}; write it like 1990-12-24") from None
    if example := next((text for text in [*numeric, *dates] if dates[text] != text), None):
        how = f"{order.replace('-', ' ')}, so " if numeric else ""
        told.append(f"Dates: {how}{example} is {dates[example]}")
    if yearless := [date for date in dates.values() if not read_date(date).year]:
        told.append(f"Dates with no year, such as '{yearless[0]}', are kept as written, and sort last")
    return dates


def _order_of(numeric: Mapping[str, re.Match[str]], places: Mapping[str, str]) -> str:
    day_first = next((text for text, match in numeric.items() if int(match[1]) > 12), None)
    month_first = next((text for text, match in numeric.items() if int(match[3]) > 12), None)
    if day_first and month_first:
        raise SheetError(
            f"{places[day_first]} has the day first ('{day_first}') and {places[month_first]} the month "
            f"('{month_first}'); write all of the dates one way"
        )
    for text, match in numeric.items() if not day_first and not month_first else ():
        first, second = int(match[1]), int(match[3])
        if first != second and first and second:
            raise Question(
                f"The date '{text}' in {places[text]} can be read two ways",
                "dates",
                {
                    "day-first": f"it is {first} {MONTHS[second - 1]}",
                    "month-first": f"it is {MONTHS[first - 1]} {second}",
                },
            )
    return "month-first" if month_first else "day-first"


def _in_full(match: re.Match[str], order: str) -> str:
    day, month = (match[1], match[3]) if order == "day-first" else (match[3], match[1])
    year = read_date(match[4] if len(match[4]) == 4 else f"'{match[4]}").year
    return datetime.date(year, int(month), int(day)).isoformat()


def _as_date(text: str) -> str:
    if serial := _SERIAL.fullmatch(text):
        return (_DAY_ZERO + datetime.timedelta(int(serial[1]))).isoformat()
    number = whole_number(text)
    date = read_date(unicodedata.normalize("NFKC", text) if number is None else str(number))
    return date.sort_key if date.day or number == date.year else text
