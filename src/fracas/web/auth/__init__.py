"""The table's address, its access tokens and their checks."""
