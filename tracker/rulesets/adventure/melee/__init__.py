"""Who is locked with whom."""
