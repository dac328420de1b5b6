"""A party that lasts: what it carries to the next fight, and what a rest gives back."""

import pytest

import fracas
from fracas.files.encounters.loading import read_encounter
from fracas.files.rosters.rows import write_roster

STIMM = {
    "items": [{"id": "stimm"}],
    "maneuvers": [
        {"id": "stimm", "uses": 1, "effects": [{"heal": 3}]},
        {"id": "shout", "uses": 1, "effects": [{"heal": 1}]},
    ],
}
GUN = {"id": "gun", "kind": "pistol", "damage": "1d10", "range": 30, "clip": 6}
PARTY = [
    {"id": "ann", "side": "party", "at": "A1", "initiative": 9, "hp": 12, "items": ["stimm"]},
    {"id": "bob", "side": "party", "at": "A2", "initiative": 5, "hp": 12},
    {"id": "cy", "side": "party", "at": "A3", "initiative": 4, "hp": 12, "weapons": [GUN]},
    {"id": "di", "side": "party", "at": "A4", "initiative": 3, "hp": 12},
]
FOE = {"id": "foe", "side": "guard", "at": "P1", "initiative": 1, "hp": 10}
NEXT = {"ruleset": "crusade", "combatants": [FOE]}


@pytest.fixture
def old():
    fight = fracas.start({"ruleset": "crusade", "define": STIMM, "combatants": [*PARTY, FOE]})
    for action in (
        "gm set ann hp=5 used=[[shout,1],[stimm,1]] fatigue=1 critical_effects=[head]",
        'gm condition ann "broken arm"',
        "gm condition ann prone",
        "gm condition ann dazzled turns=3",
        "gm set bob hp=0 critical=2",
        "gm set cy hp=7 ammo=[[gun,2]]",
        "gm remove cy",
        "ann end",
        "di flee",
    ):
        fight.act(action)
    return fight


def assert_party_state_preserved(creatures):
    ann, bob, cy, di = (creatures[member["id"]] for member in PARTY)
    assert (ann.hp, ann.fatigue, ann.critical_effects) == (5, 1, ("head",))
    assert (ann.conditions, ann.used) == ({"broken arm"}, (("stimm", 1),))
    assert (bob.up, bob.critical) == (False, 2)
    assert (cy.hp, cy.ammo) == (7, (("gun", 2),))
    assert di.can_act


