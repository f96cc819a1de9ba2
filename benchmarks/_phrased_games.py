"""The seeded games whose turns `phrasings.tsv` puts into free English."""

from __future__ import annotations

from functools import cache
from itertools import islice
from random import Random

from engine.notation.statements import Field
from engine.players.simulation import play_game, write_game
from engine.rules import BUILT_IN

_MADE_UP_NAMES = ("Mom", "Dad", "Gran", "Uncle Ray", "Zoë", "Pop", "Aunt Sue", "Jack", "Ellie")


@cache
def phrased_hand(seed: int) -> str:
    """Return a record of one hand, with every card known."""
    random, rules = (
        Random(f"phrasings {seed}"),
        BUILT_IN[("hillbilly", "dirty-dora", "hillbilly", "dirty-dora", "rummy-500")[seed % 5]],
    )
    players = random.sample(_MADE_UP_NAMES, random.randint(2, 4))
    return write_game([Field("Rules", rules.name)], list(islice(play_game(rules, players, random), 1)))
