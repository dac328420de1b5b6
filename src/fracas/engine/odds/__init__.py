"""Dry runs of an action, and enumeration of its outcomes."""
