# Stock for saga. Use a creature with `like: ID`, and a weapon or a power by its id.
weapons:
  knife: {kind: melee, damage: 1d4, size: tiny}
  baton: {kind: melee, damage: 1d6, size: small}
  shock-baton: {kind: melee, damage: 1d6, size: small, effects: [staggered]}
  powered-blade: {kind: melee, damage: 2d6, crit: 19}
  powered-axe: {kind: melee, damage: 2d10, hands: 2, size: large}
  pike: {kind: melee, damage: 2d8, hands: 2, reach: 2, size: large}
  saber: {kind: melee, damage: 2d8, crit: 19, traits: [lightsaber]}
  wrench: {kind: improvised, damage: 1d6, size: small}
  claws: {kind: unarmed, damage: 1d8}
  pocket-pistol: {kind: ranged, damage: 3d4, range: 10, magazine: 6, size: tiny}
  pistol: {kind: ranged, damage: 3d6, magazine: 20, size: small}
  stun-pistol: {kind: ranged, damage: 3d6, magazine: 20, size: small, traits: [stun]}
  carbine: {kind: ranged, damage: 3d8, hands: 2, range: 30, autofire: 3, burstfire: 2, magazine: 30, overheat: 6}
  rifle: {kind: ranged, damage: 3d8, hands: 2, range: 30, burstfire: 2, magazine: 20}
  long-rifle: {kind: ranged, damage: 3d10, hands: 2, range: 50, crit: 19, magazine: 5, size: large}
  repeater: {kind: ranged, damage: 3d10, hands: 2, range: 30, autofire: 4, magazine: 40, overheat: 10, size: large}
  flamer: {kind: ranged, damage: 3d6, hands: 2, magazine: 5, area: {cone: 4}}
  beam-lance: {kind: ranged, damage: 3d8, hands: 2, overheat: 2, area: {line: 8}, size: large}
  rocket-tube: {kind: ranged, damage: 6d6, hands: 2, magazine: 1, area: {burst: [2, 2]}, size: large}
  throwing-knife: {kind: thrown, damage: 1d4, magazine: 4, size: tiny}
  grenade: {kind: thrown, damage: 4d6, magazine: 2, area: {splash: 2}, size: tiny}
  flash-grenade: {kind: thrown, damage: 1d6, magazine: 2, area: {splash: 1}, effects: [blinded], size: tiny}

powers:
  slam: {defense: fortitude, damage: 4d6, area: {cone: 4}}
  hurl: {defense: fortitude, damage: 2d6, range: 12, effects: [{push: 3}, prone]}
  arc: {defense: reflex, damage: 6d6, range: 6, uses: 2}
  daze: {defense: will, range: 12, effects: [staggered]}
  wrest: {defense: reflex, range: 6, effects: [{disarm: true}]}

abilities:
  pounce: {defense: reflex, damage: 2d6, range: 1, effects: [prone]}
  acid-spray: {defense: reflex, damage: 3d6, area: {line: 4}, uses: 2}
  snare: {defense: reflex, range: 6, provokes: true, effects: [{condition: grabbed, turns: 1}]}

