# The silent freighter, last of three fights. The navigator has opened the drive to the void, and
# things have come through. A loader guards her, and the rift chills whoever stands beside the core.
ruleset: startroid
name: The drive (3 of 3)
include: party.yaml
map:                        # . floor   # wall   % low cover   ~ difficult   + door   = forcefield
  rows: |
    ################
    #...#...%......#
    #...+......==..#
    #.%.#..~...##..#
    .......~...##...
    #.%.#......==..#
    #...+..%.......#
    #...#.....%....#
    ################
hazards:
  - {id: rift, squares: [K4, K5, N4, N5], effects: [{damage: 5+1d6, type: void}]}
define:
  traits:
    sick-bay:
      text: A night in the sick bay. As the fight starts it regains 6 life points, even from none.
      triggers: [{on: fight-start, effects: [{to: self, counter: life, by: 6}]}]
combatants:
  - {id: vanguard, at: E5, traits: [sick-bay]}
  - {id: bulwark, at: D5, traits: [sick-bay]}
  - {id: deadeye, at: B5, traits: [sick-bay]}
  - {id: chaplain, at: C5, traits: [sick-bay]}
  - {id: navigator, like: adept, side: void, at: M2, leader: true, surrenders: 10%}
  - {id: loader, like: loader-frame, side: void, at: I4, hp: 60}
  - {id: wraith, like: hull-wraith, count: 2, side: void, at: [L7, O6]}
  - {id: latecomer, name: Last wraith, like: hull-wraith, side: void, at: O4, arrives: 3}
