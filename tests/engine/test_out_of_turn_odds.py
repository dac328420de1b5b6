"""An action that needs no turn is evaluated without ending its actor's timed conditions."""

from types import SimpleNamespace

import pytest
from rules.crusade.helpers import start_shootout, take_action

import fracas
from fracas.engine.actions.command_parser import parse_action
from fracas.testing.odds_checks import _sample_outcomes


@pytest.mark.rule("cr.sizes")
@pytest.mark.parametrize(
    ("command", "is_running"), [("a test medicae", True), ("a overwatch T3", False)]
)
def test_odds_and_sampling_end_a_run_only_for_an_action_that_needs_a_turn(command, is_running):
    fight = start_shootout()
    take_action(fight, "a run A1"), take_action(fight, "a end")
    odds = fracas.odds(fight, command).targets["a"]
    counts = _sample_outcomes(SimpleNamespace(fight=fight), parse_action(fight.scene, command), 1)
    assert odds.conditions.get("running", 0) == counts["a", "is running", 1] == is_running
