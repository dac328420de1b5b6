"""Finds the parts of abilities that are well formed, but cannot work where they are written."""

from collections.abc import Iterable

from fracas.engine.encounter import Encounter
from fracas.engine.model.sheet import Options
from fracas.errors import Fault
from fracas.files.encounters.ability_checks import ABILITY_PARTS, AbilityChecks
from fracas.files.encounters.context_checks import ContextChecks
from fracas.files.encounters.field_checks import check_fields
from fracas.files.encounters.references import ReferenceChecker
from fracas.files.encounters.traversal import (
    FaultIterator,
    LocatedModel,
    iter_set_models,
    prefix_faults,
)
from fracas.files.encounters.word_checks import iter_predicate_typos
from fracas.files.parsing.tree import LocatedFaults


def iter_ineffective_parts(value: object, abilities: AbilityChecks) -> FaultIterator:
    """Yield the path and the cause of each ineffective part of the models in `value`."""
    context_checks = ContextChecks(abilities.terms)
    for path, model in iter_set_models(value):
        yield from context_checks.check_model(model, path)
        if isinstance(model, ABILITY_PARTS):
            yield from prefix_faults(path, check_fields(model, path, abilities))


def iter_strict_faults(parts: list[LocatedModel], references: ReferenceChecker) -> LocatedFaults:
    """Yield each ineffective part, unknown name in the options' effects, and predicate typo."""
    for model, location in parts:
        unknown_names = references.check_model(model) if isinstance(model, Options) else ()
        for path, cause in (*unknown_names, *iter_ineffective_parts(model, references.abilities)):
            yield location.add_steps(*path), cause
    yield from iter_predicate_typos(references.abilities.ruleset, parts)


def list_warning_causes(encounter: Encounter) -> set[str]:
    """Return the causes that `encounter` opened with. An edit may keep those, and add no other."""
    return {_get_cause(fault) for fault in encounter.warnings}


def list_new_faults(faults: Iterable[Fault], encounter: Encounter) -> list[Fault]:
    """Return the `faults` whose cause is not among the warnings that `encounter` opened with."""
    known_causes = list_warning_causes(encounter)
    return [fault for fault in faults if _get_cause(fault) not in known_causes]


def _get_cause(fault: Fault) -> str:
    return fault.message.partition(": ")[2]
