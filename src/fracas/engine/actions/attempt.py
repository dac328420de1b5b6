"""The base class of verbs, which declares forms, objections, cost and effect."""

from collections.abc import Iterable, Sequence
from inspect import cleandoc
from typing import Any, ClassVar, Literal, NamedTuple

from fracas.board import Square
from fracas.engine.abilities import opt_ins
from fracas.engine.abilities.attack import Attack
from fracas.engine.abilities.uses import find_uses_objection, spend_use
from fracas.engine.events.log import Log
from fracas.engine.model.actions import NO_TARGET, Action, Param, Target, Targets, Value, Verb
from fracas.engine.model.costs import FREE, Cost, Distance, Objection, Supply
from fracas.engine.model.counts import count_of
from fracas.engine.model.fields import spoken as spoken
from fracas.engine.model.sheet import Options
from fracas.engine.model.state import Creature
from fracas.engine.model.variants import Variant
from fracas.engine.state.scene import Scene

#: What a form is pointed at. An `area` is aimed at a square, and a `path` leads to one.
Aim = Literal["nothing", "enemy", "ally", "creature", "area", "path"]
#: A check that passes may yield None.
Objections = Iterable[Objection | None]


class Purpose(NamedTuple):
    """What an action is for, in words that follow its chance: 'to get free'.

    That is the chance that the actor `gains` or `loses` a condition. With neither, it is of a hit.
    """

    text: str
    gains: str = ""
    loses: str = ""


