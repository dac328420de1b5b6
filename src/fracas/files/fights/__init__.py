"""The fight file."""
