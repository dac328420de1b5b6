"""Encounters that unfold: arrivals, flight, surrender, surprise, delay and group initiative."""

import pytest
from common import get_creature_view
from engine.tables import assert_refused, format_turn, pass_turns, play_actions, start_table

import fracas
from fracas.files.encounters.export import export_encounter
from fracas.files.encounters.loading import read_encounter
from fracas.files.encounters.templates import load_stock

GAMES = ("crusade", "dodge-parry", "saga", "startroid")
ROOM = "#######\n#.....#\n#.....+\n#.....#\n#######"


def build_duel(game, top=(), a=(), b=()):
    """Two of the game's first stock creature; a goes first."""
    like = next(iter(load_stock(fracas.example(game).ruleset)["creatures"]))
    combatants = [
        {"id": "a", "like": like, "side": "red", "at": "E5", "initiative": 9, "hp": 40} | dict(a),
        {"id": "b", "like": like, "side": "blue", "at": "E4", "initiative": 1, "hp": 40} | dict(b),
    ]
    return {"ruleset": game, "map": {"size": [9, 9]}, "combatants": combatants} | dict(top)


def list_texts(events):
    return [event.text for event in events]


def start_from_export(fight):
    return fracas.start(read_encounter(export_encounter(fight.scene)), seed=1)


@pytest.mark.rule("board.arrives")
class TestArriving:
    def test_it_enters_as_its_round_starts_and_the_fight_waits_for_it(self):
        fight = start_table(b={"arrives": 3})
        assert (
            get_creature_view(fight, "b")["status"],
            get_creature_view(fight, "b")["arrives"],
        ) == ("arriving", 3)
        assert not fight.decided
        assert pass_turns(fight, 7) == "a1 c1 a2 c2 a3 b3 c3"
        assert (
            get_creature_view(fight, "b")["status"],
            get_creature_view(fight, "b")["arrives"],
        ) == ("fighting", None)

    def test_round_one_is_no_wait(self):
        assert pass_turns(start_table(b={"arrives": 1}), 3) == "a1 b1 c1"

    @pytest.mark.parametrize("fog", [[], ["gm fog on"]])
    def test_other_sides_learn_of_it_only_when_it_comes(self, fog):
        fight = start_table(b={"arrives": 2, "name": "Wolf", "initiative": None})
        play_actions(fight, *fog)
        assert "b" in fight.state("blue")["combatants"]
        assert "Wolf" not in str((fight.state("red"), fight.log("red")))
        pass_turns(fight, 2)
        assert "Wolf arrives at B1" in list_texts(fight.log("red")[-1].events)
        fight.undo()
        assert "b" not in fight.state("red")["combatants"]

    def test_it_takes_the_nearest_free_square(self):
        fight = start_table(
            rows="...", a={"at": "A1"}, b={"at": "A1", "arrives": 2}, c={"at": "B1"}
        )
        assert_refused(fight, "a attack b", "not on the board")
        pass_turns(fight, 2)
        assert get_creature_view(fight, "b")["at"] == "C1"

    def test_rounds_pass_with_nobody_on_the_board(self):
        assert format_turn(start_table(a={"arrives": 4}, b={"arrives": 9}, c=None)) == "a4"

    def test_the_gm_may_add_one_put_one_off_or_bring_one_in(self):
        fight = start_table(b={"arrives": 2})
        pass_turns(fight, 2)
        play_actions(fight, "gm add d like=b at=D4 arrives=4", "gm add e like=b at=E4 arrives=2")
        assert [get_creature_view(fight, name)["arrives"] for name in "de"] == [4, None]
        play_actions(fight, "gm set d arrives=6")
        assert get_creature_view(fight, "d")["arrives"] == 6
        play_actions(fight, "gm place d F2")
        assert get_creature_view(fight, "d")["status"] == "fighting"

    def test_an_export_keeps_the_wait_that_is_left(self):
        fight = start_table(b={"arrives": 3})
        pass_turns(fight, 2)
        assert pass_turns(start_from_export(fight), 5) == "a1 c1 a2 b2 c2"
        pass_turns(fight, 2)
        assert pass_turns(start_from_export(fight), 3) == "a1 b1 c1"

    def test_exact_odds_counts_the_rounds_of_waiting(self):
        """Whoever is hit falls, so a wait of three rounds adds three and changes no chance."""
        sheet = {"hp": 1, "weapons": [{"id": "sword", "damage": 1}]}

        def compute_odds(arrives):
            a = sheet | {"id": "a", "side": "red", "at": "A1", "initiative": 2}
            b = sheet | {"id": "b", "side": "blue", "at": "B1", "initiative": 1, "arrives": arrives}
            data = {"ruleset": "dodge-parry", "combatants": [a, b]}
            return fracas.fight_odds(data, tactics="basic")

        at_once, late = compute_odds(1), compute_odds(4)
        assert late.exact
        assert late.wins == pytest.approx(at_once.wins)
        assert late.mean_rounds == pytest.approx(at_once.mean_rounds + 3)

    @pytest.mark.parametrize("tactics", ["basic", "smart"])
    @pytest.mark.parametrize("game", GAMES)
    def test_tactics_wait_for_it(self, game, tactics):
        data = build_duel(game, b={"arrives": 5, "hp": 1}, a={"hp": 999})
        result = fracas.simulate(data, 1, tactics=tactics, workers=1)
        assert result.wins["red"] == 1
        assert result.mean_rounds >= 5


