# The reliquary, last of three fights. The skull lies on the high altar, and the shrine's castellan
# stands before it. A marksman has the pulpit, and the braziers have been kicked over in the aisle.
ruleset: crusade
name: The high altar (3 of 3)
include: party.yaml
map:                        # a square is a metre:  . floor   # wall   % low cover   ~ difficult   + door
  rows: |
    ##########.#######
    #..#..........%^^#
    #..+..#..%..#..%%#
    #..#.....%.......#
    ......~~......^^%#
    ......~~......^^%#
    #..#.....%.......#
    #..+..#..%..#....+
    ##################
  legend:
    "^": {terrain: floor, height: 1}
hazards:
  - id: spilt-coals
    squares: [H5, H6]
    effects: [{test: agility, failure: [burning]}]
combatants:
  - {id: traitor-champion, at: E5}
  - {id: renegade-sniper, at: A5}
  - {id: heretic-surgeon, at: D6}
  - {id: rogue-psyker, at: B6}
  - {id: castellan, like: warlord, side: faithful, at: O5, talents: [swift-attack], weapons: [arc-blade]}
  - {like: marksman, side: faithful, at: P2, surrenders: 25%}
  - {like: gunner, side: faithful, at: O6, weapons: [{like: belt-gun, damage: 1d10+7, pen: 5}, knife]}
  - {id: guard, like: trooper, count: 2, side: faithful, at: [K3, K8], initiative_group: guards}
  - {id: penitent, like: zealot, count: 2, side: faithful, at: [K1, Q8], initiative_group: penitents, arrives: 2,
     ws: 45, weapons: [chainsword]}
