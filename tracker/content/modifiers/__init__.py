"""Tells a modifier, such as STR +3, from a score or a rolled total."""
