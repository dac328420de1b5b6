# Command, then its documented flags.
act: --as --ask-dice --dice --force --json --react
advise: --by --json
check: --json
compare: --fights --json --report --rounds --scheduler --seed --tactics --workers -n
export: --as --format --json --output --overwrite --side -o
log: --as --json --last
new: --json
odds: --fight --fights --force --json --react --rounds --seed --tactics -n
play: --as --ask-dice --auto --dice --json --react --rounds --save --seed
redo: --json
roll: --json --odds --seed
rules: --json
schema: --json
serve: --folder --host --new --no-open --port --seed --address
show: --as --json --preview --whole
sight: --json
simulate: --fights --json --precision --replay --report --rounds --scheduler --seed --tactics --workers
  -n --csv --rest-after --side --then
start: --dice --json --seed --carry --rest --side --without
stock: --json
sweep: --csv --fight --fights --json --report --rounds --scheduler --seed --tactics --until --vary --workers
  -n
undo: --json
adventure: --json
choices: --barred --json --side
import: --json --side
