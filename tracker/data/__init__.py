"""The bestiary, the gear and the example encounters."""
