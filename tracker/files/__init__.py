"""Paths, safe reading and writing, field types, and errors by line."""
