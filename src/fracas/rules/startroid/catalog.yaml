# Stock for startroid. Name a creature with `like:`, and a weapon, power or gear by its id.
weapons:
  knife: {kind: melee, weight: light, damage: 3+1d4, type: pierce}
  cutter: {kind: melee, weight: light, damage: 4+1d6, type: pierce, crit: 19}
  breaching-maul: {kind: melee, weight: heavy, damage: 5+1d8, type: explosive}
  shock-pike: {kind: melee, weight: heavy, damage: 4+1d6, type: anima, reach: 2, tags: [shock]}
  claws: {kind: melee, weight: light, damage: 5+1d4, type: pierce, crit: 20}
  cold-touch: {kind: melee, weight: light, damage: 4+1d6, type: void, ongoing: {damage: 3, type: void}}
  pistol: {kind: ranged, weight: light, damage: 4+1d4, type: pierce, range: 5}
  rifle: {kind: ranged, weight: heavy, damage: 6+1d2, type: pierce, range: 6}
  long-rifle: {kind: ranged, weight: heavy, damage: 5+1d6, type: pierce, range: 14, crit: 19}
  warp-carbine: {kind: ranged, weight: light, damage: 3+1d8, type: void, range: 6, tags: [warp]}
  spines: {kind: ranged, weight: light, damage: 4+1d4, type: pierce, range: 8, ongoing: {damage: 1d4, type: acid}}
  scattergun: {kind: close, weight: heavy, damage: 3+1d4, type: pierce, area: {blast: 3}}
  flamer: {kind: close, weight: light, damage: 2+1d2, type: anima, range: 5, area: {line: 1}, tags: [fire],
           ongoing: {damage: 3, type: anima}}
  grenade: {kind: area, weight: light, damage: 3+1d6, type: explosive, range: 5, area: {burst: 1}}
  launcher: {kind: area, weight: heavy, damage: 2+1d2, type: explosive, range: 4, area: {burst: 2}}

powers:
  double-tap: {kind: ranged, range: weapon, damage: "[W]", attacks: 2}
  placed-shot: {kind: ranged, range: weapon, damage: "2[W]", uses: 1}
  sweep: {kind: close, area: {burst: 1}, damage: "[W]", affects: enemies}
  ram: {kind: melee, damage: "[W]+2", effects: [{push: 2}], uses: 2}
  mind-spike: {weapon: none, kind: ranged, range: sight, damage: 3+1d8, type: psionic, ability: wis}
  dread-pulse: {weapon: none, kind: close, area: {burst: 2}, damage: 2+1d6, type: psionic, ability: wis, affects: enemies,
                uses: 2, effects: [{modifiers: [{to: cm, value: -0.25}], until: end}]}
  patch-up: {weapon: none, kind: melee, damage: none, affects: allies, uses: 2, effects: [{heal: 2d6+2}]}
  adrenaline: {range: personal, action: minor, uses: 1,
               effects: [{modifiers: [{to: str, value: 2, type: power}], until: end}]}

gear:
  shield-belt: {turns: 2, uses: 1, bonuses: [{to: resistances, value: 2, type: enhancement}]}
  targeting-visor: {bonuses: [{to: damage, value: 1, type: enhancement, when: {kind: ranged}}]}
  stim: {uses: 1, effects: [{heal: 1d6+2}]}

