# Command line (run in order), then the documented keys under each path. `[]` is any item, and `*` any key.
check faulty.json:
  .: faults ok warnings
  .faults[]: file line message
start duel.json a.fight --seed 1:
  .: can_redo can_undo combatants decided events marks may_act name order question revision round ruleset
    seed turn waiting winner zones delayed
  .combatants.*: actions at conditions durations hidden hp initiative max_hp name side space stats up
    arrives pools status temp_hp uses
  .events[]: default dice dice_sides kind label modifiers public rule sides squares text total who witnesses
    actor at_most fogged hidden house_rules mentions name notation noticed_by outcome round spans typed
act a.fight 'mira move B1':
  .: can_redo can_undo combatants decided events marks may_act name order question revision round ruleset
    turn waiting winner zones delayed summary
  .combatants.*: actions at conditions durations hidden hp initiative max_hp name side space stats up
    arrives pools status temp_hp uses
  .events[]: default dice dice_sides kind label modifiers public rule sides squares text total who witnesses
    actor at_most fogged hidden house_rules mentions name notation noticed_by outcome round spans typed
  .summary: changes names outcomes text
  .summary.changes[]: acted fell gained healed healed_openly hidden lost moved_to noticed_by regained
    rose sides status who
act a.fight 'mira attack orc' --ask-dice:
  .question: declines dice kind options prompt rule who
act a.fight 'answer 20' --dice 1:
  .events[].modifiers[]: label rule suppressed type value
  .summary.outcomes[]: actor attacks damage hidden hits noticed_by ranged sides target
undo a.fight:
  .: can_redo can_undo combatants decided marks may_act name order question revision round ruleset turn
    undone waiting winner zones delayed
  .combatants.*: actions at conditions durations hidden hp initiative max_hp name side space stats up
    arrives pools status temp_hp uses
  .question: declines dice kind options prompt rule who
redo a.fight:
  .: can_redo can_undo combatants decided marks may_act name order question redone revision round ruleset
    turn waiting winner zones delayed
  .combatants.*: actions at conditions durations hidden hp initiative max_hp name side space stats up
    arrives pools status temp_hp uses
act a.fight 'gm condition orc prone until=end':
  .combatants.*.durations: prone
show a.fight:
  .: can_redo can_undo combatants decided marks may_act name order question revision round ruleset turn
    waiting winner zones delayed
  .combatants.*: actions at conditions durations hidden hp initiative max_hp name side space stats up
    arrives pools status temp_hp uses
  .combatants.*.durations: prone
log a.fight:
  .: entries
  .entries[]: command events number summary
  .entries[].events[]: default dice dice_sides kind label modifiers public rule sides squares text total
    who witnesses actor at_most fogged hidden house_rules mentions name notation noticed_by outcome round
    spans typed
  .entries[].events[].modifiers[]: label rule suppressed type value
  .entries[].summary: changes names outcomes text
  .entries[].summary.changes[]: acted fell gained healed healed_openly hidden lost moved_to noticed_by
    regained rose sides status who
  .entries[].summary.outcomes[]: actor attacks damage hidden hits noticed_by ranged sides target
odds duel.json 'mira attack orc':
  .: exact targets
  .targets.*: conditions damage down hit mean_damage
odds duel.json --fight:
  .: draw mean_rounds stalemate wins tactics
sight duel.json mira orc:
  .: concealment cover distance effect sight
roll 4d6kh3 --seed 1:
  .: dice dice_sides kept text total
roll 2d6 --odds:
  .: distribution mean
advise duel.json mira:
  .: actor choices plans
  .choices[]: action alike allies damage down exact targets
  .choices[].targets.*: conditions damage down hit mean_damage
  .choices[].targets.*.conditions: grappled prone
  .plans[]: actions exact targets worth
  .plans[].targets.*: conditions damage down hit mean_damage
simulate duel.json -n 40 --workers 1:
  .: attacks combatants draw draw_interval exact falls fights first_draw first_win intervals mean_rounds
    mean_rounds_interval rounds seed stalemate stopped wins any_down luck_gain tactics
  .combatants.*: dealt down down_interval mean_dealt mean_taken side taken mean_hp_left supplies unused
    used
compare duel.json duel.json -n 40 --workers 1:
  .: a b difference exact fights stopped never_used
  .a: attacks combatants draw draw_interval exact falls fights first_draw first_win intervals mean_rounds
    mean_rounds_interval rounds seed stalemate stopped wins any_down luck_gain tactics
  .a.combatants.*: dealt down down_interval mean_dealt mean_taken side taken mean_hp_left supplies unused
    used
  .b: attacks combatants draw draw_interval exact falls fights first_draw first_win intervals mean_rounds
    mean_rounds_interval rounds seed stalemate stopped wins any_down luck_gain tactics
  .b.combatants.*: dealt down down_interval mean_dealt mean_taken side taken mean_hp_left supplies unused
    used
  .difference: draw draw_interval intervals mean_rounds mean_rounds_interval wins
sweep duel.json 'mira attack orc' --vary mira.str=0..1 --workers 1:
  .: action cells stopped until vary never_used
  .cells[]: exact targets values
  .cells[].targets.*: conditions damage down hit mean_damage
sweep duel.json --vary mira.str=0..9 --until party=0.8 -n 40 --workers 1:
  .cells[]: attacks draw draw_interval fights intervals mean_rounds mean_rounds_interval seed stalemate
    stopped wins any_down luck_gain tactics
  .until: rate side target value
choices duel.json mira --barred:
  .: actor barred choices
  .barred[]: action aim cost form label opted refusal spends target verb
  .barred[].refusal: error rule
  .barred[].spends: actions shots uses
  .choices[]: action aim cost form label opted refusal spends target verb
  .choices[].spends: actions shots uses
import saga guard.txt:
  .: combatants unread
  .combatants[]: feats fortitude hp id level name reflex side speed weapons will
  .combatants[].weapons[]: damage id kind upgrade
