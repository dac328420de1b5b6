# The silent freighter, first of three fights. The party boards a ship that has stopped answering,
# and finds salvagers already at the lock, who do not mean to share. A fuel line is leaking.
# Afterwards the party can rest in the salvagers' boat, which has a surgeon's kit.
ruleset: startroid
name: The airlock (1 of 3)
include: party.yaml
map:                        # . floor   # wall   % low cover   ~ difficult   + door   * smoke
  rows: |
    #####....#######
    #...#..%...#...#
    ....+..%...+.%.#
    ..%.#......#...#
    .......**...%...
    ..%....**.......
    ....#~~...%.##+#
    #...#~~.....#..#
    ################
hazards:
  - {id: fuel-leak, squares: [F7, G7, F8, G8], effects: [{damage: 4+1d6, type: anima}]}
combatants:
  - {id: vanguard, at: D5}
  - {id: bulwark, at: D6}
  - {id: deadeye, at: B4}
  - {id: chaplain, at: B6}
  - {id: boss, name: Salvage boss, like: sergeant, side: salvagers, at: N5, surrenders: 20%}
  - {id: salvager, like: trooper, count: 3, side: salvagers, at: [I2, I3, L7], hp: 26, surrenders: 30%}
  - {like: marksman, side: salvagers, at: O6, flees: 25%}
  - {like: breacher, side: salvagers, at: G1, hp: 28, life: 8, arrives: 3}
