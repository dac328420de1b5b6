"""Builds one sheet for each creature in a file, and checks its id, orders and square."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from fracas.board import Board, Square, format_square, list_squares
from fracas.engine.encounter import MAX_COMBATANTS, Encounter
from fracas.engine.model.sheet import Sheet
from fracas.engine.ruleset import Ruleset
from fracas.files.encounters.document import find_node_id, format_repeated_id
from fracas.files.encounters.references import ReferenceChecker
from fracas.files.encounters.templates import CREATURES, Templates
from fracas.files.encounters.token_pictures import TokenPictures
from fracas.files.limits import MAX_FAULTS, MAX_SHEET_VALUES
from fracas.files.parsing.shapes import get_sheet_shape
from fracas.files.parsing.text import quote_value
from fracas.files.parsing.tree import FaultCollector, LabelPath, Node
from fracas.files.parsing.validation import ValidationResult, validate_node
lazy from fracas.tactics import orders

_PLACEHOLDERS = {"id": "unnamed", "hp": 1}
_NUMBER_SEPARATORS = {"id": "-", "name": " "}


class Combatant(NamedTuple):
    """`sheet` lacks the fields in `faulty`. `is_first` is false for later copies."""

    sheet: Sheet
    node: Node
    field_path: LabelPath
    faulty: frozenset[str]
    is_first: bool = True


class SheetBuilder:
    def __init__(
        self,
        templates: Templates,
        references: ReferenceChecker,
        pictures: TokenPictures | None = None,
    ) -> None:
        self.templates, self.references, self.pictures = templates, references, pictures
        self.ruleset: Ruleset[Any, Any] = templates.ruleset
        self.faults = templates.faults
        #: Expansion has a budget of its own: an encounter's source must fit the files' budget.
        self.budget = FaultCollector()
        self.creature_count = 0

    def expand_entry(
        self, kind: str, entry: Node, field_path: LabelPath, copies: int = 1
    ) -> Node | None:
        if expanded := self.templates.expand_entry(kind, entry, field_path):
            if (size := expanded.count_nodes()) > MAX_SHEET_VALUES:
                cause = f"it has more than {MAX_SHEET_VALUES:,} values"
                self.faults.raise_fault(entry, field_path, cause)
            self.budget.count_values(entry, size * copies)
            if self.pictures and kind == CREATURES:
                return self.pictures.embed_picture(expanded, field_path)
        return expanded

    def validate_sheet(
        self, node: Node, field_path: LabelPath, partial: bool = False
    ) -> ValidationResult[Sheet]:
        model, shape = self.ruleset.sheet, get_sheet_shape(self.ruleset)
        prepare = self.references.normalize_names
        return validate_node(
            model, shape, node, field_path, self.faults, prepare, _PLACEHOLDERS, partial
        )

    def build_combatants(self, entry: Node, index: int) -> Iterator[Combatant]:
        """Yield the creatures of the normalized `entry`."""
        like = entry if isinstance(entry.value, str) else entry.find_field("like")
        label = find_node_id(entry) or (str(like.to_data()) if like else f"combatant {index + 1}")
        field_path = (label[:40],)
        count = self._read_count(entry, field_path)
        if not (expanded := self.expand_entry(CREATURES, entry, field_path, count)):
            return
        expanded = expanded.omit_keys("count")
        names = {key: expanded.find_field(key) for key in _NUMBER_SEPARATORS if count > 1}
        faulty: frozenset[str] = frozenset()
        for number, at in enumerate(self._read_squares(expanded, count, field_path), 1):
            node = expanded.add_fields(at=at) if at else expanded.omit_keys("at")
            for key, child in names.items():
                if child and child.value and key not in faulty and isinstance(child.value, str):
                    numbered = f"{child.value}{_NUMBER_SEPARATORS[key]}{number}"
                    node = node.add_fields(**{key: child.replace_value(numbered)})
            # Later copies start from what was valid in the first, so no fault is found twice.
            sheet, expanded, invalid = self.validate_sheet(node, field_path)
            faulty |= invalid
            if sheet is None:
                return
            yield Combatant(sheet, expanded, field_path, faulty, number == 1)

    def _read_count(self, entry: Node, field_path: LabelPath) -> int:
        count = 1
        if node := entry.find_field("count"):
            if type(node.value) is int and node.value >= 0:
                count = node.value
            else:
                cause = f"expected a whole number, 0 or more, not {quote_value(node.to_data())}"
                self.faults.add_fault(node, (*field_path, "count"), cause)
                count = len(_parse_square_list(entry.find_field("at"))) or 1
        self.creature_count += count
        if self.creature_count > MAX_COMBATANTS:
            cause = f"an encounter can have at most {MAX_COMBATANTS:,} combatants"
            self.faults.raise_fault(node or entry, field_path, cause)
        return count

    def _read_squares(self, entry: Node, count: int, field_path: LabelPath) -> list[Node | None]:
        squares = _parse_square_list(entry.find_field("at"))
        if squares and count and len(squares) != count:
            fix = "give each one square, or leave `at` out"
            if not entry.find_field("count") and count == 1:
                fix = f"set count: {len(squares)}"
            cause = f"{len(squares)} given for a count of {count}; {fix}"
            self.faults.add_fault(entry.value["at"], (*field_path, "at"), cause)
        return [*squares, *[None] * count][:count]


def _parse_square_list(at: Node | None) -> list[Node]:
    """Parse `B2`, `[1, 1]`, a list of either, or the same as text in a cell."""
    if at and isinstance(at.value, str):
        tokens = re.findall(r"\[\s*-?\d+\s*[,;]\s*-?\d+\s*\]|[^\s,;\[\]]+", at.value[:50_000])
        parts = [
            [at.replace_value(n) for n in re.findall(r"-?\d+", p)] if "[" in p else p
            for p in tokens
        ]
        at = at.replace_value([at.replace_value(part) for part in parts])
    if not at or not isinstance(at.value, list):
        return [at] if at else []
    is_pair = at.value and all(re.match(r"[-+−]?\d", str(n.value)) for n in at.value[:2])
    return [at] if is_pair else list(at.value)


def check_sheet(
    combatant: Combatant, encounter: Encounter, references: ReferenceChecker, faults: FaultCollector
) -> bool:
    """Check a sheet against `encounter`. Return whether a creature can be built from it."""
    sheet, ruleset = combatant.sheet, encounter.ruleset
    errors = list(islice(references.check_sheet(sheet), MAX_FAULTS))
    if sheet.side is None and not sheet.is_object and not combatant.faulty & {"side", "object"}:
        errors.append(((), "needs 'side', such as side: party"))
    if not combatant.faulty:
        errors += ruleset.check(sheet, encounter)
    for path, cause in errors:
        faults.add_at_path(combatant.node, combatant.field_path, path, cause)
    return not errors and not combatant.faulty


def check_orders(combatants: list[Combatant], encounter: Encounter, faults: FaultCollector) -> None:
    """Report each order that names an unknown choice or enemy."""
    with_orders = [entry for entry in combatants if entry.is_first and entry.sheet.orders]
    if not with_orders:
        return
    scene = encounter.build_scene()
    for entry in with_orders:
        own_orders = orders.NO_ORDERS.merge_with_sheet(entry.sheet)
        creature = scene.creatures[entry.sheet.id]
        for kind, index, cause in orders.check_orders(scene, [creature], own_orders):
            # Where there is only one side, its enemies are in the file that includes it.
            if kind != "focus" or len(encounter.sides) > 1:
                faults.add_at_path(entry.node, entry.field_path, ("orders", kind, index), cause)


def check_ids(combatants: list[Combatant], faults: FaultCollector) -> None:
    seen: dict[str, Node] = {}
    for combatant in combatants:
        if (first := seen.get(combatant.sheet.id)) and "id" not in combatant.faulty:
            cause = format_repeated_id(combatant.sheet.id, first, combatant.node)
            faults.add_fault(combatant.node, (), f"{cause}; give another `id`, or use `count`")
        seen.setdefault(combatant.sheet.id, combatant.node)


def check_squares(
    occupants: list[tuple[Combatant, bool]], board: Board, faults: FaultCollector
) -> None:
    """Check the square of each (combatant, is_up) pair. Only one that is up occupies it."""
    taken: dict[Square, str] = {}
    for combatant, is_up in occupants:
        at, size = combatant.sheet.at, combatant.sheet.space
        if at is None:
            continue
        squares = list_squares(at, size)
        subject = format_square(at) + (f" ({size} × {size})" if size > 1 else "")
        cause = None
        if not board.has_square(squares[-1]):
            corner = format_square((board.width - 1, board.height - 1))
            cause = f"is off the map, which runs from A1 to {corner}"
        elif is_up and not board.can_fit(at, size):
            walls = [board.get_terrain(s).name for s in squares if not board.can_fit(s)]
            kind = next((name for name in walls if name in ("door", "forcefield")), "wall")
            hint = _suggest_free_square(board, at, size)
            cause = f"is in a {kind.replace('door', 'closed door')}{hint}"
        elif is_up and (occupant := next((taken[s] for s in squares if s in taken), None)):
            cause = f"overlaps {occupant}; two creatures cannot share a square"
        elif is_up:
            taken.update(dict.fromkeys(squares, combatant.sheet.id))
        if cause:
            node = combatant.node.find_field("at") or combatant.node
            faults.add_fault(node, (combatant.sheet.id, "at"), f"{subject} {cause}")


def _suggest_free_square(board: Board, at: Square, size: int) -> str:
    open_squares = [square for square in board.burst(at, 2) if board.can_fit(square, size)]
    nearest = min(open_squares, key=lambda s: abs(s[0] - at[0]) + abs(s[1] - at[1]), default=None)
    return f"; {format_square(nearest)} is open" if nearest else ""
