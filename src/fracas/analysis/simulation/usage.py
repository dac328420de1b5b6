"""Tracks the choices that tactics used, to report options that could not affect a result."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from fracas.engine.abilities.opt_ins import list_opt_ins, parse_opt_ins
from fracas.engine.actions.attempt import UNRESTRICTED_VERBS, spoken
from fracas.engine.choices.forms import AnyAttempt, iter_forms
from fracas.engine.model.state import Creature
from fracas.engine.state.scene import AnyScene, Ask
from fracas.mentions import strip_mentions

if TYPE_CHECKING:
    from fracas.analysis.simulation.runner import CombatantStatistics, Simulation

#: A creature's id, and the name of a form or a reaction.
UsageKey = tuple[str, str]


def list_form_names(scene: AnyScene, creature: Creature) -> list[str]:
    """Return the name of every form that the creature has, whether or not it is legal now."""
    fighting_verbs = (verb for verb in scene.ruleset.verbs_by_name.values() if verb.is_tactical)
    verbs = [verb for verb in fighting_verbs if verb.name not in UNRESTRICTED_VERBS]
    all_forms = (form for verb in verbs for form in iter_forms(scene, creature, verb))
    names = [strip_mentions(form.form_name()) for form in all_forms]
    return list(dict.fromkeys([*names, *map(spoken, list_opt_ins(scene, creature, None))]))


def list_usage_names(form: AnyAttempt) -> list[str]:
    """Return the names under which an action is counted: its form and each of its opt-ins."""
    opt_ins = parse_opt_ins(form.scene, form.action, form.attack()) if form.has_opt_ins() else ()
    return [strip_mentions(form.form_name()), *(spoken(ability.feature.id) for ability in opt_ins)]


class ReactionRecorder:
    """Answers as tactics do, and records the reactions that are `taken` and `declined`."""

    def __init__(self, scene: AnyScene, taken: list[UsageKey], declined: set[UsageKey]) -> None:
        self._ask, self._taken, self._declined = scene.ask_tactics, taken, declined

    def answer_question(
        self,
        creature: Any,
        ask: Ask,
        options: Sequence[str],
        subject: Any = None,
        detail: Any = None,
    ) -> str:
        answer = self._ask(creature, ask, options, subject, detail)
        if ask.declines:
            for option in options:
                if option == ask.declines:
                    continue
                if option == answer:
                    self._taken.append((creature.id, format_reaction_name(ask, option, detail)))
                else:
                    self._declined.add((creature.id, format_reaction_name(ask, option, detail)))
        return answer


def format_reaction_name(ask: Ask, option: str, detail: Any) -> str:
    """Name the reaction by `option`, or by `detail` for an ability, whose option is just yes."""
    return format_reaction_key(detail if ask.kind == "ability" else option)


def format_reaction_key(reaction_id: str) -> str:
    return f"{spoken(reaction_id)} (reaction)"


def list_possessions(scene: AnyScene, creature: Creature) -> dict[str, Any]:
    """By id, the data of each weapon, power or ability that the sheet lists or the file defines."""
    defined = {
        entry["id"]: entry
        for entries in scene.encounter.define.model_dump(mode="json").values()
        for entry in entries
    }
    by_id = {entry.id: defined[entry.id] for entry in scene.encounter.define.maneuvers}
    for entries in creature.sheet.to_data().values():
        for entry in entries if isinstance(entries, list) else ():
            if isinstance(entry, Mapping) and isinstance(entry.get("id"), str):
                by_id[entry["id"]] = entry
            elif isinstance(entry, str):
                name = entry.partition("(")[0]  # A rank may follow, as in 'shield(10)'.
                by_id[name] = defined.get(name), entry
    return by_id


def list_unused_possessions(record: CombatantStatistics, ids: Iterable[str]) -> list[str]:
    """Return those of `ids` that gave the creature a choice that it never took."""
    ids = list(ids)
    offered, used = match_possessions(record.unused, ids), match_possessions(record.used, ids)
    return [item_id for item_id in ids if item_id in offered and item_id not in used]


def list_varied_possessions(scenes: Sequence[AnyScene]) -> list[UsageKey]:
    """Return (creature id, possession id) for each possession that differs between `scenes`."""
    possessions = [
        {name: list_possessions(scene, creature) for name, creature in scene.creatures.items()}
        for scene in scenes
    ]
    versions: dict[UsageKey, set[str]] = {}
    for owners in possessions:
        for name, items in owners.items():
            for item_id, data in items.items():
                versions.setdefault((name, item_id), set()).add(repr(data))
    return [
        (name, item_id)
        for (name, item_id), item_versions in versions.items()
        if len(item_versions) > 1
        or any(name in owners and item_id not in owners[name] for owners in possessions)
    ]


def list_unused_variations(results: Sequence[Simulation]) -> list[str]:
    """Return the ids of the items that differ between `results` but were chosen in none."""
    varied_ids: dict[str, set[str]] = {}
    for name, item_id in list_varied_possessions([result.spec.start for result in results]):
        varied_ids.setdefault(name, set()).add(item_id)
    offered: dict[str, None] = {}
    used: set[str] = set()
    for result in results:
        for name, creature in result.spec.start.creatures.items():
            if varied := varied_ids.get(name):
                items, record = (
                    list_possessions(result.spec.start, creature),
                    result.combatants[name],
                )
                unused = match_possessions(record.unused, items) & varied
                offered |= dict.fromkeys(item_id for item_id in items if item_id in unused)
                used |= match_possessions(record.used, items) & varied
    has_fights = all(result.fights for result in results)
    return [item_id for item_id in offered if has_fights and item_id not in used]


def match_possessions(names: Iterable[str], ids: Iterable[str]) -> set[str]:
    """Return the `ids` that occur in `names`. 'Short sword' does not also match a sword."""
    matches, longest_first = set(), sorted(ids, key=len, reverse=True)
    for text in map(_normalize_words, names):
        for item_id in longest_first:
            if _normalize_words(item_id) in text:
                matches.add(item_id)
                text = text.replace(_normalize_words(item_id), " ")
    return matches


def _normalize_words(text: str) -> str:
    return " " + " ".join(re.findall(r"[^\W_]+", text.casefold())) + " "
