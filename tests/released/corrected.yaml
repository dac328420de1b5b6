# Recorded fights that a corrected rule has changed. A corrected wrong result breaks no promise.
# Under the recording's name, each entry gives the rule and what it did wrong:
#
#   - {played: 1, from: 42, rule: cr.grapple-size, why: What it did wrong.}
#   - {simulated: [3, 11], rule: cr.grapple-size, why: What it did wrong.}
#
# `played` and `simulated` are seeds. A played fight is still compared before the command `from`.

crusade-brawl:

crusade-example:

dodge-parry-brawl:

dodge-parry-example:

saga-brawl:

saga-example:

startroid-brawl:

startroid-example:
