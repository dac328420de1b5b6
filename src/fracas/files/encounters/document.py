"""The top level of an encounter file, merged with its includes and rosters."""

from functools import cache
from typing import Annotated, Any, NamedTuple

from pydantic import Field, model_validator

from fracas.engine.model.fields import Model, Text, slugify_name
from fracas.engine.model.schema import Definitions
from fracas.engine.ruleset import Ruleset, list_ruleset_names, load_ruleset
from fracas.errors import InputError, format_suggestion
from fracas.files.maps.section import MapSpec
from fracas.files.parsing import shapes
from fracas.files.parsing.access import FileResolver
from fracas.files.parsing.normalization import NodeNormalizer
from fracas.files.parsing.shapes import TEXT, Shape, build_list_shape, build_shape, get_sheet_shape
from fracas.files.parsing.text import decode_text, normalize_key, parse_integer, quote_value
from fracas.files.parsing.tree import FaultCollector, LabelPath, Node, merge_nodes
from fracas.files.parsing.validation import validate_node
lazy from fracas.files.parsing.syntax import parse_document
lazy from fracas.files.rosters.rows import read_roster

FORMAT = 1


class RosterSpec(Model):
    """A spreadsheet of combatants. A bare word is its file."""

    file: Text = Field(description="A CSV or XLSX file, one creature a row.")
    sheet: Text | None = Field(None, description="The tab of a workbook.")
    side: Text | None = Field(None, description="The side of rows that name none.")
    encoding: Annotated[str, Field(pattern=r"^[\w -]{1,30}$")] | None = Field(
        None, description="Such as cp1252, if it is not Unicode."
    )

    @model_validator(mode="before")
    @classmethod
    def _expand_shorthand(cls, data: Any) -> Any:
        return {"file": data} if isinstance(data, str) else data


class EncounterDocument(NamedTuple):
    """`define` holds each kind of definition by id, and `settings` every key but the lists."""

    settings: Node
    define: dict[str, dict[str, Node]]
    combatants: list[Node]


@cache
def get_define_shape(ruleset: Ruleset[Any, Any]) -> Shape:
    creatures = {"creatures": build_list_shape(get_sheet_shape(ruleset))}
    fields = build_shape(Definitions).fields | creatures | shapes.get_gear_shapes(ruleset)
    return shapes.build_record_shape(fields)


@cache
def get_document_shape(ruleset: Ruleset[Any, Any]) -> Shape:
    return shapes.build_record_shape(
        {
            "format": shapes.OTHER,
            "ruleset": TEXT,
            "name": TEXT,
            "options": build_shape(ruleset.options),
            "map": build_shape(MapSpec),
            "combatants": build_list_shape(get_sheet_shape(ruleset)),
            "roster": build_list_shape(Shape("union", (TEXT, build_shape(RosterSpec)))),
            "include": build_list_shape(TEXT),
            "define": get_define_shape(ruleset),
            **build_shape(ruleset.extras).fields,
        }
    )


def normalize_document(root: Node, ruleset: Ruleset[Any, Any], faults: FaultCollector) -> Node:
    return NodeNormalizer(faults).normalize_node(root, get_document_shape(ruleset))


def parse_file(data: bytes | str, name: str, faults: FaultCollector) -> Node:
    text = decode_text(data, name) if isinstance(data, bytes) else data
    return parse_document(text, name, faults)


def _find_root_field(root: Node, key: str) -> Node | None:
    return next((root.find_field(k) for k in root.value if normalize_key(k) == key), None)


def _check_format(root: Node, faults: FaultCollector) -> None:
    if node := _find_root_field(root, "format"):
        with faults.catch_errors(node, ("format",)):
            if (number := parse_integer(str(node.to_data()))) < 1:
                raise InputError(f"expected format {FORMAT}, not {number}")
            if number > FORMAT:
                cause = f"this file has format {number}, and this Fracas reads up to {FORMAT}"
                raise InputError(f"{cause}; upgrade Fracas")
            return
        faults.raise_faults()


