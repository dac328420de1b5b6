"""Skills: their bonuses and checks, and using one as an action."""

from collections.abc import Iterable, Sequence
from typing import get_args

from fracas import engine, kit
from fracas.dice import D20
from fracas.engine import BONUS, Action, Modifier, Modifiers, Param, Targets
from fracas.rules.saga import options, track
from fracas.rules.saga.creature import SagaCreature, Scene
from fracas.rules.saga.minor_actions import SagaMinorAction
from fracas.rules.saga.sheet import FORCE, ROLLED_SKILLS
from fracas.rules.saga.verbs import TURN


def compute_base_bonus(scene: Scene, creature: SagaCreature, name: str) -> Modifiers:
    """Return the modifiers of skill or ability `name` before feats, or only the track's if ''."""
    sheet, parts = creature.sheet, track.get_modifiers(scene, creature.track)
    value = sheet.skills.get(name)
    ability = kit.D20_ABILITIES.get("dex" if name == "initiative" and value is None else name)
    if name == FORCE:
        base = sheet.force_modifier
    elif ability:
        base = Modifier(getattr(sheet, ability), ability.title(), "saga.turn")
    else:
        base = Modifier(value or 0, engine.spoken(name), "saga.turn")
    if name in ("acrobatics", "athletics"):
        parts += track.get_limb_modifiers(scene, creature, sheet.limbs_by_kind["leg"])
    return engine.stack((base, *parts)) if name else parts


def compute_bonus(scene: Scene, creature: SagaCreature, name: str) -> Modifiers:
    parts = compute_base_bonus(scene, creature, name)
    return engine.adjusted(scene, creature, (name, "tests"), parts)


def roll_check(
    scene: Scene, creature: SagaCreature, name: str, dc: int, extra: Modifiers, rule: str
) -> bool:
    parts, purpose = compute_bonus(scene, creature, name) + extra, name or "skill"
    check = engine.Check(creature, (name, "tests"), D20, parts, None, purpose)
    passed = kit.roll_to_meet(scene, check, dc).hits > 0
    if log := scene.log:
        log.roll(creature, rule, purpose, parts, note=f"against DC {dc}")
        log.say(rule, "result", "a success" if passed else "a failure")
    return passed


def _list_skills(scene: Scene, actor: SagaCreature) -> list[str]:
    return list(dict.fromkeys([*ROLLED_SKILLS, FORCE, *actor.sheet.skills]))


class UseSkill(SagaMinorAction):
    """Use a skill.

    A skill that is named is rolled, and so is any with a DC. The rest is the GM's to judge.
    """

    name, title, targets = "skill", "Use a skill", Targets(0, 1, words=_list_skills)
    params = (
        Param("dc", "What the check must meet.", "number"),
        Param(
            "distracting", "Whether it provokes; it does unless this is no.", "flag", ruling=True
        ),
        Param("action", "The action that it takes.", choices=get_args(options.Cost)),
        BONUS,
    )

    @classmethod
    def forms(cls, scene: Scene, actor: SagaCreature) -> Iterable[Action]:
        """Offer a free form if the default cost is unaffordable, since the GM sets the cost."""
        objection = TURN.find_objection(scene, actor, kit.cost_of(scene.options.costs.skill))
        return [cls.form(actor, action="free" if objection else None)]

    @classmethod
    def iter_variants(
        cls, scene: Scene, actor: SagaCreature, forms: Sequence[UseSkill]
    ) -> Iterable[kit.Variant]:
        return (
            kit.vary_target(form.action, f"rolling {skill.replace('-', ' ')}", skill)
            for form in forms
            for skill in _list_skills(scene, actor)
        )

    def read(self) -> None:
        self.skill = self.action.get_word() or ""
        self.takes = self.action.get("action") or self.scene.options.costs.skill
        self.does = f"uses {self.skill or 'a skill'}"
        if self.action.get("distracting") is not False:
            self.provokes_by = "using a distracting skill"

    def effect(self) -> None:
        self.prepare_action()
        dc, extra = self.action.get("dc"), engine.situational(self.action)
        if self.skill or dc is not None or self.action.get("bonus") is not None:
            self.queue_after_reactions(_roll_skill, self.skill, dc, extra)


def _roll_skill(
    scene: Scene, creature: SagaCreature, name: str, dc: int | None, extra: Modifiers
) -> None:
    if dc is not None:
        roll_check(scene, creature, name, dc, extra, "saga.turn")
        return
    scene.roll(D20, creature, name or "skill")
    if log := scene.log:
        parts = compute_bonus(scene, creature, name) + extra
        log.roll(creature, "saga.turn", name or "skill", parts)
