# GET route, then the documented keys under each path. `[]` is any item, and `*` any key.
state:
  .: fight layout news side state may_type_dice seat
  .news: entries first
  .news.entries[]: events number summary
  .news.entries[].events[]: kind label rule squares text who actor dice dice_sides house_rules mentions
    round typed
  .news.entries[].summary: changes names outcomes text
  .seat: borrowed creatures may_take_back screen types_dice
log?last=5:
  .: entries first
  .entries[]: events number summary
  .entries[].events[]: kind label rule squares text who actor dice dice_sides house_rules mentions round
    typed
  .entries[].summary: changes names outcomes text
creature?id=mira:
  .: provoking reach verbs choices
  .verbs[]: choices name refusal words
  .verbs[].choices: ability bonus hands kind throw use weapon dc with
  .verbs[].refusal: error rule
  .choices[]: aim label name numbers params refusal spends targets verb
  .choices[].params: hands kind
  .choices[].refusal: error rule
preview?text=mira attack orc:
  .: area caught cost odds path provokes reacting refusal sums choice risks
  .sums[]: dice label modifiers rule total who at_most varies
  .sums[].modifiers[]: label rule suppressed type value
  .choice: label name numbers params spends targets verb
character?id=mira:
  .: notes sections
  .sections[]: entries facts title
  .sections[].entries[]: facts name text
  .sections[].entries[].facts[]: label value
  .sections[].facts[]: label value
reach?text=mira move A1:
  .: bands risky
  .bands[]: cost label squares
sheet?id=mira:
  .: now sheet
  .now[]: blank choices help key value
  .sheet[]: blank choices help key value
shelf:
  .: examples folder limit
  .examples[]: creatures map name ruleset summary adventure
  .examples[].creatures[]: at side
  .examples[].map: doors height picture terrain walls width
  .examples[].map.terrain[]: height terrain
links:
  .: public sides address addresses players_type_dice seats
  .sides[]: side url id
  .addresses[]: address