def read_ruleset(root: Node, faults: FaultCollector) -> Ruleset[Any, Any]:
    """Return the ruleset of `root`. A fault here stops reading, as all checks need it."""
    if not isinstance(root.value, dict):
        problem = "the file is empty" if root.value is None else "the file is not an encounter"
        fix = "an encounter starts with a line such as 'ruleset: NAME'"
        faults.raise_fault(root, (), f"{problem}; {fix}")
    if _find_root_field(root, "resolution") and not _find_root_field(root, "ruleset"):
        faults.raise_fault(
            root, (), "the file is a map, not an encounter; refer to it as map: {file: …}"
        )
    _check_format(root, faults)
    if not (ruleset_node := _find_root_field(root, "ruleset")):
        for key, node in list(root.value.items())[:50]:
            hint = format_suggestion(key, ["ruleset"])
            if normalize_key(key) != "ruleset" and "mean" in hint:
                faults.raise_fault(node, (), f"unknown field {quote_value(key)}{hint}")
        choices = ", ".join(list_ruleset_names())
        faults.raise_fault(root, (), f"missing field 'ruleset'; choose from {choices}")
    try:
        return _resolve_ruleset(ruleset_node)
    except InputError as error:
        faults.raise_fault(ruleset_node, (), str(error))


def _resolve_ruleset(node: Node) -> Ruleset[Any, Any]:
    name = str(node.to_data())[:80]
    matches = (n for n in list_ruleset_names() if normalize_key(n) == normalize_key(name))
    return load_ruleset(next(matches, name))


def find_node_id(node: Node) -> str | None:
    """Return the id from the `id` or `name` field of `node`, or None."""
    id_node = node.find_field("id") or node.find_field("name")
    if id_node and isinstance(id_node.value, str):
        return slugify_name(id_node.value[:500]) or None
    return None


def format_repeated_id(name: str, first: Node, second: Node) -> str:
    """Return the cause of a fault at `second`, which has the id `name` as `first` does."""
    is_same_file = first.file == second.file
    if first.line is None:
        location = "earlier" if is_same_file else f"in {first.file}"
    else:
        location = f"on line {first.line}" + ("" if is_same_file else f" of {first.file}")
    return f"the id {name!r} is repeated; it is also used {location}"


def index_definitions(
    block: Node | None, ruleset: Ruleset[Any, Any], faults: FaultCollector
) -> dict[str, dict[str, Node]]:
    """Return the entries of a normalized `define` block, by kind and id."""
    by_kind: dict[str, dict[str, Node]] = {}
    kinds = get_define_shape(ruleset).fields
    if block and not isinstance(block.value, dict):
        faults.add_fault(block, ("define",), f"expected a mapping with any of {', '.join(kinds)}")
    for kind in block.value if block and isinstance(block.value, dict) else ():
        if not block or not (entries := block.find_field(kind)):
            continue
        if kind not in kinds:
            cause = f"unknown kind {quote_value(kind)}{format_suggestion(kind, kinds)}"
            faults.add_fault(entries, ("define",), cause)
            continue
        by_id = by_kind[kind] = {}
        for entry in entries.value:
            if isinstance(entry.value, str):
                entry = entry.replace_value({"id": entry})
            field_path: LabelPath = ("define", kind)
            if not (name := find_node_id(entry)):
                faults.add_fault(entry, field_path, "missing field 'id'")
            elif name in by_id:
                faults.add_fault(entry, field_path, format_repeated_id(name, by_id[name], entry))
            else:
                by_id[name] = entry
    return by_kind


