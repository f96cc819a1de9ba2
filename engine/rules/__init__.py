"""Rule sets, as data."""

from engine.rules.options import RulesError, rules_named, with_option
from engine.rules.ruleset import BUILT_IN, Rules

__all__ = ["BUILT_IN", "Rules", "RulesError", "rules_named", "with_option"]
