"""dodge-parry: a d20 game with two defences."""

from fracas.rules.dodge_parry.ruleset import DodgeParry

RULESET = DodgeParry()
