"""The state and the operations behind the routes."""
