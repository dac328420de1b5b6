"""Readers of creatures from other sources."""