feats:
  point-blank-shot:
    text: +1 to ranged attacks and their damage in the first range band.
    modifiers:
      - {to: attack, value: 1, when: {range: point-blank}}
      - {to: damage, value: 1, when: {range: point-blank}}
  rapid-shot:
    text: A single ranged attack at −2 deals one more of the weapon's dice.
    opt_in: {when: {kind: ranged, mode: single, not: {kind: [area, ability]}}}
    modifiers: [{to: attack, value: -2}, {to: damage, value: weapon_die}]
  rapid-strike:
    text: A single melee attack at −2 deals one more of the weapon's dice.
    opt_in: {when: {kind: melee, mode: single, not: {kind: [area, ability]}}}
    modifiers: [{to: attack, value: -2}, {to: damage, value: weapon_die}]
  power-attack:
    text: Takes up to BAB off a melee attack and adds it to the damage, twice over in two hands.
    opt_in: {most: bab, when: {kind: melee, not: {kind: ability}}}
    modifiers:
      - {to: attack, value: -rank}
      - {to: damage, value: rank, when: {if: hands < 2}}
      - {to: damage, value: 2 * rank, when: {if: hands == 2}}
  cleave:
    text: Once a round, felling an enemy in melee gives a free melee attack on another in reach.
    triggers:
      - {on: fell, when: {kind: melee}, uses: 1, per: round, effects: [{to: another, attack: {kind: melee}}]}
  second-wind:
    text: Once until a rest, at half hit points or fewer, a swift action heals a quarter of them.
    action: {cost: swift, uses: 1, per: rest, when: {if: hp <= max_hp/2}, effects: [{heal: max_hp/4}]}
  force-point:
    text: Once a round, after seeing an attack or a check, spend one of force-points to add 1d6.
    triggers:
      - {on: roll, ask: true, uses: 1, per: round, spend: force-points, effects: [{add: 1d6}],
         when: {any: [{opportunity: true}, {opportunity: false}]}}

talents:
  sneak-attack:
    text: One d6 more damage for each rank, against a flat-footed target within 6 squares.
    modifiers: [{to: damage, value: rank d6, when: {opponent_condition: flat-footed, within: 6}}]
  dastardly-strike:
    text: A hit that damages a flat-footed target moves it one more step down the track.
    triggers: [{on: wound, when: {opponent_condition: flat-footed}, effects: [{counter: track, by: 1}]}]
  deflect:
    text: >-
      With a lightsaber in hand, a Use the Force check that meets a ranged hit's total cancels it.
      Each earlier try since its turn began makes that −5.
    triggers:
      - on: being-hit
        ask: true
        per: round
        when: {kind: ranged, holding: lightsaber, not: {condition: flat-footed}}
        effects: [{to: self, test: {name: use-the-force, dc: total, bonus: -5 * tries}, success: [{cancel: true}]}]
  block:
    text: >-
      With a lightsaber in hand, a Use the Force check that meets a melee hit's total cancels it.
      Each earlier try since its turn began makes that −5.
    triggers:
      - on: being-hit
        ask: true
        per: round
        when: {kind: melee, holding: lightsaber, not: {condition: flat-footed}}
        effects: [{to: self, test: {name: use-the-force, dc: total, bonus: -5 * tries}, success: [{cancel: true}]}]
  evasion:
    text: Half damage from an area attack that hits.
    modifiers: [{to: damage-taken, times: 1/2, when: {kind: area, if: hits >= 1}}]
  inspire:
    text: After a standard action, allies in sight have +1 morale to attacks while the user is up.
    action: {cost: standard, when: {not: {condition: inspiring}}, effects: [inspiring]}

items:
  medpac:
    text: >-
      A full round, on oneself or somebody adjacent. Treat Injury against 15 heals the patient's
      level plus the margin. It is used up.
    action:
      cost: full
      target: ally
      range: 1
      per: item
      provokes: true
      effects:
        - {to: self, test: {name: treat-injury, dc: 15}, success: [{to: target, heal: target.level + margin}]}
  shields:
    text: Takes its rating off each hit, before DR. The rating falls by 5 whenever a hit exceeds it.
    pools: {shield-rating: rank}
    triggers:
      - on: being-damaged
        when: {if: shield_rating > 0, kind: [melee, ranged, area, force, ability]}
        effects:
          - {reduce: shield_rating}
          - {to: self, counter: shield-rating, by: -5, when: {if: damage > shield_rating}}

traits:
  stun:
    text: Half damage. If the whole would have met the threshold, two steps down the track.
    opt_in: true
    modifiers: [{to: threshold, of: opponent, deny: true}]
    triggers:
      - on: damaging
        effects:
          - {reduce: damage - damage/2}
          - {counter: track, by: 2, when: {if: damage - target.dr >= target.threshold}}

conditions:
  inspiring:
    text: Allies in sight have +1 morale to attacks.
    auras: {sight: true, modifiers: [{to: attack, value: 1, type: morale, source: inspire}]}

