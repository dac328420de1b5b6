"""Orders: the choices that a creature prefers or avoids, its targets, and how it moves."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, get_args

from fracas.engine.choices.forms import AnyAttempt, format_with_opt_ins, iter_forms
from fracas.engine.choices.listing import copy_scene_for_actor
from fracas.engine.model.fields import slugify_name
from fracas.engine.model.sheet import Movement, Sheet
from fracas.engine.model.state import Creature
from fracas.engine.state.scene import AnyScene
from fracas.errors import InputError, format_suggestion


class Orders(NamedTuple):
    """`prefer`, `never` and `conserve` name choices. `focus` names creatures, groups or sides."""

    prefer: tuple[str, ...] = ()
    never: tuple[str, ...] = ()
    focus: tuple[str, ...] = ()
    movement: Movement | None = None
    conserve: tuple[str, ...] = ()

    def merge_with_sheet(self, sheet: Sheet) -> Orders:
        """Return these orders plus those of `sheet`. On a conflict, these take precedence."""
        if not (sheet_orders := sheet.orders):
            return self
        return Orders(
            (*self.prefer, *(word for word in sheet_orders.prefer if word not in self.never)),
            (*self.never, *(word for word in sheet_orders.never if word not in self.prefer)),
            self.focus or sheet_orders.focus,
            self.movement or sheet_orders.movement,
            (*self.conserve, *(word for word in sheet_orders.conserve if word not in self.prefer)),
        )


NO_ORDERS = Orders()
MOVEMENTS: tuple[Movement, ...] = get_args(Movement)


def parse_orders(text: str) -> tuple[str, Orders]:
    """Return (tactics name, orders) for text such as `smart never:sling`."""
    names, by_kind = [], {kind: list[str]() for kind in Orders._fields}
    for word in text.casefold().split():
        kind, colon, value = word.partition(":")
        if not colon:
            names.append(word)
        elif kind not in by_kind:
            raise InputError(f"there is no order {kind[:80]!r}{format_suggestion(kind, by_kind)}")
        elif kind == "movement" and slugify_name(value) not in MOVEMENTS:
            raise InputError(f"movement is one of {', '.join(MOVEMENTS)}, not {value[:80]!r}")
        elif not slugify_name(value):
            raise InputError(f"'{kind}:' needs a name right after it, as in {kind}:longbow")
        else:
            by_kind[kind].append(slugify_name(value))
    if len(movements := set(by_kind.pop("movement"))) > 1:
        raise InputError(f"movement takes one value, not {' and '.join(sorted(movements))}")
    values: dict[str, Any] = {kind: tuple(words) for kind, words in by_kind.items()}
    values["movement"] = min(movements, default=None)
    orders, name = Orders(**values), " ".join(names)
    if orders == NO_ORDERS:
        return name, orders
    if name not in ("", "smart"):
        raise InputError(f"only smart tactics take orders, and {name[:80]!r} do not")
    return "smart", orders


def is_form_named(form: AnyAttempt, words: Sequence[str]) -> bool:
    """Return whether one of `words` matches the form's verb or part of its name."""
    return bool(words) and is_choice_named(*_get_verb_and_name(form), words)


def is_choice_named(verb: str, name: str, words: Sequence[str]) -> bool:
    return any(_is_in_names(word, (verb, slugify_form_name(name))) for word in words)


def _get_verb_and_name(form: AnyAttempt) -> tuple[str, str]:
    return form.action.verb, format_with_opt_ins(form, form.form_name())


def slugify_form_name(name: str) -> str:
    return slugify_name("".join(c if c.isalnum() else " " for c in name))


def _get_form_names(form: AnyAttempt) -> tuple[str, str]:
    verb, name = _get_verb_and_name(form)
    return verb, slugify_form_name(name)


def _is_in_names(word: str, names: Iterable[str]) -> bool:
    return any(f"-{word}-" in f"-{name}-" for name in names)


def is_creature_named(creature: Creature, words: Sequence[str]) -> bool:
    """Return whether one of `words` is the creature's id, `count` group or side."""
    return any(name in words for name in _list_creature_names(creature))


def _list_creature_names(creature: Creature) -> list[str]:
    group, _, number = creature.id.rpartition("-")
    return [creature.id, *filter(None, (creature.side, group if number.isdigit() else ""))]


def check_orders(
    scene: AnyScene, creatures: Sequence[Creature], orders: Orders
) -> Iterator[tuple[str, int, str]]:
    """Yield (kind, index, message) for each order that applies to none of `creatures`."""
    subject = creatures[0].id if len(creatures) == 1 else "any of them"
    choices: list[str] = []
    for creature in creatures if orders.prefer or orders.never or orders.conserve else ():
        choices += _list_choice_names(scene, creature)
    for kind in ("prefer", "never", "conserve"):
        for index, word in enumerate(getattr(orders, kind)):
            if not _is_in_names(word, choices):
                hint = format_suggestion(word, dict.fromkeys(choices))
                yield kind, index, f"{word[:80]!r} is no choice of {subject}{hint}"
            elif kind == "never" and word in orders.prefer:
                yield kind, index, f"{word!r} cannot be both preferred and never taken"
    sides = {creature.side for creature in creatures}
    opponents = [c for c in scene.creatures.values() if c.side and sides != {c.side}]
    enemies = dict.fromkeys([*_list_creature_names(creature) for creature in opponents])
    for index, word in enumerate(orders.focus):
        if word not in enemies:
            hint = format_suggestion(word, enemies)
            yield "focus", index, f"{word[:80]!r} is no enemy of {subject}{hint}"


def _list_choice_names(scene: AnyScene, creature: Creature) -> list[str]:
    """Return the names of the creature's choices, even unavailable ones, and of all verbs."""
    view = copy_scene_for_actor(scene, creature.id)
    names = [*_get_form_names(form) for form in iter_forms(view, view.creatures[creature.id])]
    conditions = scene.encounter.features["conditions"].items()
    granted = [name for name, feature in conditions if feature.action or feature.opt_in]
    abilities = *creature.sheet_index.opt_ins, *granted, *list_reaction_ids(creature)
    return [*names, *scene.ruleset.verbs_by_name, *abilities]


def list_reaction_ids(creature: Creature) -> list[str]:
    """Return the ids of the abilities that give `creature` an optional reaction."""
    subscriptions = (*group for group in creature.sheet_index.triggers.values())
    return [*dict.fromkeys(s.ability.feature.id for s in subscriptions if s.trigger.ask)]
