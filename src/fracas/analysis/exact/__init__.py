"""Exact odds of an action or a fight, and optimal play."""
