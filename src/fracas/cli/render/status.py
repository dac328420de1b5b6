"""Prints a fight's status: the creatures, the turn and the open question."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from rich.console import RenderableType
from rich.text import Text

from fracas.cli.output import create_table, print_lines, quote_argument
from fracas.cli.sources import LoadedState
from fracas.engine.model.fields import slugify_name
lazy from fracas.cli.render.map import MapOverlay, draw_map
lazy from fracas.cli.render.tokens import assign_tokens

State = Mapping[str, Any]


def show_state(
    loaded: LoadedState, overlays: Iterable[MapOverlay] = (), uncropped: bool = False
) -> None:
    state = loaded.state
    tokens = assign_tokens(state["combatants"])
    viewer = f", as {loaded.side}" if loaded.side else ""
    title = Text.assemble((state["name"], "bold"), f" ({state['ruleset']}{viewer})")
    map_text = draw_map(loaded, tokens, overlays, uncropped)
    print_lines(title, "", map_text, "", _build_creature_table(state, tokens))


def _build_creature_table(state: State, tokens: Mapping[str, Text]) -> RenderableType:
    rows = create_table("", "id", "side", "at", ">hp", "")
    combatants = state["combatants"]
    for name in dict.fromkeys([*state["order"], *combatants]):
        combatant = combatants[name]
        notes = [Text(combatant["name"])] if slugify_name(combatant["name"]) != name else []
        notes += [Text(condition, "bold yellow") for condition in list_conditions(combatant)]
        notes += [Text("delaying", "bold yellow")] if name in state["delayed"] else []
        stats = [f"{key} {value}" for key, value in combatant.get("stats", {}).items()]
        notes += [Text(note, "dim") for note in stats + _list_resources(combatant)]
        may_act = name in state["may_act"] and not state["decided"]
        token = Text.assemble("> " if may_act else "  ", tokens[name])
        at = "" if combatant["status"] == "fled" else combatant["at"]
        hp = format_hp(combatant)
        rows.add_row(token, name, combatant["side"], at, hp, Text(", ").join(notes))
    for column in (0, 3, 4):
        rows.columns[column].no_wrap = True
    return rows


def list_conditions(combatant: State) -> list[str]:
    durations = combatant["durations"]
    names = [*combatant["conditions"], *(["hidden"] if combatant.get("hidden") else [])]
    if (status := combatant["status"]) != "fighting":
        label = f"arrives in round {combatant['arrives']}" if status == "arriving" else status
        names.insert(0, label)
    return [f"{name} ({durations[name]})" if name in durations else name for name in names]


def _list_resources(combatant: State) -> list[str]:
    """Describe temporary hit points, pools and uses, which only the creature's side sees."""
    temp_hp = [f"{combatant['temp_hp']} temporary hp"] if combatant.get("temp_hp") else []
    pools = [f"{name} {p['left']}/{p['size']}" for name, p in combatant.get("pools", {}).items()]
    return temp_hp + pools + [f"{name} {n} left" for name, n in combatant.get("uses", {}).items()]


def format_hp(combatant: State) -> str:
    return f"{combatant['hp']}/{combatant['max_hp']}" if "hp" in combatant else "?"


def format_status(state: State) -> str:
    """Return one line with the round and the turn, or the winner."""
    if not state["round"]:
        return "The fight has not started."
    prefix, combatants = f"Round {state['round']}", state["combatants"]
    if state["decided"] and not state["question"]:
        return f"{prefix}: {state['winner'] + ' won' if state['winner'] else 'nobody is left up'}."
    if not (actors := state["may_act"]):
        return f"{prefix}: waiting for another side."
    if len(actors) > 1:
        return f"{prefix}: any of {', '.join(actors)} may act."
    actions_left = ", ".join(combatants[actors[0]].get("actions", ()))
    return f"{prefix}: {actors[0]} to act{f' ({actions_left})' if actions_left else ''}."


def render_question(question: State) -> Text:
    if question["kind"] == "waiting":
        return Text("Waiting for somebody else's answer.")
    text = Text.assemble((question["prompt"], "bold yellow"))
    return text.append(f"  {question['rule']}", "dim") if question["rule"] else text


def show_next_step(state: State, file: Path, side: str | None = None) -> None:
    """Print the open question with the commands that answer it, or else whose turn it is."""
    if not (question := state["question"]):
        print_lines("", format_status(state))
        return
    side_option = f" --as {quote_argument(side)}" if side else ""
    command = f"  fracas act {quote_argument(file)}{side_option} answer"
    answers = [quote_argument(option) for option in question["options"]]
    if dice := question["dice"]:
        answers.insert(0, ",".join(["N"] * len(dice)))
    print_lines("", render_question(question), *(f"{command} {answer}" for answer in answers))
