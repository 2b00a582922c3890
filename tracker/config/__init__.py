"""Settings, themes and crash reports."""
