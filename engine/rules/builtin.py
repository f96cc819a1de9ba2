"""The three rule sets that every archive knows."""

from engine.cards import ACE, QUEEN, RANKS, Card, card_of
from engine.rules.ruleset import ByPlayers, Rules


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

BUILT_IN = {rules.name: rules for rules in (HILLBILLY, DIRTY_DORA, RUMMY_500)}
