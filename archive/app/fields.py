"""Reading what a page's script sends, which is trusted no more than anything else."""

from __future__ import annotations

from typing import Any, TypeVar

from flask import abort, request

_T = TypeVar("_T")
_LARGEST = 10**7


def field(name: str, kind: type[_T], default: _T | None = None) -> _T:
    """Return a value of the request's JSON. A number is never negative or huge."""
    sent = request.get_json()
    value: Any = sent.get(name) if isinstance(sent, dict) else None
    value = default if value is None else value
    is_wild = isinstance(value, int | float) and not 0 <= value < _LARGEST
    if kind is float and type(value) is int and not is_wild:
        value = float(value)
    if not isinstance(value, kind) or is_wild:
        abort(400, f"the page sent no proper '{name}'")
    return value


def has_field(name: str) -> bool:
    sent = request.get_json()
    return isinstance(sent, dict) and sent.get(name) is not None
