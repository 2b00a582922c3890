"""Turns each format into rows: a creature's numbers, and its traits and actions as text."""
