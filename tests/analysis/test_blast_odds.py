"""Odds of a Blast follow one hit location for all that are armoured alike."""

import fracas
from fracas.rules.crusade import areas


def test_that_changes_no_chance(monkeypatch):
    grenade = {"id": "frag", "kind": "thrown", "damage": "1d5+4", "blast": 1, "range": 9}
    stats = dict.fromkeys(("ws", "bs", "s", "t", "ag"), 30) | {"hp": 5}
    thrower = stats | {"id": "a", "side": "a", "at": "A1", "weapons": [grenade]}
    victim = stats | {"id": "b", "side": "b", "at": "E1", "armor": {"body": 4, "head": 2}}
    fight = {"ruleset": "crusade", "combatants": [thrower, victim], "map": {"rows": "......"}}
    shared = fracas.odds(fight, "a attack b")
    assert len(shared.targets["b"].damage) > 4
    monkeypatch.setattr(areas, "_canonicalize_location", lambda scene, victims, hit, *_: hit)
    assert fracas.odds(fight, "a attack b") == shared
