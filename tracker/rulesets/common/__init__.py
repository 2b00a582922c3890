"""Rules that a game may reuse."""
