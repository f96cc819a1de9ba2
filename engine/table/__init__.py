"""The table and the rules of play: the pack, spreads, positions with unknown cards, moves, the solver and scoring."""
