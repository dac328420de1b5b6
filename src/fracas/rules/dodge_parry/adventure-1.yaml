# The quarry road, first of three fights. Somebody is buying stolen cattle by the herd, and the
# party follows the tracks to a ford. The rustlers are waiting in the old mill and among the reeds.
# Afterwards there is no time to rest: whoever gets away will warn the gatehouse.
ruleset: dodge-parry
name: The mill ford (1 of 3)
include: party.yaml
surprised: [ranger, priest]
map:                        # . floor   # wall   % low cover   ~ difficult   + door
  rows: |
    ..%...~~..#####.
    ......~~..#...#.
    .%....~~..+...+.
    ..........#%#%#.
    ................
    ...%..~~....%...
    ......~~~.%.....
    .##...~~~~....%.
    .##....~~~......
hazards:
  - {id: mill-race, squares: [G1, H1, G2, H2, G3, H3], save: reflex, dc: 13, damage: 1d6, on_save: none, effects: [prone]}
combatants:
  - {id: berserker, at: E4}
  - {id: shield-bearer, at: E5}
  - {id: ranger, at: C5}
  - {id: priest, at: D4}
  - {id: chief, name: Rustler chief, like: fencing-master, side: rustlers, at: L5, surrenders: 20%}
  - {like: poacher, count: 2, side: rustlers, at: [L3, L7], initiative_group: bows, flees: 25%}
  - {like: footpad, side: rustlers, at: J8, flees: 25%}
  - {like: moor-hound, count: 2, side: rustlers, at: [A1, A9], initiative_group: hounds, arrives: 2}
