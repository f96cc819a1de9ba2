"""Replays a record through the rules: what happened, what it scored, and what cannot have happened."""
