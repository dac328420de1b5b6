"""Seeded fights on any number of workers, and their statistics."""
