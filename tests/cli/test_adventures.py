"""The adventures that the rulesets ship, as `fracas adventure` writes them."""

from pathlib import Path

import pytest

import fracas as library
from fracas.engine.ruleset import load_ruleset

each_ruleset = pytest.mark.parametrize("ruleset", ["dodge-parry", "saga", "startroid", "crusade"])


def get_party_hp(encounter):
    return {sheet.id: sheet.hp for sheet in encounter.sheets if sheet.side == "party"}


@each_ruleset
def test_three_sound_fights_share_one_party(fracas, ruleset):
    written = fracas("adventure", ruleset, "new/folder", "--json").json
    master = Path(written["party"])
    master.write_text(master.read_text("utf-8").replace("side: party", "side: party, hp: 77"))
    assert len(written["encounters"]) == 3
    for file in written["encounters"]:
        checked = fracas("check", file, "--json").json
        assert (checked["faults"], checked["warnings"]) == ([], [])
        assert list(get_party_hp(library.load(file)).values()) == [77] * 4


@each_ruleset
def test_a_party_is_carried_to_the_end_and_may_fail(fracas, ruleset):
    first, *later = fracas("adventure", ruleset, "--json").json["encounters"]
    rests = [1, 2] if ruleset == "startroid" else [2]
    run = library.simulate(
        first, 16, then=later, side="party", rest_after=rests, tactics="basic", workers=1
    )
    assert 0 < run.wins["party"] < 1
    assert [stage.stalemate for stage in run.stages] == [0, 0, 0]


@each_ruleset
def test_wounds_go_from_one_fight_file_to_the_next(fracas, ruleset):
    files = fracas("adventure", ruleset, "--json").json["encounters"]
    full = get_party_hp(library.load(files[0]))
    with library.start(files[0], "1.fight", seed=1) as fight:
        for name in full:
            fight.act(f"gm set {name} hp=3")
    with library.start(files[1], "2.fight", seed=1, carry="1.fight", side="party") as fight:
        # Whoever has the first turn may already have regenerated a point.
        assert {fight.state()["combatants"][name]["hp"] for name in full} <= {3, 4}
    with library.start(files[2], seed=1, carry="2.fight", side="party", rest=True) as fight:
        assert {name: fight.state()["combatants"][name]["hp"] for name in full} == full


def test_the_sick_bay_gets_the_fallen_up(fracas):
    _, second, third = fracas("adventure", "startroid", "--json").json["encounters"]
    fight = library.start(second, seed=1)
    fight.act("gm damage deadeye 90")
    assert not fight.state()["combatants"]["deadeye"]["up"]
    state = library.start(third, seed=1, carry=fight, side="party", rest=True).state()
    deadeye, chaplain = (state["combatants"][name] for name in ("deadeye", "chaplain"))
    assert (deadeye["up"], deadeye["stats"]["life"], chaplain["stats"]["life"]) == (True, 6, 10)
    assert "deadeye" in state["order"]


def test_what_is_there_is_kept(fracas):
    fracas("adventure", "saga")
    Path("saga-3.yaml").unlink()
    Path("saga-party.yaml").write_text("mine")
    status, out, _ = fracas("adventure", "saga")
    assert (status, Path("saga-party.yaml").read_text()) == (0, "mine")
    assert "saga-party.yaml already exists" in out
    assert "Wrote saga-3.yaml" in out
    refused = fracas("adventure", "saga", "saga-1.yaml")
    assert (refused.status, "requires a directory" in refused.err) == (2, True)


def test_a_party_of_the_gms_own_is_not_in_the_way(fracas):
    Path("saga-party.yaml").write_text("combatants: [{id: ann, side: party, hp: 9}]")
    assert fracas("adventure", "saga", "--json").json["kept"] == []
    assert len(get_party_hp(library.load("saga-1.yaml"))) == 4


def test_a_ruleset_need_not_have_one(fracas, monkeypatch):
    monkeypatch.setattr(type(load_ruleset("saga")), "read_resource", lambda *_: None)
    refused = fracas("adventure", "saga")
    assert (refused.status, "saga has no adventure" in refused.err) == (2, True)
    assert list(Path().iterdir()) == []
