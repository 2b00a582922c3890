"""The evening as a player would tell it."""
