"""What the players may see. Nothing reaches them unless it is listed here."""
