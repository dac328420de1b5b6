"""The verbs of a grapple: starting one, the options in one, and assisting."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from fracas import engine, kit
from fracas.board import Square, compute_direction, parse_square
from fracas.engine import Action, Objection, Objections, Param, Purpose, Targets
from fracas.errors import IllegalAction
from fracas.rules.crusade import gear, grapple_options, item_actions, legality, melee, modes
from fracas.rules.crusade.attacks import CrusadeAttackVerb
from fracas.rules.crusade.grapple_options import CONTROL, TARGET, Hold, resolve_escape
from fracas.rules.crusade.moves import Charge
from fracas.rules.crusade.sheet import format_item_names
from fracas.rules.crusade.state import ATTACK, FULL, CrusadeCreature, Scene
from fracas.rules.crusade.verbs import ATTACK_RULING, CrusadeVerb

CONTROLS = ("damage", "throw", "push", "ready", "stand", "use", "hold")
ESCAPES = {"break": "Break free", "slip": "Slip free", "control": "Take control"}


def _list_start_modes(scene: Scene, creature: CrusadeCreature) -> tuple[str, ...]:
    return () if creature.in_grapple else ("standard", "charge")


def _list_follow_up_options(scene: Scene, creature: CrusadeCreature) -> Iterable[str]:
    return CONTROLS if "grappled" in creature.conditions else ()


def _list_items(scene: Scene, creature: CrusadeCreature) -> list[str]:
    """Return the items that Ready and Use may name: its own and its opponent's."""
    if not (opponent := melee.find_grapple_partner(scene, creature)):
        return []
    full_names = [f"{opponent.id}.{name}" for name in opponent.item_names if "." not in name]
    return list(dict.fromkeys(creature.item_names + opponent.item_names + full_names))


def _list_partner_items(scene: Scene, creature: CrusadeCreature) -> list[str]:
    """Return the opponent's items, as `owner.item` where `creature` has the same name."""
    if not (opponent := melee.find_grapple_partner(scene, creature)):
        return []
    own_names = creature.item_names
    return [f"{opponent.id}.{name}" if name in own_names else name for name in opponent.item_names]


class Grapple(CrusadeVerb):
    """Start a grapple, or take an option in one.

    Each use is one of the subclasses, according to the actor's part in a grapple.
    """

    name, kind, any_time, counts_as = "grapple", "attack", True, ATTACK
    rule = "cr.grapple-start"
    targets = Targets(0, 1, creatures=True)
    params: ClassVar[tuple[Param, ...]] = (
        Param("option", "What to do in the grapple.", choices=(*CONTROLS, *ESCAPES, "release")),
        Param("mode", "How to start one.", choices=_list_start_modes),
        Param("then", "The option to follow taking control.", choices=_list_follow_up_options),
        Param("item", "What to ready or use.", choices=_list_items),
        Param("weapon", "The same as item.", choices=_list_items),
        Param("alone", "Stand without bringing the opponent up.", "flag"),
        Param("toward", "A square in the direction of a push, or for an item's area.", "text"),
        *ATTACK_RULING,
    )

    def __new__(cls, scene: Scene, action: Action, at: Square | None = None) -> Any:
        actor = scene.creatures[action.actor.id]
        if action.get("option") == "release":
            return object.__new__(Release)
        if not actor.in_grapple:
            is_charge = action.get("mode") == "charge"
            return object.__new__(ChargingGrapple if is_charge else StartGrapple)
        is_controller = "grappling" in actor.conditions and melee.find_grapple_partner(scene, actor)
        return object.__new__(Control if is_controller else CrusadeEscape)

    @classmethod
    def forms(cls, scene: Scene, actor: CrusadeCreature) -> Iterable[Action]:
        if not actor.in_grapple:
            yield from (cls.form(actor), cls.form(actor, mode="charge"))
        # `read` rejects the options that do not fit the actor's role in the grapple.
        for option in (*CONTROLS, *ESCAPES, "release"):
            items: list[Any] = actor.item_names if option in ("ready", "use") else [None]
            if option == "ready":
                items += _list_partner_items(scene, actor)
            yield from (cls.form(actor, option=option, item=item) for item in dict.fromkeys(items))

    @classmethod
    def iter_variants(
        cls, scene: Scene, actor: CrusadeCreature, forms: Sequence[Grapple]
    ) -> Iterable[kit.Variant]:
        for action in (form.action for form in forms):
            if action.get("option") == "stand":
                yield kit.vary_params(action, "leaving the opponent down", alone=True)
            elif action.get("option") == "control":
                for option in CONTROLS:
                    if option not in ("ready", "use"):
                        yield kit.vary_params(action, f"then {option}", then=option)
                        continue
                    for item in dict.fromkeys(actor.item_names):
                        note = f"then {option} the {format_item_names(item)}"
                        yield kit.vary_params(action, note, then=option, item=item)

    def objections(self) -> Objections:
        if self.scene.table.turn != self.actor.id:
            yield Objection("cr.turn", f"it is not {self.actor}'s turn")
        yield from super().objections()


