"""Attacks, abilities and damage, by the formulas of a game from a file."""
