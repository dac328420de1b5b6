"""Reads an encounter file, and reports everything that is wrong with it at once."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import Any

from fracas.board import format_square
from fracas.engine.encounter import Encounter
from fracas.engine.model.fields import MAX_TEXT, sanitize_line
from fracas.engine.model.schema import Definitions
from fracas.engine.model.sheet import Sheet
from fracas.engine.model.state import Table
from fracas.engine.state.scene import Scene
from fracas.errors import Fault, FileError, InputError, format_suggestion
from fracas.files.encounters import combatants as checks
from fracas.files.encounters.combatants import Combatant, SheetBuilder
from fracas.files.encounters.document import (
    FORMAT,
    IncludeResolver,
    get_document_shape,
    parse_file,
    read_ruleset,
)
from fracas.files.encounters.ineffective import iter_strict_faults
from fracas.files.encounters.placement import assign_squares, compute_field_size
from fracas.files.encounters.references import ReferenceChecker
from fracas.files.encounters.sheet_reader import read_sheet
from fracas.files.encounters.stock_abilities import load_stock_abilities, override_stock_traits
from fracas.files.encounters.templates import CREATURES, Templates, load_stock
from fracas.files.encounters.token_pictures import TokenPictures
from fracas.files.encounters.traversal import FaultIterator, LocatedModel
from fracas.files.encounters.word_checks import iter_typos, iter_unused_names
from fracas.files.limits import MAX_BYTES
from fracas.files.maps.section import Map, build_open_field, read_map
from fracas.files.parsing.access import FileResolver, read_file
from fracas.files.parsing.shapes import build_shape, get_gear_shapes
from fracas.files.parsing.tree import (
    FaultCollector,
    Node,
    SourceLocation,
    collect_warnings,
    from_data,
)
from fracas.files.parsing.validation import validate_node

__all__ = ["load_encounter", "load_stock", "read_encounter"]

_MAX_UNUSED_NAME_WARNINGS = 50


def load_encounter(path: str | PathLike[str], *, strict: bool = True) -> Encounter:
    """Read the YAML or JSON encounter at `path`. The files that it names are relative to it."""
    path = Path(path)
    try:
        data = read_file(path)
    except InputError as error:
        raise FileError([Fault(str(path), None, str(error))]) from None
    return read_encounter(data, str(path), path.parent, strict=strict)


def read_encounter(
    data: bytes | str | Mapping[str, Any],
    name: str = "encounter",
    directory: Path | None = None,
    attachments: Mapping[str, bytes] | None = None,
    *,
    abilities: Definitions | None = None,
    strict: bool = True,
) -> Encounter:
    """Return the encounter in a file's contents or in Python data, called `name` in faults.

    Referenced files come from `attachments`, then from `directory`. With no directory, nothing is
    read from disk. `abilities` replace the ruleset's stock ones.

    An ineffective part of an ability is a fault, or without `strict` a warning. Saved fights and
    the table's directory are read without `strict`, as an earlier release accepted such parts.
    """
    faults = FaultCollector()
    if not isinstance(data, bytes | str):
        root = from_data(data, name)
    elif len(data) > MAX_BYTES:
        cause = f"the file is over the limit of {MAX_BYTES // 2**20} MB"
        faults.raise_fault(Node(None, name), (), cause)
    else:
        root = parse_file(data, name, faults)
    ruleset = read_ruleset(root, faults)
    resolver = IncludeResolver(ruleset, FileResolver(name, directory, attachments or {}), faults)
    loader = _EncounterLoader(root, resolver, abilities or load_stock_abilities(ruleset))
    # A saved fight's copy arrives as data, and a typo heuristic must never stop it from opening.
    return loader.build_encounter(name, checks_typos=isinstance(data, bytes | str), strict=strict)


class _EncounterLoader:
    """One pass over a merged document. Each part continues past faults in the others."""

    def __init__(self, root: Node, resolver: IncludeResolver, abilities: Definitions) -> None:
        ruleset, access, faults = resolver.ruleset, resolver.access, resolver.faults
        document, complete = resolver.read_document(root, access.root), resolver.is_complete
        self.ruleset, self.document, self.access, self.faults = ruleset, document, access, faults
        self.settings, self.abilities = document.settings, abilities
        self.references = ReferenceChecker(ruleset, dict(document.define), abilities)
        if not complete:
            self.references.incomplete_kinds = set(Definitions.model_fields)
        templates = Templates(ruleset, document.define, document.combatants, faults, complete)
        self.builder = SheetBuilder(templates, self.references, TokenPictures(access, faults))

    def build_encounter(self, file: str, checks_typos: bool, strict: bool) -> Encounter:
        ruleset, faults, settings = self.ruleset, self.faults, self.settings
        prepare = self.references.normalize_names
        options_node = settings.find_field("options") or settings.replace_value({})
        shape = build_shape(ruleset.options)
        parsed_options = validate_node(ruleset.options, shape, options_node, ("options",), faults)
        options = parsed_options.model or ruleset.options()
        extras_node = settings.omit_keys("name", "options", "map")
        shape = get_document_shape(ruleset)
        extras = validate_node(ruleset.extras, shape, extras_node, (), faults, prepare)
        kinds = {k: v for k, v in self.document.define.items() if k in Definitions.model_fields}
        lists = {kind: settings.replace_value([*by_id.values()]) for kind, by_id in kinds.items()}
        block, shape = settings.replace_value(lists), build_shape(Definitions)
        define = validate_node(Definitions, shape, block, ("define",), faults, prepare)
        templates, template_models = self._read_templates()
        entries = enumerate(self.document.combatants)
        combatants = [*self.builder.build_combatants(entry, index) for index, entry in entries]
        checks.check_ids(combatants, faults)

        parsed_map = self._read_map(options.diagonals, combatants)
        game_map = parsed_map or build_open_field(1, 1, options.diagonals)
        if parsed_map:
            combatants = self._place_combatants(combatants, parsed_map)
        sheets = tuple(combatant.sheet for combatant in combatants)
        encounter = Encounter(
            ruleset=ruleset,
            name=self._read_name(file),
            options=options,
            extras=extras.model or ruleset.extras.model_construct(),
            define=override_stock_traits(define.model or Definitions(), self.abilities, sheets),
            board=game_map.board,
            sheets=sheets,
            picture=game_map.picture,
            layout=game_map.layout,
            stock=self.abilities,
        )
        root = extras.node.add_fields(options=options_node, define=define.node)
        self._check_encounter(encounter, root, template_models, combatants, parsed_map)
        parts: list[LocatedModel] = [(encounter.define, SourceLocation(define.node, ("define",)))]
        parts += template_models
        parts += [(c.sheet, SourceLocation(c.node, c.field_path)) for c in combatants if c.is_first]
        if checks_typos:
            faults.add_faults(iter_typos(ruleset, parts, self.references.effect_names))
        all_parts = [*parts, (options, SourceLocation(parsed_options.node, ("options",)))]
        all_parts.append((encounter.extras, SourceLocation(extras.node)))
        strict_faults = iter_strict_faults(all_parts, self.references)
        if strict:
            faults.add_faults(strict_faults)
        faults.raise_faults()
        warnings = game_map.warnings + (() if strict else collect_warnings(strict_faults))
        unused_names = islice(iter_unused_names(encounter, parts), _MAX_UNUSED_NAME_WARNINGS)
        warnings += collect_warnings(unused_names)

        source = {
            "format": FORMAT,
            "ruleset": ruleset.name,
            "name": encounter.name,
            "options": options.to_data(),
            "map": game_map.source,
            "define": encounter.define.to_data() | templates,
            **encounter.extras.to_data(),
            "combatants": [sheet.to_data() for sheet in encounter.sheets],
        }
        encounter = replace(encounter, source=source, warnings=warnings)
        return replace(encounter, read_sheet=partial(read_sheet, encounter))

    def _read_name(self, file: str) -> str:
        node = self.settings.find_field("name")
        if node and (not isinstance(node.value, str) or len(node.value) > MAX_TEXT):
            self.faults.add_fault(node, ("name",), f"expected text of up to {MAX_TEXT} characters")
        name = sanitize_line(str(node.value) if node else "")
        return name or sanitize_line(Path(file).stem)[:MAX_TEXT]

    def _read_templates(self) -> tuple[dict[str, Any], list[LocatedModel]]:
        """Return defined creatures and gear, as expanded data and as models to check."""
        source: dict[str, Any] = {}
        models: list[LocatedModel] = []
        lists = get_gear_shapes(self.ruleset)
        for kind in (CREATURES, *lists):
            for name, entry in self.document.define.get(kind, {}).items():
                field_path = ("define", kind, name)
                if not (expanded := self.builder.expand_entry(kind, entry, field_path)):
                    continue
                expanded = expanded.omit_keys("count", "at")
                source.setdefault(kind, []).append(expanded.to_data() | {"id": name})
                if kind == CREATURES:
                    model, node, _ = self.builder.validate_sheet(expanded, field_path, partial=True)
                    models.append((model, SourceLocation(node, field_path)))
                elif (item := lists[kind].parts[0]).model:
                    prepare = self.references.normalize_names
                    gear = validate_node(
                        item.model, item, expanded, field_path, self.faults, prepare, partial=True
                    )
                    models.append((gear.model, SourceLocation(gear.node, field_path)))
                    self.references.effect_names[name] = None
        return source, models

    def _read_map(self, diagonals: Any, combatants: list[Combatant]) -> Map | None:
        if (node := self.settings.find_field("map")) and node.value != {}:
            return read_map(node, diagonals, self.access, self.faults)
        width, height = compute_field_size([entry.sheet for entry in combatants])
        return build_open_field(width, height, diagonals)

    def _place_combatants(self, combatants: list[Combatant], parsed_map: Map) -> list[Combatant]:
        board = parsed_map.board.under(parsed_map.layout)
        squares = assign_squares(board, [entry.sheet for entry in combatants])
        placed = []
        for entry, at in zip(combatants, squares, strict=True):
            if at is None:
                cause = "no room was found for the creature; set `at`"
                self.faults.add_fault(entry.node, entry.field_path, cause)
            elif entry.sheet.at is None:
                node = entry.node.add_fields(at=format_square(at))
                sheet = self.builder.validate_sheet(node, entry.field_path).model
                entry = entry._replace(sheet=sheet or entry.sheet)
            placed.append(entry)
        return placed

    def _check_encounter(
        self,
        encounter: Encounter,
        root: Node,
        template_models: list[LocatedModel],
        combatants: list[Combatant],
        parsed_map: Map | None,
    ) -> None:
        faults, references = self.faults, self.references
        is_valid = not faults
        references.abilities.register_pools(encounter.define)
        for entry in combatants:
            references.register_sheet(entry.sheet)
        for model, _ in template_models:
            if isinstance(model, Sheet):
                references.abilities.register_sheet(model)
        errors = chain(
            references.check_model(encounter.define, ("define",)),
            references.check_model(encounter.extras),
        )
        # With no board or with creatures missing, these checks would report false faults.
        if is_valid or (parsed_map and len(combatants) == self.builder.creature_count):
            errors = chain(
                errors, self.ruleset.check_encounter(encounter), _check_extras(encounter)
            )
        for path, cause in errors:
            faults.add_at_path(root, (), path, cause)
        for model, location in template_models:
            check = references.check_sheet if isinstance(model, Sheet) else references.check_model
            faults.add_faults((location.add_steps(*path), cause) for path, cause in check(model))
        occupants, is_usable = [], False
        for entry in combatants:
            if entry.is_first:
                is_usable = checks.check_sheet(entry, encounter, references, faults)
            may_be_absent = is_usable and (entry.sheet.now or entry.sheet.arrives)
            occupants.append((entry, not may_be_absent or _is_occupying_square(encounter, entry)))
        if parsed_map:
            checks.check_squares(occupants, parsed_map.board.under(parsed_map.layout), faults)
        if not faults:
            checks.check_orders(combatants, encounter, faults)


def _check_extras(encounter: Encounter) -> FaultIterator:
    for index, hazard in enumerate(encounter.hazards):
        for square in hazard.squares:
            if not encounter.board.has_square(square):
                yield ("hazards", index, "squares"), f"{format_square(square)} is off the map"
    for key in ("marks", "expiring") if encounter.extras.resume else ():
        for index, entry in enumerate(getattr(encounter.extras.resume, key)):
            if not encounter.board.has_square(entry.square):
                cause = f"{format_square(entry.square)} is off the map"
                yield ("resume", key, index, "square"), cause
    # Where there is only one side, a name may mean another that is yet to be carried in.
    names = dict.fromkeys([*encounter.sides, *(sheet.id for sheet in encounter.sheets)])
    for index, name in enumerate(encounter.extras.surprised):
        if name not in names and len(encounter.sides) > 1:
            hint = format_suggestion(name, names)
            yield ("surprised", index), f"there is no side or creature {name!r}{hint}"


def _is_occupying_square(encounter: Encounter, combatant: Combatant) -> bool:
    creature = encounter.build_creature(combatant.sheet)
    creature.up = encounter.ruleset.is_up(Scene(encounter, [creature], Table()), creature)
    return creature.fills_square
