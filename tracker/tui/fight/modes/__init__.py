"""What the next key means while something is half entered."""
