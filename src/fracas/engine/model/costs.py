"""What an action spends, and why it may not be taken."""

from typing import Any, NamedTuple

from fracas.engine.model.records import optimize_replace


class Objection(NamedTuple):
    """A rule that forbids something, and why. The GM can overrule it with `force`."""

    rule: str
    reason: str


@optimize_replace
class Cost(NamedTuple):
    """What an action spends. `str` gives it in words: 'full action, 3 shots'."""

    #: The turn's actions, in the game's own words and in the order spent. Empty if it is free.
    actions: tuple[str, ...] = ()
    #: The ammunition that it needs. The rules spend each shot as it is fired.
    shots: int = 0
    #: The name of something of which it takes one use, and how many uses a fight allows.
    use: str = ""
    uses: int | None = None
    #: A name for each of `actions`, in a game where a turn may not repeat itself.
    counts_as: tuple[str, ...] = ()

    def __str__(self) -> str:
        kinds = " + ".join(self.actions) or "free"
        # A game with one kind of action may call it just that.
        noun = "" if kinds.endswith("action") else " actions" if self.actions[1:] else " action"
        parts = [kinds + noun]
        if self.shots:
            parts.append(f"{self.shots} shot{'s' if self.shots > 1 else ''}")
        if self.uses is not None:
            parts.append("1 use")
        return ", ".join(parts)

    def to_data(self) -> dict[str, Any]:
        return {"actions": [*self.actions], "shots": self.shots, "uses": int(self.uses is not None)}


FREE = Cost()


class Supply(NamedTuple):
    """A limited resource, and how many more uses of one action it pays for in this fight."""

    name: str
    #: Infinite if the uses are restored each round.
    use_count: float


class Distance(NamedTuple):
    """How far one cost takes a move, in half squares. The label tells a verb's distances apart."""

    stride: int
    cost: Cost
    label: str = ""
