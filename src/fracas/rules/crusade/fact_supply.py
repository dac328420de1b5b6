"""The facts that abilities can read at each crusade moment and modifier target."""

from typing import ClassVar

from fracas import engine
from fracas.engine import ANY_ATTACK, ATTACKER, DEFENDER, NO_FACTS
from fracas.rules.crusade.sheet import CHARACTERISTICS

_DECLARED = ANY_ATTACK | {"opportunity", "dice", "damage_type", "hands", "aiming"}
_DECLARED |= {"mode", "range", "location", "circumstance"}
_RESULT = frozenset({"hits", "degrees", "total", "margin"})
_HIT = _DECLARED | _RESULT
#: The bonuses that a rule reads during an attack. A characteristic's Unnatural points go with it.
_BONUS_FACTS = {"ws": _DECLARED | ATTACKER, "s": _HIT | ATTACKER, "t": _HIT | DEFENDER}


class CrusadeFactSupply(engine.FactSupply):
    declared, result = _DECLARED, _RESULT
    test_result = frozenset({"margin", "degrees"})
    damage_types = ("energy", "explosive", "impact", "rending")
    targets: ClassVar = {
        **dict.fromkeys(("move", "initiative", "critical-limit", "fatigue-limit"), NO_FACTS),
        **dict.fromkeys(("range", "reload"), ATTACKER | {"attack"}),
        **dict.fromkeys(("ammunition", "jam", "blast"), _DECLARED | ATTACKER),
        "attack": _DECLARED | ATTACKER | {"test"},
        "defense": _DECLARED | DEFENDER,
        **dict.fromkeys(("damage", "pen", "hits"), _HIT | ATTACKER),
        **dict.fromkeys(("armor", "cover", "evasions", "critical-damage"), _HIT | DEFENDER),
        **{
            target: _BONUS_FACTS.get(name, NO_FACTS)
            for name, names in CHARACTERISTICS.items()
            for target in (names.bonus, f"unnatural-{name}")
        },
    }
    moments: ClassVar = {
        # Only the damage dice show a critical hit, so no earlier moment knows of one.
        "critical": _HIT | {"critical", "damage"},
        **dict.fromkeys(("dodge", "parry", "parried"), _HIT),
        **dict.fromkeys(("jam", "lands"), _DECLARED),
    }
    deniable: ClassVar = {
        # Whether a weapon may be used is judged before it has a target.
        "attack": ATTACKER | {"attack", "opportunity"},
        "damage": _HIT | ATTACKER,
        **dict.fromkeys(("dodge", "parry"), _HIT | DEFENDER),
        "move": NO_FACTS,
        "retrieval": _DECLARED | ATTACKER,
    }
    deny_only = ("retrieval",)

    def get_effect_facts(self, source: object, effect: engine.EffectDefinition) -> frozenset[str]:
        """A maneuver may be an applied item's effect, so it has no attack facts."""
        return frozenset({"other"}) if isinstance(source, engine.Maneuver) else self.hit_facts