class IncludeResolver:
    """Reads a file and all that it includes. The including file wins."""

    def __init__(
        self, ruleset: Ruleset[Any, Any], access: FileResolver, faults: FaultCollector
    ) -> None:
        self.ruleset, self.access, self.faults = ruleset, access, faults
        self.chain: dict[str, str] = {}
        self.seen: set[str] = set()
        #: False once a file could not be read, which suppresses faults for undefined names.
        self.is_complete = True

    def read_document(self, root: Node, identity: str) -> EncounterDocument:
        self.chain[identity] = root.file
        self.seen.add(identity)
        root = normalize_document(root, self.ruleset, self.faults)
        local = EncounterDocument(
            root.omit_keys("$schema", "format", "ruleset", "include", "roster", "define"),
            index_definitions(root.find_field("define"), self.ruleset, self.faults),
            [],
        )
        parts = [*filter(None, map(self._read_include, _list_items(root, "include")))]
        del self.chain[identity]
        settings = root.replace_value({})
        define: dict[str, dict[str, Node]] = {}
        for part in (*parts, local):
            settings = merge_nodes(settings, part.settings.omit_keys("combatants"))
            for kind, entries in part.define.items():
                define.setdefault(kind, {}).update(entries)
        included = [*part.combatants for part in parts]
        rows = [*self._read_roster(node) for node in _list_items(root, "roster")]
        combatants = _merge_combatants(included, rows, _list_items(root, "combatants"))
        return EncounterDocument(settings, define, combatants)

    def _read_include(self, node: Node) -> EncounterDocument | None:
        with self.faults.catch_errors(node, ("include",)):
            if not isinstance(node.value, str):
                raise InputError("expected the name of a file")
            name, identity, data = self.access.open_file(node.value, node.file)
            if identity in self.chain:
                cycle = [*list(self.chain.values())[list(self.chain).index(identity) :], name]
                cause = f"these files include each other in a cycle: {' → '.join(cycle)}"
                self.faults.add_fault(node, ("include",), cause)
            if identity in self.seen:
                return None
            root = parse_file(data, name, self.faults)
            if root.value is None:
                return None
            if not isinstance(root.value, dict):
                raise InputError(f"{name} must hold keys such as define, options or combatants")
            _check_format(root, self.faults)
            ruleset_node = _find_root_field(root, "ruleset")
            if ruleset_node and (ruleset := _resolve_ruleset(ruleset_node)) is not self.ruleset:
                raise InputError(f"{name} is for {ruleset.name}, not {self.ruleset.name}")
            return self.read_document(root, identity)
        self.is_complete = False
        return None

    def _read_roster(self, node: Node) -> list[Node]:
        shape = build_shape(RosterSpec)
        spec = validate_node(RosterSpec, shape, node, ("roster",), self.faults).model
        with self.faults.catch_errors(node, ("roster",)):
            if spec:
                name, _, data = self.access.open_file(spec.file, node.file)
                rows = read_roster(data, name, self.ruleset, self.faults, spec.sheet, spec.encoding)
                side = node.find_field("side")
                return [
                    row if not side or row.find_field("side") else row.add_fields(side=side)
                    for row in rows
                ]
        self.is_complete = False
        return []


def _list_items(root: Node, key: str) -> list[Node]:
    return list(node.value) if (node := root.find_field(key)) else []


def _find_effective_id(entry: Node) -> str | None:
    """Return the id of `entry`. A single copy without `id` or `name` takes it from `like`."""
    like = None if entry.find_field("count") else entry.find_field("like")
    return find_node_id(entry) or (slugify_name(str(like.to_data())[:200]) if like else None)


def _merge_combatants(included: list[Node], rows: list[Node], local: list[Node]) -> list[Node]:
    """Merge the lists. A `local` entry with a known id and neither `hp` nor `like` is a patch.

    A complete entry replaces an included creature. Other duplicates stay, to be reported.
    """
    earlier = [*included, *rows]
    index = {name: i for i, entry in enumerate(earlier) if (name := _find_effective_id(entry))}
    added = []
    for entry in local:
        i = index.pop(find_node_id(entry) or "", None)
        if i is not None and not (entry.find_field("hp") or entry.find_field("like")):
            earlier[i] = merge_nodes(earlier[i], entry)
        elif i is not None and i < len(included):
            earlier[i] = entry
        else:
            added.append(entry)
    return [*earlier[: len(included)], *added, *earlier[len(included) :]]
