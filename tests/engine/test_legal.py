from benchmarks._solver_trials import brute_force, every_move, small_position
from benchmarks._transcriptions import replayed
from engine.cards import in_order, show_cards
from engine.table.legal import legal_moves
from engine.table.moves import Draw, Take
from engine.table.play import play
from engine.table.position import Phase


def start_of_turn(*lines):
    game = replayed("\n".join(lines))
    assert game.valid, game.problems
    return game.hands[0].moves[-1].position


def effect(position):
    """What a move did, whichever order it put a set in, or the wilds of a run."""
    spreads = tuple(show_cards(in_order(played.stands_for for played in spread.cards)) for spread in position.spreads)
    return position.phase, position.pile, show_cards(in_order(position.hands[0].cards)), spreads


def test_the_moves_are_just_those_after_which_the_turn_can_be_finished():
    compared = 0
    for seed in range(150):
        position = small_position(seed)
        if position.hand.size <= 5:
            possible = {
                effect(after)
                for _, after in every_move(position)
                if after.phase is not Phase.PLAY or brute_force(after)[0] is not None
            }
            assert {effect(play(position, move)) for move in legal_moves(position)} == possible, seed
            compared += len(possible)
    assert compared > 300


def test_a_take_may_need_three_wilds_from_the_pile():
    position = start_of_turn(
        "Rules: hillbilly", "House: deal = 4, wild = none", "Players: A, B", "Hand 1",
        "A: dealt 9H 10H JK 2C", "B: dealt JK JK KS KD", "Upcard: 5H",
        "A: draw 2D, discard JK", "B: draw 3S, discard JK", "A: draw 4S, discard 4S", "B: draw QC, discard JK",
    )  # fmt: skip
    assert Take(count=5) in legal_moves(position)


def test_a_take_may_need_a_spread_first_to_earn_its_lay_off():
    lines = [
        "Rules: dirty-dora", "House: deal = 5, lay-off = after-own-spread", "Players: A, B", "Hand 1",
        "A: dealt 5H 6H 7H 8H 2C", "B: dealt 9C 9D {} KS 3D", "A: draw 2D, meld 5H 6H 7H, discard 8H",
    ]  # fmt: skip
    assert list(legal_moves(start_of_turn(*(line.format("9S") for line in lines)))) == [Draw(), Take(count=1)]
    assert list(legal_moves(start_of_turn(*(line.format("JS") for line in lines)))) == [Draw()]
