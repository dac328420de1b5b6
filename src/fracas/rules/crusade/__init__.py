"""crusade: a d100 roll-under game of hit locations, bursts and cover."""

from fracas.rules.crusade.ruleset import Crusade

RULESET = Crusade()
