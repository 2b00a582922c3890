"""How large and how long a fight may be."""

MAX_COMBATANTS = 500
MAX_AUTOMATIC_ROUNDS = 200  # A fight played on the suggestions is given up after so many.
