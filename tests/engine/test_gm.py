"""The GM's verbs, and forcing."""

import pytest
from common import get_creature_view
from engine.tables import assert_refused, format_turn, play_actions, start_table

pytestmark = pytest.mark.rule("gm.ruling")
DOORWAY = {"rows": "..+..", "b": {"at": "E1"}, "c": None}


@pytest.mark.parametrize(
    ("ruling", "changes"),
    [
        ("set b hp=7", {"hp": 7, "max_hp": 20}),
        ("set b hp=−1", {"up": False}),
        ("set b max_hp=30", {"hp": 30, "max_hp": 30}),
        ("set b max-hp=9 HP=4", {"hp": 4, "max_hp": 9}),
        ("set b at=c3 side=Green", {"at": "C3", "side": "green"}),
        ('set b name="Old Tom"', {"name": "Old Tom"}),
        ("set b conditions=[slowed, prone]", {"conditions": ["prone", "slowed"]}),
        ("set b dex=+3 shield=Heavy", {"stats": {"Dodge": 13, "Parry": 12, "holds": "sword"}}),
        ("damage b 6", {"hp": 14}),
        ("damage b amount=25", {"hp": 0, "up": False, "conditions": ["down"]}),
        ("heal b 5", {"hp": 20}),
        ("condition b Prone", {"conditions": ["prone"]}),
        ("condition b on fire", {"conditions": ["on fire"]}),
        ("condition b slowed of=c", {"durations": {"slowed": "until the end of C's next turn"}}),
        ("place b H1", {"at": "H1"}),
        ("hide a b", {"hidden": True}),
    ],
)
def test_a_ruling_changes_a_creature_and_can_be_undone(ruling, changes):
    fight = start_table()
    before = get_creature_view(fight, "b")
    events = fight.act(f"gm {ruling}")
    assert {key: get_creature_view(fight, "b")[key] for key in changes} == changes
    assert (events[0].rule, format_turn(fight)) == ("gm.ruling", "a1")
    fight.undo()
    assert get_creature_view(fight, "b") == before


@pytest.mark.parametrize(
    ("ruling", "message"),
    [
        ("", "choose from set"),
        ("damag b 1", "did you mean 'damage'"),
        ("set b", "requires a field and a value"),
        ("set z hp=1", "no creature 'z'"),
        ("set b hp=1 str=many", "str"),
        ("set b speed=", "needs a value"),
        ("set b id=z", "cannot be set"),
        ("set b now.hp=3", "cannot be set"),
        ("set b weapons.axe.damage=1", "there is no 'axe'"),
        ("set b at=Z9", "cannot stand at Z9"),
        ("set b space=6", "cannot stand at B1"),
        ("set b feats=[unheard-of]", "unknown feat"),
        ("set b weapons=" + "[" * 11 + "]" * 11, "10 nesting levels"),
        ("damage b", "one amount"),
        ("damage b -5", "cannot be negative"),
        ("condition b pron", "did you mean 'prone'"),
        ("condition b prone remove=yes", "does not have the condition 'prone'"),
        ("condition b prone until=later", "choose from start, end"),
        ("place b A1", "A is at A1"),
        ("place b I1", "off the map"),
        ("add b at=C3 side=red hp=1", "already a creature 'b'"),
        ("add d side=red hp=1", "requires a name and a square"),
        ("add d at=C3 hp=1", "side"),
        ("add d at=A1 side=red hp=1", "A is at A1"),
        ("remove a z", "no creature 'z'"),
        ("door C3", "no door at C3"),
        ("paint wall A1", "A is standing there"),
        ("paint lava C3", "choose from floor"),
    ],
)
def test_a_bad_ruling_changes_nothing(ruling, message):
    assert_refused(start_table(), f"gm {ruling}", message)


def test_a_painted_wall_goes_round_a_creature():
    fight = start_table()
    fight.act("gm paint wall A1 A2")
    fight.act("gm paint smoke A1")
    assert [fight.scene.board.get_terrain((0, y)).name for y in (0, 1)] == ["smoke", "wall"]


def test_the_gms_dice_are_rolled_or_typed():
    fight = start_table()
    fight.act("gm damage b 2d6 + 1", dice=[3, 4])
    fight.act("gm heal b 1d4", dice=[2])
    assert get_creature_view(fight, "b")["hp"] == 14


@pytest.mark.parametrize("ending", ["-prone", "prone remove=yes"])
def test_a_condition_is_lifted(ending):
    fight = start_table(b={"conditions": ["prone", "slowed"]})
    fight.act(f"gm condition b {ending}")
    assert get_creature_view(fight, "b")["conditions"] == ["slowed"]


def test_an_edited_sheet_lasts_and_counts():
    fight = start_table()
    play_actions(fight, "gm set a weapons.sword.damage=1d12 str=2", "gm set b hp=19")
    fight.act("a attack b", dice=[8, 12])
    assert get_creature_view(fight, "b")["hp"] == 5


def test_a_creature_is_added_like_another_or_from_stock():
    fight = start_table(b={"dex": 2})
    fight.act("gm damage b 5")
    fight.act("gm add d like=b at=C3 str=1", dice=[13])
    added = get_creature_view(fight, "d")
    assert (added["side"], added["hp"], added["initiative"]) == ("blue", 20, 15)
    assert added["stats"] == {"Dodge": 12, "Parry": 11, "holds": "sword"}
    fight.act('gm add name="Grey Hound" like=moor-hound side=wild at=D4')
    assert get_creature_view(fight, "grey-hound")["stats"]["holds"] == "bite"


def test_doors_and_paint():
    fight = start_table(**DOORWAY)
    assert_refused(fight, "a move D1")
    play_actions(fight, "gm door C1 open", "gm door c1 open", "a move D1", "gm door C1")
    assert_refused(fight, "a move A1")
    play_actions(fight, "gm paint floor C1", "gm paint difficult A1 B1 C1", "gm set a speed=5")
    assert_refused(fight, "a move A1", "costs 6 squares")


def test_players_have_neither_the_gms_verbs_nor_force_nor_other_sides():
    fight = start_table()
    assert_refused(fight, "gm damage b 1", "only the GM", side="red")
    assert_refused(fight, "a move H1", "only the GM", side="red", force=True)
    assert_refused(fight, "a end", "not on your side", side="blue")


@pytest.mark.rule("gm.force")
@pytest.mark.parametrize(
    ("action", "rule"),
    [
        ("b attack a", "board.turns"),
        ("a attack c", "dp.weapon"),
        ("a move H4", "board.move"),
        ("a move B1", "board.space"),
        ("gm place a B1", "board.space"),
    ],
)
def test_force_allows_what_a_rule_forbids_and_says_so(action, rule):
    fight = start_table()
    assert assert_refused(fight, action).rule == rule
    notes = [event.text for event in fight.act(action, force=True) if event.rule == "gm.force"]
    assert any(rule in note for note in notes)
    assert format_turn(fight) == "a1"


@pytest.mark.rule("gm.force")
def test_force_lasts_for_one_action_and_does_not_make_sense_of_nonsense():
    fight = start_table(**DOORWAY)
    assert all(event.rule != "gm.force" for event in fight.act("a move B1", force=True))
    assert_refused(fight, "a attack b")
    assert_refused(fight, "a move C1", force=True)
    assert_refused(fight, "a attack z", force=True)
