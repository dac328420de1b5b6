"""`fracas rules`: the reference, made from what each ruleset declares."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from json import dumps
from typing import Annotated, Any

from rich.text import Text
from typer import Argument

from fracas.cli.output import JsonOption, create_console, print_json, print_lines
from fracas.errors import InputError, format_suggestion
lazy from fracas.engine.actions.command_parser import MAX_CHOICES_WIDTH, format_usage
lazy from fracas.engine.model.actions import Verb
lazy from fracas.engine.ruleset import Ruleset, list_ruleset_names, load_ruleset

_DEFINITION_KINDS = ("conditions", "feats", "talents", "items", "maneuvers")


def print_rules(
    topic: Annotated[
        str | None,
        Argument(metavar="[ID|RULESET]", help="A rule, the start of rule ids, or a ruleset."),
    ] = None,
    json: JsonOption = False,
) -> None:
    """List the rules, each with its options.

    A core rule is the game's own. A default fills a gap in it. An encounter's `options` can
    change the numbers of either. For a ruleset, its verbs, conditions and feats follow.
    """
    query = (topic or "").strip().casefold().replace("_", "-").replace(" ", "-")
    rulesets = [load_ruleset(query)] if query in list_ruleset_names() else _load_rulesets()
    reference = build_reference(rulesets, query)
    print_json(reference) if json else show_reference(reference)


def _load_rulesets() -> list[Ruleset[Any, Any]]:
    rulesets = []
    for name in list_ruleset_names():
        try:
            rulesets.append(load_ruleset(name))
        except Exception as error:  # One broken package must not hide the others.
            print_lines(f"warning: the ruleset {name} does not load: {error}", stderr=True)
    return rulesets


def build_reference(rulesets: Sequence[Ruleset[Any, Any]], topic: str) -> dict[str, Any]:
    """Return the rules that match `topic`, or all if it is empty. A shared rule appears once."""
    entries: dict[tuple[str, str], dict[str, Any]] = {}
    for ruleset in rulesets:
        for rule in ruleset.rules_by_id.values():
            new_entry: dict[str, Any] = rule._asdict() | {"rulesets": [], "options": {}}
            entry = entries.setdefault((rule.id, rule.text), new_entry)
            entry["rulesets"].append(ruleset.name)
            for name, (default, text) in ruleset.get_rule_options(rule.id).items():
                option = entry["options"].setdefault(name, {"text": text, "defaults": {}})
                option["defaults"][ruleset.name] = default
    rules = sorted(entries.values(), key=lambda entry: len(entry["rulesets"]))
    summaries = {ruleset.name: ruleset.summary for ruleset in rulesets}
    if not topic:
        return {"rulesets": summaries, "rules": rules}
    if topic in summaries:
        return {"rulesets": summaries, "rules": rules, **_describe_declarations(rulesets[0])}
    matches = [entry for entry in rules if entry["id"] == topic]
    matches = matches or [e for e in rules if topic in e["id"] or topic in e["options"]]
    if not matches:
        hint = format_suggestion(topic, [*summaries, *(entry["id"] for entry in rules)])
        raise InputError(f"there is no rule or ruleset {topic[:80]!r}{hint}")
    return {"rules": matches}


def describe_verb(verb: Verb, is_player: bool = False) -> dict[str, Any]:
    """Return the usage, help, rule and parameters of `verb`."""
    # A long list of choices goes in its parameter's help, where it can wrap, not in the usage.
    visible_params, params = tuple(p for p in verb.params if not (is_player and p.ruling)), {}
    for param in visible_params:
        choices = ", ".join(param.choices) if isinstance(param.choices, tuple) else ""
        is_long = len(choices) > MAX_CHOICES_WIDTH
        params[param.name] = f"{param.help} From: {choices}." if is_long else param.help
    usage_text = format_usage(replace(verb, params=visible_params))
    return {"usage": usage_text, "text": verb.help, "rule": verb.rule, "params": params}


def _describe_declarations(ruleset: Ruleset[Any, Any]) -> dict[str, Any]:
    verbs = {name: describe_verb(verb) for name, verb in ruleset.verbs_by_name.items()}
    definitions = {
        kind: {
            definition.id: {"text": definition.text, "rule": definition.rule}
            for definition in getattr(ruleset.definitions, kind)
        }
        for kind in _DEFINITION_KINDS
    }
    return {"verbs": verbs, **definitions, "tactics": list(ruleset.all_tactics)}


def show_reference(reference: dict[str, Any]) -> None:
    lines: list[Text] = []
    for name, summary in reference.get("rulesets", {}).items():
        lines += [Text(name, "bold cyan"), *wrap_text(summary, 4)]
    for rule in reference["rules"]:
        mark = ("  core", "green") if rule["core"] else ("  default", "yellow")
        if lines:
            lines.append(Text())
        lines.append(Text.assemble((rule["id"], "bold"), mark))
        lines += wrap_text(rule["text"], 4)
        for name, option in rule["options"].items():
            defaults = _format_defaults(option["defaults"])
            lines += wrap_text(f"option {name}: {defaults}", 4, "cyan")
            lines += wrap_text(option["text"], 8)
    if "verbs" in reference:
        lines += [Text(), Text("Verbs", "bold cyan")]
        printed: set[tuple[str, str]] = set()  # A parameter that verbs share is explained once.
        for verb in reference["verbs"].values():
            params = dict(pair for pair in verb["params"].items() if pair not in printed)
            printed.update(params.items())
            lines += render_verb(verb["usage"], f"{verb['text']} ({verb['rule']})", params)
    for kind in _DEFINITION_KINDS:
        if defined := reference.get(kind):
            lines += [Text(), Text(kind.capitalize(), "bold cyan")]
            for name, definition in defined.items():
                citation = f" ({definition['rule']})" if definition["rule"] else ""
                lines += render_verb(name, f"{definition['text']}{citation}".strip(), {})
    if "tactics" in reference:
        lines += [Text(), Text("Tactics", "bold cyan")]
        lines += wrap_text(", ".join(reference["tactics"]), 2)
    print_lines(Text("\n").join(lines))


def render_verb(usage: str, text: str, params: dict[str, str]) -> list[Text]:
    lines = [*wrap_text(usage, 2, "bold"), *wrap_text(text, 6)]
    return lines + [*wrap_text(f"{name}: {hint}", 6, "dim") for name, hint in params.items()]


def wrap_text(text: str, indent: int, style: str = "") -> Iterable[Text]:
    console = create_console()
    width = max(20, min(console.width, 100) - indent)
    for line in Text(text, style).wrap(console, width) if text else ():
        line.rstrip()
        yield Text.assemble(" " * indent, line)


def _format_defaults(defaults: dict[str, Any]) -> str:
    texts = {name: v if isinstance(v, str) else dumps(v) for name, v in defaults.items()}
    if len(set(texts.values())) == 1:
        return next(iter(texts.values()))
    return ", ".join(f"{value} in {name}" for name, value in texts.items())
