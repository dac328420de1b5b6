"""cr.overwatch: a kill zone, a trigger, and a shot out of turn."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from fracas import engine, kit
from fracas.board import Square, format_square
from fracas.engine import Action, Ask, Objection, Objections, Param
from fracas.errors import IllegalAction
from fracas.rules.crusade import areas, gear, legality, modes, numbers, pinning, rolls, strikes
from fracas.rules.crusade.sheet import CrusadeWeapon
from fracas.rules.crusade.state import (
    NO_RULING,
    Creatures,
    CrusadeCreature,
    OverwatchState,
    Ruling,
    Scene,
    add_names,
)
from fracas.rules.crusade.verbs import ATTACK_RULING, WEAPON, ArcVerb, CrusadeVerb

Step = Callable[..., None]
MODES = ("standard", "semi", "full")
TRIGGERS = {
    "any": "an enemy enters it, moves in it or attacks from it",
    "enters": "an enemy enters it",
    "moves": "an enemy enters it or moves in it",
    "attacks": "an enemy attacks from it",
    "call": "the GM calls it",
}
FIRE = Ask("overwatch", "cr.overwatch", "{about} sets off {who}'s Overwatch. Fire?", "hold")


class Overwatch(ArcVerb):
    """Watch a kill zone toward a creature or a square."""

    name, rule = "overwatch", "cr.overwatch"
    params = (
        WEAPON,
        Param("mode", "The attack to make.", choices=MODES),
        Param("trigger", "What sets it off.", choices=tuple(TRIGGERS)),
        *ATTACK_RULING,
    )

    @classmethod
    def forms(cls, scene: Scene, actor: CrusadeCreature) -> Iterable[Action]:
        for gun in gear.list_held_weapons(scene, actor):
            for mode in legality.list_usable_modes(actor, gun, MODES):
                yield cls.form(actor, weapon=gun.id, mode=mode)

    @classmethod
    def iter_variants(
        cls, scene: Scene, actor: CrusadeCreature, forms: Sequence[Overwatch]
    ) -> Iterable[kit.Variant]:
        return (
            kit.vary_params(form.action, f"firing when {condition}", trigger=trigger)
            for form in forms
            for trigger, condition in TRIGGERS.items()
            if trigger != form.trigger
        )

    def read(self) -> None:
        watcher, name = self.actor, self.action.get("weapon")
        self.mode: Any = self.action.get("mode") or "standard"
        self.trigger = self.action.get("trigger") or "any"
        if not (guns := gear.list_held_guns(self.scene, watcher, name)):
            raise IllegalAction(self.rule, f"{watcher} holds no {name or 'gun'} to fire")
        matches = (gun for gun in guns if not legality.find_mode_objection(watcher, gun, self.mode))
        self.gun = next(matches, guns[0])
        rate = "" if self.mode == "standard" else f", {self.mode}-auto"
        self.title = f"Overwatch with the {self.gun}{rate}"

    def objections(self) -> Objections:
        yield legality.find_mode_objection(self.actor, self.gun, self.mode)
        yield legality.find_gun_objection(self.scene, self.actor, self.gun, self.at)

    def area(self) -> Sequence[Square]:
        area = build_kill_zone(self.scene, self.actor, self.action.get_square(), self.gun, self.at)
        return areas.list_squares_by_row(self.scene, area)

    def announce(self, log: engine.Log) -> None:
        options, toward = self.scene.options, format_square(self.action.get_square())
        log.heading(self.rule, f"{self.actor} goes on Overwatch with the {self.gun}")
        log.area(self.rule, f"the kill zone: {options.overwatch_arc}° toward {toward}", self.area())
        text = f"{modes.get_mode_table(options)[self.mode].title} when {TRIGGERS[self.trigger]}"
        log.secret(self.actor, self.rule, "trigger", text)

    def effect(self) -> None:
        toward, ruling = self.action.get_square(), self.read_ruling()
        self.actor.watch = OverwatchState(toward, self.gun.id, self.mode, self.trigger, ruling)
        self.impose_round_condition("overwatch")


class CallTrigger(CrusadeVerb):
    """Fire on Overwatch, when the GM says that the trigger is met."""

    name, rule, aim, any_time = "trigger", "cr.overwatch", "enemy", True
    targets, params, takes, title = engine.CREATURE, ATTACK_RULING, "free", "Fire on Overwatch"
    is_ruling = True

    def read(self) -> None:
        if not self.actor.watch or self.actor in self.action.targets:
            raise IllegalAction(self.rule, f"{self.actor} has no Overwatch to fire at that")

    def aim_objections(self) -> Objections:
        target = self.action.creature()
        if not can_fire_at(self.scene, self.actor, target, target.at):
            reason = f"{target} is outside the kill zone or was fired on, or the gun cannot fire"
            yield Objection(self.rule, reason)

    def effect(self) -> None:
        _fire_shot(self.scene, self.actor, self.action.creature(), self.read_ruling())


def build_kill_zone(
    scene: Scene,
    watcher: CrusadeCreature,
    toward: Square,
    gun: CrusadeWeapon,
    at: Square | None = None,
) -> kit.Footprint:
    metres = legality.compute_max_range(scene, watcher, gun)
    degrees = scene.options.overwatch_arc
    return areas.build_arc(scene, watcher, at or watcher.at, toward, degrees, metres)


def can_fire_at(scene: Scene, watcher: CrusadeCreature, enemy: CrusadeCreature, at: Square) -> bool:
    """Whether `watcher` could fire at `enemy` standing on `at`."""
    watch = watcher.watch
    if not (watch and watcher.can_react and watcher.is_holding(watch.weapon)):
        return False
    fire_mode = scene.options.overwatch_fires
    if (fire_mode == "once" and watch.fired) or (fire_mode == "each" and enemy.id in watch.fired):
        return False
    if not (gun := gear.find_weapon(scene, watcher, watch.weapon)):
        return False
    is_in_zone = build_kill_zone(scene, watcher, watch.toward, gun).covers_space(
        scene, at, enemy.space
    )
    if not is_in_zone or legality.find_gun_objection(scene, watcher, gun, watcher.at):
        return False
    strike = modes.CrusadeStrike(watcher, gun, watch.mode, opportunity=True)
    if legality.find_ability_objection(scene, strike):
        return False
    needs_sight = scene.options.shots_need_sight
    return not needs_sight or scene.board.sees(watcher.at, at, watcher.space, enemy.space)


def list_watchers(scene: Scene, target: CrusadeCreature, *triggers: str) -> list[CrusadeCreature]:
    """Return the enemies that know of `target` and have an Overwatch on one of `triggers`."""
    return [
        enemy
        for enemy in scene.creatures.values()
        if enemy.watch and enemy.side != target.side and enemy.watch.trigger in triggers
        if not engine.is_hidden_from(target, enemy.side)
    ]


def roll_watcher_priority(scene: Scene, watcher: CrusadeCreature, target: CrusadeCreature) -> bool:
    """cr.overwatch-order: higher Agility goes first. A tie is an opposed Agility test."""
    scene.heading("cr.overwatch-order", f"{target} acts in {watcher}'s kill zone")
    watcher_score, target_score = (numbers.compute_score(scene, c, "ag") for c in (watcher, target))
    fires_first = watcher_score > target_score
    if watcher_score == target_score:
        tests = [rolls.build_test(scene, creature, "ag") for creature in (watcher, target)]
        fires_first = rolls.roll_contest(scene, tests[0], tests[1], "agility").winner is watcher
    scene.say("cr.overwatch-order", "order", f"{watcher if fires_first else target} goes first")
    return fires_first


def queue_attack(
    scene: Scene, attacker: CrusadeCreature, action: str, step: Step, *args: Any
) -> None:
    """Queue an attack's first `step`, with the Overwatch shots that it triggers.

    `action` is the attack's cost: half or full.
    """
    candidates = list_watchers(scene, attacker, "any", "attacks")
    if watchers := [c for c in candidates if can_fire_at(scene, c, attacker, attacker.at)]:
        scene.then(_resolve_attack_order, attacker, action, tuple(watchers), step, *args)
    else:
        scene.then(step, *args)


def _resolve_attack_order(
    scene: Scene, actor: CrusadeCreature, action: str, watchers: Creatures, step: Step, *args: Any
) -> None:
    if not watchers:
        if actor.can_continue(action):
            step(scene, *args)
        return
    # An actor that an earlier shot has downed rolls no test.
    fires_first = actor.up and roll_watcher_priority(scene, watchers[0], actor)
    if fires_first:
        scene.then(offer_shot, watchers[0], actor)
    scene.then(_resolve_attack_order, actor, action, watchers[1:], step, *args)
    if not fires_first:
        scene.then(offer_shot, watchers[0], actor)


def queue_shots_before_step(
    scene: Scene, mover: CrusadeCreature, to: Square, triggered_ids: tuple[str, ...]
) -> tuple[str, ...]:
    """Return `triggered_ids` plus the ids of the watchers that the step to `to` triggers."""
    for watcher in list_watchers(scene, mover, "any", "moves", "enters"):
        if watcher.id in triggered_ids or not (watch := watcher.watch):
            continue
        if can_fire_at(scene, watcher, mover, mover.at):
            if watch.trigger != "enters":
                triggered_ids += (watcher.id,)
                scene.then(_resolve_move_order, watcher, mover)
        elif can_fire_at(scene, watcher, mover, to):
            triggered_ids += (watcher.id,)
            watcher.watch = watch._replace(due=mover.id)
    return triggered_ids


def _resolve_move_order(scene: Scene, watcher: CrusadeCreature, mover: CrusadeCreature) -> None:
    """A step: queue the shot, or defer it by one square if `mover` goes first."""
    if mover.threatens and (watch := watcher.watch):
        if roll_watcher_priority(scene, watcher, mover):
            scene.then(offer_shot, watcher, mover)
        else:
            watcher.watch = watch._replace(due=mover.id)


def queue_shot_after_step(scene: Scene, watcher: CrusadeCreature, mover: CrusadeCreature) -> None:
    if (watch := watcher.watch) and watch.due == mover.id:
        watcher.watch = watch._replace(due=None)
        scene.then(offer_shot, watcher, mover)


def offer_shot(scene: Scene, watcher: CrusadeCreature, target: CrusadeCreature) -> None:
    can_fire = target.up and can_fire_at(scene, watcher, target, target.at)
    if can_fire and scene.ask(watcher, FIRE, ("fire", "hold"), target) == "fire":
        _fire_shot(scene, watcher, target)


def _fire_shot(
    scene: Scene, watcher: CrusadeCreature, target: CrusadeCreature, ruling: Ruling = NO_RULING
) -> None:
    """cr.readings: the target tests against Pinning, with everyone else then in the zone."""
    watch, options = watcher.watch, scene.options
    if not (watch and (gun := gear.find_weapon(scene, watcher, watch.weapon))):
        return
    victims = [target]
    if options.overwatch_pins_zone:
        occupants = build_kill_zone(scene, watcher, watch.toward, gun).list_creatures(scene)
        victims += [creature for creature in occupants if creature is not target]
    if options.overwatch_pins_once:
        watches = [c.watch for c in scene.creatures.values() if c.watch]
        victims = [c for c in victims if not any(c.id in state.tested for state in watches)]
    tested = add_names(watch.tested, *[creature.id for creature in victims])
    watcher.watch = watch._replace(fired=add_names(watch.fired, target.id), tested=tested)
    strike = modes.CrusadeStrike(watcher, gun, watch.mode, watch.ruling.merge_ruling(ruling))
    strikes.queue_reaction_attack(scene, strike, target, "cr.overwatch")
    modifiers = rolls.build_modifiers(options.overwatch_pinning, "Overwatch", "cr.overwatch")
    for creature in victims:
        scene.then(pinning.roll_pinning, creature, watcher, modifiers)


def iter_kill_zones(scene: Scene) -> Iterable[tuple[str, CrusadeCreature, list[Square]]]:
    """Yield (label, watcher, squares) for each kill zone, to draw on the map."""
    for watcher in scene.creatures.values():
        if (watch := watcher.watch) and (gun := gear.find_weapon(scene, watcher, watch.weapon)):
            area = build_kill_zone(scene, watcher, watch.toward, gun)
            yield "kill zone", watcher, areas.list_squares_by_row(scene, area)
