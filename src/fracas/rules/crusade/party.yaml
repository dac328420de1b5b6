# A warband of four with abilities. Save it beside an encounter, and write include: [party.yaml].
ruleset: crusade
combatants:
  - {like: traitor-champion, side: party}
  - {like: renegade-sniper, side: party}
  - {like: heretic-surgeon, side: party}
  - {like: rogue-psyker, side: party}
