"""The verbs that change only a creature's posture: aim, stand, prone, hide and expose."""

from collections.abc import Iterable, Sequence

from fracas import engine, kit
from fracas.engine import Action, Objection, Objections, Param, Targets
from fracas.errors import IllegalAction
from fracas.rules.crusade import cover, melee, rolls
from fracas.rules.crusade.locations import LIMBS, LOCATIONS, format_locations, sort_locations
from fracas.rules.crusade.options import CrusadeOptions
from fracas.rules.crusade.state import FULL, HALF, CrusadeCreature, Ruling, Scene
from fracas.rules.crusade.verbs import RULING, CrusadeVerb

GROUPS = {**LIMBS, "all": LOCATIONS, "none": ()}


class CrusadeTakeAim(CrusadeVerb):
    """Aim for a half action, or a full one."""

    name, rule, targets = "aim", "cr.modes", Targets(0, 1, words=(HALF, FULL))
    params = (Param("action", "How long to aim.", choices=(HALF, FULL)),)

    @classmethod
    def forms(cls, scene: Scene, actor: CrusadeCreature) -> Iterable[Action]:
        return cls.form(actor), cls.form(actor, FULL)

    def read(self) -> None:
        options = self.scene.options
        self.takes = self.action.get("action") or self.action.get_word() or HALF
        self.title = "Full aim" if self.takes == FULL else "Aim"
        self.bonus = options.full_aim if self.takes == FULL else options.half_aim
        self.does = f"aims for a {self.takes} action: +{max(self.actor.aim, self.bonus)}"

    def label(self) -> str:
        return f"{self.form_name()} {kit.signed(self.bonus)}"

    def effect(self) -> None:
        self.actor.aim = max(self.actor.aim, self.bonus)


class CrusadeStand(CrusadeVerb, kit.StandVerb[CrusadeCreature, CrusadeOptions]):
    """Stand up."""

    rule = "cr.prone"


class DropProne(CrusadeVerb):
    """Drop prone."""

    name, rule, any_time = "prone", "cr.prone", True
    takes, title, does = "free", "Drop prone", "drops prone"

    def read(self) -> None:
        if "prone" in self.actor.conditions:
            raise IllegalAction(self.rule, f"{self.actor} is prone already")

    def effect(self) -> None:
        engine.impose(self.scene, self.actor, "prone", self.rule)


class Hide(CrusadeVerb):
    """Test Concealment."""

    name, rule, params, does = "hide", "cr.test", RULING, "tries to hide"

    def objections(self) -> Objections:
        if melee.list_opponents(self.scene, self.actor, self.at):
            yield Objection("cr.engaged", f"{self.actor} cannot hide while engaged in melee")

    def effect(self) -> None:
        self.scene.then(_roll_concealment, self.actor, self.read_ruling())


def _roll_concealment(scene: Scene, creature: CrusadeCreature, ruling: Ruling) -> None:
    test = rolls.build_test(scene, creature, "concealment", ruling=ruling)
    if rolls.roll_test(scene, test, "cr.test", "hide"):
        engine.impose(scene, creature, "hiding", "cr.unaware")
    else:
        engine.lift(scene, creature, "hiding", "cr.unaware")


class Expose(CrusadeVerb):
    """Choose what shows from behind cover."""

    name, rule, any_time, takes = "expose", "cr.cover", True, "free"
    targets = Targets(1, 10, words=(*LOCATIONS, *GROUPS))

    @classmethod
    def forms(cls, scene: Scene, actor: CrusadeCreature) -> Iterable[Action]:
        firing_words = cover.list_firing_exposure(scene.options) or ("none",)
        return [cls.form(actor, *words) for words in dict.fromkeys([("none",), firing_words])]

    @classmethod
    def iter_variants(
        cls, scene: Scene, actor: CrusadeCreature, forms: Sequence[Expose]
    ) -> Iterable[kit.Variant]:
        form_words = [form.action.targets for form in forms]
        words = [word for word in (*LOCATIONS, *GROUPS) if (word,) not in form_words]
        return (kit.Variant(cls.form(actor, word), "from behind cover") for word in words)

    def read(self) -> None:
        groups = [GROUPS.get(word, (word,)) for word in map(str, self.action.targets)]
        self.locations = sort_locations({*group for group in groups})
        self.does = f"exposes {format_locations(self.locations)}"

    def label(self) -> str:
        return f"Expose {format_locations(self.locations)}"

    def effect(self) -> None:
        self.actor.exposed = self.locations