class Release(Grapple):
    """cr.grapple-start: the controller may end it at any time, as a free action."""

    takes, title, does = "free", "Let go", "ends the grapple"

    def read(self) -> None:
        if "grappling" not in self.actor.conditions:
            raise IllegalAction(self.rule, f"{self.actor} controls no grapple")

    def objections(self) -> Objections:
        return ()

    def effect(self) -> None:
        melee.end_grapple(self.scene, self.actor, self.rule)


class StartGrapple(Grapple, CrusadeAttackVerb):
    """cr.grapple-start: a standard attack or a charge, with the usual unarmed WS test."""

    title = "Grapple"

    def read(self) -> None:
        if self.action.get("option"):
            raise IllegalAction(self.rule, f"{self.actor} is in no grapple: name a target")
        mode = self.action.get("mode") or "standard"
        self.declare_strike("unarmed", mode, on_hit=_apply_grapple_hit)

    def aim_objections(self) -> Objections:
        if not self.action.targets:
            raise IllegalAction(self.rule, f"{self.actor} is in no grapple: name a target")
        if (target := self.target()).in_grapple:
            reason = f"a grapple has two members, and {target} is in one"
            yield Objection("cr.grapple-state", reason)
        yield from super().aim_objections()


class ChargingGrapple(StartGrapple, Charge):
    title = "Charge and grapple"


def _apply_grapple_hit(scene: Scene, strike: modes.CrusadeStrike, target: CrusadeCreature) -> None:
    if target.up:
        melee.start_grapple(scene, strike.attacker, target, "cr.grapple-start")


class InGrapple(Grapple):
    """An option of either member."""

    #: The controller's option, which may also follow taking control.
    hold: Hold | None = None
    #: The action of the item that the option uses, if it has one.
    use: item_actions.ItemUse | None = None

    def read(self) -> None:
        self.opponent = melee.find_grapple_partner(self.scene, self.actor)
        if "use" not in (self.action.get("option"), self.action.get("then")):
            self.require_partner_as_target()

    def require_partner_as_target(self) -> None:
        if self.action.targets and self.action.creature() is not self.opponent:
            raise IllegalAction("cr.grapple-state", f"{self.actor} is in a grapple with another")

    def read_hold(self, option: str, opponent: CrusadeCreature) -> Hold:
        """Return `option` with its item and push direction resolved."""
        scene, actor, action = self.scene, self.actor, self.action
        item, heading = action.get("item") or action.get("weapon"), None
        if option == "ready":
            if not (item := item or gear.find_stowed_item(scene, actor)):
                raise IllegalAction(CONTROL, f"{actor} has nothing more to ready")
            owner = actor if item in actor.item_names else opponent
            name = item if owner is actor else item.removeprefix(f"{opponent.id}.")
            if not gear.is_carrying(scene, owner, name):
                raise IllegalAction(CONTROL, f"{owner} no longer has the {name}")
        elif option == "use":
            item = item or actor.primary or actor.secondary
            if not item or not actor.is_holding(item):
                raise IllegalAction(CONTROL, f"{actor} has not readied {item or 'anything'}")
            if item_action := item_actions.build_action(scene, actor, item):
                self.use = self.build_item_use(item_action, opponent)
                return Hold(option, item, item_action=self.use.action)
            self.require_partner_as_target()
        else:
            item = None
        if toward := action.get("toward"):
            if option != "push":
                raise IllegalAction(CONTROL, "only a push takes toward=")
            if (square := parse_square(toward)) == opponent.at:
                raise IllegalAction(CONTROL, f"{opponent}'s own square gives no direction")
            heading = compute_direction(opponent.at, square)
        return Hold(option, item, bool(action.get("alone")), heading)

    def build_item_use(
        self, item_action: Action, opponent: CrusadeCreature
    ) -> item_actions.ItemUse:
        """Return the ItemUse of `item_action`. An aim at others defaults to `opponent`."""
        scene, action = self.scene, self.action
        targets, aim = action.targets, item_actions.build_item_use(scene, item_action).aim
        if toward := action.get("toward"):
            targets += (parse_square(toward),)
        elif not targets and aim not in ("nothing", "ally"):
            targets = (opponent,)
        if action.get("option") == "use":
            ruling_names = [param.name for param in ATTACK_RULING]
            params = tuple([pair for pair in action.params if pair[0] in ruling_names])
            item_action = item_action._replace(params=params)
        return item_actions.build_item_use(scene, item_action, *targets, at=self.at)

    def objections(self) -> Objections:
        yield from super().objections()
        scene, actor, opponent = self.scene, self.actor, self.opponent
        if not (self.hold and opponent):
            return
        option, item = self.hold.option, self.hold.item
        if option == "stand" and not grapple_options.are_both_prone(actor, opponent):
            yield Objection(CONTROL, "standing in a grapple is for when both are down")
        elif option == "ready" and item:
            if item not in actor.item_names:
                reason = "taking the opponent's item needs the GM's leave: force it"
                yield Objection(CONTROL, reason)
            yield gear.find_hands_objection(scene, actor, item, None)
        elif self.use:
            # The Grapple action is what allows a grappler this use.
            reasons = filter(None, self.use.objections())
            yield from (reason for reason in reasons if reason.rule != "cr.grapple-state")
            yield from self.use.aim_objections()
        elif weapon := gear.find_weapon(scene, actor, item):
            strike = modes.CrusadeStrike(actor, weapon)
            yield engine.first_objection(legality.list_weapon_objections(scene, strike, self.at))
            yield legality.find_target_objection(scene, strike, self.at, opponent)
        elif item:
            yield self.find_cost_objection(gear.add_use_cost(scene, engine.Cost(), item))


