"""What creatures do when nobody plays them."""

from pathlib import Path

import pytest
from rules.saga.helpers import GUN, SWORD, build_armed_sheet, build_enemy, start_duel

import fracas

HANGAR = Path(__file__).resolve().parents[4] / "shared" / "encounters" / "hangar.yaml"
GRENADE = {"id": "grenade", "kind": "thrown", "damage": "6d6", "area": {"splash": 1}}
FAR = {"at": "G2"}


def get_suggestion(tactics, a, *others, **top):
    return start_duel(a | {"tactics": tactics}, *others, **top).suggest()


def test_the_shared_hangar_plays_to_its_end():
    if not HANGAR.is_file():
        pytest.skip("the shared encounters are not beside this checkout")
    match = fracas.start(HANGAR, seed=3)
    list(match.play_out())
    assert match.state()["winner"] in ("crew", "garrison")


@pytest.mark.parametrize("tactics", ["basic", "smart"])
@pytest.mark.parametrize(
    ("sheet", "action"),
    [
        ({"conditions": ["prone"]}, "a stand"),
        (build_armed_sheet(GUN, {"now": {"ammo": 0}}, magazine=5), "a reload"),
        ({"now": {"limb_tracks": {"head": 5}}}, "a recover limb=head"),
        ({"now": {"track": 5}}, "a end"),
        ({"weapons": []}, "a attack b weapon=unarmed"),
    ],
)
def test_chores(tactics, sheet, action):
    assert get_suggestion(tactics, sheet).removesuffix(" weapon=gun") == action


@pytest.mark.parametrize(
    ("tactics", "action"), [("basic", "a end"), ("smart", "a attack b weapon=unarmed")]
)
def test_with_an_overheated_gun(tactics, action):
    assert (
        get_suggestion(tactics, build_armed_sheet(GUN, {"now": {"heat": 5}}, overheat=5)) == action
    )


@pytest.mark.parametrize("tactics", ["basic", "smart"])
def test_one_made_helpless_with_actions_left_ends_its_turn(tactics):
    match = start_duel({"tactics": tactics})
    match.act("gm condition a helpless")
    assert match.suggest() == "a end"


def test_basic_goes_back_for_its_only_weapon():
    match = start_duel(None, build_armed_sheet(GUN, {"tactics": "basic"}))
    match.act("a maneuver b kind=disarm", dice=[20])
    match.act("gm place b H2")
    match.act("a end")
    match.auto()
    assert match.scene.creatures["b"].held == "gun"


def test_smart_uses_the_game_s_options():
    assert get_suggestion("smart", {"str": 4}) == "a attack b hands=2"
    assert get_suggestion("smart", {"bab": 11}).startswith("a multi b")
    assert "heavy=normal" in get_suggestion("smart", {"bab": 11}, {"dr": 7, "reflex": 5})
    assert get_suggestion("smart", build_armed_sheet(GUN, {"bab": 5}, burstfire=2), FAR).startswith(
        "a burstfire b"
    )
    still = build_armed_sheet(GUN, {"speed": 0})
    assert get_suggestion("smart", still, FAR, rows=[".....%.."] * 3) == "a aim weapon=gun"


def test_smart_throws_a_grenade_only_where_it_spares_allies():
    thrower = {"weapons": [GUN, GRENADE]}
    assert get_suggestion("smart", thrower, FAR).endswith("weapon=grenade")
    friends = [build_enemy(f"f{n}", at, side="red") for n, at in enumerate(["F2", "H2"])]
    assert get_suggestion("smart", thrower, FAR, *friends) == "a attack b"


def test_smart_gets_inside_a_long_reach_without_provoking():
    assert get_suggestion("smart", {}, build_armed_sheet(SWORD, {"at": "E2"}, reach=3)).startswith(
        "a withdraw"
    )
    # Half its speed is too little to withdraw this far.
    assert get_suggestion("smart", {}, build_armed_sheet(SWORD, {"at": "H2"}, reach=3)).endswith(
        "=yes"
    )
