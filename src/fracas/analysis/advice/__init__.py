"""A creature's legal choices, and their ranking."""