feats:
  rage:
    text: Once a fight, for five turns, +2 to melee damage, −1 against explosives and 10 temporary hit points.
    action:
      uses: 1
      effects:
        - temp_hp: 10
          modifiers: [{to: damage, value: 2, when: {kind: melee}}, {to: explosive, value: -1}]
          until: start
          turns: 5
  blessing:
    text: Allies within 3 squares add 1d4 to their attacks' damage rolls and to saves.
    auras: {within: 3, modifiers: [{to: damage, value: 1d4}, {to: save, value: 1d4}]}
  true-aim:
    text: After a move action, the next attack rolls its damage dice twice and keeps the better.
    action:
      cost: move
      when: {not: {condition: true-aim}}
      effects: [{modifiers: [{to: damage, roll_twice: better}], next_attack: true}]
  mend:
    text: Twice a fight, heals 2d6 for an ally within 6 squares. One that has fallen rises on 1 life point.
    action:
      cost: standard
      uses: 2
      target: ally
      range: 6
      effects: [{heal: 2d6}, {counter: life, by: 1, when: {if: target.life == 0}}]
  hard-to-kill:
    text: >-
      At 0 life points it is dying, and rolls a d20 each turn. Three of 10 or more bring it up on
      1 life point, and three under end it.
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
          - {counter: life, by: 1, when: {if: rolls_to_rise == 0}}
          - {dying: false, when: {if: rolls_to_die == 0}}
  interpose:
    text: Once a round, as a reaction, an adjacent ally has +3 to its resistance against one attack.
    triggers:
      - on: attacked
        of: ally
        within: 1
        ask: true
        uses: 1
        per: round
        effects: [{modifiers: [{to: resistances, value: 3}], until: this-attack}]
  rally:
    text: Allies within 5 squares have +2 to saves against ongoing damage.
    auras: {within: 5, modifiers: [{to: save, value: 2}]}

creatures:
  trooper: {hp: 32, level: 2, str: 3, dex: 1, con: 1, armor: {pierce: 2, explosive: 1}, weapons: [rifle, knife], gear: [stim]}
  sergeant: {hp: 38, life: 12, level: 3, leader: true, str: 3, dex: 1, con: 2, int: 3, armor: {pierce: 2, explosive: 2},
             weapons: [rifle, knife], powers: [double-tap], gear: [shield-belt]}
  marksman: {hp: 24, level: 2, str: 2, dex: 2, wis: 1, weapons: [long-rifle], powers: [placed-shot], gear: [targeting-visor]}
  breacher: {hp: 42, life: 12, level: 2, str: 4, con: 2, speed: 5, armor: {pierce: 3, explosive: 3},
             weapons: [breaching-maul, scattergun], powers: [ram, adrenaline]}
  adept: {hp: 22, level: 3, dex: 1, wis: 4, int: 2, weapons: [pistol], powers: [mind-spike, dread-pulse, patch-up]}
  crawler: {hp: 14, life: 2, str: 1, dex: 2, vulnerabilities: [{type: anima, tag: fire, value: -5}], weapons: [claws]}
  spitter: {hp: 26, life: 4, level: 3, dex: 3, con: 2, weapons: [spines]}
  hull-wraith: {hp: 28, life: 3, level: 4, dex: 3, con: 5, wis: 2, speed: 8, armor: {pierce: 4},
                vulnerabilities: [{type: void, tag: warp, value: -5}], weapons: [cold-touch]}
  loader-frame: {hp: 70, life: 8, level: 4, space: 2, reach: 2, speed: 4, str: 5, con: 3, armor: {pierce: 3},
                 vulnerabilities: [{type: anima, tag: shock, value: -4}], weapons: [breaching-maul], powers: [sweep]}
  # A party of four, as in party.yaml.
  vanguard: {hp: 44, life: 12, level: 4, str: 4, dex: 1, con: 3, armor: {pierce: 3, explosive: 2},
             weapons: [breaching-maul, pistol], feats: [rage, hard-to-kill]}
  bulwark: {hp: 40, life: 12, level: 4, str: 3, dex: 1, con: 3, speed: 5, armor: {pierce: 4, explosive: 3},
            weapons: [rifle, shock-pike], feats: [interpose]}
  deadeye: {hp: 28, level: 4, str: 3, dex: 3, wis: 1, weapons: [long-rifle, knife], powers: [placed-shot], feats: [true-aim]}
  chaplain: {hp: 30, level: 4, leader: true, dex: 1, wis: 4, int: 3, armor: {pierce: 1},
             weapons: [pistol], powers: [mind-spike], feats: [blessing, mend, rally]}
