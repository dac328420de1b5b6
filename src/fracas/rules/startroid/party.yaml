# A party of four with abilities. Save it beside an encounter, and write include: [party.yaml].
ruleset: startroid
combatants:
  - {like: vanguard, side: party}
  - {like: bulwark, side: party}
  - {like: deadeye, side: party}
  - {like: chaplain, side: party}
