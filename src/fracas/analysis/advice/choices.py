"""A creature's choices, in the form that the library, the CLI and the table return."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

from fracas.engine.choices import listing
from fracas.engine.model.costs import Cost, Objection
from fracas.engine.model.state import Creature
from fracas.engine.state.scene import AnyScene
from fracas.mentions import strip_mentions


def describe_objection(objection: Objection | None) -> dict[str, str | None] | None:
    return objection and {"error": strip_mentions(objection.reason), "rule": objection.rule or None}


@dataclass(frozen=True)
class ChoiceInfo:
    """One action available to a creature. `action` is text that `act` accepts."""

    action: str
    #: Display text, such as 'Longbow +6, 1d8+6' and 'attack action'.
    label: str
    cost: str
    verb: str
    #: The label without its numbers, which is the same from one turn to the next.
    form: str
    #: The kind of target: nothing, an enemy, an ally, any creature, an area or a path.
    aim: str
    #: The id of the creature that the action names, if it names one.
    target: str | None
    spends: Cost
    #: The `error` and `rule` that bar it. A barred choice's action may lack its target.
    refusal: dict[str, str | None] | None = None
    #: The abilities that `with=` may add: each one's `id`, `label`, `text` and greatest amount.
    opt_ins: tuple[dict[str, Any], ...] = ()
    #: The value of its `with=`, if it is another choice with an opt-in added.
    opted: str | None = None
    #: For a variant, such as an attack on a limb, what its label adds to that of the plain form.
    variant: str | None = None

    @classmethod
    def from_listing(cls, choice: listing.ActionChoice) -> Self:
        action = choice.action
        target_ids = (target.id for target in action.targets if isinstance(target, Creature))
        return cls(
            action=str(action),
            label=strip_mentions(choice.label),
            cost=str(choice.cost),
            verb=action.verb,
            form=strip_mentions(choice.form),
            aim=choice.aim,
            target=next(target_ids, None),
            spends=choice.cost,
            refusal=describe_objection(choice.objection),
            opt_ins=tuple(opt_in._asdict() for opt_in in choice.opt_ins),
            opted=action.get("with"),
            variant=choice.variant and strip_mentions(choice.variant),
        )

    def to_data(self) -> dict[str, Any]:
        return vars(self) | {"spends": self.spends.to_data(), "opt_ins": [*self.opt_ins]}


@dataclass(frozen=True)
class ChoiceList:
    """A creature's legal and barred choices. Iteration yields the legal ones."""

    actor: str
    choices: Sequence[ChoiceInfo]
    barred: Sequence[ChoiceInfo]

    def __iter__(self) -> Iterator[ChoiceInfo]:
        return iter(self.choices)

    def __len__(self) -> int:
        return len(self.choices)

    def to_data(self) -> dict[str, Any]:
        lists = {"choices": self.choices, "barred": self.barred}
        return {"actor": self.actor} | {k: [c.to_data() for c in v] for k, v in lists.items()}


def list_creature_choices(scene: AnyScene, actor: Creature, side: str | None = None) -> ChoiceList:
    """Return the actor's choices from its square, as if its turn had just begun."""
    offered = listing.iter_player_choices(scene, actor.id, side, new_turn=True, barred=True)
    entries = [
        ChoiceInfo.from_listing(choice) for choice in offered if choice.action.verb != "begin"
    ]
    allowed = [choice for choice in entries if not choice.refusal]
    return ChoiceList(actor.id, allowed, [choice for choice in entries if choice.refusal])
