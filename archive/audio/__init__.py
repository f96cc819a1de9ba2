"""Recordings: finding them, measuring them, and making what is published from them. The originals are only read."""
