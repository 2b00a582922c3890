"""A combatant and what it is made of, as plain data."""
