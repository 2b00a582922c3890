"""The GM's log."""
