"""An event's text is parsed into segments once, and rendered for each side."""

import json

import pytest

import fracas
from fracas.engine import Event, Modifier
from fracas.engine.events.log import Log

#: The party sees A1 and B1 only. R2 is a creature's name, and also a square that it does not see.
ENCOUNTER = {
    "ruleset": "dodge-parry",
    "map": {"rows": ["..#" + "." * 17, "###" + "." * 17]},
    "combatants": [
        {"name": "R2", "side": "party", "at": "A1", "hp": 5, "initiative": 2},
        {"name": "Orc", "side": "horde", "at": "H1", "hp": 5, "initiative": 1},
    ],
}


@pytest.fixture(scope="module")
def scene():
    fight = fracas.start(ENCOUNTER, seed=1)
    fight.act("gm fog on")
    return fight.scene


def log_note(scene, template):
    """Log `template` as a plugin would, and return the event as a fight file restores it."""
    log, text = Log(scene), template.format(droid=scene.creatures["r2"])
    log.add(Event("note", "dp.turn", text, outcome=text, modifiers=(Modifier(1, text, "dp.turn"),)))
    return Event.from_data(json.loads(json.dumps(log.events[0].to_data())))


def test_text_is_split_into_text_creatures_and_squares(scene):
    assert log_note(scene, "{droid} aims at B1.").list_segments() == [
        ("creature", "R2", "r2"),
        ("text", " aims at ", ""),
        ("square", "B1", "B1"),
        ("text", ".", ""),
    ]


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("{droid} aims at R2", "R2 aims at an unseen square"),
        ("{droid}: B1 → H2", "R2: B1 → an unseen square"),
        ("{droid} burns H2, B1, J2, A1, then stops", "R2 burns B1, A1, then stops"),
        ("{droid} burns H2, J2, K2", "R2 burns an unseen square"),
        ("H2, {droid}, J2", "an unseen square, R2, an unseen square"),
        ("{droid} fires an E-H2 and an H2X", "R2 fires an E-H2 and an H2X"),
    ],
)
def test_a_side_reads_only_the_squares_that_it_sees(scene, template, expected):
    event = log_note(scene, template).redact_for("party")
    assert (event.text, event.outcome, event.modifiers[0].label) == (expected,) * 3
    assert event.spans == ()


def test_an_event_stored_without_square_spans_keeps_its_secrets():
    stored = Event("note", "dp.turn", "At H2, B1 Orc leaves J2").to_data() | {
        "fogged": [["H2", []], ["B1", ["party"]], ["J2", []]],
        "hidden": [["orc", ["horde"]]],
        "spans": [["orc", "text", 10, 13]],
    }
    expected = "At B1 somebody leaves an unseen square"
    assert Event.from_data(stored).redact_for("party").text == expected
