"""From bytes to validated models, keeping the line of every value."""
