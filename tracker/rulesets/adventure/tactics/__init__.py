"""Where one who keeps formation stands, and where one on a map goes."""
