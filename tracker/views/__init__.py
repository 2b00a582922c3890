"""What is shown, as lines of text that need no toolkit."""
