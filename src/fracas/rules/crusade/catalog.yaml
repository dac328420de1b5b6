# Stock for crusade. Use a creature with `like: trooper`, and a weapon by its bare id.
weapons:
  knife: {kind: melee, damage: 1d5}
  club: {kind: melee, damage: 1d10, qualities: [unbalanced]}
  sword: {kind: melee, damage: 1d10, qualities: [balanced]}
  axe: {kind: melee, damage: 1d10+1, qualities: [unbalanced]}
  claws: {kind: melee, damage: 1d10+1, pen: 1, qualities: [tearing, unwieldy]}
  chainsword: {kind: melee, damage: 1d10+2, pen: 2, qualities: [tearing, balanced]}
  arc-blade: {kind: melee, damage: 1d10+4, pen: 5, qualities: [balanced]}
  breaching-maul: {kind: melee, damage: 2d10+1, pen: 2, hands: 2, qualities: [unwieldy]}
  revolver: {kind: pistol, damage: 1d10+3, range: 30, clip: 6, qualities: [reliable]}
  machine-pistol: {kind: pistol, damage: 1d10+2, range: 20, semi: 3, full: 6, clip: 18, reload: half}
  hand-cannon: {kind: pistol, damage: 1d10+5, pen: 4, range: 30, semi: 2, clip: 8}
  lasgun: {kind: basic, damage: 1d10+3, range: 100, semi: 3, clip: 60, qualities: [reliable]}
  autogun: {kind: basic, damage: 1d10+3, range: 100, semi: 3, full: 10, clip: 30}
  carbine: {kind: basic, damage: 1d10+2, range: 50, semi: 2, clip: 20, hands: 1}
  shotgun: {kind: basic, damage: 1d10+5, range: 20, semi: 2, clip: 8}
  long-rifle: {kind: basic, damage: 1d10+5, pen: 3, range: 180, clip: 5, qualities: [reliable]}
  torch-gun: {kind: basic, damage: 1d10+4, pen: 2, range: 12, clip: 5, qualities: [spray]}
  grenade-gun: {kind: basic, damage: 2d10, range: 50, clip: 4, blast: 2}
  belt-gun: {kind: heavy, damage: 1d10+5, pen: 3, range: 120, full: 8, clip: 80}
  rocket-tube: {kind: heavy, damage: 3d10+4, pen: 8, range: 200, clip: 1, blast: 1}
  throwing-knife: {kind: thrown, damage: 1d5, range: 5, clip: 3}
  frag: {kind: thrown, damage: 2d10, range: 9, blast: 3}

traits:
  accurate:
    text: +10 more when aimed. An aimed single shot from a basic weapon gains 1d10 for each two DoS, at most 2d10.
    modifiers:
      - {to: attack, value: 10, when: {aiming: true}}
      - to: damage
        value: min(2, degrees/2) d10
        when: {aiming: true, kind: basic, mode: [standard, called]}
  inaccurate:
    text: Aiming gives nothing.
    modifiers: [{to: attack, ignore: aim}]
  proven:
    text: Each damage die counts for at least the rank.
    modifiers: [{to: damage, least_face: rank}]
  primitive:
    text: Each damage die counts for at most the rank, which is 7 unless given.
    rank: 7
    modifiers: [{to: damage, most_face: rank}]
  felling:
    text: Ignores as many points of Unnatural Toughness as its rank.
    modifiers: [{to: unnatural-t, of: opponent, value: -rank}]
  razor-sharp:
    text: Twice the penetration at 3 DoS or more.
    modifiers: [{to: pen, times: 2, when: {if: degrees >= 3}}]
  melta:
    text: Twice the penetration at short range or nearer.
    modifiers: [{to: pen, times: 2, when: {range: [short, point-blank]}}]
  storm:
    text: Twice the hits, for twice the ammunition.
    modifiers: [{to: hits, times: 2}, {to: ammunition, times: 2}]
  twin-linked:
    text: +20, for twice the ammunition, and one more hit at 2 DoS or more.
    modifiers:
      - {to: attack, value: 20}
      - {to: ammunition, times: 2}
      - {to: hits, value: 1, when: {if: degrees >= 2}}
  concussive:
    text: One who is hit tests Toughness at −10 for each rank, or is stunned for a round.
    triggers:
      - on: hit
        effects:
          - test: {name: toughness, bonus: -10 * rank}
            failure: [{condition: stunned, until: start, of: user}]
  toxic:
    text: One who is wounded tests Toughness at −10 for each rank, or takes 1d10 more that nothing reduces.
    triggers:
      - on: wound
        effects:
          - test: {name: toughness, bonus: -10 * rank}
            failure: [{damage: 1d10, direct: true}]
  flame:
    text: One who is hit tests Agility, or is burning.
    triggers: [{on: hit, effects: [{test: agility, failure: [burning]}]}]
  flexible:
    text: It cannot be parried.
    modifiers: [{to: parry, of: opponent, deny: true}]
  defensive:
    text: +15 to Parry while it is held, and −10 to attack with it.
    modifiers: [{to: parry, value: 15}, {to: attack, value: -10}]
  smoke:
    text: No damage. For five rounds, smoke lies within as many metres as its rank of where it lands.
    modifiers: [{to: damage, deny: true}, {to: retrieval, deny: true}]
    triggers: [{on: lands, effects: [{terrain: {kind: smoke, radius: rank, rounds: 5}}]}]
  regeneration:
    text: At the start of its turn, a Toughness test heals as many wounds as its rank.
    triggers:
      - on: turn-start
        when: {if: hp - critical < max_hp}
        effects: [{test: toughness, success: [{heal: rank}]}]

