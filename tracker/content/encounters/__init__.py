"""Encounters, from TOML or from a roster, with their maps."""
