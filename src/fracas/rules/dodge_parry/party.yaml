# A party of four with abilities. Save it beside an encounter, and write include: [party.yaml].
ruleset: dodge-parry
combatants:
  - {like: berserker, side: party}
  - {like: shield-bearer, side: party}
  - {like: ranger, side: party}
  - {like: priest, side: party}