class Control(InGrapple):
    """cr.grapple-control: a full action, and then one option."""

    takes = FULL
    hold: Hold
    opponent: CrusadeCreature

    def read(self) -> None:
        super().read()
        if (option := self.action.get("option") or "damage") in ESCAPES:
            raise IllegalAction(CONTROL, f"{self.actor} controls the grapple, and may release it")
        self.hold = self.read_hold(option, self.opponent)
        verb = {"throw": "throw down", "hold": "hold on"}.get(option, option)
        item = f" the {format_item_names(self.hold.item)}" if self.hold.item else ""
        if option == "ready" and self.hold.item not in self.actor.item_names:
            verb = "take"
        self.title = f"Grapple: {verb}{item}"

    def effect(self) -> None:
        self.actor.done += ("grapple",)
        hold = self.hold._replace(ruling=self.read_ruling())
        self.scene.then(grapple_options.resolve_control, self.actor, self.opponent, hold)


class CrusadeEscape(InGrapple):
    """cr.grapple-target: a half action to break or slip free, or to take control."""

    rule = TARGET

    def read(self) -> None:
        super().read()
        self.option = self.action.get("option") or "break"
        if self.option in CONTROLS:
            raise IllegalAction(TARGET, f"{self.actor} is held: break, slip or control")
        self.title = ESCAPES[self.option]
        self.does = f"tries to {self.title.lower()}"
        if self.option == "control":
            if self.opponent is None:
                raise IllegalAction(TARGET, f"nobody holds {self.actor}")
            if follow_up := self.action.get("then"):
                self.hold = self.read_hold(follow_up, self.opponent)

    def purpose(self) -> Purpose:
        if self.option == "control":
            return Purpose("to take control", gains="grappling")
        return Purpose("to get free", loses="grappled")

    def effect(self) -> None:
        escape = Hold(self.option, ruling=self.read_ruling())
        self.scene.then(resolve_escape, self.actor, self.opponent, escape, self.hold)


class Assist(CrusadeVerb):
    """Assist a grappler's Strength tests until your next turn."""

    name, rule, targets, aim = "assist", "cr.grapple-state", Targets(0, 1, creatures=True), "ally"

    def read(self) -> None:
        self.takes = self.scene.options.assist_action

    def list_grapplers(self) -> list[CrusadeCreature]:
        """Return the allies that are in a grapple, the nearest first."""
        allies = (c for c in self.scene.allies(self.actor) if c.in_grapple)
        measure = self.scene.board.compute_squared_distance
        return sorted(allies, key=lambda ally: measure(self.at, ally.at))

    def list_aims(self) -> Iterable[tuple[engine.Target, ...]]:
        return [(grappler,) for grappler in self.list_grapplers()]

    def get_grappler(self) -> CrusadeCreature:
        allies = [self.action.creature()] if self.action.targets else self.list_grapplers()
        if not allies or not allies[0].in_grapple:
            raise IllegalAction(self.rule, "only somebody in a grapple can be assisted")
        grappler: CrusadeCreature = allies[0]
        return grappler

    def aim_objections(self) -> Objections:
        scene, actor, grappler = self.scene, self.actor, self.get_grappler()
        if not melee.is_adjacent_to_grapple(scene, actor, grappler, self.at):
            yield Objection(self.rule, f"{actor} is not beside the grapple")
        assistants = [ally for ally in melee.list_assistants(scene, grappler) if ally is not actor]
        if len(assistants) >= scene.options.most_assistants:
            yield Objection(self.rule, f"no more can assist {grappler}")

    def announce(self, log: engine.Log) -> None:
        log.heading(self.rule, f"{self.actor} assists {self.get_grappler()}")

    def effect(self) -> None:
        engine.lift(self.scene, self.actor, "assisting", self.rule)
        self.impose_round_condition("assisting", self.get_grappler().id)
