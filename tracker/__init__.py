"""A combat tracker for tabletop role-playing games. No Python name in it is public."""
