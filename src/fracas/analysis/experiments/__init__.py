"""Comparisons and parameter sweeps."""
