"""Maps, drawn in characters or imported."""
