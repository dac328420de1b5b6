# The quarry road, second of three fights. Still bleeding, the party reaches the quarry's gatehouse
# while the watch is at supper. Caltrops lie in the breach, and the captain is on his way back.
# Afterwards the party can bar the gate and rest.
ruleset: dodge-parry
name: The gatehouse (2 of 3)
include: party.yaml
surprised: watch
map:                        # . floor   # wall   % low cover   ~ difficult   + door
  rows: |
    ~~....#.......
    ~..%..#..%%...
    ......+.......
    ......#....###
    .%....%....+..
    ......#....#..
    ...~~.....%###
    ..~~~~#.......
hazards:
  - {id: caltrops, squares: [G7, H7], save: reflex, dc: 15, damage: 1d4, on_save: none, effects: [slowed]}
combatants:
  - {id: berserker, at: D5}
  - {id: shield-bearer, at: E3}
  - {id: ranger, at: A5}
  - {id: priest, at: C4}
  - {like: halberdier, count: 2, side: watch, at: [I3, J6], initiative_group: guards, surrenders: 30%}
  - {id: lookout, like: poacher, side: watch, at: K1, flees: 25%}
  - {id: captain, like: gate-warden, side: watch, at: N2, arrives: 3}
