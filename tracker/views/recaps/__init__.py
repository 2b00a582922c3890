"""Recaps of a fight or of several. The modules that write them load only when one is asked for."""

FORMAT_NAMES = ("markdown", "html", "csv", "bbcode")
