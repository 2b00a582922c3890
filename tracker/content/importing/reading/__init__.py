"""Makes attacks, abilities and triggers of the text of a stat block."""
