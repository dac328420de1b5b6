"""The rules. Each is written once, and serves play, exact odds and simulation."""

from collections.abc import Iterable
from typing import NamedTuple

from fracas import engine, kit
from fracas.dice import Roll, parse
from fracas.engine import BONUS, CREATURE, Action, Ask, Attack, Cause, Log, Modifier, Rule
from fracas.kit import Result
from scuffle.sheet import Brawler, Options, Scene, Weapon

RULES = (
    Rule("scuffle.turn", True, "Initiative is 1d6 + Brawl. A turn is two moves or attacks."),
    Rule("scuffle.attack", True, "Roll Brawl dice, 1 to 8. Successes that meet Guard hit."),
    Rule("scuffle.success", False, "A die that shows 4 or more is a success."),
    Rule("scuffle.damage", True, "A hit deals its successes + harm. Two sixes double that."),
    Rule("scuffle.duck", False, "Whoever is hit may spend a luck to duck it, on 4 or more."),
)
TURN = kit.Budget[Brawler, Options](("action", "action"), "scuffle.turn")
D6 = parse("d6")
POOLS = {size: parse(f"{size}d6") for size in range(1, 9)}
FISTS = Weapon(id="fists", harm=0, range=1)
DUCK = Ask("duck", "scuffle.duck", "{who}, spend a luck to duck {about}?", declines="stand")


class Move(kit.MoveVerb[Brawler, Options]):
    """Move up to your speed."""

    rule = "scuffle.turn"


class Hit(kit.PlainVerb[Brawler, Options]):
    """Hit out."""

    name, rule, kind, aim = "attack", "scuffle.attack", "attack", "enemy"
    takes = "action"
    targets, params = CREATURE, (kit.WEAPON, BONUS)

    @classmethod
    def forms(cls, scene: Scene, actor: Brawler) -> Iterable[Action]:
        others = [cls.form(actor, weapon=weapon.id) for weapon in actor.sheet.weapons[1:]]
        return [cls.form(actor), *others]

    def read(self) -> None:
        weapons = self.actor.sheet.weapons or (FISTS,)
        self.weapon = kit.by_id(weapons, self.action.get("weapon")) or weapons[0]

    def form_name(self) -> str:
        return engine.spoken(self.weapon.id)

    def aim_objections(self) -> engine.Objections:
        target, reach = self.action.creature(), self.weapon.range
        yield kit.out_of_reach(self.scene, self.actor, self.at, target, reach, self.rule)

    def announce(self, log: Log) -> None:
        target = self.action.creature()
        log.heading(self.rule, f"{self.actor} attacks {target} with the {self.weapon.id}")

    def effect(self) -> None:
        weapon = self.weapon
        kind = "ranged" if weapon.range > 1 else "melee"
        attack = Attack(self.actor, self.action.creature(), (kind,), weapon.id, weapon.traits)
        self.scene.then(BRAWL.resolve, attack, Swing(weapon, engine.situational(self.action)))


class Swing(NamedTuple):
    weapon: Weapon
    bonus: engine.Modifiers


def _count(roll: Roll, success_on: int) -> tuple[int, bool]:
    """All that the rules need from a pool: its successes, and whether it has two sixes."""
    return sum(face >= success_on for face in roll.faces), roll.faces.count(6) >= 2


class Brawl(kit.AttackCourse[Brawler, Options, Swing]):
    def roll(self, scene: Scene, attack: Attack, strike: Swing) -> Result:
        actor, target, success_on = attack.attacker, attack.target, scene.options.success_on
        brawl = Modifier(actor.sheet.brawl, "Brawl", "scuffle.attack")
        pool = engine.stack((brawl, *strike.bonus, *engine.granted(scene, actor, "attack", attack)))
        own = Modifier(target.sheet.guard, "", "scuffle.attack")
        guard = engine.stack((own, *engine.granted(scene, target, "guard", attack)))
        size = min(max(engine.total(pool), 1), len(POOLS))
        successes, sixes = scene.read(POOLS[size], actor, "attack", _count, success_on)
        hits = successes >= max(1, engine.total(guard))
        if log := scene.log:
            note = f"kept to {size}" if size != engine.total(pool) else ""
            log.sum(actor, "scuffle.attack", "pool", pool, note=note)
            text = f"{log.rolls[-1].text}: {successes} at {success_on} or more"
            log.roll(actor, "scuffle.success", "attack", text=text)
            log.sum(target, "scuffle.attack", "against", guard, name="Guard")
            log.say("scuffle.attack", "result", "a hit" if hits else "a miss")
        return Result(1, critical=sixes, degrees=successes) if hits else kit.MISS

    def react(self, scene: Scene, attack: Attack, strike: Swing, result: Result) -> Result:
        """A question: at the table, the fight can stop here and be closed until next week."""
        target = attack.target
        if not target.can_act or target.ducks >= target.sheet.luck:
            return result
        if scene.ask(target, DUCK, ("duck", "stand"), attack.attacker) == "stand":
            return result
        target.ducks += 1
        ducked = scene.meets(D6, scene.options.duck_on, target, "duck")
        if log := scene.log:
            verdict = f"{target} {'ducks' if ducked else 'is too slow'}"
            log.roll(target, "scuffle.duck", "duck", note=verdict, public=verdict)
        return kit.MISS if ducked else result

    def damage(self, scene: Scene, attack: Attack, strike: Swing, result: Result) -> None:
        actor, weapon = attack.attacker, strike.weapon
        rolled = Modifier(result.degrees, "successes", "scuffle.damage")
        harm = Modifier(weapon.harm, weapon.id, "scuffle.damage")
        damage = engine.stack((rolled, harm, *engine.granted(scene, actor, "damage", attack)))
        if result.critical:
            damage += (Modifier(engine.total(damage), "for two sixes", "scuffle.damage"),)
        if log := scene.log:
            log.sum(actor, "scuffle.damage", "damage", damage)
        cause = Cause("scuffle.damage", "damage", actor)
        scene.ruleset.damage(scene, attack.target, max(0, engine.total(damage)), cause)

    def effects(self, scene: Scene, attack: Attack, strike: Swing, result: Result) -> None:
        actor, target, weapon = attack.attacker, attack.target, strike.weapon
        engine.inflict(scene, weapon.effects, actor, target, "scuffle.damage", weapon.id)


BRAWL = Brawl()
