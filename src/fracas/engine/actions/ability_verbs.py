"""The verbs that abilities bring to every game: `use` and `test`."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, ClassVar

from fracas.board import Square, format_square, list_squares
from fracas.engine.abilities import free_attacks, opt_ins
from fracas.engine.abilities.attack import Attack, build_fact_carrier
from fracas.engine.abilities.auras import has_line_of_sight
from fracas.engine.abilities.effects.dispatch import can_apply_effect, run_effects
from fracas.engine.abilities.evaluation import FormulaScope, evaluate_int_or_none, evaluate_integer
from fracas.engine.abilities.invocation import AbilityArea, AbilityUse, Invocation
from fracas.engine.abilities.predicates import is_satisfied
from fracas.engine.abilities.sources import get_ability_index
from fracas.engine.abilities.test_rolls import AbilityTest
from fracas.engine.abilities.uses import (
    count_remaining_uses,
    find_limit_objection,
    iter_supplies,
    spend_resources,
)
from fracas.engine.actions.attempt import Attempt, Objections
from fracas.engine.actions.targeting import situational
from fracas.engine.events.log import Log
from fracas.engine.model.actions import BONUS, Action, Param, Params, Targets
from fracas.engine.model.costs import Cost, Objection, Supply
from fracas.engine.model.effect_definitions import EffectDefinition
from fracas.engine.model.fields import spoken
from fracas.engine.model.schema import ActionDefinition, iter_models
from fracas.engine.model.state import Ability, Creature
from fracas.engine.state.scene import AnyScene
from fracas.engine.visibility.knowledge import is_hidden_from
from fracas.errors import IllegalAction

#: The limit on an area's size, whatever its formula gives.
MAX_AREA_SIZE = 200
#: The tally by which odds gives the chance of a plain test.
PASSED = "passed"


def get_ability_actions(scene: AnyScene, actor: Creature) -> Mapping[str, Ability]:
    return get_ability_index(scene, actor).actions


@lru_cache(maxsize=4096)
def _list_attack_effects(definition: ActionDefinition) -> tuple[EffectDefinition, ...]:
    """Return the effects of `definition` that attack, those that follow a test included."""
    return tuple(
        [p for p in iter_models(definition) if isinstance(p, EffectDefinition) and p.attack]
    )


class UseAbility(Attempt[Any, Any]):
    """Use an ability or an item that is an action of its own.

    A game subclasses it to add the parameters of its attacks, and the reactions to the action.
    """

    name, rule = "use", "homebrew.action"
    targets = Targets(1, 51, creatures=True, squares=True, words=get_ability_actions)
    params: ClassVar[tuple[Param, ...]] = (opt_ins.WITH,)
    definition: ActionDefinition

    @classmethod
    def forms(cls, scene: AnyScene, actor: Creature) -> Iterable[Action]:
        return [cls.form(actor, name) for name in get_ability_actions(scene, actor)]

    def read(self) -> None:
        abilities = get_ability_actions(self.scene, self.actor)
        self.named_targets = self.action.targets[1:]
        ability = abilities.get(self.action.get_word() or "")
        if not (ability and ability.feature.action):
            options = f": {', '.join(abilities)}" if abilities else f", and {self.actor} has none"
            raise IllegalAction(self.rule, f"say first which ability to use{options}")
        self.ability, self.id, self.definition = ability, ability.feature.id, ability.feature.action
        self.scope = FormulaScope(self.actor, None, None, ability.rank)
        self.aim = "nothing" if self.definition.target == "self" else self.definition.target
        attack_effects = _list_attack_effects(self.definition)
        self.is_attack = bool(attack_effects)
        #: The effect whose attack decides what the action may target, if there is one.
        self.aimed_attack = next((e for e in attack_effects if e.to == "target"), None)
        for name, _ in () if self.is_attack else self.action.params:
            if name != opt_ins.WITH.name:
                raise IllegalAction(self.rule, f"{self.id} makes no attack, so takes no {name}=")

    def list_attack_params(self) -> Params:
        """Return the parameters that the action passes on to each of its attacks."""
        return tuple([pair for pair in self.action.params if pair[0] != opt_ins.WITH.name])

    def compute_range(self) -> int | None:
        return evaluate_int_or_none(self.scene, self.definition.range, self.scope)

    def build_use(self, target: Creature | Square | None = None) -> AbilityUse:
        """Return the use of the ability on a creature, on a guessed square, or on nobody."""
        definition, scope, area, square = self.definition, self.scope, None, None
        max_range = None if definition.target == "area" else self.compute_range()
        if definition.target == "area":
            # Only `effect` places the area, as the aim may be illegal until then.
            area = AbilityArea(self.at, (), self.actor.space, 0 if definition.burst else None)
        if isinstance(target, tuple):
            square, target = target, next(iter(self.list_occupants(target)), None)
        invocation = Invocation(self.list_attack_params(), max_range, area, square)
        return AbilityUse(self.id, self.ability.rule, scope._replace(other=target), invocation)

    def iter_attempts(self, target: Creature | Square | None = None) -> Iterator[Attempt[Any, Any]]:
        """Yield the game's attempts that could make the action's first attack on `target`."""
        if self.is_attack:
            effect = self.aimed_attack or _list_attack_effects(self.definition)[0]
            use = self.build_use(target)
            yield from free_attacks.iter_attempts(self.scene, effect, use, target, self.at)

    def attack(self) -> Attack | None:
        target = next((t for t in self.named_targets if isinstance(t, Creature)), None)
        is_aimed = self.aimed_attack and self.definition.target != "area"
        attempt = next(self.iter_attempts(target if is_aimed else None), None)
        return attempt.attack() if attempt else build_fact_carrier(self.actor)

    def form_name(self) -> str:
        return self.definition.label or spoken(self.id)

    def label(self) -> str:
        use_count = count_remaining_uses(self.scene, self.id, self.definition, self.scope)
        return self.form_name() if use_count is None else f"{self.form_name()}, {use_count} left"

    def cost(self) -> Cost:
        actions = tuple([action for action in self.definition.cost if action != "free"])
        name = "attack" if self.is_attack else self.id
        return Cost(actions, counts_as=(name,) if actions else ())

    def iter_supplies(self) -> Iterable[Supply]:
        return iter_supplies(self.scene, self.id, self.definition, self.scope)

    def objections(self) -> Objections:
        scene, ruleset = self.scene, self.scene.ruleset
        yield find_limit_objection(scene, self.id, self.definition, self.scope)
        if self.is_attack and (verb := ruleset.verbs_by_name.get("attack")):
            yield from ruleset.objections(scene, self.actor, verb)
        if self.has_own_attack():
            yield from next(self.iter_attempts()).objections()
        if self.definition.target in ("self", "area"):
            yield self.find_target_objection(self.actor)

    def has_own_attack(self) -> bool:
        """Whether the attack on its targets has its own damage, and so needs no weapon."""
        effect = self.aimed_attack
        return bool(effect and effect.attack and effect.attack.damage)

    def find_target_objection(self, target: Creature | Square) -> Objection | None:
        scene, use, text = self.scene, self.build_use(target), self.ability.feature.text.rstrip(".")
        can_apply = any(self.can_apply_effect(e, use, target) for e in self.definition.effects)
        if can_apply and (
            not use.scope.other or is_satisfied(scene, self.definition.when, use.scope)
        ):
            return None
        suffix = "" if target is self.actor else f" on {_format_target(target)}"
        reason = f"{self.actor} cannot use {self.id}{suffix} now"
        return Objection(self.rule, f"{reason}: {text}" if text else reason)

    def can_apply_effect(
        self, effect: EffectDefinition, use: AbilityUse, target: Creature | Square
    ) -> bool:
        if not (effect.attack and effect.to == "target"):
            return can_apply_effect(self.scene, effect, use)
        if self.definition.target == "area" or (
            effect is self.aimed_attack and effect.attack.damage
        ):
            return True  # `aim_objections` gives the game's own reason, if there is one.
        return bool(free_attacks.find_legal_attempt(self.scene, effect, use, target, self.at))

    def list_occupants(self, square: Square) -> list[Creature]:
        return [creature for creature in self.scene.within([square]) if creature is not self.actor]

    def resolve_square(self, square: Square) -> Creature | Square:
        """Return the creature that the actor sees on `square`, or else the square itself."""
        scene, actor = self.scene, self.actor
        for occupant in self.list_occupants(square):
            is_hidden = is_hidden_from(occupant, actor.side)
            if not is_hidden and has_line_of_sight(scene, actor, occupant):
                return occupant
        return square

    def list_targets(self) -> Sequence[Creature | Square]:
        """Return the targets. With none named, an ability for allies targets its user.

        Only an attack can target a square in which the user sees no creature.
        """
        definition, raw_targets = self.definition, self.named_targets
        if definition.target == "area":
            return self.scene.within(self.area())
        if not raw_targets and definition.target in ("self", "ally"):
            return [self.actor]
        resolved = [self.resolve_square(t) if isinstance(t, tuple) else t for t in raw_targets]
        allowed_types = (Creature, tuple) if self.aimed_attack else Creature
        targets: list[Any] = [t for t in dict.fromkeys(resolved) if isinstance(t, allowed_types)]
        max_count = evaluate_integer(self.scene, definition.count, self.scope, 1)
        if definition.target == "self" and targets != [self.actor]:
            raise IllegalAction(self.rule, f"{self.id} takes no target")
        if not 1 <= len(targets) <= max_count or len(targets) < len(raw_targets):
            count = "one creature" if max_count == 1 else f"up to {max_count} creatures, each once"
            raise IllegalAction(self.rule, f"{self.id} is used on {count}")
        return targets

    def aim_objections(self) -> Objections:
        definition, actor = self.definition, self.actor
        if definition.target == "area":
            if len(self.named_targets) != 1 or isinstance(self.named_targets[0], str):
                raise IllegalAction(self.rule, f"{self.id} is aimed at one square")
            square = self.action.get_square(1)
            if definition.burst:
                yield self.find_range_objection(square, 1, format_square(square))
            elif square in list_squares(self.at, actor.space):
                raise IllegalAction(self.rule, f"aim {self.id} at a square in its direction")
            return
        for target in self.list_targets():
            if isinstance(target, tuple):
                yield self.find_range_objection(target, 1, format_square(target))
            elif definition.target == ("enemy" if target.side == actor.side else "ally"):
                yield Objection(self.rule, f"{self.id} is for an {definition.target}, not {target}")
            elif target is not actor:
                yield self.find_range_objection(
                    target.at, target.space, str(target), target.is_combatant
                )
            if definition.target != "self":
                if self.has_own_attack():
                    yield from next(self.iter_attempts(target)).aim_objections()
                yield self.find_target_objection(target)

    def find_range_objection(
        self, square: Square, space: int, name: str, needs_line: bool = True
    ) -> Objection | None:
        board, actor = self.scene.board, self.actor
        if (max_range := self.compute_range()) is not None:
            terms = self.scene.ruleset.terms
            if not terms.is_within(self.scene, self.at, square, max_range, actor.space, space):
                return Objection(self.rule, f"{name} is beyond {self.id}'s range of {max_range}")
        elif needs_line and not board.view(self.at, square, actor.space, space).sight:
            return Objection("board.sight", f"{actor} cannot see {name}")
        if needs_line and not board.has_line_of_effect(self.at, square, actor.space, space):
            return Objection("board.effect", f"{actor} has no line of effect to {name}")
        return None

    def area(self) -> Sequence[Square]:
        is_placed = self.definition.target == "area" and self.named_targets
        return self.place_area().squares if is_placed else ()

    def place_area(self) -> AbilityArea:
        """Return the area. A burst is centered on the aimed square; others start at the user."""
        board, definition = self.scene.board, self.definition
        size = evaluate_integer(
            self.scene, definition.burst or definition.cone or definition.line, self.scope
        )
        size, aim = max(0, min(size, MAX_AREA_SIZE)), self.action.get_square(1)
        origin, space = (aim, 1) if definition.burst else (self.at, self.actor.space)
        if definition.burst:
            shape = self.scene.ruleset.terms.burst(self.scene, aim, size)
        elif definition.cone:
            shape = board.cone(origin, aim, size, space)
        else:
            shape = board.line(origin, aim, size, 1, space)
        squares = tuple([at for at in shape if board.has_line_of_effect(origin, at, space)])
        radius = size if definition.burst else None
        return AbilityArea(origin, squares, space, radius, self.compute_range())

    def announce(self, log: Log) -> None:
        rule = self.ability.rule
        if self.definition.target == "area":
            log.heading(rule, f"{self.actor} uses {self.id}")
            log.area(rule, f"at {format_square(self.action.get_square(1))}", self.area())
        else:
            names = [_format_target(t) for t in self.list_targets() if t is not self.actor]
            suffix = f" on {', '.join(names)}" if names else ""
            log.heading(rule, f"{self.actor} uses {self.id}{suffix}")

    def effect(self) -> None:
        spend_resources(self.scene, self.id, self.definition, self.scope)
        uses = [*map(self.build_use, self.list_targets())] or [self.build_use()]
        if self.definition.target == "area":
            square = self.action.get_square(1)
            attack = Attack(self.actor, self.actor, (), self.id).knowing(square=square)
            invocation = Invocation(self.list_attack_params(), area=self.place_area())
            uses = [
                AbilityUse(*use[:2], use.scope._replace(attack=attack), invocation) for use in uses
            ]
        self.queue_step(_apply_effects, self.definition, tuple(uses))

    def queue_step(self, step: Callable[..., None], *args: Any) -> None:
        """Queue `step(scene, actor, *args)`, which applies the effects, after any reactions."""
        step(self.scene, self.actor, *args)


def _format_target(target: Creature | Square) -> str:
    return format_square(target) if isinstance(target, tuple) else f"{target}"


def _apply_effects(
    scene: AnyScene, user: Creature, definition: ActionDefinition, uses: tuple[AbilityUse, ...]
) -> None:
    """Apply effects on the user or on terrain once, and others for each of `uses`."""
    for effect in definition.effects:
        for use in uses[:1] if effect.to != "target" or effect.terrain else uses:
            needs_bearer = effect.terrain and not use.scope.other
            run_effects(scene, [effect], use.replace_target(user) if needs_bearer else use)


class PlainTestVerb(Attempt[Any, Any]):
    """Test a skill, a characteristic or a save. It takes no action, and can be made at any time."""

    name, rule, any_time, listed, joins_bonus_dice = "test", "homebrew.test", True, False, True
    targets = Targets(1, 1, words=lambda scene, actor: scene.ruleset.terms.list_tests(actor.sheet))
    params = (BONUS, Param("dc", "The number to meet, or the test's difficulty.", "number"))

    @classmethod
    def forms(cls, scene: AnyScene, actor: Creature) -> Iterable[Action]:
        return ()

    def announce(self, log: Log) -> None:
        log.heading(self.rule, f"{self.actor} tests {self.action.get_word()}")

    def effect(self) -> None:
        name, dc = self.action.get_word() or "", self.action.get("dc")
        test = AbilityTest(self.actor, name, dc, situational(self.action), self.rule)
        self.scene.then(_roll_test, test)


def _roll_test(scene: AnyScene, test: AbilityTest) -> None:
    passed = scene.ruleset.terms.roll_test(scene, test).passed
    scene.tally(test.who, PASSED, int(passed))
