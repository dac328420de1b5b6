"""Preparing an encounter at the table, before anything is rolled."""
