"""The index of an archive's games: derived from the records, refreshed by itself, and safe to delete."""
