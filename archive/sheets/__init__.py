"""Spreadsheets, in and out: old score sheets become records, and games become CSV."""
