"""The engine's names for a ruleset. `docs/contributing/rulesets.md` shows them in use."""

from fracas.engine.abilities.attack import Attack
from fracas.engine.abilities.attack_stages import critical_hit, incoming, redirected
from fracas.engine.abilities.catalog import grant_of
from fracas.engine.abilities.checks import Check, roll_check
from fracas.engine.abilities.dice_modifiers import (
    changed_dice,
    extra_dice,
    read_amount,
    roll_amount,
    roll_extra,
    roll_throw,
)
from fracas.engine.abilities.effects.dispatch import inflict
from fracas.engine.abilities.fact_supply import ANY_ATTACK, ATTACKER, DEFENDER, NO_FACTS, FactSupply
from fracas.engine.abilities.modifiers import (
    adjusted,
    adjusted_number,
    denied,
    granted,
    has_grants,
    is_steady,
    list_active_grants,
)
from fracas.engine.abilities.sources import (
    can_modify_rolls,
    can_modify_statistic,
    can_read_fact,
    can_trigger_on,
    degrees_read,
    is_read,
)
from fracas.engine.abilities.terms import Terms
from fracas.engine.abilities.test_rolls import AbilityTest, AbilityTestResult
from fracas.engine.abilities.triggers import queue_attack_triggers, trigger
from fracas.engine.abilities.uses import spend_use
from fracas.engine.actions.ability_attempt import AbilityAttempt
from fracas.engine.actions.ability_verbs import UseAbility
from fracas.engine.actions.attempt import (
    Aim,
    Attempt,
    Objections,
    Purpose,
    declare,
    first_objection,
    spoken,
)
from fracas.engine.actions.command_parser import parse_board_square
from fracas.engine.actions.targeting import find_line_objection, situational
from fracas.engine.choices.forms import find_action_objection
from fracas.engine.encounter import Encounter
from fracas.engine.events.log import Event, Log
from fracas.engine.model.actions import (
    ANYTHING,
    BONUS,
    CREATURE,
    WAYPOINTS,
    Action,
    Param,
    Params,
    Target,
    Targets,
    Verb,
    action,
)
from fracas.engine.model.columns import Column
from fracas.engine.model.costs import FREE, Cost, Distance, Objection, Supply
from fracas.engine.model.effect_definitions import FreeAttack
from fracas.engine.model.fields import (
    MAX_NUMBER,
    Count,
    DiceField,
    Exact,
    Length,
    Model,
    Name,
    Names,
    Number,
    SquareField,
    Squares,
    Text,
    declare_option_table,
    option,
    slugify_name,
    wrap_in_list,
)
from fracas.engine.model.modifiers import (
    Modifier,
    Modifiers,
    compute_exact_total,
    format_number,
    format_sum,
    stack,
    total,
)
from fracas.engine.model.records import optimize_replace
from fracas.engine.model.schema import Bonus, Consequences, EffectDefinition, Maneuver, Trigger
from fracas.engine.model.sheet import Extras, Hazard, Options, Sheet
from fracas.engine.model.state import Cause, Creature, Effect, Grant, Mark, Until
from fracas.engine.ruleset import FaultPath, Ruleset
from fracas.engine.state.codec import read_fields
from fracas.engine.state.conditions import (
    end_next_attack_effects,
    find_effect,
    impose,
    lift,
    next_turn_of,
    soak,
    this_turn,
)
from fracas.engine.state.movement import (
    FORCED,
    Path,
    find_occupant,
    is_overlapping,
    list_obstacles,
    plan_move,
    queue_forced_move,
    queue_move,
)
from fracas.engine.state.scene import Ask, Scene
from fracas.engine.turns.shared_verbs import EndTurn
from fracas.engine.turns.turn_order import end_turn
from fracas.engine.visibility.knowledge import (
    is_hidden_from,
    knows_creature,
    list_hidden_creatures,
)
from fracas.rule_text import Rule, read_rules

__all__ = [
    "ANYTHING",
    "ANY_ATTACK",
    "ATTACKER",
    "BONUS",
    "CREATURE",
    "DEFENDER",
    "FORCED",
    "FREE",
    "MAX_NUMBER",
    "NO_FACTS",
    "WAYPOINTS",
    "AbilityAttempt",
    "AbilityTest",
    "AbilityTestResult",
    "Action",
    "Aim",
    "Ask",
    "Attack",
    "Attempt",
    "Bonus",
    "Cause",
    "Check",
    "Column",
    "Consequences",
    "Cost",
    "Count",
    "Creature",
    "DiceField",
    "Distance",
    "Effect",
    "EffectDefinition",
    "Encounter",
    "EndTurn",
    "Event",
    "Exact",
    "Extras",
    "FactSupply",
    "FaultPath",
    "FreeAttack",
    "Grant",
    "Hazard",
    "Length",
    "Log",
    "Maneuver",
    "Mark",
    "Model",
    "Modifier",
    "Modifiers",
    "Name",
    "Names",
    "Number",
    "Objection",
    "Objections",
    "Options",
    "Param",
    "Params",
    "Path",
    "Purpose",
    "Rule",
    "Ruleset",
    "Scene",
    "Sheet",
    "SquareField",
    "Squares",
    "Supply",
    "Target",
    "Targets",
    "Terms",
    "Text",
    "Trigger",
    "Until",
    "UseAbility",
    "Verb",
    "action",
    "adjusted",
    "adjusted_number",
    "can_modify_rolls",
    "can_modify_statistic",
    "can_read_fact",
    "can_trigger_on",
    "changed_dice",
    "compute_exact_total",
    "critical_hit",
    "declare",
    "declare_option_table",
    "degrees_read",
    "denied",
    "end_next_attack_effects",
    "end_turn",
    "extra_dice",
    "find_action_objection",
    "find_effect",
    "find_line_objection",
    "find_occupant",
    "first_objection",
    "format_number",
    "format_sum",
    "grant_of",
    "granted",
    "has_grants",
    "impose",
    "incoming",
    "inflict",
    "is_hidden_from",
    "is_overlapping",
    "is_read",
    "is_steady",
    "knows_creature",
    "lift",
    "list_active_grants",
    "list_hidden_creatures",
    "list_obstacles",
    "next_turn_of",
    "optimize_replace",
    "option",
    "parse_board_square",
    "plan_move",
    "queue_attack_triggers",
    "queue_forced_move",
    "queue_move",
    "read_amount",
    "read_fields",
    "read_rules",
    "redirected",
    "roll_amount",
    "roll_check",
    "roll_extra",
    "roll_throw",
    "situational",
    "slugify_name",
    "soak",
    "spend_use",
    "spoken",
    "stack",
    "this_turn",
    "total",
    "trigger",
    "wrap_in_list",
]
