"""Reads and edits TOML files, and finds the line of a value."""
