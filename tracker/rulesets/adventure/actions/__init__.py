"""Attacks, spells, abilities and hazards, and how their dice are rolled."""
