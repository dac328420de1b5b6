"""What a player receives is the same, whatever is hidden and whatever the enemy's numbers."""

import json
import re

import pytest
from web.tables import build_duel, build_standoff

import fracas
from fracas.analysis.preview import Previews
from fracas.web.auth.token_store import TokenStore
from fracas.web.services.descriptions import describe_sheet
from fracas.web.services.open_fight import OpenFight

LURKER = {"id": "lurker", "side": "horde", "at": "C3", "hp": 5, "hidden": True, "initiative": 1}
PREVIEWS = ["mira attack orc", "mira move D4", "mira move C3", "mira special C3", "orc end"]
MISTAKES = ["mira attack lurker", "mira attack lurke", "lurker end", "mira move L6"]


def collect_responses(table):
    seat = table.seats["party"]
    output = [seat.get(route) for route in ("log", "ruleset", "map")]
    output += [seat.get("creature", id=name) for name in ("mira", "orc", "lurker", "lurke")]
    output += [seat.get("character", id=name) for name in ("mira", "orc", "lurker")]
    output += [seat.get("reach", text=f"{name} move A1") for name in ("mira", "orc", "lurker")]
    output += [seat.get("preview", text=text) for text in PREVIEWS + MISTAKES]
    output += [seat.post_change("act", text=text) for text in MISTAKES]
    output += [seat.post("reactions", creatures=["lurker"], react="never")]
    return [seat.state, *((response.status_code, response.json()) for response in output)]


def test_a_player_cannot_tell_two_worlds_apart(serve):
    plain = serve(build_duel())
    other = serve(build_duel(LURKER, hp=3, dex=30, saves={"reflex": 40}))
    assert collect_responses(plain) == collect_responses(other)
    assert "lurker" in other.gm.get("preview", text="mira special C3").json()["caught"]
    assert "lurker" in other.seats["horde"].state["combatants"]


def test_play_names_no_hidden_creature_and_no_enemy_number(serve):
    table = serve(build_duel(LURKER | {"hp": 613}))
    party = table.seats["party"]
    output = [party.post_change("act", text="mira move C3").text]
    output += [
        json.dumps(party.post_action(text)) for text in ("mira special C3 bonus=-50", "mira end")
    ]
    table.gm.post_action("orc end")
    table.gm.post_action("lurker move F3")
    output += [json.dumps(party.state), party.get("log").text]
    gm_log = table.gm.get("log").text
    for secret in ("lurker", "917", "613"):
        assert secret in gm_log.lower()
        # A random hexadecimal id may contain the digits.
        assert not re.search(rf"(?<![0-9a-f]){secret}(?![0-9a-f])", " ".join(output).lower())


@pytest.mark.parametrize("ruleset", ["crusade", "dodge-parry", "saga", "startroid"])
def test_no_preview_is_shaped_by_a_hidden_creature(ruleset):
    def collect_previews(ruling):
        fight = fracas.start(fracas.example(ruleset), seed=1)
        first, *rest = fight.scene.creatures.values()
        lurker, target = [creature for creature in rest if creature.side not in (None, first.side)][
            :2
        ]
        fight.act(f"gm turn {first.id}")
        fight.act(f"gm place {lurker.id} D2")
        fight.act(f"gm place {target.id} E3")
        fight.act(f"gm {ruling} {lurker.id}")
        asked = Previews(fight.scene, first.side)
        friends = [item.id for item in (first, *rest) if item.side == first.side]
        aims = (target.id, "D2", "E2")
        texts = [
            f"{a} {v} {t}" for a in friends for v in fight.scene.ruleset.verbs_by_name for t in aims
        ]
        return [*map(asked.preview_creature, friends), *map(asked.preview_action, texts)]

    output = collect_previews("hide")
    assert output == collect_previews("remove")
    assert any(response.get("sums") for response in output)
    assert not any("odds" in response for response in output)


def test_the_other_side_is_not_told_what_is_being_asked(serve):
    table = serve(build_standoff())
    waiting = table.seats["crew"].post_action("rey move B4")["question"]
    assert (waiting["kind"], waiting["who"], waiting["options"]) == ("waiting", None, [])
    assert table.seats["watch"].state["question"]["who"] == "guard"


def test_a_link_whose_side_is_not_in_the_fight_shows_nothing(serve):
    table = serve(build_duel())
    table.gm.post("open", kind="example", name="saga")
    horde = table.seats["horde"]
    assert horde.get("state").json() == {"side": "horde", "fight": None}
    for route in ("log", "map", "ruleset", "picture"):
        assert horde.get(route).json()["error"] == "no fight is open"


@pytest.mark.parametrize("ruleset", ["crusade", "dodge-parry", "saga", "startroid"])
def test_no_preview_is_shaped_by_an_enemys_numbers(ruleset):
    def collect_previews(rise):
        fight = fracas.start(fracas.example(ruleset), seed=1)
        first, *rest = fight.scene.creatures.values()
        enemy = next(creature for creature in rest if creature.side not in (None, first.side))
        for ruling in (f"turn {first.id}", f"place {first.id} E2", f"place {enemy.id} F2"):
            fight.act(f"gm {ruling}")
        # Anybody can see how big it is.
        numbers = [
            f"{field['key']}={int(field['value']) + rise}"
            for field in describe_sheet(enemy)["sheet"]
            if field["value"].isdigit() and field["key"] not in ("space", "size")
        ]
        assert len(numbers) > 5
        fight.act(f"gm set {enemy.id} {' '.join(numbers)}")
        asked, verbs = Previews(fight.scene, first.side), fight.scene.ruleset.verbs_by_name
        texts = [f"{first.id} {verb} {aim}" for verb in verbs for aim in (enemy.id, "C2", "")]
        return [asked.preview_creature(first.id), *map(asked.preview_action, texts)]

    output = collect_previews(0)
    assert output == collect_previews(2)
    assert any(response.get("sums") for response in output)


def test_a_fights_id_does_not_give_away_its_seed(tmp_path):
    """The same file and seed have another id at another table, so no guess can be checked."""
    path, ids = tmp_path / "duel.fight", set()
    with fracas.start(build_duel(), path, seed=1) as fight:
        for directory in ("one", "two"):
            table = OpenFight(TokenStore.from_directory(tmp_path / directory, ""))
            table.set_fight(fight, path)
            ids.add(table.id)
    assert len(ids) == 2
