"""What a hit or a failed save does, as a stat block words it."""
