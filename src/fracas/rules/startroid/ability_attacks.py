"""Abilities that attack: the verb `use`, and an ability's own attack as a power's."""

from collections.abc import Iterable
from functools import lru_cache

from fracas import engine
from fracas.dice import Dice
from fracas.engine import FreeAttack, Objections, Target
from fracas.rules.startroid import attacks
from fracas.rules.startroid.field_types import ATTRIBUTES
from fracas.rules.startroid.options import StartroidOptions
from fracas.rules.startroid.profiles import SIGHT, AttackProfile
from fracas.rules.startroid.sheet import StartroidCreature
from fracas.rules.startroid.weapons import AREA_KINDS, StartroidWeapon


@lru_cache(maxsize=1024)
def _build_profile(
    name: str,
    kind: str,
    dice: Dice,
    definition: FreeAttack,
    squares: int | None,
    options: StartroidOptions,
) -> AttackProfile:
    """st.damage: like a power with no weapon, it adds only the attribute that its `test` names."""
    fields = {"id": name, "damage": dice, "tags": definition.traits, "type": definition.type}
    profile = AttackProfile(StartroidWeapon.model_validate(fields), None, options)
    profile.kind = kind
    profile.ability = definition.test if definition.test in ATTRIBUTES else None
    profile.range = squares or (0 if kind == "melee" else SIGHT)
    return profile


class StartroidAbilityAttack(
    attacks.MakeAttack, engine.AbilityAttempt[StartroidCreature, StartroidOptions]
):
    def choose_profile(self) -> AttackProfile:
        name, _, kind, dice, definition, squares, area = self.ability
        if area and not definition.kind:
            kind = "close" if area.radius is None else "area"
        elif kind not in ("melee", *AREA_KINDS):
            kind = "ranged"
        return _build_profile(name, kind, dice, definition, squares, self.scene.options)

    def aim_objections(self) -> Objections:
        return () if self.ability.area else super().aim_objections()

    def effect(self) -> None:
        if area := self.ability.area:
            targets = (self.action.creature(),)
            self.scene.then(attacks.attack_targets, self.build_use(), area.origin, targets)
        else:
            super().effect()


class StartroidUseAbility(engine.UseAbility):
    """Use an ability or an item that is an action of its own."""

    params = (attacks.CM, attacks.BONUS, *engine.UseAbility.params)

    def list_aims(self) -> Iterable[tuple[Target, ...]] | None:
        """st.targeting: an attack guesses at the squares of enemies that cannot be seen."""
        if not (self.aimed_attack and self.aim == "enemy"):
            return None
        attempt = next(self.iter_attempts(), None)
        return attempt.list_aims() if attempt else None
