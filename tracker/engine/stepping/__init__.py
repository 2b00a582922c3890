"""Runs the rules: which comes next, and how one input is carried through."""
