"""Rules that hold in every ruleset."""
