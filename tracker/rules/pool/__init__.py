"""The dice-pool brawl."""
