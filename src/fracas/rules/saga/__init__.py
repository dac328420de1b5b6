"""saga: a d20 space-opera game."""

from fracas.rules.saga.ruleset import Saga

RULESET = Saga()
