"""The fight screen's state and keys."""
