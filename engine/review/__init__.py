"""Move review: roll-outs, and the verdicts that rest on them. `game`, `results` and `sight` need no numba."""
