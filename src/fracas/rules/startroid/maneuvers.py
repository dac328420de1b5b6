"""st.maneuvers: they are data. One whose action is `none` counts without being declared."""

from collections.abc import Iterable
from typing import Any

from fracas import engine, kit
from fracas.board import compute_gap
from fracas.engine import FREE, Action, Cost, Encounter, Grant, Log, Maneuver, Objection, Objections
from fracas.errors import IllegalAction
from fracas.rules.startroid.options import StartroidOptions
from fracas.rules.startroid.sheet import Scene, StartroidCreature
from fracas.rules.startroid.targeting import can_see, compute_reach
from fracas.rules.startroid.turn import format_uses_left

RULE = "st.maneuvers"
PASSIVE = "none"


def list_builtins(options: StartroidOptions) -> list[dict[str, Any]]:
    aim = {"to": "cm", "value": options.aim_cm}
    brace = {"to": "resistances", "value": options.brace_bonus}
    flank = {"to": "cm", "value": options.flank_cm, "when": {"kind": "flanking"}}
    return [
        {
            "id": "aim",
            "text": "Raises the CM of the next attack this turn.",
            "action": options.aim_action,
            "effects": [
                {"to": "self", "modifiers": [aim], "until": "this-turn", "next_attack": True}
            ],
        },
        {
            "id": "brace",
            "text": "Raises all resistances until the next turn.",
            "action": options.brace_action,
            "effects": [{"to": "self", "modifiers": [brace], "until": "start", "of": "user"}],
        },
        {
            "id": "flank",
            "text": "Raises the CM in melee, with an ally on the target's opposite side.",
            "action": PASSIVE,
            "effects": [{"to": "self", "modifiers": [flank]}],
        },
    ]


def _build_maneuver_table(encounter: Encounter) -> dict[str, Maneuver]:
    """Return the built-in and the encounter's maneuvers, by id."""
    defaults = map(Maneuver.model_validate, list_builtins(encounter.options))
    return {maneuver.id: maneuver for maneuver in (*defaults, *encounter.define.maneuvers)}


def list_passive_grants(encounter: Encounter) -> tuple[Grant, ...]:
    """Return the grants that passive maneuvers give to every attack."""
    return tuple(
        engine.grant_of(bonus, maneuver.id, maneuver.rule or RULE)
        for maneuver in _build_maneuver_table(encounter).values()
        if maneuver.action == PASSIVE
        for effect in maneuver.effects
        for bonus in effect.modifiers
    )


class StartroidUseManeuver(kit.PlainVerb[StartroidCreature, StartroidOptions]):
    """Aim, brace, or use a maneuver that the encounter defines."""

    name, rule = "maneuver", RULE
    targets = engine.Targets(1, 2, creatures=True, words=lambda scene, _: scene.encounter.maneuvers)

    @classmethod
    def forms(cls, scene: Scene, actor: StartroidCreature) -> Iterable[Action]:
        return [cls.form(actor, name) for name in scene.encounter.maneuvers]

    def read(self) -> None:
        name, *other_targets = self.action.targets
        target = other_targets[0] if other_targets else self.actor
        if not isinstance(name, str) or not isinstance(target, StartroidCreature):
            raise IllegalAction(RULE, "name the maneuver, and then any creature that it is used on")
        maneuvers = kit.remembered(self.scene, _build_maneuver_table, self.scene.encounter)
        self.maneuver = maneuvers[name]
        self.target, self.is_passive = target, self.maneuver.action == PASSIVE
        if any(effect.to == "target" for effect in self.maneuver.effects):
            self.aim = "creature"
        elif target is not self.actor:
            raise IllegalAction(RULE, f"{name} takes no target")
        self.title = engine.spoken(name)

    def label(self) -> str:
        if self.is_passive:
            return f"{self.form_name()}, counts by itself"
        return self.form_name() + format_uses_left(self.actor, self.cost())

    def list_aims(self) -> Iterable[tuple[engine.Target, ...]] | None:
        """Offer no aim for a passive maneuver, since declaring it has no effect."""
        return () if self.is_passive else None

    def aim_objections(self) -> Objections:
        scene, actor, target = self.scene, self.actor, self.target
        if target is not actor:
            spaces = self.at, target.at, actor.space, target.space
            if not (can_see(scene, actor, self.at, target) and scene.board.view(*spaces).effect):
                yield Objection("st.targeting", f"{actor} needs sight and effect to {target}")
            if compute_gap(*spaces) > compute_reach(scene, actor):
                yield Objection("st.melee", f"{target} is out of {actor}'s reach")

    def cost(self) -> Cost:
        maneuver = self.maneuver
        cost = kit.cost_of(maneuver.action or "move", use=maneuver.id, uses=maneuver.uses)
        return FREE if self.is_passive else cost

    def announce(self, log: Log) -> None:
        suffix = "" if self.target is self.actor else f" on {self.target}"
        log.heading(RULE, f"{self.actor} uses {self.maneuver.id}{suffix}")
        if self.is_passive:
            log.say(RULE, self.maneuver.id, "it needs no action, and counts whenever it applies")

    def effect(self) -> None:
        if not self.is_passive:
            maneuver, rule = self.maneuver, self.maneuver.rule or RULE
            engine.inflict(self.scene, maneuver.effects, self.actor, self.target, rule, maneuver.id)
