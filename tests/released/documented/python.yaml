# Owner (a module, a class or a key of the fixture `results`), then its documented names.
fracas:
  Encounter Event Fight FileError FracasError IllegalAction InputError Question
  advise(source,actor,by) carried(encounter,fight,side,rest,without) choices(source,actor,side)
  compare(a,b,n,seed,tactics,round_limit,workers,scheduler,progress,stop) example(ruleset)
  fight_odds(source,tactics,round_limit,n,seed,workers,progress,stop)
  import_stat_blocks(ruleset,text,side) load(source) odds(source,action,react,force)
  open_fight(path) replay(source,number,seed,tactics,round_limit,then,side) report(result)
  simulate(source,n,seed,tactics,round_limit,precision,workers,scheduler,progress,stop,rows,then,side)
  start(encounter,path,seed,dice,carry,side,rest,without)
  sweep(source,vary,action,n,exact,until,seed,tactics,round_limit,workers,scheduler,progress,stop)
fracas.Event:
  default dice kind label modifiers public rule text to_data total who
fracas.Fight:
  __enter__ act(action,dice,react,reactions,ask_dice,force,side,revision) auto(reactions,revision)
  close decided held(write) log(side,last) open(path) picture play_out(round_limit,react) question
  redo(revision) revision save(path) scene state(side) suggest undo(revision) verify
fracas.Question:
  dice kind options prompt rule who
fracas.Encounter:
  board
fracas.board:
  Board Layout Square TERRAIN parse_square
fracas.board.Board:
  arc block burst cone disc distance from_rows(diagonals) line path_cost route sees view
fracas.dice:
  Dice DiceError Roll parse
fracas.dice.Dice:
  distribution halved_d5 maximum mean minimum more_dice(n) plus(other) roll(face) sample with_spare
fracas.dice.Roll:
  faces text total
fracas.engine:
  Action Ask(declines) Attack Attempt BONUS Bonus CREATURE Cause Check Column(read,implies)
  Consequences Count Creature DiceField Distance Effect(name,until) Grant Length Log Model Modifier
  Modifiers Name Names Number Objection Objections Options Purpose(loses) Rule(id,core,text) Ruleset
  Scene Sheet Squares Terms action adjusted(scene,owner,to,parts,attack)
  adjusted_number(scene,owner,to,base,attack) changed_dice critical_hit declare degrees_read
  denied(scene,owner,to,attack) extra_dice first_objection grant_of granted impose
  incoming(scene,attack,amount) inflict is_read(scene,attack) is_steady(scene) lift
  next_turn_of(scene,creature) option read_amount read_rules redirected(scene,attack,target)
  roll_amount(scene,dice,attack,who,why) roll_check(scene,meaning) roll_extra roll_throw
  situational soak(scene,target,amount,rule) spoken stack this_turn(scene) total
  trigger(scene,attack)
fracas.engine.Action:
  creature get
fracas.engine.Ask:
  declines
fracas.engine.Attack:
  attacker knowing target
fracas.engine.Cause:
  label rule source
fracas.engine.Creature:
  actions at budget_fields can_act can_be_hit conditions counts_for_victory fills_square
  harmless_when hp record_fields sheet status takes_turns threatens up
fracas.engine.Effect:
  name next_attack until
fracas.engine.Rule:
  core id text
fracas.engine.Ruleset:
  ammunition attack_kinds bonus_targets budget builtins can_move carried check check_encounter
  columns conditions creature damage(scene) describe(scene,creature) disarm entered equip
  explored_extras extras forecast has_surprise_rule hazard_strikes heal initiative(scene,creature)
  is_up lasting_conditions leaving maneuver_actions maneuver_defenses move_cost name objections
  options order_turns parting_attack provokes refit refresh(scene,creature) rested round_ends rules
  sees_through_smoke settle sheet sheet_groups stat_blocks stride suffer summary tactics terms tidy
  turn_ends turn_starts verbs when_surprised zones
fracas.engine.Scene:
  allies around(at,squares) ask attacked band(dice,cuts) board enemies heading hit hurt
  meets(dice,needed) read(dice,meaning) roll(dice) say secret sort(dice,meaning) then(step)
  within(squares)
fracas.engine.Attempt:
  aim aim_objections announce(log) area attack cost distances effect form form_name
  forms(scene,actor) joins_bonus_dice kind label name objections params provokes purpose read rule
  targets
fracas.engine.Column:
  modifier scores threat_range units words
fracas.engine.Log:
  area damage heading move roll(note,public,text) say secret sum(name,note)
fracas.engine.Objection:
  reason rule
fracas.engine.Terms:
  added_only burst counters facts holding is_within limited moments number numbers power_attack
  roll_test rolls rolls_under shift test_names test_parts tests traits vitality
fracas.errors:
  FileError FracasError IllegalAction InputError
fracas.kit:
  AreaShape AttackCourse Budget(rule) CRITICAL Counts D20Sheet D20_ABILITIES D20_COLUMNS Entry
  EscapeVerb Footprint HIT MANEUVER_KIND MISS ManeuverVerb MoveVerb PickUpVerb PlainVerb
  Result(critical,degrees) StandVerb StatBlock WEAPON by_id by_position by_reach by_sheet carried
  cost_of count_of dice_label drop if_allowed lowest_face mean_of names_in_sight natural_note
  on_the_ground out_of_reach remembered(scene,function) roll_initiative
  roll_to_meet(scene,dc,natural_rolls,threat) roll_to_meet_each signed standing_at take_up
  tidy_ground with_count within_grasp
fracas.kit.AttackCourse:
  conclude damage(scene,attack,strike,result) declare effects(scene,attack,strike,result) escape
  facts finish react(scene,attack,strike,result) resolve roll(scene,attack,strike)
fracas.kit.ManeuverVerb:
  maneuver usual_action
fracas.kit.MoveVerb:
  stride
fracas.kit.StatBlock:
  expected is_title lists numbers put read_layout read_title skip totals trial
fracas.kit.AreaShape:
  shape
fracas.kit.Budget:
  condition_objection
fracas.kit.EscapeVerb:
  condition hold takes
fracas.kit.PlainVerb:
  does takes title
fracas.tactics:
  Smart Tactics
fracas.tactics.Tactics:
  attack(scene,actor,target) strikes(scene,actor,at,target)
fracas.testing:
  cases check uncited_rules
FileError():
  faults
IllegalAction():
  reason rule
advise():
  choices plans to_data
advise().choices[]:
  action damage down odds
cases()[]:
  run
compare():
  mean_rounds never_used to_data wins
fight_odds():
  draw exact mean_rounds optimal reason sample stalemate to_data wins
odds():
  exact samples targets to_data
odds().targets[]:
  conditions damage down hit mean_damage
parse().distribution:
  at_least chance mean
simulate():
  any_down combatants draw fights first_win intervals luck_gain mean_rounds rounds seed stalemate
  to_data wins
simulate().combatants[]:
  dealt down mean_dealt mean_hp_left mean_taken supplies taken unused used
simulate().combatants[].down:
  high low value
start():
  encounter seed
start().log()[]:
  command events number summary
start().scene:
  creatures log options ruleset table
start().scene.table:
  marks
sweep():
  cells never_used rows to_data until
sweep().until:
  rate value
choices():
  barred choices
import_stat_blocks():
  combatants unread
