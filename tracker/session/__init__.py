"""A fight in progress: typed input in, journal written, subscribers told."""
