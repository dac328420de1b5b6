# The quarry road, last of three fights. The cattle were for a drake, which a hedge-mage is rearing
# in the lime kiln. The pits still burn, and the noise will wake the ogre who works the stone.
ruleset: dodge-parry
name: The kiln (3 of 3)
include: party.yaml
map:                        # . floor   # wall   % low cover   ~ difficult   + door
  rows: |
    ###....~~..#####
    #...%......+...#
    ....%..##..#...#
    .......##..##%##
    ................
    ..%......%......
    ......~~.....%..
    #...%.~~~.......
    ###....~~...####
hazards:
  - {id: burning-lime, squares: [G5, H5, K7, L7], save: fortitude, dc: 14, damage: 2d6}
combatants:
  - {id: berserker, at: C5}
  - {id: shield-bearer, at: C4}
  - {id: ranger, at: A6}
  - {id: priest, at: B4}
  - {id: drake, like: cinder-drake, side: quarry, at: M5, hp: 58}
  - {id: mage, like: hedge-mage, side: quarry, at: N3, surrenders: 25%}
  - {id: stoker, like: footpad, count: 2, side: quarry, at: [K3, K8], initiative_group: stokers, flees: 50%}
  - {id: ogre, like: quarry-ogre, side: quarry, at: E1, arrives: 2}
