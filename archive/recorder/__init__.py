"""Keeping score at the table. What to ask next always follows from the record, so any game can be resumed."""
