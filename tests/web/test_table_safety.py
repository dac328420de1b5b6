"""What lasts at a table, what no seat can block, and what no message gives away."""

import json
import shutil

import pytest
from web.tables import build_duel, build_standoff, iter_snapshots

import fracas
from fracas.web.auth.token_store import PRIVATE_DIRECTORY, Link, TokenStore, compute_digest
from fracas.web.server import TableServer
from fracas.web.services import open_fight

BOB = {"id": "bob", "side": "party", "at": "A1", "hp": 9, "initiative": 1}
LURKER = {"id": "lurker", "side": "horde", "at": "K3", "hp": 5, "hidden": True, "initiative": 15}


def start_force_point_fight(reflex):
    encounter = build_standoff()
    encounter["combatants"][0] |= {"feats": ["force-point"], "pools": {"force-points": 2}}
    encounter["combatants"][1] |= {"reflex": reflex, "feats": []}
    return fracas.start(encounter, seed=1)


@pytest.mark.parametrize("source", ["example", "file"])
def test_no_undo_ends_the_fog_that_a_fight_starts_under(serve, source):
    table = serve(build_duel())
    table.gm.post_action("gm fog on")
    fracas.start(fracas.example("dodge-parry"), table.directory / "dodge-parry").close()
    table.gm.post("open", kind=source, name="dodge-parry")
    assert table.gm.post_change("undo").json()["error"] == "there is nothing to undo"
    assert "fog" in table.seats["party"].state


def test_fog_turned_on_from_the_command_line_is_left_on(serve):
    table = serve(build_duel())
    with fracas.open_fight(table.server.table.path) as fight:
        fight.act("gm fog on")
    assert "fog" in table.gm.state
    assert "fog" in table.gm.post("open", kind="example", name="saga").json()["state"]


def test_a_question_is_the_same_whatever_the_enemys_defence():
    questions = []
    for reflex in (5, 12, 40):  # The roll of 10 hits, could be made to hit, and cannot.
        fight = start_force_point_fight(reflex)
        fight.act("rey attack guard", dice=[10], react="ask", side="crew")
        questions.append(fight.state("crew")["question"])
    assert questions[0]["options"] == ["yes", "no"]
    assert questions == [questions[0]] * 3


@pytest.mark.parametrize(("reflex", "points_left"), [(5, 2), (12, 1), (40, 2)])
def test_tactics_still_give_the_best_answer_to_an_open_question(reflex, points_left):
    fight = start_force_point_fight(reflex)
    fight.act("rey attack guard", dice=[10], react="ask")
    next(fight.play_out())
    assert fight.state()["combatants"]["rey"]["pools"]["force-points"]["left"] == points_left


@pytest.mark.parametrize(
    ("side", "route", "body"),
    [
        ("party", "act", {"text": "mira move A2"}),
        ("horde", "act", {"text": "orc test will"}),
        (None, "act", {"text": "gm damage orc 1"}),
        (None, "auto", {}),
    ],
)
def test_a_question_raised_out_of_turn_blocks_nobody(serve, side, route, body):
    table = serve(build_duel(BOB))
    assert table.create_seat("party", "bob").post_action("bob test will", ask_dice=True)[
        "question"
    ]["dice"]
    assert table.seats["horde"].state["question"] is None
    response = table.seats[side].post_change(route, **body)
    assert response.status_code == 200, response.text
    events = [e for entry in table.gm.get("log").json()["entries"] for e in entry["events"]]
    assert [event["who"] for event in events if event["dice"]].count("bob") == 1


def test_a_question_raised_out_of_turn_outlasts_a_refusal_and_takes_its_answer(serve):
    table = serve(build_duel(BOB))
    bob = table.create_seat("party", "bob")
    bob.post_action("bob test will", ask_dice=True)
    assert table.seats["horde"].post_change("act", text="orc end").status_code == 400
    bob.post_action("answer 17")
    assert "d20 [17]" in bob.get("log").text


def test_an_interrupted_reaction_is_declined():
    fight = start_force_point_fight(12)
    fight.act("rey end")
    fight.act("rey test acrobatics dc=11", dice=[10], react="ask", side="crew")
    assert fight.question.kind == "ability"
    fight.act("guard end", side="watch")
    assert fight.state()["combatants"]["rey"]["pools"]["force-points"]["left"] == 2


def test_a_seat_cannot_make_other_commands_stale_indefinitely(serve, monkeypatch):
    monkeypatch.setattr(open_fight, "MAX_OUT_OF_TURN_CHANGES", 2)
    table = serve(build_duel())
    horde = table.seats["horde"]
    statuses = [horde.post_change("act", text="orc test will").status_code for _ in range(3)]
    assert statuses == [200, 200, 400]
    table.seats["party"].post_action("mira move A2")
    assert horde.post_change("act", text="orc test will").status_code == 200


