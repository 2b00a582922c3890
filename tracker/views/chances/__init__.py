"""Exact odds, forecasts and ways to tune a fight, as text."""
