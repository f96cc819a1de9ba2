"""Statistics, as pure functions of game summaries, so that the command line and the site agree.

An unknown score is left out and never counted as zero. Points of different rule sets are never added together.
"""

from archive.stats.family_records import FamilyRecord
from archive.stats.feats import Feat, Where
from archive.stats.persons import HeadToHead, PersonStats
from archive.stats.rule_sets import RuleSetStats, statistics

__all__ = ["FamilyRecord", "Feat", "HeadToHead", "PersonStats", "RuleSetStats", "Where", "statistics"]
