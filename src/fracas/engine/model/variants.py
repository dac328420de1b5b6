"""Legal forms that are listed for people, and that tactics do not evaluate."""

from typing import NamedTuple

from fracas.engine.model.actions import Action, Target, Value


class Variant(NamedTuple):
    """A further form of a verb, such as an attack on a limb."""

    action: Action
    #: What its label adds to tell it from the form that it varies: 'at the head'.
    note: str = ""
    #: Whether `action` already has all its targets.
    is_aimed: bool = False


def vary_params(action: Action, note: str, **params: Value) -> Variant:
    """Return the variant of `action` that also has `params`."""
    return Variant(action._replace(params=(*action.params, *params.items())), note)


def vary_target(action: Action, note: str, target: Target) -> Variant:
    """Return the variant of `action` that is aimed at `target`."""
    return Variant(action._replace(targets=(*action.targets, target)), note, is_aimed=True)
