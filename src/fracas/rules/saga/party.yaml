# A party of four with abilities. Save it beside an encounter, and write include: [party.yaml].
ruleset: saga
combatants:
  - {like: temple-guardian, side: party}
  - {like: gunslinger, side: party}
  - {like: commando, side: party}
  - {like: field-officer, side: party}
