"""The GM's language: a line of text becomes a typed command here."""