@pytest.mark.rule("board.carry")
class TestCarrying:
    def test_everybody_comes_as_they_are(self, old, tmp_path):
        fracas.start(NEXT, tmp_path / "next.fight", carry=old, side="Party").close()
        with fracas.open_fight(tmp_path / "next.fight") as fight:
            assert_party_state_preserved(fight.scene.creatures)
            assert "stimm" in fight.encounter.maneuvers
            assert "shout" not in fight.encounter.maneuvers

    @pytest.mark.parametrize("form", ["csv", "xlsx"])
    def test_a_roster_of_the_side_holds_the_same(self, old, form):
        roster = write_roster(old.copy_scene_with_removed(), form, "party")
        data = {"ruleset": "crusade", "define": STIMM, "roster": "r"}
        assert_party_state_preserved(
            read_encounter(data, attachments={"r": roster}).build_scene().creatures
        )

    def test_a_named_creature_has_the_new_sheet_and_square_and_the_old_state(self, old):
        named = [
            {"id": "ann", "side": "party", "at": "C3", "hp": 4, "ws": 55, "items": ["stimm"]},
            {"id": "cy", "side": "party", "hp": 20, "conditions": ["prone"]},
            {"id": "di", "side": "party", "hp": 20, "now": {"hp": 1}},
        ]
        joined = fracas.carried(NEXT | {"combatants": [*named, FOE]}, old, "party")
        ann, cy, di = (joined.build_scene().creatures[item["id"]] for item in named)
        assert (ann.at, ann.sheet.ws, ann.hp, ann.fatigue) == ((2, 2), 55, 4, 1)
        assert (cy.hp, cy.conditions) == (7, {"prone"})
        assert di.hp == 20

    def test_a_cured_condition_of_the_master_sheet_stays_cured(self):
        cursed = [PARTY[1] | {"conditions": ["cursed"]}, FOE]
        data = NEXT | {"define": {"conditions": ["cursed"]}, "combatants": cursed}
        fight = fracas.start(data)
        assert fracas.carried(data, fight, "party").build_scene().creatures["bob"].conditions
        fight.act("gm condition bob -cursed")
        assert not fracas.carried(data, fight, "party").build_scene().creatures["bob"].conditions

    @pytest.mark.parametrize(("rest", "left"), [(False, [1, 0, 0, 1]), (True, [1, 1, 0, 2])])
    def test_uses_return_when_their_definitions_say(self, rest, left):
        def define_ability(name, **more):
            return {"id": name, "action": {"effects": [{"heal": 1}], **more}}

        define = {
            "feats": [define_ability("x", uses=1), define_ability("y", uses=1, per="rest")],
            "items": [define_ability("z", per="item")],
        }
        hero = PARTY[1] | {"feats": ["x", "y"], "items": ["z"], "pools": {"luck": 2}}
        fight = fracas.start(NEXT | {"define": define, "combatants": [hero, FOE]})
        for action in ("bob use x", "bob use y", "bob use z", "gm set bob pools={luck: 1}"):
            fight.act(action)
        bob = fracas.start(NEXT, carry=fight, side="party", rest=rest).state()["combatants"]["bob"]
        assert [*(bob["uses"][name] for name in "xyz"), bob["pools"]["luck"]["left"]] == left

    def test_some_may_stay_behind(self, old):
        joined = fracas.carried(NEXT, old, "party", without=["Bob", "cy"])
        assert [sheet.id for sheet in joined.sheets] == ["foe", "ann", "di"]

    @pytest.mark.parametrize(
        ("data", "settings", "fault"),
        [
            (NEXT, {"side": "prty"}, "did you mean 'party'"),
            (NEXT, {}, "requires --side"),
            (NEXT, {"side": "party", "without": ["eve"]}, "has no creature 'eve'"),
            ({"ruleset": "saga"}, {"side": "party"}, "is a crusade fight"),
            (NEXT | {"combatants": [FOE | {"id": "bob"}]}, {"side": "party"}, "rename one"),
        ],
    )
    def test_what_cannot_be_carried_is_refused(self, old, data, settings, fault):
        with pytest.raises(fracas.InputError, match=fault):
            fracas.start(data, carry=old, **settings)

    @pytest.mark.parametrize("game", ["crusade", "dodge-parry", "saga", "startroid"])
    def test_every_game_carries_a_fought_out_side(self, game):
        encounter = fracas.example(game)
        fight, side = fracas.start(encounter, seed=2), encounter.sides[0]
        for creature in fight.scene.creatures.values():
            fight.act(f"gm set {creature.id} tactics=basic")
        list(fight.play_out(3))
        after = fracas.carried(encounter, fight, side).build_scene().creatures
        for name, before in fight.scene.creatures.items():
            source = before if before.side == side else encounter.build_scene().creatures[name]
            for field in ("up", *encounter.ruleset.carried):
                assert getattr(after[name], field) == getattr(source, field)


@pytest.mark.rule("board.rest")
class TestResting:
    def test_it_restores_all_but_injuries_and_items(self, old):
        carried = fracas.carried(NEXT, old, "party", rest=True).build_scene().creatures
        assert (carried["cy"].hp, carried["cy"].ammo) == (12, ())
        old.act("gm damage foe 3")
        old.act("gm rest party")
        for creatures in (old.scene.creatures, carried):
            ann, bob = creatures["ann"], creatures["bob"]
            assert (ann.hp, ann.fatigue, ann.critical_effects) == (12, 0, ("head",))
            assert (ann.conditions, ann.used) == ({"broken arm"}, (("stimm", 1),))
            assert (bob.up, bob.hp, bob.critical) == (True, 12, 0)
        assert old.scene.creatures["foe"].hp == 7

    def test_life_points_are_lost_for_good(self):
        fight = fracas.start({"ruleset": "startroid", "combatants": [PARTY[1], FOE]})
        fight.act("gm damage bob 15")
        fight.act("gm rest party")
        bob = fight.scene.creatures["bob"]
        assert (bob.hp, bob.life, bob.conditions) == (12, 7, {"injured"})

    def test_the_track_is_restored(self):
        fight = fracas.start({"ruleset": "saga", "combatants": [PARTY[1], FOE]})
        fight.act("gm set bob track=5")
        fight.act("gm rest party")
        assert fight.state()["combatants"]["bob"]["conditions"] == []
