"""Bots, and games that they play."""
