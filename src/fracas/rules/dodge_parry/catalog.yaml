# Stock for dodge-parry. In an encounter: {like: footpad, side: bandits}, or weapons: [longsword].
weapons:
  unarmed: {kind: melee, damage: 1d3, traits: [light]}
  dagger: {kind: melee, damage: 1d4, increment: 2, traits: [light, thrown]}
  handaxe: {kind: melee, damage: 1d6, increment: 2, traits: [light, thrown]}
  shortsword: {kind: melee, damage: 1d6, traits: [light]}
  rapier: {kind: melee, damage: 1d6, traits: [finesse]}
  whip: {kind: melee, damage: 1d3, reach: 3, traits: [finesse]}
  club: {kind: melee, damage: 1d6}
  mace: {kind: melee, damage: 1d8}
  longsword: {kind: melee, damage: 1d8}
  battleaxe: {kind: melee, damage: 1d8}
  spear: {kind: melee, damage: 1d8, increment: 4, traits: [thrown]}
  staff: {kind: melee, damage: 1d6, hands: 2}
  halberd: {kind: melee, damage: 1d10, hands: 2, reach: 2}
  maul: {kind: melee, damage: 1d10, hands: 2}
  greatsword: {kind: melee, damage: 2d6, hands: 2}
  bite: {kind: melee, damage: 1d6, traits: [light]}
  javelin: {kind: ranged, damage: 1d6, increment: 6, traits: [thrown]}
  bolas: {kind: ranged, damage: 1d3, increment: 2, traits: [thrown], effects: [prone]}
  sling: {kind: ranged, damage: 1d4, increment: 6}
  hand-crossbow: {kind: ranged, damage: 1d4, increment: 6}
  shortbow: {kind: ranged, damage: 1d6, hands: 2, increment: 8}
  longbow: {kind: ranged, damage: 1d8, hands: 2, increment: 10}
  crossbow: {kind: ranged, damage: 1d10, hands: 2, increment: 12}

specials:
  firebomb: {save: reflex, dc: 14, damage: 2d6, range: 6, area: {burst: 1}, uses: 3}
  flame-breath: {save: reflex, dc: 15, damage: 3d6, area: {cone: 3}, uses: 1}
  spark-lance: {save: reflex, dc: 14, damage: 2d6, area: {line: 6}, uses: 2}
  frost-grip:
    {save: fortitude, dc: 14, damage: 1d6, range: 6, effects: [{condition: slowed, until: end}]}
  dread-glare: {save: will, dc: 14, range: 4, effects: [{condition: staggered, until: end}]}

feats:
  rage:
    text: Once a fight, for five turns, +2 to melee damage, −1 Dodge and 10 temporary hit points.
    action:
      uses: 1
      effects:
        - temp_hp: 10
          modifiers: [{to: damage, value: 2, when: {kind: melee}}, {to: dodge, value: -1}]
          until: start
          turns: 5
  blessing:
    text: Allies within 3 squares add 1d4 to attacks and saves.
    auras: {within: 3, modifiers: [{to: attack, value: 1d4}, {to: saves, value: 1d4}]}
  true-aim:
    text: After a move action, the next attack rolls two d20 and keeps the better.
    action:
      cost: move
      when: {not: {condition: true-aim}}
      effects: [{modifiers: [{to: attack, roll_twice: better}], next_attack: true}]
  mend:
    text: Twice a fight, heals 2d6 for an ally within 6 squares, even one that has fallen.
    action: {cost: attack, uses: 2, target: ally, range: 6, effects: [{heal: 2d6}]}
  hard-to-kill:
    text: >-
      At 0 hit points it is dying, and rolls a d20 each turn. Three of 10 or more bring it up on
      1 hit point, and three under end it.
    pools: {rolls-to-rise: 3, rolls-to-die: 3}
    triggers:
      - on: down
        effects:
          - {to: self, dying: true}
          - {to: self, counter: rolls-to-rise, by: 3}
          - {to: self, counter: rolls-to-die, by: 3}
      - on: turn-start
        when: {dying: true}
        effects:
          - test: {dice: d20, dc: 10}
            success: [{counter: rolls-to-rise, by: -1}]
            failure: [{counter: rolls-to-die, by: -1}]
          - {heal: 1, when: {if: rolls_to_rise == 0}}
          - {dying: false, when: {if: rolls_to_die == 0}}

