"""Finds changes to an encounter's foes that give the party a chosen chance to win."""
