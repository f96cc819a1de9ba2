"""Privacy's one door. The plan is made from all records together, and all that is published goes through it."""
