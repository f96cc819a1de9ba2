"""The second grammar: a turn in everyday words, from `vocabulary` through `lexer` and `clauses` to `reading`."""
