"""`gm fog`: switching fog of war, and revealing or hiding a region."""

from fracas.board.regions import build_rectangle
from fracas.engine.actions.command_parser import parse_board_square, parse_choice
from fracas.engine.events.log import RULING_RULE, Event
from fracas.engine.model.fog import FogState
from fracas.engine.state.scene import AnyScene
from fracas.engine.visibility.fog_of_war import get_fog_memory, list_sides
from fracas.errors import InputError

USAGE = "fog on|off|reveal|hide|sight [CORNER [CORNER]] [side=SIDE]"
_LOG_TEMPLATES = {
    "reveal": "reveals {} to",
    "hide": "hides {} from",
    "sight": "leaves {} to the sight of",
}


def set_fog(scene: AnyScene, words: list[str], pairs: dict[str, str]) -> None:
    mode, corners = parse_choice("fog", words[0], ("on", "off", *_LOG_TEMPLATES)), words[1:]
    if bool(corners) != (mode in _LOG_TEMPLATES) or (pairs and not corners):
        raise InputError(f"usage: gm {USAGE}")
    if mode in _LOG_TEMPLATES:
        _mark_region(scene, mode, corners, pairs.get("side"))
        return
    if (scene.fog is not None) == (mode == "on"):
        raise InputError(f"fog of war is {mode} already")
    scene.fog = {} if mode == "on" else None
    scene.heading(RULING_RULE, f"The GM turns fog of war {mode}")


def _mark_region(scene: AnyScene, mode: str, corners: list[str], side: str | None) -> None:
    if scene.fog is None:
        raise InputError("fog of war must be on to reveal or hide squares")
    first, last = (parse_board_square(scene, corners[index]) for index in (0, -1))
    region = build_rectangle(first, last, scene.board.width)
    sides = [parse_choice("side", side, list_sides(scene))] if side else list_sides(scene)
    for side_name in sides:
        explored, layout, revealed, veiled = get_fog_memory(scene, side_name)
        revealed = revealed | region if mode == "reveal" else revealed & ~region
        veiled = veiled | region if mode == "hide" else veiled & ~region
        explored = explored & ~region if mode == "hide" else explored
        scene.fog = {**scene.fog, side_name: FogState(explored, layout, revealed, veiled)}
    if scene.log:
        action_text = _LOG_TEMPLATES[mode].format(" to ".join(corners).upper())
        audience = sides[0] if side else "every side"
        scene.log.add(Event("action", RULING_RULE, f"The GM {action_text} {audience}", sides=()))
