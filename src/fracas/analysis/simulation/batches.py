"""A worker's unit of simulation: a range of numbered fights, and the data kept from them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from fracas.analysis.simulation.dice_record import FightSample
from fracas.analysis.simulation.spec import FightResult, SimulationSpec
from fracas.analysis.simulation.statistics import FightStatistics

#: One fight as a flat spreadsheet row.
FightRow = dict[str, Any]
RowConsumer = Callable[[Sequence[FightRow]], None]


@dataclass
class BatchResult:
    statistics: FightStatistics = field(default_factory=FightStatistics)
    rows: list[FightRow] = field(default_factory=list)
    samples: list[FightSample] = field(default_factory=list)


@dataclass(frozen=True)
class SimulationJob:
    """Runs a range of a spec's fights."""

    spec: SimulationSpec
    #: Whether each fight also produces a row, and a record of its dice residuals.
    keeps_rows: bool = False
    records_dice: bool = False

    def __call__(self, numbers: range) -> BatchResult:
        batch = BatchResult()
        samples = batch.samples if self.records_dice else None
        for number in numbers:
            result = self.spec.record_fight(number, batch.statistics, samples=samples)
            if self.keeps_rows:
                batch.rows.append(self._build_row(result))
        return batch

    def _build_row(self, result: FightResult) -> FightRow:
        row: FightRow = {
            "fight": result.number,
            "winner": result.winner or "",
            "rounds": result.rounds,
        }
        row |= {f"fallen.{side}": 0 for side in self.spec.sides}
        for name, before in self.spec.start.creatures.items():
            creature = result.scene.creatures.get(name)
            down = int(bool(creature and not creature.up))
            if before.side:
                row[f"fallen.{before.side}"] += down
            row[f"hp.{name}"] = max(0, creature.hp) if creature else 0
            row[f"down.{name}"] = down
            row[f"dealt.{name}"] = result.totals.dealt[name]
            row[f"taken.{name}"] = result.totals.taken[name]
        return row