def test_an_unseen_turn_changes_no_message(serve):
    def record_messages(encounter, unseen_actions):
        table = serve(encounter)
        party = table.seats["party"]
        with party.http.stream("GET", "api/events") as response:
            stream = iter_snapshots(response)
            messages = [next(stream)]
            party.post_action("mira end")
            messages.append(next(stream))
            for action in unseen_actions:
                table.gm.post_action(action)
            messages += [party.get("state").json(), party.get("log", last=2).json()]
            table.gm.post_action("orc move C3")
            messages.append(next(stream))
        return json.dumps(messages).replace(messages[0]["fight"], "")

    unseen_actions = ["lurker move K4", "lurker test will", "gm heal lurker 1", "lurker end"]
    assert record_messages(build_duel(LURKER), unseen_actions) == record_messages(build_duel(), [])


def test_undoing_an_unseen_command_changes_no_message(serve):
    table = serve(build_duel(LURKER))
    party = table.seats["party"]
    party.post_action("mira end")
    expected = party.get("state").json()
    table.gm.post_action("lurker move K4")
    for route in ("undo", "redo", "undo"):
        table.gm.post_change(route)
        assert party.get("state").json() == expected
    table.gm.post_change("undo")
    assert party.state["turn"] == "mira"
    assert party.post_action("mira move A2")["revision"] > expected["state"]["revision"]


def serve_file(directory, name):
    """Return the links and the fight file of a server for `name`, which is then stopped."""
    server = TableServer(
        directory, directory / name, fracas.load(build_duel() | {"name": name}), port=0
    )
    server.listener.close()
    return [url.split("/")[-2] for _, url in server.list_links()], server.table.path


def test_links_last_when_another_file_is_served(tmp_path):
    first, second = serve_file(tmp_path, "a"), serve_file(tmp_path, "b")
    assert first[0] == second[0]
    assert first[1] != second[1]
    assert serve_file(tmp_path, "a") == first


def test_two_servers_in_one_directory_keep_each_others_changes(tmp_path):
    TokenStore.from_directory(tmp_path, "a").save_record()
    first, second = (
        TokenStore.from_directory(tmp_path, "a"),
        TokenStore.from_directory(tmp_path, "b"),
    )
    token = first.ensure_side_token("party")
    second.add_link(Link(side="party", screen=True))
    assert len(TokenStore.from_directory(tmp_path, "a").list_seats()) == 2
    second.revoke_player_tokens()
    first.save_record()
    assert first.find_seat(token) is None


def test_the_per_file_records_of_an_earlier_release_are_merged(tmp_path):
    (tmp_path / PRIVATE_DIRECTORY).mkdir()
    for name in "ab":
        path = tmp_path / f"{name}.fight"
        fracas.start(build_duel(), path, seed=1).close()
        record = {
            "gm": name * 32,
            "sides": {"party": f"party-{name}"},
            "links": {f"mira-{name}": {"side": "party", "creatures": ["mira"]}},
            "fight": str(path),
            "reactions": {compute_digest(f"{name * 32} {path} 1"): {"orc": "never"}},
        }
        (tmp_path / PRIVATE_DIRECTORY / f"{compute_digest(name)}.json").write_text(
            json.dumps(record)
        )
    assert TokenStore.from_directory(tmp_path, "a").ensure_side_token("party") == "party-a"
    keys, path = TokenStore.from_directory(tmp_path, "b"), tmp_path / "b.fight"
    assert keys.resume_point.fight == str(path)
    assert open_fight.OpenFight(keys).build_notes(path, 1) == {"reactions": {"orc": "never"}}
    tokens = ["party-a", "party-b", "mira-a", "mira-b", "a" * 32, "b" * 32]
    assert [keys.find_seat(token).side for token in tokens] == ["party"] * 4 + [None] * 2
    keys.revoke_player_tokens()
    assert [bool(keys.find_seat(token)) for token in tokens] == [False] * 4 + [True] * 2


def test_the_table_follows_a_replaced_file_and_tells_only_the_gm(serve):
    table = serve(build_duel())
    path, party = table.server.table.path, table.seats["party"]
    table.gm.post("reactions", creatures=["orc"], react="never")
    shutil.copy(path, backup := table.directory / "backup")
    table.gm.post_action("gm damage orc 17")
    stamp = party.get_stamp()
    backup.replace(path)
    assert party.post("act", text="mira end", **stamp).status_code == 409
    snapshot = table.gm.get("state").json()
    assert "duel-recovered.fight" in snapshot["recoveries"][0]
    orc = snapshot["state"]["combatants"]["orc"]
    assert (orc["hp"], orc["react"]) == (917, "never")
    assert "recovered" not in party.get("state").text
    party.post_action("mira end")
    for name, command in (("duel", "mira end"), ("duel-recovered", "gm damage orc 17")):
        with fracas.open_fight(table.directory / f"{name}.fight") as fight:
            assert [entry.command for entry in fight.log()] == ["start", command]