@pytest.mark.rule("board.flees")
class TestFleeing:
    def test_it_leaves_from_the_edge_and_not_from_beside_it(self):
        fight = start_table(a={"at": "B2"}, c=None)
        assert_refused(fight, "a flee", "not at the edge")
        play_actions(fight, "a move A2", "a flee")
        assert (get_creature_view(fight, "a")["status"], fight.state()["winner"]) == (
            "fled",
            "blue",
        )
        assert get_creature_view(start_from_export(fight), "a")["status"] == "fled"
        fight.undo()
        assert not fight.decided

    def test_a_large_creature_needs_one_square_on_the_edge(self):
        fight = start_table(a={"at": "G2", "space": 2})
        play_actions(fight, "a flee")
        assert get_creature_view(fight, "a")["status"] == "fled"

    def test_it_takes_a_move_that_the_creature_could_make(self):
        assert_refused(start_table(a={"conditions": ["grappled"]}), "a flee", "cannot move")
        fight = start_table()
        play_actions(fight, "a move A2", "a move A3")
        assert_refused(fight, "a flee", "no move")

    @pytest.mark.parametrize("game", ["saga", "crusade"])
    @pytest.mark.parametrize(("at", "attacks"), [("B5", True), ("E5", False)])
    def test_it_provokes_as_a_step_away_does(self, game, at, attacks):
        armed = {"at": at, "weapons": [{"id": "club", "kind": "melee", "damage": "1d4"}]}
        fight = fracas.start(build_duel(game, a={"at": "A5"}, b=armed), seed=1)
        summary = fight.act("a flee").summary
        assert bool(summary.outcomes) == attacks
        assert get_creature_view(fight, "a")["status"] == "fled"

    @pytest.mark.parametrize("tactics", ["basic", "smart"])
    @pytest.mark.parametrize("game", GAMES)
    def test_tactics_run_at_the_share(self, game, tactics):
        a = {"flees": "25%", "now": {"hp": 10}, "tactics": tactics}
        fight = fracas.start(build_duel(game, a=a, b={"at": "I1"}), seed=1)
        for _ in range(3):
            if not fight.decided:
                fight.auto()
                play_actions(
                    fight,
                    *(["b end"] if format_turn(fight)[0] == "b" and not fight.decided else []),
                )
        assert get_creature_view(fight, "a")["status"] == "fled"

    def test_they_stay_one_hit_point_above_it(self):
        assert start_table(a={"flees": "25%", "now": {"hp": 6}}).suggest().split()[1] == "attack"
        assert start_table(a={"flees": "25%", "now": {"hp": 5}}).suggest() == "a flee"

    def test_they_open_a_door_and_fight_on_if_there_is_none(self):
        sheets = {"a": {"at": "F3", "flees": "100%"}, "b": {"at": "E3"}, "c": None}
        fight = start_table(ROOM, **sheets)
        assert fight.suggest() == "a door g3"
        assert start_table(ROOM.replace("+", "#"), **sheets).suggest().split()[1] == "attack"

    @pytest.mark.parametrize("written", ["25%", "25 %", 25, 0.25, "0,25", "1/4"])
    def test_a_share_as_people_write_it(self, written):
        assert fracas.load(build_duel("saga", a={"flees": written})).sheets[0].flees == 0.25

    @pytest.mark.parametrize(("written", "fault"), [(1, "ambiguous"), ("101%", "0% to 100%")])
    def test_a_share_that_cannot_be_meant(self, written, fault):
        with pytest.raises(fracas.FileError, match=fault):
            fracas.load(build_duel("saga", a={"flees": written}))