creatures:
  dock-thug: {hp: 14, level: 1, bab: 1, str: 2, reflex: 11, fortitude: 13, maneuver_bonus: 3, weapons: [baton, pocket-pistol]}
  trooper: {hp: 26, level: 4, bab: 4, dex: 2, reflex: 16, fortitude: 15, will: 12, maneuver_bonus: 4, weapons: [rifle, knife]}
  heavy-gunner: {hp: 48, level: 6, bab: 6, str: 2, dex: 3, reflex: 18, fortitude: 19, will: 14, maneuver_bonus: 8, weapons: [repeater, grenade]}
  sharpshooter: {hp: 34, level: 6, bab: 6, dex: 4, reflex: 19, fortitude: 16, will: 16, feats: [overwatch], skills: {initiative: 9}, weapons: [long-rifle, pistol]}
  smuggler: {hp: 38, level: 5, bab: 3, dex: 4, reflex: 20, fortitude: 15, will: 16, skills: {acrobatics: 11, initiative: 11}, weapons: [pistol, knife]}
  knight: {hp: 62, level: 7, bab: 7, str: 3, dex: 2, reflex: 20, fortitude: 19, will: 20, maneuver_bonus: 10, use_the_force: 11,
           skills: {acrobatics: 10}, feats: [combat-reflexes], weapons: [saber], powers: [slam]}
  void-adept: {hp: 96, level: 12, bab: 12, str: 3, dex: 3, reflex: 25, fortitude: 24, will: 26, maneuver_bonus: 15, use_the_force: 15,
               skills: {acrobatics: 14}, weapons: [saber], powers: [arc, hurl]}
  sentry-drone: {hp: 20, level: 3, bab: 3, dex: 2, reflex: 15, fortitude: 12, dr: 3, speed: 4, limbs: [head], feats: [overwatch], weapons: [pistol]}
  tunnel-stalker: {hp: 55, level: 6, bab: 6, str: 5, dex: 2, reflex: 16, fortitude: 20, will: 12, dr: 2, speed: 8, maneuver_bonus: 11,
                   skills: {athletics: 12}, feats: [martial-arts], weapons: [claws], abilities: [pounce, acid-spray],
                   limbs: [head, front-left-leg, front-right-leg, hind-left-leg, hind-right-leg]}
  cargo-crate: {object: true, size: medium, hp: 15, dr: 5, threshold: 15}
  # The party of party.yaml.
  temple-guardian: {hp: 58, level: 6, bab: 6, str: 3, dex: 2, con: 1, wis: 2, cha: 2, reflex: 20, fortitude: 19, will: 19, maneuver_bonus: 9,
                    use_the_force: 12, skills: {acrobatics: 10}, weapons: [saber], powers: [slam], pools: {force-points: 5},
                    feats: [power-attack, cleave, second-wind, force-point], talents: [deflect, block]}
  gunslinger: {hp: 40, level: 6, bab: 4, dex: 4, int: 1, cha: 2, reflex: 22, fortitude: 16, will: 17, skills: {acrobatics: 12, initiative: 12},
               weapons: [stun-pistol, knife], pools: {force-points: 5},
               feats: [point-blank-shot, rapid-shot, second-wind, force-point], talents: [sneak-attack(2), dastardly-strike, evasion]}
  commando: {hp: 62, level: 6, bab: 6, str: 2, dex: 3, con: 2, reflex: 20, fortitude: 20, will: 16, maneuver_bonus: 8,
             weapons: [carbine, powered-blade, grenade], pools: {force-points: 5},
             feats: [point-blank-shot, rapid-strike, second-wind, force-point], items: [shields(10)]}
  field-officer: {hp: 38, level: 6, bab: 4, dex: 2, int: 2, wis: 2, cha: 3, reflex: 19, fortitude: 16, will: 20, skills: {treat-injury: 15},
                  weapons: [pistol], pools: {force-points: 5},
                  feats: [point-blank-shot, second-wind, force-point], talents: [inspire], items: [medpac(3)]}
