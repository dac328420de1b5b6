"""The verbs that handle weapons and items: ready, drop and reload."""

from collections.abc import Iterable, Sequence

from fracas import engine, kit
from fracas.board import Square
from fracas.engine import Action, Objection, Objections, Param
from fracas.errors import IllegalAction
from fracas.rules.crusade import gear, item_actions
from fracas.rules.crusade.sheet import format_item_names
from fracas.rules.crusade.state import FULL, HALF, CrusadeCreature, Scene, remove_names
from fracas.rules.crusade.verbs import HANDS, WEAPON, CrusadeVerb, build_cost

ITEM = Param("item", "Which item.", choices=lambda _, actor: (*actor.sheet.items, *actor.taken))
ITEM_TARGET = engine.Targets(0, 1, words=lambda _, creature: creature.item_names)


def _get_item_name(action: Action) -> str | None:
    return action.get("weapon") or action.get("item") or action.get_word()


def _should_list_item(scene: Scene, creature: CrusadeCreature, name: str) -> bool:
    """Return False for a worn item in use, which is readied only to pick it up or stow it."""
    is_in_use = gear.is_carrying(scene, creature, name) and not creature.is_holding(name)
    return not (is_in_use and item_actions.is_worn(scene, name))


class CrusadeReady(CrusadeVerb):
    """Draw or fetch a weapon or item, stow one that is held, or apply an item.

    An item that has an action is followed by that action's targets.
    """

    name, rule = "ready", "cr.ready"
    targets = engine.Targets(0, 51, creatures=True, squares=True, words=ITEM_TARGET.words)
    #: The action of the item that is applied, if it has one.
    use: item_actions.ItemUse | None = None
    params = (
        WEAPON,
        ITEM,
        Param("option", "What to do with it.", choices=("draw", "stow", "apply")),
        Param("hand", "Which hand takes it.", choices=HANDS),
    )

    @classmethod
    def forms(cls, scene: Scene, actor: CrusadeCreature) -> Iterable[Action]:
        for name in dict.fromkeys(actor.item_names):
            # An item that is an ability, such as a helmet, works from where it is.
            is_ability = scene.catalog.find_ability("items", name)
            if gear.find_weapon(scene, actor, name):
                yield cls.form(actor, name)
            elif not is_ability or gear.find_item_maneuver(scene, name):
                yield from (cls.form(actor, name), cls.form(actor, name, option="apply"))

    @classmethod
    def iter_variants(
        cls, scene: Scene, actor: CrusadeCreature, forms: Sequence[CrusadeReady]
    ) -> Iterable[kit.Variant]:
        """Yield one-handed weapons in the other hand, and the items that `forms` omits."""
        form_items = {form.item for form in forms}
        for name in dict.fromkeys(actor.item_names):
            if weapon := gear.find_weapon(scene, actor, name):
                is_held = actor.is_holding(name)
                default_hand, _ = gear.choose_hand(scene, actor, name, None)
                for hand in () if weapon.two_handed else HANDS:
                    if getattr(actor, hand) != name and (is_held or hand != default_hand):
                        note = f"in the {hand} hand"
                        yield kit.vary_params(cls.form(actor, name), note, hand=hand)
            elif name not in form_items and _should_list_item(scene, actor, name):
                yield kit.Variant(cls.form(actor, name))
                yield kit.Variant(cls.form(actor, name, option="apply"))

    def read(self) -> None:
        scene, actor, action = self.scene, self.actor, self.action
        if not (name := _get_item_name(action) or gear.find_stowed_item(scene, actor)):
            raise IllegalAction(self.rule, f"{actor} has nothing more to ready")
        self.item, self.hand, is_held = name, action.get("hand"), actor.is_holding(name)
        self.option = action.get("option") or ("stow" if is_held and not self.hand else "draw")
        if self.option != "stow":
            gear.require_item(scene, actor, name)
        elif not is_held:
            raise IllegalAction(self.rule, f"{actor} is not holding the {name}")
        if not gear.find_weapon(scene, actor, name):
            self.listed = not self.hand and _should_list_item(scene, actor, name)
        elif self.option == "apply":
            reason = f"the {name} is a weapon, and only an item can be applied"
            raise IllegalAction(self.rule, reason)
        use_targets = action.targets[1:] if action.get_word() else action.targets
        if self.option == "apply" and (use := item_actions.build_action(scene, actor, name)):
            self.use = item_actions.build_item_use(scene, use, *use_targets, at=self.at)
            self.aim = self.use.aim
        elif use_targets:
            reason = "only applying an item that has an action takes a target"
            raise IllegalAction(self.rule, reason)
        name = format_item_names(name)
        self.title = f"{'Apply' if self.option == 'apply' else 'Ready'} the {name}"
        phrases = {"stow": f"stows the {name}", "apply": f"applies the {name}"}
        self.does = phrases.get(self.option, "")

    def label(self) -> str:
        return f"{self.option.capitalize()} the {format_item_names(self.item)}"

    def objections(self) -> Objections:
        if self.option == "draw":
            yield gear.find_hands_objection(self.scene, self.actor, self.item, self.hand)
        elif self.use:
            yield from self.use.objections()

    def aim_objections(self) -> Objections:
        return self.use.aim_objections() if self.use else ()

    def area(self) -> Sequence[Square]:
        return self.use.area() if self.use else ()

    def iter_supplies(self) -> Iterable[engine.Supply]:
        return self.use.iter_supplies() if self.use else ()

    def cost(self) -> engine.Cost:
        """cr.ready: a half action, which does not shorten an item's own longer action."""
        cost = build_cost(HALF, f"ready {self.item}")
        if self.use and (use_cost := self.use.cost()).actions:
            return use_cost._replace(counts_as=cost.counts_as + use_cost.counts_as)
        return gear.add_use_cost(self.scene, cost, self.item) if self.option == "apply" else cost

    def effect(self) -> None:
        if self.option == "draw":
            gear.draw_item(self.scene, self.actor, self.item, self.hand)
        elif self.use:
            item_actions.apply_use(self.scene, self.use)
        elif self.option == "apply":
            gear.apply_item(self.scene, self.actor, self.item)
        else:
            self.actor.release_item(self.item)


