# The reliquary, first of three fights. The warband has come for a saint's skull. The way into the
# shrine is over a slag canal, and the picket there is bored, cold, and within call of its relief.
# Afterwards there is no time to rest: the bells have begun to ring.
ruleset: crusade
name: The canal bridge (1 of 3)
include: party.yaml
surprised: [conscript-1, conscript-2]
map:                        # a square is a metre:  . floor   # wall   % low cover   ~ difficult   + door
  rows: |
    .......~~~....######
    ..%....~~~..%.#....#
    ..%....~~~..%.+....#
    .......%%%....##%%##
    ....................
    ....................
    .##....%%%...%......
    .##.%..~~~...%...%..
    .......~~~.......%..
hazards:
  - id: slag
    squares: [I1, I2, I3, I8, I9]
    effects: [{test: agility, failure: [{damage: 1d10, type: fire}]}]
define:
  weapons:
    siege-gun: {like: belt-gun, damage: 1d10+10, pen: 6}
combatants:
  - {id: traitor-champion, at: F5}
  - {id: renegade-sniper, at: B2}
  - {id: heretic-surgeon, at: E6}
  - {id: rogue-psyker, at: D8}
  - {like: conscript, count: 2, side: faithful, at: [L5, N3], initiative_group: picket, flees: 50%}
  - {like: trooper, count: 3, side: faithful, at: [O7, O8, S8], initiative_group: squad}
  - {like: gunner, count: 2, side: faithful, at: [Q3, R3], initiative_group: crew, weapons: [siege-gun, knife]}
  - {id: relief, like: gunner, side: faithful, at: T5, arrives: 2, weapons: [siege-gun, knife]}
