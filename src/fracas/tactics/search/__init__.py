"""Searches for one decision in the real scene. No state here outlives the decision."""
