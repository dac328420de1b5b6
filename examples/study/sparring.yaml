# Two fighters alike in everything. The study gives them abilities and kit.
ruleset: dodge-parry
name: Sparring
combatants:
  - id: red
    side: red
    at: A1
    hp: 30
    attack: 3
    defense: 2
    initiative: 1
    tactics: basic
    weapons: [{id: sword, kind: melee, damage: 1d8, traits: [finesse]}]
  - {id: blue, like: red, side: blue, at: B1, initiative: 1}