talents:
  crushing-blow:
    text: Half the WS Bonus is added to melee damage.
    modifiers: [{to: damage, value: wsb/2, when: {kind: melee}}]
  mighty-shot:
    text: Half the BS Bonus is added to the damage of a ranged weapon.
    modifiers: [{to: damage, value: bsb/2, when: {kind: [pistol, basic, heavy, thrown]}}]
  step-aside:
    text: One more evasion a round.
    modifiers: [{to: evasions, value: 1}]
  counter-attack:
    text: Once a round, after a Parry, a free attack at −20.
    triggers:
      - on: parry
        ask: true
        uses: 1
        per: round
        effects: [{attack: {kind: melee, modifiers: [{to: attack, value: -20}]}}]
  infamy:
    text: Spend a point of Infamy to reroll a failed test, or to heal 1d5. Its rank is the points.
    pools: {infamy: rank}
    triggers: [{on: roll, when: {failed: true}, ask: true, spend: infamy, effects: [{reroll: true}]}]
    action:
      label: Spend Infamy to heal
      spend: infamy
      when: {if: hp - critical < max_hp}
      effects: [{heal: 1d5}]
  first-aid:
    text: A full action and a Medicae test heal the Intelligence Bonus for an adjacent ally who is hurt.
    action:
      cost: full
      target: ally
      range: 1
      when: {if: target.hp - target.critical < target.max_hp}
      effects: [{to: self, test: medicae, success: [{heal: ib}]}]
  witch-bolt:
    text: A half action, and an attack. Willpower to hit within 20 metres, for 1d10 + the WP Bonus at pen 8.
    action:
      cost: half
      target: enemy
      range: 20
      effects:
        - attack: {test: willpower, damage: 1d10 + wpb, type: energy, modifiers: [{to: pen, value: 8}]}

items:
  force-field:
    text: Each hit is cancelled on a d100 of its rank or less.
    triggers:
      - on: being-hit
        effects: [{to: self, test: {dice: d100, at_most: rank}, success: [{cancel: true}]}]
  helmet:
    text: Its rank is added to the armour on the head.
    modifiers: [{to: armor, value: rank, when: {location: head}}]

conditions:
  burning:
    text: It takes 1d10 a turn past armour, until a full action and Agility at −20 put the fire out.
    modifiers: [{to: armor, times: 0, when: {damage_type: fire}}]
    triggers: [{on: turn-start, effects: [{damage: 1d10, type: fire}]}]
    action:
      label: Put out the fire
      cost: full
      effects: [{test: {name: agility, bonus: -20}, success: [{remove: burning}]}]

