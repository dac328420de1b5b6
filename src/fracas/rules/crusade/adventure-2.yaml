# The reliquary, second of three fights. The warband takes to the ossuary, where the penitents live
# in the dark with their dogs. The floor of the bone pit gives way under a careless foot.
# Afterwards the warband can wall itself into a tomb and rest.
ruleset: crusade
name: The ossuary (2 of 3)
include: party.yaml
map:                        # a square is a metre:  . floor   # wall   % low cover   ~ difficult   + door
  rows: |
    ####.###########
    #......#..::::.#
    ...%...+..:##:.#
    .......#..:##:..
    .....~~~........
    ..%..~~~..%..#+#
    #......#.....#.#
    ################
  legend:
    ":": {terrain: floor, dark: true}
hazards:
  - id: bone-pit
    squares: [G5, G6]
    effects: [{test: agility, failure: [prone]}]
combatants:
  - {id: traitor-champion, at: E4}
  - {id: renegade-sniper, at: A4}
  - {id: heretic-surgeon, at: D5}
  - {id: rogue-psyker, at: B5}
  - {id: penitent, like: zealot, count: 3, side: faithful, at: [K3, L6, N4], initiative_group: penitents,
     ws: 45, weapons: [chainsword]}
  - {id: hound, like: tunnel-hound, count: 2, side: faithful, at: [J7, M5], initiative_group: hounds, flees: 50%}
  - {id: bell-ringer, like: pit-brute, side: faithful, at: E1, ws: 50, arrives: 2}
