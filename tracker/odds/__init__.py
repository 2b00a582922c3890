"""Exact odds and the forecast, both by running the rules."""