class Attempt[C: Creature, O: Options]:
    """A subclass declares a verb, and its docstring is the verb's help. An instance is one use.

    Only `effect` may change state. A form has no target creature or square yet, so only
    `aim_objections`, `area`, `provokes`, `announce` and `effect` may assume one.
    """

    name: ClassVar[str]
    rule: ClassVar[str]
    targets: ClassVar[Targets] = NO_TARGET
    params: ClassVar[tuple[Param, ...]] = ()
    kind: ClassVar[Literal["attack", "move", "other"]] = "other"
    #: Whether it may be used outside the actor's turn.
    any_time: ClassVar[bool] = False
    #: Whether only the GM may use it.
    is_ruling: ClassVar[bool] = False
    #: Whether it has forms to list among a creature's choices.
    listed: bool = True
    #: Whether its roll includes a `bonus=` of dice, from `situational`. If not, they roll first.
    joins_bonus_dice: ClassVar[bool] = False
    #: False for delaying or leaving the fight, which tactics never evaluate.
    is_tactical: ClassVar[bool] = True
    #: `read` may set this for one form, as when one weapon among several fills an area.
    aim: Aim = "nothing"
    #: True for an attack inside an ability's action, which has drawn the reactions to attacking.
    is_nested = False

    def __init__(self, scene: Scene[C, O], action: Action, at: Square | None = None) -> None:
        actor: Any = action.actor
        self.scene, self.action = scene, action
        self.actor: C = actor
        #: The square to check from. Tactics also query squares that the actor is not on.
        self.at: Square = at or actor.at
        self.read()

    # Forms

    @classmethod
    def forms(cls, scene: Scene[C, O], actor: C) -> Iterable[Action]:
        """Return each sensible way for `actor` to use the verb, legal now or not."""
        return (cls.form(actor),)

    @classmethod
    def iter_variants(cls, scene: Scene[C, O], actor: C, forms: Sequence[Any]) -> Iterable[Variant]:
        """Yield the further legal forms that `choices` and `advise` list, and tactics skip.

        `forms` are the attempts of `cls.forms`, without opt-ins.
        """
        yield from ()

    @classmethod
    def form(cls, actor: Creature, *words: str, **params: Value | None) -> Action:
        """Build a form from the verb's `words` and `params`, omitting None values."""
        pairs = tuple([(key, value) for key, value in params.items() if value is not None])
        return Action(actor, cls.name, words, pairs)

    def read(self) -> None:
        """Determine the action's form. Raise `IllegalAction` if it matches none."""

    def form_name(self) -> str:
        """Return the form's display name, without target or numbers: 'Longbow'."""
        return spoken(self.name)

    def label(self) -> str:
        """Return the form's name with its key numbers: 'Longbow +6, 1d8+3'."""
        return self.form_name()

    def purpose(self) -> Purpose | None:
        """Return the probability that a preview leads with, if not the chance to hit."""
        return None

    def list_aims(self) -> Iterable[tuple[Target, ...]] | None:
        """Return the targets to list for this form, or None to derive them from `aim`."""
        return None

    def attack(self) -> Attack | None:
        """Return the `Attack` that opt-ins are checked against. A form targets its actor."""
        return None

    # Objections. What not even the GM could allow is raised as `IllegalAction`.

    def objections(self) -> Objections:
        """Yield the reasons why the actor may not use this form now, on any target."""
        return ()

    def aim_objections(self) -> Objections:
        """Yield the reasons why it may not be used from `at` on these targets."""
        return ()

    # Cost

    def cost(self) -> Cost:
        """Return the cost. If that depends on the target, a form returns the minimum."""
        return FREE

    def iter_supplies(self) -> Iterable[Supply]:
        """Yield what it uses up for the rest of the fight, besides the uses of its cost."""
        return ()

    def distances(self) -> Sequence[Distance]:
        """For a move, return the distance that each cost buys, shortest first."""
        return ()

    def provokes(self) -> Sequence[C]:
        """Return the creatures that could attack the actor for this action."""
        return ()

    # Effect

    def area(self) -> Sequence[Square]:
        """Return the squares that it covers if it lands where it is aimed."""
        return ()

    def announce(self, log: Log) -> None:
        """Log the action's heading, after its cost is paid."""

    def effect(self) -> None:
        """Queue the steps, without rolling."""

    # Derived by the engine

    def find_form_objection(self, aim_objections: Objections = ()) -> Objection | None:
        """Return the first objection to the actor's state, the form, the aim or the cost."""
        scene, ruleset = self.scene, self.scene.ruleset
        if ruleset.has_state_objections and self.name not in UNRESTRICTED_VERBS:
            verb = ruleset.verbs_by_name[self.name]
            if objection := first_objection(ruleset.objections(scene, self.actor, verb)):
                return objection
        return (
            first_objection(self.objections())
            or (first_objection(aim_objections) if aim_objections else None)
            or self.find_cost_objection(self.cost())
            or (self.find_opt_in_objection() if self.action.params else None)
        )

    def find_opt_in_objection(self) -> Objection | None:
        if not self.has_opt_ins():
            return None
        objection = first_objection(opt_ins.check_opt_ins(self.scene, self.action, self.attack()))
        return objection or self.find_cost_objection(self.compute_total_cost())

    def has_opt_ins(self) -> bool:
        return (
            self.action.get("with") is not None
            and opt_ins.WITH in self.scene.ruleset.verbs_by_name[self.action.verb].params
        )

    def compute_total_cost(self) -> Cost:
        """Return the cost, including the actions that its opt-ins take."""
        cost = self.cost()
        if not self.has_opt_ins():
            return cost
        abilities = opt_ins.parse_opt_ins(self.scene, self.action, self.attack())
        return cost._replace(actions=cost.actions + opt_ins.list_extra_actions(abilities))

    def find_scarcest_supply(self) -> Supply | None:
        """Return the supply with the fewest uses left, or None if the action is unlimited."""
        supplies, cost = [*self.iter_supplies()], self.cost()
        if cost.uses is not None:
            supplies.append(Supply(cost.use, cost.uses - count_of(self.actor.used, cost.use)))
        if self.has_opt_ins():
            supplies += opt_ins.iter_opt_in_supplies(self.scene, self.action, self.attack())
        return min(supplies, key=lambda supply: supply.use_count) if supplies else None

    def find_cost_objection(self, cost: Cost) -> Objection | None:
        budget = self.scene.ruleset.budget
        if cost.actions and (objection := budget.find_objection(self.scene, self.actor, cost)):
            return objection
        return None if cost.uses is None else find_uses_objection(self.actor, cost.use, cost.uses)

    def find_objection(self) -> Objection | None:
        """Return the first objection to the action, including its targets."""
        return self.find_form_objection(self.aim_objections())

    @classmethod
    def run_action(cls, scene: Scene[C, O], actor: C, action: Action) -> None:
        """Check the objections, pay the cost, log the heading and queue the effect."""
        attempt = cls(scene, action)
        for objection in attempt.objections():
            if objection:
                scene.forbid(*objection)
        for objection in attempt.aim_objections():
            if objection:
                scene.forbid(*objection)
        if scene.chosen is not None and cls.name not in UNRESTRICTED_VERBS:
            scene.chosen.append((actor.id, attempt.form_name()))
        cost = attempt.cost()
        if cost.actions:
            scene.ruleset.budget.pay_cost(scene, actor, cost)
        if scene.log:
            attempt.announce(scene.log)
        if cost.uses is not None:
            spend_use(scene, actor, cost.use, cost.uses)
        attempt.effect()

    @classmethod
    def build_verb(cls) -> Verb:
        return Verb(
            name=cls.name,
            attempt=cls,
            help=" ".join(cleandoc(cls.__doc__ or "").partition("\n\n")[0].split()),
            rule=cls.rule,
            targets=cls.targets,
            params=cls.params,
            kind=cls.kind,
            any_time=cls.any_time,
            ruling=cls.is_ruling,
        )


#: No state forbids a creature to start or end its turn, or to give up.
UNRESTRICTED_VERBS = ("begin", "end", "surrender")


def declare(*attempts: type[Attempt[Any, Any]]) -> tuple[Verb, ...]:
    """Build a ruleset's `verbs` from `Attempt` subclasses."""
    return tuple([attempt.build_verb() for attempt in attempts])


def first_objection(objections: Objections) -> Objection | None:
    """Return the first objection that is not None, without evaluating the rest."""
    for objection in objections:
        if objection:
            return objection
    return None
