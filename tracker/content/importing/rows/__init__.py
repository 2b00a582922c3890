"""Matches the cells of a row to fields, and makes a creature of them."""
