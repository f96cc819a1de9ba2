"""The rules, the notation and the replay. It reads no files, keeps no clock and prints nothing.

What is exported here is the library's stable interface. Everything in the modules below may change.
"""

from engine.notation.record import parse
from engine.problems import Problem
from engine.replay.game import replay

__all__ = ["Problem", "parse", "replay"]
