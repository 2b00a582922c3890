"""A fight shared with the players' phones: what they are shown, and what they may send."""
