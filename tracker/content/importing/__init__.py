"""Brings other people's bestiaries into the GM's library."""
