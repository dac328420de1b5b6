"""The check of what a ruleset declares."""

from collections import Counter
from collections.abc import Sequence

from fracas.engine.encounter import Encounter
from fracas.engine.model.schema import Definitions
from fracas.engine.ruleset import SHARED_RULES
from fracas.testing.session import require


def check_declarations(encounters: Sequence[Encounter], effort: int) -> None:
    """Rules are cited by declared ids, and each option belongs to one."""
    ruleset = encounters[0].ruleset
    ids = Counter(rule.id for rule in (*ruleset.rules, *SHARED_RULES))
    for rule in ruleset.rules:
        require(ids[rule.id] == 1, f"the rule {rule.id} is declared twice")
        require(rule.text, f"the rule {rule.id} has no text")
    for name, field in ruleset.options.model_fields.items():
        extra = field.json_schema_extra
        owner = extra.get("rule") if isinstance(extra, dict) else None
        fault = f"the option {name} belongs to {owner!r}, which is not a declared rule"
        require(owner in ids, fault)
        require(field.description, f"the option {name} has no text")
    rule_ids = {f"the verb {verb.name}": verb.rule for verb in ruleset.verbs_by_name.values()}
    rule_ids |= {name: getattr(ruleset, name) for name in ("bonus_rule", "turn_rule", "down_rule")}
    for kind in Definitions.model_fields:
        rule_ids |= {item.id: item.rule for item in getattr(ruleset.definitions, kind) if item.rule}
    for subject, name in rule_ids.items():
        require(name in ids, f"{subject} cites {name!r}, which is not declared")
    for name in ("move", "attack", "end"):
        require(name in ruleset.verbs_by_name, f"every ruleset has the verb {name}")
    require(hasattr(ruleset, "budget"), "every ruleset has a budget")
    require("basic" in ruleset.tactics, "every ruleset has basic tactics")
