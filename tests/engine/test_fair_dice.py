"""Nobody can foretell a die of a fight with no chosen seed, and typed dice are marked."""

from collections import Counter
from random import Random

import pytest
from common import get_creature_view
from engine.tables import SWORD, BySide, assert_refused, load_encounter, start_table

import fracas
from fracas.cli.repl.initiative import ask_initiative
from fracas.engine.session import seeded_generator
from fracas.engine.session.seeded_generator import SeededGenerator, generate_secret_seed

MAUL = {"weapons": [SWORD | {"damage": "2d6"}]}


@pytest.fixture(autouse=True)
def repeatable_secrets(monkeypatch):
    monkeypatch.setattr(seeded_generator.secrets, "randbits", Random(5).getrandbits)


def roll_faces(fight, count=12):
    events = [event for _ in range(count) for event in fight.act("gm heal a 1d20")]
    return [face for event in events for face in event.dice]


def roll_reference_faces(seed, count=12):
    random = Random(seed).random
    return [int(random() * 20) + 1 for _ in range(count)]


@pytest.mark.parametrize("seed", [0, 1, -7, 2**32 - 1, 2**128 + 5, 10**60])
def test_a_chosen_seed_drives_pythons_generator(seed):
    assert roll_faces(fracas.start(load_encounter(), seed=seed)) == roll_reference_faces(seed)


def test_a_secret_seed_is_too_long_to_search_and_drives_no_guessable_generator():
    one, other = fracas.start(load_encounter()), fracas.start(load_encounter())
    assert (one.seed ^ other.seed).bit_length() > 120
    faces = roll_faces(one)
    assert faces not in (roll_faces(other), roll_reference_faces(one.seed))


def test_a_secret_seed_repeats_its_fight_across_saving_and_undo(tmp_path):
    with fracas.start(load_encounter(), tmp_path / "a.fight") as fight:
        seed, faces = fight.seed, roll_faces(fight, 6)
    with fracas.open_fight(tmp_path / "a.fight") as fight:
        faces += roll_faces(fight, 6)
        fight.undo()
        assert roll_faces(fight, 1) == faces[-1:]
    assert roll_faces(fracas.start(load_encounter(), seed=seed)) == faces


def test_secret_dice_never_change():
    """Saved fights go on with these. The digests come from OpenSSL's BLAKE2BMAC."""
    seed = int.from_bytes(b"FRACAS" + b"0123456789abcdef")
    dice = SeededGenerator(seed, 7)
    assert dice.draw_face(10_000, None) == 0x0AF9A427AC1ADA25F7F0AFB4426899DC % 10_000 + 1
    assert (
        dice.draw_face(20, start_table().scene.creatures["a"])
        == 0x0E2293273C377FE4924F8F03B6512453 % 20 + 1
    )


def test_secret_dice_are_even_and_tell_nothing_of_another_creatures():
    seed, (a, b, _) = generate_secret_seed(), start_table().scene.creatures.values()
    own_values, other_values = SeededGenerator(seed, 0), SeededGenerator(seed, 0)
    pairs = Counter((own_values.draw_face(6, a), other_values.draw_face(6, b)) for _ in range(7200))
    assert len(pairs) == 36
    # Chi-squared with 35 degrees of freedom passes 66.6 once in a thousand times.
    assert sum((count - 200) ** 2 / 200 for count in pairs.values()) < 66.6


def test_dice_left_over_after_an_enemys_die_do_not_refuse_a_player():
    fight = fracas.start(load_encounter())
    assert_refused(fight, "a move A2", "left over", side="red", dice=[6])
    assert_refused(fight, "a lob b", "left over", dice=[6, 6, 6])
    events = fight.act("a lob b", side="red", dice=[6, 6])
    assert fight.moment["draws"] == 1
    assert "dice are left over: the action did not need 6" in [event.text for event in events]


def test_an_impossible_face_after_an_enemys_die_is_asked_for_again():
    special = {"id": "jolt", "save": "will", "dc": 11, "damage": "1d4", "on_save": "half"}
    fight = fracas.start(load_encounter(a={"specials": [special]}))
    fight.act("a special b", side="red", dice=[9])
    assert (fight.moment["draws"], fight.question.who, fight.question.dice) == (1, "a", (4,))
    assert_refused(fight, "9", "a d4 cannot show 9", side="red")
    fight.act("4", side="red")
    assert get_creature_view(fight, "b")["hp"] in (16, 18)


class Burning(BySide):
    def turn_starts(self, scene, creature):
        if creature.id == "a":
            creature.hp -= scene.roll(fracas.dice.parse("d6"), creature, "burning")


def test_the_dice_of_a_turns_start_stand_though_the_action_is_illegal():
    fight = fracas.start(load_encounter(ruleset=Burning))
    assert_refused(fight, "c attack b", side="red")
    events = fight.act("a move H4", side="red")
    assert events[-1].text.startswith("the action is not taken: the way to H4 costs")
    assert (fight.moment["draws"], get_creature_view(fight, "a")["at"]) == (1, "A1")
    assert 14 <= get_creature_view(fight, "a")["hp"] <= 19
    assert_refused(fight, "a move H4", "costs", side="red")


def list_rolls(events):
    return [event for event in events if event.kind == "roll"]


def test_typed_dice_are_marked_and_rolled_ones_are_not():
    fight = start_table(a=MAUL)
    attack, damage = list_rolls(fight.act("a attack b", side="red", dice=[19, 6]))
    assert (attack.typed, damage.typed) == ((True,), (True, False))
    assert attack.text.endswith(" (typed)")
    assert damage.text.endswith(" (typed: 6)")
    assert list_rolls(fight.log()[-1].events) == [attack, damage]
    [heal] = list_rolls(fight.act("gm heal b 1d4"))
    assert heal.typed == (False,)
    assert "typed" not in heal.text


class TwoDice(BySide):
    def turn_starts(self, scene, creature):
        for _ in range(2):
            scene.roll(fracas.dice.parse("d6"), creature, "luck")
        scene.log.roll(creature, "dp.turn", "luck")


def test_a_face_stays_marked_while_its_action_waits_for_another():
    fight = start_table(ruleset=TwoDice)
    fight.act("a begin", ask_dice=True)
    fight.act("3")
    assert [event.typed for event in list_rolls(fight.act("roll"))] == [(True, False)]


def test_initiative_that_was_left_to_fracas_is_not_marked():
    class Keys:
        lines = iter(["17", ""])

        def read_line(self, prompt, hint):
            return next(self.lines)

    unrolled = load_encounter(a={"initiative": None}, b={"initiative": None}, c=None)
    fight = fracas.start(unrolled, dice=ask_initiative(unrolled, None, 1, Keys()))
    assert [event.typed for event in list_rolls(fight.log()[0].events)] == [(True,), (False,)]
