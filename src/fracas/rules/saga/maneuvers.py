"""Combat maneuvers, and escaping a grab."""

from fracas import engine, kit
from fracas.engine import BONUS, Attempt, Log, Maneuver, Objection, Objections
from fracas.rules.saga import gear, moves
from fracas.rules.saga.creature import SagaCreature
from fracas.rules.saga.options import SagaOptions
from fracas.rules.saga.strikes import COURSE, SagaStrike

RULE = "saga.maneuver"
ESCAPE = Maneuver.model_validate({"id": "escape"})


def _build_strike(attempt: Attempt[SagaCreature, SagaOptions], maneuver: Maneuver) -> SagaStrike:
    """saga.maneuver: 1d20 + maneuver bonus. saga.conditions: against Fortitude."""
    options, effects = attempt.scene.options, maneuver.effects
    if maneuver.id == "shove" and not effects and options.shove_squares:
        effects = (engine.EffectDefinition.model_validate({"push": options.shove_squares}),)
    bonus = engine.Modifier(attempt.actor.sheet.maneuver_bonus, "maneuver", RULE)
    parts = (bonus, *engine.situational(attempt.action))
    defense = maneuver.defense or options.maneuver_defense
    return SagaStrike(RULE, maneuver.id, ("maneuver",), parts, defense, effects=effects)


class SagaManeuver(kit.ManeuverVerb[SagaCreature, SagaOptions]):
    """Shove, trip, disarm or grab."""

    rule, usual_action = RULE, "standard"
    targets, params = engine.ANYTHING, (kit.MANEUVER_KIND, BONUS)

    @property
    def target(self) -> SagaCreature:
        return kit.standing_at(self.scene, self.action.targets[0], "saga.attack")

    def label(self) -> str:
        return f"{self.form_name()} {kit.signed(self.actor.sheet.maneuver_bonus)}"

    def aim_objections(self) -> Objections:
        scene, actor, target = self.scene, self.actor, self.target
        weapon = gear.get_weapon(scene, actor, None)
        weapon = weapon if weapon.is_melee else actor.sheet.unarmed_weapon
        reach = gear.compute_reach(scene, actor, weapon)
        rule = "saga.attack" if target is actor else RULE
        yield kit.out_of_reach(scene, actor, self.at, target, reach, rule)
        if target.sheet.inanimate:
            yield Objection("saga.object", f"{target} is an immobile object")
        if self.is_disarm_only() and not target.wielded_weapon:
            yield Objection("saga.conditions", f"{target} holds no weapon")

    def announce(self, log: Log) -> None:
        log.heading(RULE, f"{self.actor} tries to {self.maneuver.id} {self.target}")

    def effect(self) -> None:
        strike = _build_strike(self, self.maneuver)
        self.scene.then(COURSE.resolve, strike.build_attack(self.actor, self.target), strike)


class SagaEscape(kit.EscapeVerb[SagaCreature, SagaOptions]):
    """Break out of a grab."""

    rule, condition, params = "saga.conditions", "grabbed", (BONUS,)

    def cost(self) -> engine.Cost:
        return kit.cost_of(self.scene.options.costs.escape)

    def announce(self, log: Log) -> None:
        log.heading(RULE, f"{self.actor} {self.does}")

    def effect(self) -> None:
        """Roll a maneuver against the holder. If the holder cannot hold on, no roll is needed."""
        scene, actor, strike = self.scene, self.actor, _build_strike(self, ESCAPE)
        named_holder = self.action.creature() if self.action.targets else None
        holder = named_holder or scene.creatures.get(self.hold.source or "")
        if holder and holder.is_able and moves.is_grabbed(scene, actor):
            attack = strike.build_attack(actor, holder)
            scene.then(COURSE.escape, attack, strike, "grabbed", self.rule)
        else:
            engine.lift(scene, actor, "grabbed", self.rule)
