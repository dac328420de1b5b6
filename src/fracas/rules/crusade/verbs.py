"""What crusade's verbs share: their cost, the GM's ruling, and the choice of a weapon."""

from collections.abc import Iterable
from functools import lru_cache

from fracas import engine, kit
from fracas.board import compute_gap
from fracas.engine import Cost, Param
from fracas.rules.crusade import gear, legality
from fracas.rules.crusade.circumstances import ADDABLE, WAIVABLE
from fracas.rules.crusade.options import CrusadeOptions
from fracas.rules.crusade.state import ATTACK, FULL, HALF, NO_RULING, CrusadeCreature, Ruling, Scene


def _list_weapon_ids(scene: Scene, creature: CrusadeCreature) -> list[str]:
    return [weapon.id for weapon in gear.list_weapons(scene, creature)]


RULING = (
    engine.BONUS,
    Param("add", "Circumstances that the GM adds to this roll.", "list", ADDABLE, ruling=True),
    Param("waive", "Circumstances that the GM waives on this roll.", "list", WAIVABLE, ruling=True),
)
EVASION = Param("evasion", "A situational modifier to evading it.", "number", ruling=True)
ATTACK_RULING = (*RULING, EVASION)
_RULING_NAMES = frozenset(param.name for param in ATTACK_RULING)
WEAPON = Param("weapon", "Which weapon.", choices=_list_weapon_ids)
WEAPON_OR_UNARMED = Param(
    "weapon",
    "Which weapon. One that is stowed is readied first.",
    choices=lambda scene, creature: [*_list_weapon_ids(scene, creature), "unarmed"],
)
HANDS = ("primary", "secondary")


@lru_cache(maxsize=1024)
def build_cost(action: str, name: str, shots: int = 0) -> Cost:
    """Return the cost of a half, full or free `action`, recorded in `done` as `name`."""
    return engine.FREE if action == "free" else Cost((action,), shots, counts_as=(name,))


class CrusadeVerb(kit.PlainVerb[CrusadeCreature, CrusadeOptions]):
    takes = HALF
    #: What the turn's record calls it, where that is not the verb's name.
    counts_as = ""

    def cost(self) -> Cost:
        return build_cost(self.takes, self.counts_as or self.name)

    def read_ruling(self) -> Ruling:
        if _RULING_NAMES.isdisjoint(dict((action := self.action).params)):
            return NO_RULING
        add, waive = ((action.get(key) or "").replace(",", " ").split() for key in ("add", "waive"))
        bonus, evasion = map(action.get_number, ("bonus", "evasion"))
        return Ruling(bonus, tuple(add), tuple(waive), evasion)

    def impose_round_condition(self, condition: str, source: str | None = None) -> None:
        """Impose `condition` on the actor until the start of its next turn."""
        until = engine.next_turn_of(self.scene, self.actor, "start")
        engine.impose(self.scene, self.actor, engine.Effect(condition, until, source), self.rule)


class ArcVerb(CrusadeVerb):
    """A full attack action that faces a creature or a square."""

    targets, takes, counts_as = engine.ANYTHING, FULL, ATTACK
    aim: engine.Aim = "area"

    def list_aims(self) -> Iterable[tuple[engine.Target, ...]] | None:
        """Aim at the nearest enemy, preferring one in line of effect."""
        scene, at, space = self.scene, self.at, self.actor.space
        enemies = sorted(scene.enemies(self.actor), key=lambda enemy: compute_gap(at, enemy.at))
        in_line = [c for c in enemies if scene.board.view(at, c.at, space, c.space).effect]
        return [((in_line or enemies)[0].at,)] if enemies else None

    def aim_objections(self) -> engine.Objections:
        legality.require_direction(self.actor, self.at, self.action.get_square())
        return ()
