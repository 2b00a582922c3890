"""What a GM prepares: encounters, rosters, parties and the library."""
