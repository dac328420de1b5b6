"""The rulesets that ship with Fracas, found through the `fracas.rulesets` entry points."""
