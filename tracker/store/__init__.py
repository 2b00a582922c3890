"""Files: saves, encounters, rosters, the library, themes and settings."""
