"""Draws the map as text, two characters per square. Color is redundant with the glyphs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from rich.text import Text

from fracas.board import Square, Terrain, format_square, list_squares, parse_square
from fracas.cli.output import create_console, join_lines
from fracas.cli.render.wall_edges import WallEdges
from fracas.cli.sources import LoadedState

_MAX_LINES = 48  # A taller map is cropped to its creatures.
_STYLES = {
    "floor": "dim",
    "wall": "white",
    "door": "bold yellow",
    "forcefield": "bold cyan",
    "smoke": "white",
    "low-cover": "green",
    "difficult": "blue",
}


class MapOverlay(NamedTuple):
    """Squares marked with a character, and tinted."""

    mark: str
    style: str
    meaning: str
    squares: Sequence[str]


def draw_map(
    loaded: LoadedState,
    tokens: Mapping[str, Text],
    overlays: Iterable[MapOverlay] = (),
    uncropped: bool = False,
) -> Text:
    """Return the map and its legend, split into strips if it is wider than the terminal."""
    console = create_console()
    renderer = _MapRenderer(loaded, tokens, overlays, console.options.ascii_only)
    board = loaded.scene.board
    strip_width = max(4, (console.width - len(str(board.height)) - 2) // 3)
    columns, rows = range(board.width), range(board.height)
    if not uncropped:
        xs, ys = zip(*renderer.focus_squares or [(0, 0)], strict=True)
        columns = _compute_viewport(xs, strip_width, board.width)
        max_rows = _MAX_LINES // (2 if renderer.edges.has_walls else 1)
        rows = _compute_viewport(ys, max_rows, board.height)
    lines: list[Text] = []
    for start in range(0, len(columns), strip_width):
        lines += [*renderer.render_strip(columns[start : start + strip_width], rows), Text()]
    lines += _wrap_items(renderer.render_legend(), console.width)
    if len(columns) * len(rows) < board.width * board.height:
        part = f"{format_square((columns[0], rows[0]))} to {format_square((columns[-1], rows[-1]))}"
        size = f"{board.width} × {board.height}"
        note = f"This is {part} of a {size} map; --whole or `map whole` draws it all."
        lines.append(Text(note, "dim"))
    return join_lines(lines)


def _compute_viewport(coordinates: Sequence[int], min_length: int, size: int) -> range:
    """Return a range within `size` that covers `coordinates`, padded to `min_length`."""
    length = min(size, max(min_length, max(coordinates) - min(coordinates) + 1))
    start = max(0, min(size - length, (min(coordinates) + max(coordinates) + 1 - length) // 2))
    return range(start, start + length)


def _wrap_items(items: Iterable[Text], width: int) -> list[Text]:
    lines = [Text()]
    for item in items:
        if lines[-1] and lines[-1].cell_len + item.cell_len > width:
            lines.append(Text())
        lines[-1].append_text(item).append("   ")
    return lines


class _MapRenderer:
    def __init__(
        self,
        loaded: LoadedState,
        tokens: Mapping[str, Text],
        overlays: Iterable[MapOverlay],
        ascii_only: bool,
    ) -> None:
        self.board, state = loaded.scene.board, loaded.state
        self.edges = WallEdges(self.board, ascii_only)
        self.tokens, self.combatants = tokens, state["combatants"]
        fog = state.get("fog", {}).get(loaded.side)
        self.explored = fog and {(x + i, y) for x, y, n in fog["explored"] for i in range(n)}
        self.occupants: dict[Square, str] = {}
        for name, combatant in sorted(self.combatants.items(), key=lambda pair: pair[1]["up"]):
            if combatant["status"] not in ("fled", "arriving"):
                squares = list_squares(parse_square(combatant["at"]), combatant["space"])
                self.occupants |= dict.fromkeys(squares, name)
        requested = [overlay for overlay in overlays if overlay.squares]
        self.overlays: list[MapOverlay] = []
        for zone in state["zones"]:
            label = f"{zone['label']} of {zone['owner']}" if zone["owner"] else zone["label"]
            self.overlays.append(MapOverlay(":", "on grey23", label, zone["squares"]))
        for mark in state["marks"]:
            label = f"{mark['kind']} {mark['label']}".strip()
            self.overlays.append(MapOverlay("?", "", f"{label} at {mark['at']}", [mark["at"]]))
        for name, combatant in self.combatants.items():
            if combatant["status"] == "arriving":
                label = f"{name} arrives at {combatant['at']} in round {combatant['arrives']}"
                self.overlays.append(MapOverlay(">", "", label, [combatant["at"]]))
        self.overlays += requested
        self.overlay_by_square = {**dict.fromkeys(_iter_squares(o), o) for o in self.overlays}
        self.focus_squares = [*self.occupants] + [*_iter_squares(overlay) for overlay in requested]
        self.legend_styles: dict[tuple[str, str], str] = {}

    def render_strip(self, columns: range, rows: range) -> Iterator[Text]:
        margin = len(str(self.board.height))
        letters = "".join(f" {format_square((x, 0))[:-1]:<2}" for x in columns)
        yield Text(" " * (margin + 1) + letters, "bold")
        for y in rows:
            if self.edges.has_walls:
                yield self._render_edge_row(columns, y, margin)
            line = Text.assemble((f"{y + 1:>{margin}} ", "bold"))
            for x in columns:
                line.append_text(self._render_gap(x, y, x != columns[0]))
                line.append_text(self._render_square((x, y)))
            yield line.append_text(self._render_gap(columns.stop, y, False))
        if self.edges.has_walls:
            yield self._render_edge_row(columns, rows.stop, margin)

    def _render_edge_row(self, columns: range, y: int, margin: int) -> Text:
        line = Text(" " * (margin + 1))
        for x in columns:
            edge = self.edges.find_top_edge(x, y)
            line.append(self.edges.get_corner(x, y))
            line.append(edge.horizontal * 2 if edge else "  ", edge.style if edge else "")
        return line.append(self.edges.get_corner(columns.stop, y))

    def _render_gap(self, x: int, y: int, is_interior: bool) -> Text:
        """Render the cell left of a square: a thin wall, part of a wide object, or a mark."""
        left, right = (x - 1, y), (x, y)
        overlay = self.overlay_by_square.get(left)
        if self.edges.has_walls and (edge := self.edges.find_left_edge(x, y)):
            return Text(edge.vertical, edge.style)
        if name := self.occupants.get(left):
            if overlay:
                return Text(overlay.mark, f"bold {overlay.style}")
            if is_interior and self.occupants.get(right) == name:
                return Text("_", self.tokens[name].style)
        if not is_interior:
            return Text(" ")
        if self.board.get_terrain(left).name == self.board.get_terrain(right).name == "wall":
            return Text("#", _STYLES["wall"])
        is_shared = overlay is self.overlay_by_square.get(right)
        return Text(" ", overlay.style if overlay and is_shared else "")

    def _render_square(self, square: Square) -> Text:
        if name := self.occupants.get(square):
            return self.tokens[name]
        if self.explored is not None and square not in self.explored:
            return Text("  ")
        terrain = self.board.get_terrain(square)
        glyph = _get_glyph(terrain)
        meaning = _describe_terrain(terrain)
        style = _STYLES[terrain.name]
        if terrain.name == "door" and self.board.is_open(format_square(square)):
            glyph, meaning, style = "/", "open door", "green"
        elif self.edges.has_walls and not terrain.blocks_move and not self.board.can_fit(square):
            glyph, meaning = "x", "no room to stand"
        self.legend_styles[glyph, meaning] = style
        if overlay := self.overlay_by_square.get(square):
            return Text.assemble((glyph[0], style), (overlay.mark, "bold"), style=overlay.style)
        return Text("##" if glyph == "#" else f"{glyph:<2}", style)

    def render_legend(self) -> Iterator[Text]:
        edge_styles = {(e.vertical, e.meaning): e.style for e in self.edges.drawn_glyphs}
        entries = self.legend_styles | edge_styles
        entries |= {(overlay.mark, overlay.meaning): overlay.style for overlay in self.overlays}
        for (glyph, meaning), style in entries.items():
            yield Text.assemble((glyph, style), " ", (meaning, "dim"))
        if not all(combatant["up"] for combatant in self.combatants.values()):
            yield Text("lower case: down", "dim")
        for name, combatant in self.combatants.items():
            if combatant["status"] == "surrendered" and combatant["up"]:
                yield Text.assemble(self.tokens[name], " ", ("has surrendered", "dim"))
        for door, square in self.edges.doors.items():
            yield Text(f"{door} by {format_square(square)}", "dim")


def _iter_squares(overlay: MapOverlay) -> Iterator[Square]:
    return (parse_square(name) for name in overlay.squares if not name.startswith("["))


def _get_glyph(terrain: Terrain) -> str:
    property_mark = "&" if terrain.arduous else ";" if terrain.dark else '"' if terrain.fog else ""
    height_mark = "^" if terrain.height > 0 else "v" if terrain.height else ""
    if terrain.name != "floor":
        return terrain.char + (property_mark or height_mark)
    height = str(abs(terrain.height)) if 0 < abs(terrain.height) < 10 else ""
    return height_mark + (property_mark or height) or terrain.char


def _describe_terrain(terrain: Terrain) -> str:
    parts = [terrain.name.replace("-", " ")]
    parts += [name for name in ("dark", "fog", "arduous") if getattr(terrain, name)]
    if terrain.height:
        parts.append(f"height {terrain.height}")
    if terrain.cover_ap is not None:
        parts.append(f"AP {terrain.cover_ap}")
    return ", ".join(parts)
