"""Abilities that attack: the verb `use`, and an ability's own attack as a weapon's."""

from fracas import engine, kit
from fracas.engine import Attack, Modifier, Objections
from fracas.rules.dodge_parry.attacks import WEAPON_ATTACK
from fracas.rules.dodge_parry.defenses import TRAINING
from fracas.rules.dodge_parry.sheet import DodgeParryCreature, DodgeParryOptions
from fracas.rules.dodge_parry.wielding import DodgeParryStrike, Wielder


class DodgeParryAbilityAttack(engine.AbilityAttempt[DodgeParryCreature, DodgeParryOptions]):
    """dp.ability: it adds Strength in melee and otherwise Dexterity, unless it names a `test`."""

    rule = "dp.weapon"

    def attack(self) -> Attack:
        attack = super().attack()
        return attack._replace(kinds=("ranged", "thrown")) if "thrown" in attack.kinds else attack

    def aim_objections(self) -> Objections:
        scene, actor, ability = self.scene, self.actor, self.ability
        if ability.kind != "melee" or ability.range is not None or ability.area:
            return super().aim_objections()
        reach = engine.adjusted_number(scene, actor, "reach", 1)
        return (kit.out_of_reach(scene, actor, self.at, self.get_target(), reach, self.rule),)

    def choose_ability(self, wielder: Wielder) -> Modifier:
        if test := self.ability.definition.test:
            score = self.scene.ruleset.terms.get_score(self.actor, test)
            return Modifier(score, engine.spoken(test), self.ability.rule)
        if self.ability.kind == "melee":
            return wielder.choose_melee_ability(None, None)[0]
        return wielder.choose_ranged_ability(False, 1, None)[0]

    def effect(self) -> None:
        wielder = Wielder(self.actor.sheet, self.actor.conditions, self.scene.options)
        to_hit = wielder.list_attack_modifiers(self.choose_ability(wielder))
        to_hit += engine.situational(self.action)
        against = self.ability.definition.against
        defense = against if against in TRAINING else None
        strike = DodgeParryStrike(to_hit, dice=self.ability.dice, defense=defense)
        self.scene.then(WEAPON_ATTACK.resolve, self.attack(), strike)


class DodgeParryUseAbility(engine.UseAbility):
    """Use an ability or an item that is an action of its own."""

    params = (engine.BONUS, *engine.UseAbility.params)
