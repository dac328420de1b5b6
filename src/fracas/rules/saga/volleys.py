"""saga.autofire and saga.burstfire: a full round of shots, each harder than the last."""

from fracas import kit
from fracas.engine import BONUS, Modifier, Objection, Objections, Param
from fracas.errors import IllegalAction
from fracas.rules.saga import gear
from fracas.rules.saga.attacks import HANDS, WEAPON, FullRoundAttack, Modes
from fracas.rules.saga.creature import SagaCreature, Scene
from fracas.rules.saga.sheet import MAX_SHOTS, SagaWeapon
from fracas.rules.saga.strikes import COURSE, SagaStrike
from fracas.rules.saga.verbs import LIMB

SHOTS = Param(
    "shots", "Shots at one target, if not the minimum.", "number", least=1, most=MAX_SHOTS
)
#: Beside a weapon's minimum, its forms offer a volley of this many shots more.
EXTRA_SHOTS = 2


class Volley(FullRoundAttack):
    """The verb's name is also the weapon's field for its minimum number of shots."""

    params = (SHOTS, WEAPON, HANDS, LIMB, BONUS)

    @classmethod
    def iter_modes(cls, scene: Scene, actor: SagaCreature, weapon: SagaWeapon) -> Modes:
        if min_shots := getattr(weapon, cls.name):
            yield {}
            shots = min(min_shots + EXTRA_SHOTS, gear.count_shots_left(actor, weapon), MAX_SHOTS)
            if shots > min_shots:
                yield {"shots": shots}

    def read(self) -> None:
        super().read()
        self.min_shots, requested = getattr(self.weapon, self.name) or 0, self.action.get("shots")
        self.read_rolls(requested or self.min_shots or 1)
        if requested not in (None, self.shots):
            raise IllegalAction(self.rule, "list a target for each shot, or one target with shots=")
        self.shots_rule, self.mode_name = self.rule, self.name
        self.does = f"fires {self.shots} shots of {self.name}"

    def label(self) -> str:
        return f"{self.form_name()}, {self.shots} shot{'s' if self.shots > 1 else ''}"

    def objections(self) -> Objections:
        weapon, min_shots = self.weapon.id, self.min_shots
        if not min_shots:
            yield Objection(self.rule, f"the {weapon} has no {self.name}")
        elif self.shots < min_shots:
            reason = f"the {weapon}'s {self.name} takes at least {min_shots} shots"
            yield Objection(self.rule, reason)
        yield from super().objections()

    def effect(self) -> None:
        scene, attacker, weapon, victims = self.scene, self.actor, self.weapon, self.victims
        self.prepare_action(self.strike.hands)
        # Shots are counted only where needed, because a count splits equal states in odds.
        counts_shots = weapon.magazine or weapon.overheat or not scene.options.skipped_shots_count
        prior_shots = kit.count_of(attacker.fired, weapon.id) if counts_shots else None
        _, switch_penalty = _get_penalties(scene, self.name)
        changes = 0
        for index, victim in enumerate(victims):
            # saga.switching: a change of target counts for this shot and all later ones.
            is_changed = index > 0 and victim != victims[index - 1]
            changes = is_changed + (changes if scene.options.switching == "later" else 0)
            target, strike = self.aim_strike(victim, self.strike)
            if changes:
                label = "change of target" if changes == 1 else "changes of target"
                strike = strike.add_modifier(Modifier(changes * switch_penalty, label, self.rule))
            scene.then(_fire_shot, attacker, target, strike, index + 1, prior_shots)
        if prior_shots is not None:
            scene.then(_end_volley, attacker, weapon, prior_shots, self.min_shots)


class Autofire(Volley):
    """A full round of shots, each much harder: a target for each, or one with shots=."""

    name, rule = "autofire", "saga.autofire"


class Burstfire(Volley):
    """A full round of shots, each a little harder: a target for each, or one with shots=."""

    name, rule = "burstfire", "saga.burstfire"


def _get_penalties(scene: Scene, mode: str) -> tuple[int, int]:
    """Return the penalty for each shot, and for each change of target."""
    if mode == "autofire":
        return scene.options.autofire_penalty, scene.options.autofire_switch_penalty
    return scene.options.burstfire_penalty, scene.options.burstfire_switch_penalty


def _fire_shot(
    scene: Scene,
    attacker: SagaCreature,
    target: SagaCreature,
    strike: SagaStrike,
    ordinal: int,
    prior_shots: int | None,
) -> None:
    """saga.switching: a shot left for a target that is down is not rolled.

    `prior_shots` is how many the weapon had fired this turn, or None if shots are not counted.
    """
    if strike.is_target_gone(target) or not (attacker.is_able or scene.forced):
        scene.say("saga.switching", "shot", f"not fired at {strike.format_target(target)}")
        return
    if prior_shots is not None:
        gear.record_shot(attacker, strike.name)
        if not scene.options.skipped_shots_count:
            ordinal = kit.count_of(attacker.fired, strike.name) - prior_shots
    rule = f"saga.{strike.mode}"
    shot_penalty, _ = _get_penalties(scene, strike.mode)
    if log := scene.log:
        log.say(rule, f"shot {ordinal}", f"at {strike.format_target(target)}")
    strike = strike.add_modifier(Modifier(ordinal * shot_penalty, f"shot {ordinal}", rule))
    COURSE.resolve(scene, strike.build_attack(attacker, target), strike)


def _end_volley(
    scene: Scene, attacker: SagaCreature, weapon: SagaWeapon, prior_shots: int, min_shots: int
) -> None:
    """saga.switching: the weapon's minimum is always spent."""
    fired = kit.count_of(attacker.fired, weapon.id) - prior_shots
    gear.spend_shots(scene, attacker, weapon, max(fired, min_shots), "saga.switching")
