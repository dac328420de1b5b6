"""The check that a seed gives the same fight under any PYTHONHASHSEED."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from typing import Any

from fracas.api.loading import load
from fracas.engine.encounter import Encounter
from fracas.testing.session import list_seeded_fights, open_session, require, require_same

HASH_SEEDS = ("1", "2")
CHILD = "from fracas.testing.hash_seed_check import print_fights; print_fights()"


def check_hash_seed(encounters: Sequence[Encounter], effort: int) -> None:
    job = json.dumps([effort, [encounter.source for encounter in encounters]])
    first, second = (_run_child(job, seed) for seed in HASH_SEEDS)
    require_same(first, second, f"PYTHONHASHSEED {' and '.join(HASH_SEEDS)} give other fights")


def _run_child(job: str, seed: str) -> Any:
    environment = {"PYTHONHASHSEED": seed, "PYTHONPATH": os.pathsep.join(sys.path)}
    process = subprocess.run(
        [sys.executable, "-c", CHILD],
        input=job,
        env=os.environ | environment,
        capture_output=True,
        text=True,
        check=False,
    )
    require(process.returncode == 0, f"under PYTHONHASHSEED={seed}:\n{process.stderr}")
    return json.loads(process.stdout)


def print_fights() -> None:
    """Print the full record of some fights, each played at random and then by tactics."""
    effort, sources = json.load(sys.stdin)
    record: list[Any] = []
    for encounter, seed in list_seeded_fights([load(source) for source in sources], effort, 8001):
        with open_session(encounter, seed) as session:
            fight = session.fight
            list(session.play_commands(60))
            if fight.scene.table.turn:
                list(fight.play_out(fight.scene.table.round + 1))
            for entry in fight.log():
                record += [entry.command, *(event.to_data() for event in entry.events)]
            record += [fight.state(), fight.moment]
    json.dump(record, sys.stdout)
