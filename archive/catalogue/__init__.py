"""What the archive holds: summaries of games, the index, statistics and analyses."""
