from fracas.engine.abilities.effects.dispatch import EFFECT_KINDS
from fracas.engine.model.schema import EffectDefinition

#: The fields that only qualify another field.
QUALIFIERS = "to within when type direct until of turns next_attack by success failure"


def test_each_field_of_an_effect_has_one_handler_or_qualifies_another():
    handled_fields = [name for kind in EFFECT_KINDS for name in kind.fields]
    assert sorted(handled_fields + QUALIFIERS.split()) == sorted(EffectDefinition.model_fields)
