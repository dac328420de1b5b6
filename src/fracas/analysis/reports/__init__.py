"""Results as text tables, charts and HTML."""