creatures:
  footpad:
    {hp: 14, str: 1, dex: 2, attack: 2, defense: 1, armor: light,
     saves: {reflex: 3}, weapons: [shortsword, dagger]}
  gate-warden:
    {hp: 32, str: 3, dex: 1, attack: 3, defense: 2, armor: heavy, shield: heavy, speed: 5,
     saves: {fortitude: 5, reflex: 1, will: 2}, weapons: [longsword, javelin]}
  fencing-master:
    {hp: 28, str: 1, dex: 4, attack: 4, defense: 2, shield: buckler,
     saves: {fortitude: 2, reflex: 6, will: 3}, weapons: [rapier, dagger],
     bonuses: [{to: dodge, value: 1, type: competence, source: dodge}]}
  poacher:
    {hp: 20, str: 1, dex: 3, attack: 3, defense: 1, armor: light,
     saves: {fortitude: 2, reflex: 4, will: 1}, weapons: [shortbow, handaxe, bolas]}
  halberdier:
    {hp: 26, str: 3, dex: 1, attack: 3, defense: 2, armor: medium,
     saves: {fortitude: 4, reflex: 1, will: 1}, weapons: [halberd]}
  hedge-mage:
    {hp: 18, str: -1, dex: 2, attack: 1, defense: 1,
     saves: {fortitude: 1, reflex: 2, will: 5}, weapons: [sling, staff],
     specials: [frost-grip, firebomb, spark-lance, dread-glare]}
  moor-hound:
    {hp: 13, str: 2, dex: 3, attack: 2, defense: 1, speed: 8,
     saves: {fortitude: 3, reflex: 4}, weapons: [bite]}
  quarry-ogre:
    {hp: 60, space: 2, str: 5, dex: -1, attack: 3, defense: 2, armor: light,
     saves: {fortitude: 7}, weapons: [{id: sledge, damage: 1d12, hands: 2, reach: 2, effects: [{push: 1}]}]}
  cinder-drake:
    {hp: 48, space: 2, str: 4, dex: 2, attack: 4, defense: 3, speed: 8,
     saves: {fortitude: 6, reflex: 5, will: 3}, weapons: [{id: fangs, damage: 1d10}],
     specials: [flame-breath]}
  # A party of four, as in party.yaml.
  berserker:
    {hp: 42, str: 4, dex: 1, con: 3, attack: 4, defense: 2, armor: light,
     saves: {fortitude: 6, reflex: 2, will: 1}, skills: {athletics: 7},
     weapons: [greatsword, javelin], feats: [rage, hard-to-kill]}
  shield-bearer:
    {hp: 38, str: 3, dex: 1, con: 2, attack: 4, defense: 3, armor: heavy, shield: heavy, speed: 5,
     saves: {fortitude: 5, reflex: 2, will: 3}, weapons: [longsword], feats: [hard-to-kill]}
  ranger:
    {hp: 28, str: 1, dex: 4, wis: 2, attack: 4, defense: 2, armor: light,
     saves: {fortitude: 3, reflex: 6, will: 2}, skills: {perception: 6, stealth: 8},
     weapons: [longbow, shortsword], feats: [true-aim]}
  priest:
    {hp: 28, str: 2, wis: 4, cha: 2, attack: 3, defense: 2, armor: medium, shield: light,
     saves: {fortitude: 4, reflex: 1, will: 6}, weapons: [mace, sling], feats: [blessing, mend]}
