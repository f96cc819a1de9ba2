"""The rules, the notation, the checker and the analyser. It opens no files of yours, keeps no clock and prints nothing.

What is exported here is the library's stable interface. Everything in the modules below may change.
"""

from typing import TYPE_CHECKING, Any

from engine.checker.game import replay
from engine.checker.results import Replay
from engine.notation.parsing import parse
from engine.notation.record import Record
from engine.problems import Problem

if TYPE_CHECKING:
    from engine.analysis.game import analyse
    from engine.analysis.results import Analysis

__all__ = ["Analysis", "Problem", "Record", "Replay", "analyse", "parse", "replay"]


def __getattr__(name: str) -> Any:
    """The analyser is loaded when it is first wanted, which checking a record never does."""
    if name not in __all__:
        raise AttributeError(f"module 'engine' has no attribute '{name}'")
    from engine.analysis import game

    return getattr(game, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