class Drop(CrusadeVerb):
    """Drop what you hold."""

    name, rule, targets, params, any_time = "drop", "cr.ready", ITEM_TARGET, (WEAPON, ITEM), True
    takes = "free"

    @classmethod
    def forms(cls, scene: Scene, actor: CrusadeCreature) -> Iterable[Action]:
        return [cls.form(actor, name) for name in (actor.primary, actor.secondary) if name]

    def read(self) -> None:
        actor = self.actor
        name = _get_item_name(self.action) or actor.primary or actor.secondary
        if not name or not actor.is_holding(name):
            raise IllegalAction(self.rule, f"{actor} is not holding {name or 'anything'}")
        self.item, name = name, format_item_names(name)
        self.title, self.does = f"Drop the {name}", f"drops the {name}"

    def effect(self) -> None:
        gear.drop_item(self.scene, self.actor, self.item, self.rule)


class CrusadeReload(CrusadeVerb):
    """Reload a gun, and clear its jam."""

    name, rule, targets, params = "reload", "cr.guns", ITEM_TARGET, (WEAPON,)

    @classmethod
    def forms(cls, scene: Scene, actor: CrusadeCreature) -> Iterable[Action]:
        return [cls.form(actor, weapon.id) for weapon in gear.list_held_weapons(scene, actor)]

    def read(self) -> None:
        actor, name = self.actor, _get_item_name(self.action)
        guns = gear.list_held_guns(self.scene, actor, name)
        guns = [g for g in guns if actor.get_rounds(g) < g.capacity or g.id in actor.jammed]
        if not guns:
            raise IllegalAction(self.rule, f"{actor} holds no {name or 'gun'} that needs it")
        self.gun = gun = min(guns, key=actor.can_fire)
        self.title = f"Reload the {gun}"
        self.takes = gun.reload or self.scene.options.reload_action
        self.action_count = gun.reload_actions
        default = self.action_count if self.takes == HALF else 2 * self.action_count
        attack = gun.build_attack(actor)
        half_actions = engine.adjusted_number(self.scene, actor, "reload", default, attack)
        if half_actions != default:
            self.takes = FULL if half_actions > 1 else HALF if half_actions > 0 else "free"
            self.action_count = max(1, (half_actions + 1) // 2)
        self.clips = actor.get_spare_clips(gun)
        #: Which of the gun's `reload_actions` this one is.
        self.action_number = kit.count_of(actor.reloading, gun.id) + 1

    def label(self) -> str:
        parts, clips, action_count = [self.form_name()], self.clips, self.action_count
        if action_count > 1:
            parts.append(f"action {self.action_number} of {action_count}")
        if clips is not None:
            parts.append(f"{clips} {'clip' if clips == 1 else 'clips'} left")
        return ", ".join(parts)

    def objections(self) -> Objections:
        if self.actor.is_out_of_clips(self.gun):
            yield Objection(self.rule, f"{self.actor} has no spare clip for the {self.gun}")

    def announce(self, log: engine.Log) -> None:
        gun = self.gun
        if self.action_number < self.action_count:
            phrase = f"is reloading the {gun}: {self.action_number} of {self.action_count} actions"
        elif gun.id not in self.actor.jammed:
            phrase = f"reloads the {gun}"
        elif self.clips == 0:
            phrase = f"clears the {gun}'s jam, and has no spare clip"
        else:
            phrase = f"reloads the {gun}, and clears the jam"
        log.heading(self.rule, f"{self.actor} {phrase}")

    def effect(self) -> None:
        actor, gun = self.actor, self.gun
        is_finished = self.action_number >= self.action_count
        progress = 0 if is_finished else self.action_number
        actor.reloading = kit.with_count(actor.reloading, gun.id, progress)
        if is_finished:
            if self.clips and gun.clips:
                actor.clips = kit.with_count(actor.clips, gun.id, self.clips - 1, gun.clips)
            if self.clips != 0 or gun.id not in actor.jammed:
                actor.set_rounds(gun, gun.capacity)
            actor.jammed = remove_names(actor.jammed, gun.id)
