"""Orders on a sheet and in a lineup, and tactics written in Python."""

import json
import sys

import pytest
from tactics.test_planner import BOW, SWORD, build_creature, build_duel, play_turn
from typer.testing import CliRunner

import fracas
from fracas.cli import app
from fracas.errors import InputError
from fracas.files.encounters.export import export_encounter

cases = pytest.mark.parametrize
ARMED = {"attack": 4, "weapons": ["longsword", "club"]}


def list_used_forms(data, tactics):
    creatures = fracas.simulate(data, 3, tactics=tactics).to_data()["combatants"]
    return " ".join(creatures["a"]["used"]).casefold()


def test_prefer_and_never_on_a_sheet():
    assert "club" not in play_turn(build_duel(ARMED, SWORD))[0]
    assert "weapon=club" in play_turn(build_duel(ARMED | {"orders": {"prefer": "club"}}, SWORD))[0]
    assert (
        "weapon=club"
        in play_turn(build_duel(ARMED | {"orders": {"never": ["Longsword"]}}, SWORD))[0]
    )


def test_never_binds_the_basic_tactics_that_smart_falls_back_on():
    assert (
        play_turn(build_duel(ARMED | {"orders": {"never": ["attack", "maneuver", "move"]}}, SWORD))
        == []
    )


@cases(("orders", "target"), [({}, "b"), ({"focus": "far"}, "far")])
def test_focus(orders, target):
    data = build_duel(
        BOW | {"orders": orders}, SWORD | {"at": "F3", "hp": 5}, build_creature("far", "blue", "L1")
    )
    assert f"a attack {target}" in play_turn(data)


def test_never_declines_a_reaction():
    def get_deflect_answer(orders):
        jedi = {"weapons": ["saber"], "talents": ["deflect"], "orders": orders}
        fight = fracas.start(
            build_duel({"weapons": ["rifle"]}, jedi | {"at": "H3"}, ruleset="saga")
        )
        ask = fracas.engine.Ask("ability", "homebrew.effect", "", "no")
        scene = fight.scene
        return scene.ask_tactics(scene.creatures["b"], ask, ("yes", "no"), None, "deflect")

    assert (get_deflect_answer({}), get_deflect_answer({"never": "deflect"})) == ("yes", "no")


def test_a_lineup_s_orders_count_above_the_sheet_s():
    data = build_duel(ARMED | {"orders": {"never": "club"}}, SWORD)
    assert "club" not in list_used_forms(data, None)
    assert "longsword" not in list_used_forms(data, {"red": "smart prefer:club"})


@cases(
    ("orders", "message"),
    [
        ({"never": "clab"}, "'clab' is no choice of a; did you mean 'club'"),
        ({"focus": "red"}, "'red' is no enemy of a"),
        ({"never": "club", "prefer": "club"}, "both preferred and never"),
    ],
)
def test_an_order_that_matches_nothing_is_a_fault(orders, message):
    with pytest.raises(InputError, match=message):
        fracas.load(build_duel(ARMED | {"orders": orders}, SWORD))
    text = " ".join(f"{kind}:{name}" for kind, name in orders.items())
    with pytest.raises(InputError, match=message):
        fracas.simulate(build_duel(ARMED, SWORD), 1, tactics={"a": text})


@cases("name", ["frenzy", "blessed"])
def test_an_order_may_name_a_choice_that_is_not_yet_available(name):
    bonus = {"to": "damage", "value": 9}
    define = {
        "feats": {"frenzy": {"opt_in": {"when": {"if": "hp < 30"}}, "modifiers": [bonus]}},
        "conditions": {"blessed": {"opt_in": True, "modifiers": [bonus]}},
    }
    actor = SWORD | {"feats": ["frenzy"], "orders": {"never": name}}
    fight = fracas.start(build_duel(actor, SWORD, define=define), seed=1)
    fight.act("gm set a hp=10" if name == "frenzy" else "gm condition a blessed")
    fight.auto()
    commands = [entry.command for entry in fight.log() if entry.command.startswith("a ")]
    assert any("attack" in command for command in commands)
    assert not any(name in command for command in commands)


@cases(
    ("text", "message"),
    [
        ("basic never:club", "only smart"),
        ("nevr:club", "did you mean 'never'"),
        ("never:", "a name"),
    ],
)
def test_badly_written_orders(text, message):
    with pytest.raises(InputError, match=message):
        fracas.simulate(build_duel(ARMED, SWORD), 1, tactics=text)


@cases(
    "command",
    [
        "gm set a orders.never=[longswrd]",
        "gm set a fields={sheet.orders: {focus: [nobody]}}",
        "gm add c at=A1 like=a orders.prefer=[longswrd]",
    ],
)
def test_a_gm_command_rejects_an_order_that_matches_nothing(command):
    fight = fracas.start(build_duel(ARMED, SWORD), seed=1)
    before = fight.state()
    with pytest.raises(InputError, match=r"is no (choice|enemy)"):
        fight.act(command)
    assert fight.state() == before
    fight.act(command.replace("longswrd", "longsword").replace("nobody", "b"))


def test_a_function_hands_back():
    data = build_duel(ARMED, SWORD)
    assert list_used_forms(data, {"a": lambda scene, actor: "smart"}) == list_used_forms(
        data, "smart"
    )
    assert "longsword" not in list_used_forms(
        data, {"a": lambda scene, actor: "smart never:longsword"}
    )


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    (tmp_path / "duel.json").write_text(json.dumps(build_duel(ARMED, SWORD)))
    (tmp_path / "own_tactics.py").write_text(
        "def club(scene, actor):\n    return 'smart prefer:club'\n"
    )
    yield tmp_path
    sys.modules.pop("own_tactics", None)


@cases("given", [["a=own_tactics:club"], ["a=never:longsword", "a=focus:b"]])
def test_the_command_line_takes_a_function_or_orders(folder, given):
    flags = [word for item in given for word in ("--tactics", item)]
    command = ["simulate", "duel.json", "-n", "2", "--workers", "1", "--json", *flags]
    uses = " ".join(json.loads(CliRunner().invoke(app, command).stdout)["combatants"]["a"]["used"])
    assert "Club" in uses
    assert "Longsword" not in uses


def test_a_file_cannot_name_a_module(folder):
    sys.path.append(str(folder))
    with pytest.raises(InputError, match="unknown tactics"):
        fracas.load(build_duel(ARMED | {"tactics": "own_tactics:club"}, SWORD))
    assert "own_tactics" not in sys.modules


def test_an_exported_fight_keeps_its_orders_except_those_that_match_nothing(tmp_path):
    valid = {"movement": "hold", "conserve": ["club"]}
    actor = ARMED | {"orders": valid | {"focus": ["c", "b"]}}
    fight = fracas.start(build_duel(actor, SWORD, build_creature("c", "blue", "F3")), seed=1)
    fight.act("gm remove c")
    (path := tmp_path / "next.yaml").write_text(text := export_encounter(fight.scene))
    assert "'c' is no enemy of a" in text
    assert fracas.load(path).sheets[0].orders.to_data() == valid | {"focus": ["b"]}
