"""The common traits, reactions and small actions, each read by the pattern of its text."""
