"""A record to a replay: each hand checked and scored, with explanations and repairs for its errors."""
