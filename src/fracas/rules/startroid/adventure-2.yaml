# The silent freighter, second of three fights. The cargo has hatched. It drops from the racks as
# the party crosses the hold, and more of it is in the ducts. The pools on the deck are acid.
# Afterwards the party can lock itself in the sick bay and rest again.
ruleset: startroid
name: The hold (2 of 3)
include: party.yaml
surprised: party
map:                        # . floor   # wall   % low cover   ~ difficult   + door
  rows: |
    ######.#######
    #..~.....%...#
    #.##..##...#.#
    +.....%......+
    +........~~..+
    #.##..##.~.#.#
    #...%........#
    #######.######
hazards:
  - {id: acid-pool, squares: [J5, K5, J6], effects: [{damage: 4+1d4, type: anima}]}
define:
  traits:
    patched-up:
      text: Patched up with the salvagers' kit. As the fight starts it regains 3 life points, even from none.
      triggers: [{on: fight-start, effects: [{to: self, counter: life, by: 3}]}]
combatants:
  - {id: vanguard, at: F4, traits: [patched-up]}
  - {id: bulwark, at: F5, traits: [patched-up]}
  - {id: deadeye, at: C4, traits: [patched-up]}
  - {id: chaplain, at: D5, traits: [patched-up]}
  - {like: crawler, count: 3, side: brood, at: [F2, I7, K3]}
  - {like: spitter, count: 2, side: brood, at: [K2, M5]}
  - {id: straggler, like: crawler, count: 2, side: brood, at: [G1, H8], arrives: 3}
