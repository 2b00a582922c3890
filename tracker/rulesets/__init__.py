"""The games, and the rules that they share."""
