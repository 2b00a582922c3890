"""Rounds and turns: who acts next, and the one loop that plays a turn."""
