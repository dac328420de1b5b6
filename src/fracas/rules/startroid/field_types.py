"""Field types and constants: damage types, attributes, actions and bonuses."""

from fractions import Fraction
from typing import TYPE_CHECKING, Annotated, Literal, get_args

from pydantic import AfterValidator, Field

from fracas import engine, kit
from fracas.engine import Modifier, Name

Attribute = Literal["str", "dex", "con", "wis", "int"]
ATTRIBUTES = {key: kit.D20_ABILITIES[key].title() for key in get_args(Attribute)}
#: st.resistance: key damage type, and the attribute that resists it.
RESISTED_BY = {"pierce": "str", "explosive": "dex", "void": "con", "psionic": "wis", "anima": "int"}
ABBREVIATIONS = {kind[:3]: kind for kind in RESISTED_BY}
BONUS_TYPES = ("armor", "enhancement", "feat", "item", "power", "species")
#: The type given to penalties that conditions cause, so that only the worst counts.
CONDITION = "condition"
AFTER_CM, CM_BASE = "damage-after-cm", "cm-base"

#: st.turn: greatest first. Each can be traded for any after it.
ACTIONS = ("standard", "move", "minor")
TurnAction = Literal["standard", "move", "minor"]
Cost = Literal["standard", "move", "minor", "free"]


def expand_damage_type(kind: str) -> str:
    return ABBREVIATIONS.get(kind, kind)


#: One of the five, or one of option `extra_types`.
DamageType = Annotated[Name, AfterValidator(expand_damage_type)]
if TYPE_CHECKING:
    Resistance = str
else:
    Resistance = Annotated[
        Literal[(*RESISTED_BY, *ABBREVIATIONS)], AfterValidator(expand_damage_type)
    ]


class StartroidBonus(engine.Bonus):
    """A bonus, or with a negative value a penalty."""

    condition: Name | None = Field(None, description="The condition that causes this penalty.")

    def to_modifier(self, label: str, rule: str) -> Modifier:
        cause = self.condition or " or ".join(self.when.condition if self.when else ())
        if not isinstance(self.value, int | Fraction) or self.value >= 0:
            return super().to_modifier(cause or label, rule)
        label = self.source or cause or ("penalty" if label.endswith("bonus") else label)
        return Modifier(self.value, label, "st.penalties", CONDITION if cause else self.type or "")
