"""`fracas choices` as a GM reads it."""

from pathlib import Path

import pytest

from fracas import choices

DUEL = """
ruleset: saga
combatants:
  - {id: mira, side: crew, at: A1, hp: 30, bab: 4, feats: [power-attack],
     weapons: [{id: sword, kind: melee, damage: 1d8}]}
  - {id: ogre, side: pirates, at: B1, hp: 30}
  - {id: spy, side: pirates, at: A2, hp: 30, hidden: true}
"""


@pytest.fixture(autouse=True)
def duel(fracas):
    Path("duel.yaml").write_text(DUEL)


def test_an_opt_in_takes_one_row_however_many_attacks_it_suits(fracas):
    status, out, _ = fracas("choices", "duel.yaml", "mira")
    assert status == 0
    assert out.count("with=") == 1
    assert "Power attack, up to 4  with=power-attack(4)" in out


def test_a_choice_with_an_opt_in_shows_no_numbers_that_the_opt_in_would_change(fracas):
    labels = {choice.action: choice.label for choice in choices("duel.yaml", "mira")}
    assert labels["mira attack ogre"] == "Sword +4, 1d8"
    assert labels["mira attack ogre with=power-attack(4)"] == "Sword, with power attack (4)"


def test_a_side_is_offered_nobody_who_is_hidden_from_it(fracas):
    assert "spy" in fracas("choices", "duel.yaml", "mira")[1]
    assert "spy" not in fracas("choices", "duel.yaml", "mira", "--side", "crew")[1]
