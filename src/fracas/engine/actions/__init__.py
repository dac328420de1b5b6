"""How a verb is declared and parsed, and the verbs of abilities."""
