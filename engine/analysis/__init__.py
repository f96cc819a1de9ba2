"""The story of a game: its moments, each player's chances, and the luck of the deal."""
