"""Turn order, and the execution of actions."""
