"""Policies that choose actions for creatures that no player controls. These names are public."""

from fracas.engine.ruleset import SHARED_TACTICS
from fracas.tactics.basic import Tactics, find_nearest_enemy, list_enemies_by_distance
from fracas.tactics.orders import Orders
from fracas.tactics.search.plan_queue import Plan
from fracas.tactics.smart import Smart, health, rank

SHARED_TACTICS["smart"] = Smart

__all__ = [
    "Orders",
    "Plan",
    "Smart",
    "Tactics",
    "find_nearest_enemy",
    "health",
    "list_enemies_by_distance",
    "rank",
]
