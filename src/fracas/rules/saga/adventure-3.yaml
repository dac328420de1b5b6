# The Cinder Relay, last of three fights. The party climbs out of a hatch in the transmitter hall,
# behind the guards. The adept who keeps the relay has felt them coming, and the conduits are live.
ruleset: saga
name: The transmitter (3 of 3)
include: party.yaml
surprised: [trooper-1, trooper-2]
map:                        # . floor   # wall   % low cover   ~ difficult   + door   = forcefield
  rows: |
    #######..#######
    #...#......%...#
    #...+..%.......#
    #.%.#.....==...#
    #......~~.##....
    #.%....~~.##....
    #...#.....==...#
    #...+..%.....%.#
    ################
hazards:
  - id: live-conduit
    squares: [J5, J6]
    effects: [{test: {name: acrobatics, dc: 18}, failure: [{damage: 3d6}]}]
combatants:
  - {id: temple-guardian, at: E5}
  - {id: gunslinger, at: D6}
  - {id: commando, at: D5}
  - {id: field-officer, at: B5}
  - {id: adept, like: void-adept, side: garrison, at: N5, hp: 120}
  - {like: trooper, count: 2, side: garrison, at: [I3, I8], initiative_group: squad, surrenders: 25%}
  - {id: drone, like: sentry-drone, count: 2, side: garrison, at: [M2, O8], initiative_group: drones}
  - {like: sharpshooter, side: garrison, at: H1, arrives: 2}