@pytest.mark.rule("board.surrender")
class TestSurrender:
    def test_it_keeps_its_square_and_loses_its_turns(self):
        fight = start_table()
        assert "A surrenders" in list_texts(play_actions(fight, "a surrender"))
        assert_refused(fight, "b move A1", "A is at A1")
        assert pass_turns(fight, 3) == "b1 c1 b2"
        play_actions(fight, "c surrender")
        assert fight.state()["winner"] == "blue"

    def test_a_grappler_may_and_lets_go(self):
        fight = fracas.start(build_duel("crusade"), seed=1)
        fight.act("a grapple b", dice=[1], react="never")
        assert "grappled" in get_creature_view(fight, "b")["conditions"]
        play_actions(fight, "a end", "b surrender")
        assert get_creature_view(fight, "a")["conditions"] == []

    def test_tactics_give_up_at_the_share_sooner_than_run(self):
        sheet = {"flees": "50%", "surrenders": "10%"}
        assert start_table(a=sheet | {"now": {"hp": 3}}).suggest() == "a flee"
        assert start_table(a=sheet | {"now": {"hp": 2}}).suggest() == "a surrender"

    def test_odds_are_those_of_a_fight_to_that_many_hit_points(self):
        def compute_odds(**sheet):
            sword = {"weapons": [{"id": "sword", "damage": 1}], "hp": 2}
            fight = start_table(a=sword, b=sword | sheet, c=None)
            return fracas.fight_odds(fight, tactics="basic")

        assert compute_odds(hp=4, surrenders="50%").wins == pytest.approx(compute_odds().wins)


@pytest.mark.rule("board.surprise")
class TestSurprise:
    @pytest.mark.parametrize(
        ("named", "order"),
        [("red", "b1 a2 b2"), (["a", "b"], "c1 a2 b2"), (["red", "blue"], "a2 b2 c2")],
    )
    def test_the_surprised_have_no_turn_in_round_one(self, named, order):
        fight = start_table(top={"surprised": named})
        assert pass_turns(fight, 3) == order

    @pytest.mark.parametrize(
        ("game", "exposed"),
        [("saga", ["flat-footed"]), ("dodge-parry", ["off-guard"]), ("startroid", [])],
    )
    def test_they_are_exposed_until_their_first_turn(self, game, exposed):
        fight = fracas.start(build_duel(game, top={"surprised": "blue"}), seed=1)
        assert pass_turns(fight, 1) == "a1"
        assert get_creature_view(fight, "b")["conditions"] == [*exposed, "surprised"]
        assert pass_turns(fight, 1) == "a2"
        assert (format_turn(fight), get_creature_view(fight, "b")["conditions"]) == ("b2", [])

    def test_crusade_uses_its_own_rule(self):
        def get_start_state(**top):
            data = build_duel("crusade", top=top, a={} if top else {"conditions": ["surprised"]})
            return fracas.start(data, seed=1).state()

        assert get_start_state(surprised="red") == get_start_state()

    def test_an_export_keeps_it_only_in_round_one(self):
        fight = start_table(top={"surprised": "red"})
        assert format_turn(start_from_export(fight)) == "b1"
        pass_turns(fight, 1)
        assert pass_turns(start_from_export(fight), 3) == "a1 b1 c1"

    def test_a_name_that_means_nobody_is_a_fault(self):
        with pytest.raises(fracas.FileError, match="no side or creature 'blu'; did you mean"):
            start_table(top={"surprised": "blu"})


