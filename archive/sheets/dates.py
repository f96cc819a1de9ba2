"""A column of dates. One date such as 23/4/20 says which way round all of the others are."""

from __future__ import annotations

import datetime
import re
import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import suppress

from archive.sheets.cells import whole_number
from archive.sheets.choices import Question, SheetError
from engine.notation.dates import MONTHS, read_date
from engine.notation.text import plain

_NUMERIC = re.compile(r"(?<![\d:])(?<!\d[-/.])(\d{1,2})([-/. ]) ?(\d{1,2})\2 ?(\d{4}|\d\d)(?!\d)")
# Spreadsheets count days from here. These are the years 1927 to 2099.
DAY_ZERO = datetime.datetime(1899, 12, 30)
_SERIAL = re.compile(r"([1-6]\d{4}|7[0-2]\d{3})(?:[.,](\d+))?")
_TIME = re.compile(r"(?<![\d:+])(\d{1,2}):(\d\d)(?::\d\d(?:\.\d+)?)?(?: ?([ap])\.?m)?", re.IGNORECASE)
MONTH = "|".join(f"{month[:3]}(?:{month[3:]})?" for month in (*MONTHS, "Sept"))
SEASONS = r"spring|summer|autumn|fall|winter|(?:christmas|xmas|new year'?s?)(?: eve| day)?|easter|thanksgiving"
_DAY, _YEAR = r"\d\d?(?:st|nd|rd|th)?", r"(?:19|20)\d\d"
_WITHIN_WORDS = re.compile(
    rf"(?<![^\W_])(?:{_YEAR}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:{_YEAR}|\d\d)|(?:{SEASONS}) '?(?:{_YEAR}|\d\d)"
    rf"|(?:{_DAY}[- ](?:of )?)?(?:{MONTH})\.?,?[- ](?:{_DAY},? )?{_YEAR})(?!\d)",
    re.IGNORECASE,
)
_WEEKDAY = re.compile(r"(?i)\b(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\W*$")
_DAWN, _LONGEST_BREAK = datetime.timedelta(hours=6), datetime.timedelta(hours=4)


def is_date(text: str) -> bool:
    """Whether this can only be a date."""
    try:
        return whole_number(text) is None and len(text) < 40 and bool(_numeric(text) or read_date(text).month)
    except ValueError:
        return False


def date_in(text: str) -> tuple[str, str]:
    """Return the date that a title or a name has in it, if any, and the rest of its words."""
    for found in _WITHIN_WORDS.finditer(text := plain(text)):
        with suppress(ValueError):
            if _numeric(found[0]) or read_date(_with_century(found[0])).year:
                rest = _WEEKDAY.sub("", text[: found.start()]) + " " + text[found.end() :]
                return found[0], rest.strip(" -,:;|")
    return "", text


def _with_century(text: str) -> str:
    short = re.fullmatch(rf"({SEASONS}) '?(\d\d)", text, re.IGNORECASE)
    return f"{short[1]} {_full_year(short[2])}" if short else text


def is_serial(text: str) -> bool:
    """Whether this could be a spreadsheet's count of days."""
    return _SERIAL.fullmatch(text) is not None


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


def time_in(text: str) -> datetime.timedelta | None:
    """Return the time of day in a cell."""
    if (serial := _SERIAL.fullmatch(text)) and serial[2]:
        return datetime.timedelta(float(f"0.{serial[2]}"))
    if not (found := _TIME.search(text)):
        return None
    hours = int(found[1]) % 12 + 12 * (found[3].lower() == "p") if found[3] else int(found[1])
    return datetime.timedelta(hours=hours, minutes=int(found[2]))


def evenings_of(moments: Iterable[tuple[str, datetime.timedelta]]) -> dict[tuple[str, datetime.timedelta], str]:
    """Return the date of the evening for each date and time that is after its midnight."""
    evenings: dict[tuple[str, datetime.timedelta], str] = {}
    evening, last = "", datetime.datetime.min
    for date, time in sorted({moment for moment in moments if re.fullmatch(r"\d{4}-\d\d-\d\d", moment[0])}):
        moment = datetime.datetime.fromisoformat(date) + time
        evening = evening if time < _DAWN and moment - last <= _LONGEST_BREAK else date
        evenings |= {(date, time): evening} if evening != date else {}
        last = moment
    return evenings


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
    if end := _NUMERIC.search(match.string[match.end() :].lstrip("-")):
        return f"{_day_in_full(match, order)} to {_day_in_full(end, order)}"
    return _day_in_full(match, order)


def _day_in_full(match: re.Match[str], order: str) -> str:
    day, month = (match[1], match[3]) if order == "day-first" else (match[3], match[1])
    return datetime.date(_full_year(match[4]), int(month), int(day)).isoformat()


def _full_year(digits: str) -> int:
    return read_date(digits if len(digits) == 4 else f"'{digits}").year


def _as_date(text: str) -> str:
    if serial := _SERIAL.fullmatch(text):
        return (DAY_ZERO + datetime.timedelta(int(serial[1]))).date().isoformat()
    text, number = _with_century(text), whole_number(text)
    date = read_date(unicodedata.normalize("NFKC", text) if number is None else str(number))
    return date.sort_key if (date.day and not date.last) or number == date.year else text
