"""Assigns tactics, given by name or as Python functions, to some or all creatures."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, cast

from fracas.board import Square
from fracas.engine.actions.command_parser import parse_action
from fracas.engine.model.actions import Action
from fracas.engine.model.fields import slugify_name
from fracas.engine.model.sheet import Sheet
from fracas.engine.state.scene import AnyScene, Ask, Policy
from fracas.errors import InputError, format_suggestion
from fracas.tactics.basic import Tactics
from fracas.tactics.orders import NO_ORDERS, check_orders, parse_orders
from fracas.tactics.smart import Smart

#: Returns the next action as an `Action` or text, the name of tactics to delegate to, or None to
#: end the turn.
ActionChooser = Callable[[AnyScene, Any], Action | str | None]
TacticsSpec = str | ActionChooser
#: One spec for all creatures, or specs by id, `count` group, side or `*`.
Lineup = TacticsSpec | Mapping[str, TacticsSpec] | None
ALL_CREATURES = "*"


def select_creature_ids(sheets: Iterable[Sheet], selector: str) -> list[str]:
    """Return the ids that `selector` matches: one creature, else a `count` group, else a side."""
    groups: dict[str, list[str]] = {}
    sides: dict[str, list[str]] = {}
    ids: dict[str, list[str]] = {}
    for sheet in sheets:
        ids[sheet.id] = [sheet.id]
        if match := re.fullmatch(r"(.+)-\d+", sheet.id):
            groups.setdefault(match[1], []).append(sheet.id)
        if sheet.side:
            sides.setdefault(sheet.side, []).append(sheet.id)
    if selector.strip() == ALL_CREATURES:
        return list(ids)
    selectors = sides | groups | ids
    if slugify_name(selector) not in selectors:
        hint = format_suggestion(selector, selectors)
        raise InputError(f"there is no creature or side {selector[:80]!r}{hint}")
    return selectors[slugify_name(selector)]


def resolve_lineup(scene: AnyScene, lineup: Lineup) -> dict[str, TacticsSpec]:
    """Return the tactics spec of each creature in `lineup`. The narrowest selector wins."""
    if lineup is None:
        return {}
    specs = lineup if isinstance(lineup, Mapping) else {ALL_CREATURES: lineup}
    sheets = [creature.sheet for creature in scene.creatures.values()]
    selections = [(select_creature_ids(sheets, selector), spec) for selector, spec in specs.items()]
    for names, spec in selections:
        if isinstance(spec, str):
            _parse_tactics(scene, spec)
            creatures = [scene.creatures[name] for name in names]
            for kind, _, fault in check_orders(scene, creatures, parse_orders(spec)[1]):
                raise InputError(f"{kind}: {fault}")
        elif not callable(spec):
            raise InputError(f"tactics are a name or a function, not {type(spec).__name__}")
    selections.sort(key=lambda pair: -len(pair[0]))
    return {name: spec for names, spec in selections for name in names}


def split_lineup_by_stage(scenes: Sequence[AnyScene], lineup: Lineup) -> list[Lineup]:
    """Return, for each scene, the part of `lineup` that matches a creature in it."""
    if not isinstance(lineup, Mapping):
        return [lineup] * len(scenes)
    rosters = [[creature.sheet for creature in scene.creatures.values()] for scene in scenes]
    parts: list[dict[str, TacticsSpec]] = [{} for _ in scenes]
    for selector, spec in lineup.items():
        # The selector must match in at least one stage.
        select_creature_ids(chain.from_iterable(rosters), selector)
        for part, sheets in zip(parts, rosters, strict=True):
            with suppress(InputError):
                select_creature_ids(sheets, selector)
                part[selector] = spec
    return [*parts]


def build_tactics(scene: AnyScene, specs: Mapping[str, TacticsSpec]) -> dict[str, Policy]:
    """Return the value for `scene.tactics`, with `specs` applied."""
    tactics = {name: scene.get_tactics(creature) for name, creature in scene.creatures.items()}
    for name, spec in specs.items():
        if isinstance(spec, str):
            tactics[name] = _parse_tactics(scene, spec)
        elif name in tactics:
            tactics[name] = _ScriptedTactics(spec, cast("Tactics[Any, Any]", tactics[name]))
    return tactics


def _parse_tactics(scene: AnyScene, text: str) -> Policy:
    """Return the tactics that `text` names, with any orders that follow the name."""
    name, orders = parse_orders(text)
    tactics = scene.encounter.get_tactics(name or "?")
    if orders == NO_ORDERS:
        return tactics
    if not isinstance(tactics, Smart):
        raise InputError(f"{scene.ruleset.name} has smart tactics of its own, which take no orders")
    return type(tactics)(orders)


def _is_tactics_name(scene: AnyScene, text: str) -> bool:
    """Return whether `text` names tactics. An action has a verb after its first word."""
    name, *orders = text.casefold().split() or [""]
    return name in scene.ruleset.all_tactics and all(":" in word for word in orders)


class _ScriptedTactics(Tactics[Any, Any]):
    """A function chooses the actions. The creature's default tactics still answer questions."""

    def __init__(self, chooser: ActionChooser, default: Tactics[Any, Any]) -> None:
        self.chooser, self.default = chooser, default

    def choose_action(self, scene: AnyScene, actor: Any) -> Action | None:
        action: object = self.chooser(scene, actor)
        if isinstance(action, str) and _is_tactics_name(scene, action):
            return _parse_tactics(scene, action).choose_action(scene, actor)
        if isinstance(action, str):
            action = parse_action(scene, action)
        if action is None:
            return None
        if not isinstance(action, Action):
            raise InputError(f"tactics return an action, text or None, not {type(action).__name__}")
        if action.actor is not actor:
            raise InputError(f"'{action}' is not an action of {actor.id}")
        if action.verb not in (verbs := scene.ruleset.verbs_by_name):
            hint = format_suggestion(action.verb, verbs)
            raise InputError(f"there is no verb {action.verb!r}{hint}")
        return action

    def strikes(self, scene: AnyScene, actor: Any, at: Square, target: Any) -> bool:
        return self.default.strikes(scene, actor, at, target)

    def attack(self, scene: AnyScene, actor: Any, target: Any) -> Action | None:
        return self.default.attack(scene, actor, target)

    def choose_answer(
        self,
        scene: AnyScene,
        creature: Any,
        ask: Ask,
        options: Sequence[str],
        subject: Any,
        detail: Any,
    ) -> str:
        return self.default.choose_answer(scene, creature, ask, options, subject, detail)
