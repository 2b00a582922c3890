"""What a game's file says, and the sheet and the formulas that follow from it."""
