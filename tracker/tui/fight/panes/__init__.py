"""The parts of the fight screen. Each draws only the lines that show."""
