# The Cinder Relay, second of three fights. Nobody guards the coolant tunnel, because of what nests
# there. Steam hides the far end, and the mate of the first beast is out hunting.
# Afterwards the party can seal the pump room and rest.
ruleset: saga
name: The coolant tunnel (2 of 3)
include: party.yaml
map:                        # . floor   # wall   % low cover   ~ difficult   + door   * smoke
  rows: |
    ####..##########
    #......#...*...#
    ...%...+..**.%.#
    .......#...*....
    ...~~~~~~~......
    ..%~~~~~~~~.##+#
    #.......%...#..#
    ################
hazards:
  - id: steam
    squares: [K3, L3, L2, L4]
    effects: [{test: {name: endurance, dc: 15}, failure: [{damage: 1d6}]}]
combatants:
  - {id: temple-guardian, at: E4}
  - {id: gunslinger, at: C3}
  - {id: commando, at: C5}
  - {id: field-officer, at: B4}
  - {id: stalker, like: tunnel-stalker, side: nest, at: M5}
  - {id: whelp, like: tunnel-stalker, count: 2, side: nest, at: [J2, K7], hp: 20, level: 3, bab: 3, str: 3,
     fortitude: 15, abilities: [pounce], initiative_group: whelps, flees: 30%}
  - {id: mate, like: tunnel-stalker, side: nest, at: E1, arrives: 3}
