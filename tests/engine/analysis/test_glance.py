"""A glance may be too hopeful, but must never rule out a way to go out, however many wilds that takes."""

from random import Random

from engine.cards import CARD_NAMES, DECK, JOKER, RANKS, SUITS, card_of
from engine.rules import BUILT_IN
from engine.table.glance import Glance, Wants
from engine.table.pack import pack_for

PACK = pack_for(BUILT_IN["hillbilly"], 4, None)


def sequence(random, length):
    """It may run downwards, and turn the corner."""
    suit, start, step = random.choice(SUITS), random.randrange(len(RANKS)), random.choice([1, -1])
    return [card_of(RANKS[(start + step * at) % len(RANKS)], suit) for at in range(length)]


def test_a_hand_made_of_spreads_and_lay_offs_might_go_out():
    random = Random(1)
    for _ in range(3000):
        cards, in_runs = [], 0
        for kind in random.choices(["set", "run", "lay-off"], k=random.randint(1, 4)):
            if kind == "set":
                rank = random.choice(RANKS)
                cards += (card_of(rank, suit) for suit in random.choices(SUITS, k=random.randint(3, 4)))
            else:
                cards += (part := sequence(random, random.randint(3 if kind == "run" else 1, 6)))
                in_runs |= part[0].faces if kind == "lay-off" else 0
        hand = [*(JOKER if random.random() < 0.25 else card for card in cards), random.choice(DECK)]
        assert Glance(PACK, hand).might_go_out(Wants(in_runs=in_runs)), [card.code for card in hand]


def test_one_wild_cannot_finish_two_pairs():
    hand = [CARD_NAMES[code] for code in ("2c", "2d", "9h", "9s", "kc", "jk")]
    assert not Glance(PACK, hand).might_go_out(Wants())
    assert Glance(PACK, [*hand, JOKER]).might_go_out(Wants())
