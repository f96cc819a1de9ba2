"""Rule sets, as data."""

from engine.rules.builtin import BUILT_IN
from engine.rules.options import RulesError, rules_named, with_option
from engine.rules.ruleset import Rules

__all__ = ["BUILT_IN", "Rules", "RulesError", "rules_named", "with_option"]
