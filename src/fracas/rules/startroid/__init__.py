"""startroid: a science-fiction game in which damage is multiplied, then resisted."""

from fracas.rules.startroid.ruleset import Startroid

RULESET = Startroid()