@pytest.mark.rule("board.delay")
class TestDelay:
    @pytest.mark.parametrize(
        ("action", "order"), [("a delay b", "b1 a1 c1 b2 a2"), ("a delay", "b1 c1 a1 b2 c2")]
    )
    def test_it_keeps_its_new_place(self, action, order):
        fight = start_table()
        play_actions(fight, action)
        assert fight.state()["delayed"] == ["a"]
        assert pass_turns(fight, 5) == order

    def test_only_before_acting_and_behind_one_who_is_still_to_act(self):
        fight = start_table()
        play_actions(fight, "a end")
        assert_refused(fight, "b delay a", "no turn still to come")
        play_actions(fight, "b move C1")
        assert_refused(fight, "b delay", "already acted")

    def test_the_turn_starts_once(self):
        bleeding = {"id": "bleeding", "triggers": [{"on": "turn-start", "effects": {"damage": 1}}]}
        fight = start_table(
            top={"define": {"conditions": [bleeding]}}, a={"conditions": "bleeding"}
        )
        play_actions(fight, "a delay b", "b end")
        assert (format_turn(fight), get_creature_view(fight, "a")["hp"]) == ("a1", 19)
        play_actions(fight, "a attack b", "a end", "c end", "b end")
        assert (format_turn(fight), get_creature_view(fight, "a")["hp"]) == ("a2", 18)

    def test_one_that_falls_meanwhile_has_a_whole_turn_when_it_rises(self):
        fight = start_table()
        play_actions(fight, "a delay b", "gm damage a 99", "b end", "gm heal a 5", "c end", "b end")
        assert (format_turn(fight), fight.state()["delayed"]) == ("a2", [])

    def test_these_are_among_the_choices(self):
        listed = {
            choice["action"] for choice in fracas.choices(start_table(), "a").to_data()["choices"]
        }
        assert {"a flee", "a surrender", "a delay", "a delay b", "a delay c"} <= listed


@pytest.mark.rule("board.surprise", "board.flees", "board.group")
def test_exact_odds_of_an_unfolding_fight_agree_with_simulation():
    sword = {"weapons": [{"id": "sword", "damage": 1}], "hp": 2, "initiative": None}
    pack = sword | {"initiative_group": "pack", "flees": "50%"}
    sheets = {"a": pack, "b": sword | {"hp": 3}, "c": pack | {"at": "C1", "arrives": 3}}
    source = start_table("...", top={"surprised": "red"}, **sheets).encounter.source
    exact = fracas.fight_odds(source, tactics="basic")
    low, high = fracas.simulate(source, 1000, tactics="basic").intervals["blue"]
    assert exact.exact
    assert low < exact.wins["blue"] < high


@pytest.mark.rule("board.group")
class TestGroups:
    def test_one_roll_serves_the_group_and_nobody_comes_between(self):
        member = {"initiative": None, "initiative_group": "pack"}
        combatants = {"a": member, "b": {"initiative": 7}, "c": member}
        fight = fracas.start(start_table(**combatants).encounter, seed=1, dice=[7])
        assert fight.state()["order"] == ["a", "c", "b"]
        assert [get_creature_view(fight, name)["initiative"] for name in "abc"] == [7, 7, 7]
        play_actions(fight, "gm add d like=a at=D4")
        assert get_creature_view(fight, "d")["initiative"] == 7

    def test_a_given_initiative_serves_too(self):
        fight = start_table(
            a={"initiative": None, "initiative_group": "x"}, c={"initiative_group": "x"}
        )
        assert pass_turns(fight, 3) == "b1 a1 c1"
