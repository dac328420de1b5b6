"""Prints an action's odds and affected squares, without applying it."""

from collections.abc import Mapping
from typing import Any

from rich.text import Text

from fracas.analysis.exact.action_odds import Odds, TargetOdds, compute_action_odds
from fracas.analysis.formatting import format_percent
from fracas.board import format_square
from fracas.cli.output import create_table, print_lines, render_histogram
from fracas.cli.render.map import MapOverlay
from fracas.cli.render.status import show_state
from fracas.cli.sources import LoadedState
from fracas.engine.actions.command_parser import parse_action
from fracas.engine.model.actions import Action
from fracas.engine.model.state import Creature
from fracas.engine.odds.dry_run import DryRun
from fracas.engine.visibility.knowledge import build_known_scene

_MAX_HISTOGRAMS = 3


def show_odds(action: Action, odds: Odds) -> None:
    method = "exact" if odds.exact else f"not exact: from {odds.samples:,} samples"
    print_lines(Text.assemble((str(action), "bold"), f" ({method})"), "")
    if not odds.targets:
        print_lines("It can touch nobody.")
        return
    rows = create_table("target", ">hit", ">mean damage", ">down", "")
    intervals = odds.to_data().get("intervals", {})
    for name, target in odds.targets.items():
        mean = f"{float(target.mean_damage):.2f}"
        hit, down = format_percent(target.hit), format_percent(target.down)
        rows.add_row(name, hit, mean, down, _format_other_effects(target))
        if bounds := intervals.get(name):
            hit, down = ("–".join(map(format_percent, bounds[key])) for key in ("hit", "down"))
            mean = "{:.2f}–{:.2f}".format(*bounds["mean_damage"])
            rows.add_row("  95% interval", hit, mean, down, style="dim")
    print_lines(rows)
    damage_by_target = {name: t.damage for name, t in odds.targets.items() if t.mean_damage}
    if len(damage_by_target) > _MAX_HISTOGRAMS:
        print_lines("", "--json gives the spread of each one's damage.")
        return
    for name, damage in damage_by_target.items():
        print_lines("", f"Damage to {name}", render_histogram(damage, "damage"))


def _format_other_effects(odds: TargetOdds) -> str:
    parts = [f"{name} {format_percent(p)}" for name, p in odds.conditions.items() if p]
    parts += [f"{k.replace('_', ' ')} {float(mean):.2f}" for k, mean in odds.means.items() if mean]
    return ", ".join(parts)


def compute_preview(loaded: LoadedState, text: str) -> dict[str, Any]:
    """Preview `text` as if the actor's turn had just begun, ignoring what the side cannot see."""
    scene, state, side = loaded
    scene = build_known_scene(scene, side)
    action = parse_action(scene, text, side)
    extent = DryRun(scene).compute_extent(action, is_new_turn=True)
    affected = compute_action_odds(scene, action, react="never").targets
    target_ids = {target.id for target in action.targets if isinstance(target, Creature)}
    if scene.ruleset.verbs_by_name[action.verb].kind == "move":
        target_ids.clear()
    return {
        "action": str(action),
        "squares": [*map(format_square, extent.area)],
        "path": [*map(format_square, extent.path)],
        "creatures": [n for n in state["combatants"] if n in affected or n in target_ids],
    }


def show_preview(loaded: LoadedState, preview: Mapping[str, Any], uncropped: bool = False) -> None:
    combatants, area = loaded.state["combatants"], preview["squares"]
    outside = [at for name in preview["creatures"] if (at := combatants[name]["at"]) not in area]
    overlays = [
        MapOverlay("o", "on dark_green", "path", preview["path"]),
        MapOverlay("!", "on dark_red", "touched", [*area, *outside]),
    ]
    show_state(loaded, overlays, uncropped)
    print_lines("", Text(preview["action"], "bold"))
    if preview["path"]:
        print_lines(f"  path       {' '.join(preview['path'])}")
    if area:
        print_lines(f"  squares    {' '.join(area)}")
    print_lines(f"  creatures  {', '.join(preview['creatures']) or 'none'}")
