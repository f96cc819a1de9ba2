"""Rule sets: everything in which one family's rummy differs from another's, and those that all archives know."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from engine.cards import ACE, QUEEN, RANKS, Card, card_of


class ByPlayers(NamedTuple):
    """A number that depends on the size of the table: `few` for up to `up_to` players, else `many`."""

    few: int
    up_to: int
    many: int

    def at(self, players: int) -> int:
        return self.few if players <= self.up_to else self.many


@dataclass(frozen=True, slots=True)
class Rules:
    """Each field from `decks` to `first_spread` is the house rule of that name. docs/rules.md says what they mean."""

    name: str
    title: str
    most_players: int
    decks: int | ByPlayers
    jokers: int
    deal: int | ByPlayers | Literal["turn-up"]
    wild: int | Literal["none", "dealt", "dealt-back", "dealer"]
    upcard: Literal["yes", "no", "optional"]
    ace: Literal["low", "high", "either", "wrap"]
    set_max: int
    set_suits: Literal["any", "different"]
    naturals: int
    lay_off: Literal["always", "after-own-spread"]
    top_take: Literal["free", "keep", "must-play"]
    deep_take: Literal["from-hand", "new-spread", "any-play", "never"]
    swap: Literal["yes", "no"]
    going_out: Literal["discard", "either"]
    forced_play: Literal["floater", "last-card", "never"]
    first_turn_out: Literal["yes", "with-discard", "no"]
    empty_stock: Literal["reshuffle", "end-hand"]
    caught: Literal["to-winner", "subtract"]
    out_bonus: int
    # Points for whole ranks (`7?`) and for single cards, which outrank them. Of two for the same, the later counts.
    card_points: tuple[tuple[Card, int], ...]
    joker: int
    wild_card: int | None
    low_ace: int | None
    table_joker: int | Literal["as-card"] | None
    target: int | None
    win: Literal["highest", "going-out", "lowest"]
    hands: int | None = None
    tie: Literal["play-on", "shared"] = "play-on"
    call_rummy: Literal["yes", "no"] = "no"
    first_spread: int = 0
    has_cards: bool = True  # if not, it is a plain tally, and only the rules of winning mean anything

    def __hash__(self) -> int:
        # Every hand looks up its pack by its rules, and all of the fields would take long to hash.
        return hash((self.name, self.ace, self.target))

    def decks_for(self, players: int) -> int:
        return self.decks.at(players) if isinstance(self.decks, ByPlayers) else self.decks

    def deal_for(self, players: int) -> int | None:
        """How many cards each player gets, or None where the face-up card decides."""
        if isinstance(self.deal, ByPlayers):
            return self.deal.at(players)
        return None if self.deal == "turn-up" else self.deal

    @property
    def has_end(self) -> bool:
        """Whether the scores can say that a game is over."""
        return self.target is not None or self.hands is not None

    @property
    def sign(self) -> int:
        """What to multiply points by, for more to be better."""
        return -1 if self.win == "lowest" else 1

    @property
    def wild_varies(self) -> bool:
        return self.wild in ("dealt", "dealt-back", "dealer")

    @property
    def wild_is_dealt(self) -> bool:
        """Whether the wild rank is found among the first player's last cards."""
        return self.wild in ("dealt", "dealt-back")


def _points(ace: int, pips: int | None) -> tuple[tuple[Card, int], ...]:
    """Ten for 10 to king; for 2 to 9 `pips`, or with None their number."""
    return tuple((card_of(rank), ace if rank == ACE else 10 if rank >= 10 else pips or rank) for rank in RANKS)


HILLBILLY = Rules(
    name="hillbilly",
    title="Hillbilly Rummy",
    most_players=12,
    decks=2,
    jokers=2,
    deal="turn-up",
    wild="dealt",
    upcard="optional",
    ace="either",
    set_max=8,
    set_suits="any",
    naturals=0,
    lay_off="always",
    top_take="free",
    deep_take="from-hand",
    swap="no",
    going_out="discard",
    forced_play="floater",
    first_turn_out="yes",
    empty_stock="reshuffle",
    caught="to-winner",
    out_bonus=0,
    card_points=_points(ace=100, pips=5),
    joker=200,
    wild_card=50,
    low_ace=None,
    table_joker=None,
    target=5000,
    win="highest",
)

DIRTY_DORA = Rules(
    name="dirty-dora",
    title="Dirty Dora",
    most_players=6,
    decks=ByPlayers(1, up_to=2, many=2),
    jokers=2,
    deal=8,
    wild="none",
    upcard="no",
    ace="high",
    set_max=4,
    set_suits="any",
    naturals=0,
    lay_off="always",
    top_take="must-play",
    deep_take="any-play",
    swap="yes",
    going_out="either",
    forced_play="never",
    first_turn_out="with-discard",
    empty_stock="reshuffle",
    caught="subtract",
    out_bonus=15,
    card_points=(*_points(ace=15, pips=5), (card_of(QUEEN, "S"), 30)),
    joker=50,
    wild_card=None,
    low_ace=None,
    table_joker="as-card",
    target=500,
    win="going-out",
)

RUMMY_500 = Rules(
    name="rummy-500",
    title="Rummy 500",
    most_players=8,
    decks=ByPlayers(1, up_to=4, many=2),
    jokers=0,
    deal=ByPlayers(13, up_to=2, many=7),
    wild="none",
    upcard="yes",
    ace="either",
    set_max=4,
    set_suits="different",
    naturals=0,
    lay_off="always",
    top_take="keep",
    deep_take="any-play",
    swap="no",
    going_out="either",
    forced_play="never",
    first_turn_out="yes",
    empty_stock="end-hand",
    caught="subtract",
    out_bonus=0,
    card_points=_points(ace=15, pips=None),
    joker=15,
    wild_card=None,
    low_ace=1,
    table_joker=None,
    target=500,
    win="highest",
)

SCORES = replace(RUMMY_500, name="scores", title="Scores", most_players=24, target=None, has_cards=False)

BUILT_IN = {rules.name: rules for rules in (HILLBILLY, DIRTY_DORA, RUMMY_500)}
# The tally came later, so a family may have a rule set of its own by that name, which then takes its place.
OFFERED = BUILT_IN | {SCORES.name: SCORES}
