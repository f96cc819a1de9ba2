"""Keeps text as text in a spreadsheet, which would run `=1+1` and turn `007` into 7."""

import re

_TAKEN_FOR_SOMETHING_ELSE = re.compile(r"'*(?:\s*[-=+@＝＋－＠].*|[\d\s.,:/%-]+|\d+e\d+|true|false)", re.I | re.DOTALL)


def guarded(text: str) -> str:
    return f"'{text}" if _TAKEN_FOR_SOMETHING_ELSE.fullmatch(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _TAKEN_FOR_SOMETHING_ELSE.fullmatch(text[1:]) else text
