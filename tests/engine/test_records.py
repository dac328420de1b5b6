"""The faster ways to copy a named tuple give what the standard ones do."""

from typing import NamedTuple

from fracas.engine import Attack, optimize_replace


@optimize_replace
class Point(NamedTuple):
    x: int
    y: int = 0
    label: str = ""


def test_replace_changes_only_the_named_fields_of_a_copy():
    point = Point(1, 2)
    moved = point._replace(label="a", x=3)
    assert (type(moved), moved, point) == (Point, (3, 2, "a"), (1, 2, ""))


def test_attacks_with_equal_facts_are_equal_in_whichever_order_they_were_added():
    attack = Attack("a", "b", ("melee",), "sword")
    first = attack.knowing(hits=2, total=17).knowing(mode="swift", total=None)
    second = attack.knowing(mode="swift", location=None).knowing(hits=2)
    assert len({first, second}) == 1
    assert first == Attack("a", "b", ("melee",), "sword", facts=frozendict(hits=2, mode="swift"))
