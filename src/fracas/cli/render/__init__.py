"""Maps, events and results as terminal text."""
