"""`fracas act` beside importing the libraries that it needs, and nothing else.

Run: python benchmarks/startup.py [REPEATS]
"""

import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import fracas
from fracas.engine.ruleset import list_ruleset_names

# Pydantic loads each of its parts only when it is named.
PEER = (
    "import sqlite3, typer, rich.console, rich.text;"
    "from pydantic import BaseModel, Field, TypeAdapter"
)


def time_command(command: list[str], env: dict[str, str]) -> tuple[float, float]:
    """Return the CPU time and the wall time of `command`, in seconds."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=env)
    clock, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, clock


def save_fight_before_attack(ruleset: str, path: Path) -> str:
    """Save the example of `ruleset` before its first attack, and return that attack."""
    with fracas.start(fracas.example(ruleset), seed=1) as fight:
        verbs = fight.encounter.ruleset.verbs_by_name
        while verbs[(action := fight.suggest()).split()[1]].kind != "attack":
            fight.act(action)
        fight.save(path)
    return action


def main() -> None:
    repeats = int(sys.argv[1]) if len(sys.argv) > 1 else 15
    print(f"Medians of {repeats}, in ms")
    print(f"{'':12}  act CPU  imports  ratio  act clock  imports  ratio")
    with tempfile.TemporaryDirectory() as directory:
        # Both run from compiled bytecode, as an installed package does.
        env = os.environ | {
            "PYTHONPYCACHEPREFIX": f"{directory}/bytecode",
            "PYTHONDONTWRITEBYTECODE": "",
        }
        for ruleset in list_ruleset_names():
            saved, path = Path(directory, f"{ruleset}.fight"), Path(directory, "now.fight")
            act = [
                sys.executable,
                "-m",
                "fracas",
                "act",
                str(path),
                save_fight_before_attack(ruleset, saved),
            ]
            runs = []
            for _ in range(1 + repeats):
                shutil.copy(saved, path)
                runs.append(
                    (*time_command(act, env), *time_command([sys.executable, "-c", PEER], env))
                )
            cpu, clock, peer_cpu, peer_clock = (
                1000 * statistics.median(column) for column in zip(*runs[1:], strict=True)
            )
            by_cpu = f"{cpu:8.0f} {peer_cpu:8.0f} {cpu / peer_cpu:5.2f}×"
            print(
                f"{ruleset:12} {by_cpu} {clock:10.0f} {peer_clock:8.0f} {clock / peer_clock:5.2f}×"
            )


if __name__ == "__main__":
    main()
