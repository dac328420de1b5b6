# The Cinder Relay, first of three fights. The party has come to silence a relay that is guiding a
# fleet to their home. Their contact has sold them, and the customs detail is waiting on the dock.
# Afterwards there is no time to rest: the only way in is down the coolant tunnel.
ruleset: saga
name: Dock nine (1 of 3)
include: party.yaml
surprised: [commando, field-officer]
map:                        # . floor   # wall   % low cover   ~ difficult   + door
  rows: |
    ######......######
    #....#..%.....#..#
    #.%..+..%..%%.+..#
    #....#........#%##
    ...%....##........
    ...%....##..%.....
    ......~~....%..%..
    #..%..~~~........#
    ######......######
hazards:
  - id: fuel-fire
    squares: [I7, J7, J8]
    effects: [{test: {name: acrobatics, dc: 15}, failure: [{damage: 2d6}]}]
combatants:
  - {id: temple-guardian, at: E5}
  - {id: gunslinger, at: C6}
  - {id: commando, at: C5}
  - {id: field-officer, at: B7}
  - {like: trooper, count: 4, side: garrison, at: [L2, N6, N7, M4], initiative_group: squad}
  - {id: informer, like: smuggler, side: garrison, at: P3, surrenders: 30%}
  - {id: gunner, like: heavy-gunner, side: garrison, at: R6, arrives: 3}
  - {like: sharpshooter, side: garrison, at: H1, flees: 25%}
