"""Events and summaries, and their redaction for each side."""
