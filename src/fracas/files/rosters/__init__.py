"""Rosters: creatures in a spreadsheet."""
