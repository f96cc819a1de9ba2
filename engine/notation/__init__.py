"""The record notation, read and written. docs/notation.md describes it."""
