"""What each subcommand of `tracker` does."""