creatures:
  conscript:
    {hp: 9, ws: 25, bs: 28, wp: 25, armor: {body: 2}, weapons: [carbine, knife]}
  trooper:
    {hp: 11, ws: 32, bs: 36, t: 33, wp: 32, armor: 4, skills: {dodge: 0}, weapons: [lasgun, knife, frag]}
  zealot:
    {hp: 11, ws: 38, bs: 22, s: 36, t: 34, ag: 35, wp: 50, skills: {parry: 0}, talents: [swift-attack],
     weapons: [axe, throwing-knife]}
  marksman:
    {hp: 10, bs: 52, ag: 40, wp: 36, armor: {body: 3}, skills: {dodge: 10, concealment: 20},
     weapons: [long-rifle, revolver]}
  gunner:
    {hp: 14, bs: 38, s: 42, t: 40, ag: 26, armor: 4, weapons: [belt-gun, knife]}
  pistoleer:
    {hp: 12, bs: 48, ag: 45, wp: 35, armor: {body: 3, left-arm: 1, right-arm: 1},
     skills: {dodge: 10, contortionist: 0}, talents: [ambidextrous, two-weapon-wielder-ballistic],
     weapons: [machine-pistol, {like: revolver, hand: secondary}]}
  pit-brute:
    {hp: 26, ws: 40, bs: 15, s: 62, t: 55, ag: 24, wp: 28, size: 5, armor: {body: 2}, weapons: [breaching-maul]}
  tunnel-hound:
    {hp: 8, ws: 40, s: 32, ag: 54, wp: 20, size: 3, skills: {dodge: 10, concealment: 10}, weapons: [claws]}
  warlord:
    {hp: 22, ws: 56, bs: 44, s: 48, t: 50, ag: 42, wp: 52, armor: 7, skills: {dodge: 10, parry: 20},
     talents: [swift-attack, lightning-attack, ambidextrous, two-weapon-wielder-melee, two-weapon-wielder-ballistic],
     weapons: [arc-blade, {like: hand-cannon, hand: secondary}]}
  traitor-champion:
    {hp: 19, ws: 52, bs: 40, s: 48, t: 46, ag: 38, wp: 40, unnatural: {s: 4, t: 4}, armor: 7, critical_limit: 8,
     skills: {dodge: 0, parry: 10, intimidate: 10}, items: [helmet(1)],
     talents: [swift-attack, crushing-blow, counter-attack, infamy(2)],
     weapons: [{id: chain-glaive, kind: melee, damage: 1d10+4, type: rending, pen: 3, qualities: [tearing, razor-sharp]},
               {like: hand-cannon, clips: 3}]}
  renegade-sniper:
    {hp: 12, bs: 54, t: 35, ag: 46, per: 45, wp: 36, armor: {body: 4, left-arm: 3, right-arm: 3}, critical_limit: 8,
     skills: {dodge: 10, concealment: 20, awareness: 10}, items: [helmet(3)],
     talents: [mighty-shot, step-aside, infamy(2)],
     weapons: [{id: needle-rifle, kind: basic, damage: 1d10+3, type: rending, pen: 1, range: 150, clip: 6, clips: 4,
                qualities: [accurate, felling(2), toxic(1)]},
               knife,
               {id: smoke-grenade, kind: thrown, damage: none, range_sb: 3, clip: 2, qualities: [smoke(3)]}]}
  heretic-surgeon:
    {hp: 14, ws: 34, bs: 38, s: 38, t: 44, int: 52, wp: 38, armor: 5, critical_limit: 8,
     skills: {dodge: 0, medicae: 10, tech-use: 20}, traits: [regeneration(1)], talents: [first-aid, infamy(2)],
     weapons: [{id: melta-pistol, kind: pistol, damage: 2d10+4, type: energy, pen: 6, range: 10, clip: 3, clips: 2,
                qualities: [melta]},
               {id: shock-maul, kind: melee, damage: 1d10+1, type: impact, qualities: [concussive(0)]},
               {like: torch-gun, type: energy, qualities: [spray, flame]}]}
  rogue-psyker:
    {hp: 11, ws: 33, bs: 30, t: 34, ag: 36, int: 42, wp: 56, armor: {body: 3}, critical_limit: 8,
     skills: {dodge: 0, parry: 0, psyniscience: 10}, items: [force-field(30)], talents: [witch-bolt, infamy(3)],
     weapons: [revolver, {id: warding-staff, kind: melee, damage: 1d10, type: impact, qualities: [defensive, primitive(7)]}]}
