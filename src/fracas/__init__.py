"""Fracas: tabletop combat on a grid. `docs/reference/library.md` is the guide to these names."""

lazy from fracas.analysis.exact.action_odds import Odds
lazy from fracas.api.analysis import advise, compare, fight_odds, replay, report, simulate, sweep
lazy from fracas.api.fight import Fight
lazy from fracas.api.loading import (
    carried,
    choices,
    example,
    import_stat_blocks,
    load,
    odds,
    open_fight,
    start,
)
lazy from fracas.engine.encounter import Encounter
lazy from fracas.engine.events.log import Event
lazy from fracas.engine.events.summary import Summary
lazy from fracas.engine.session.play import Question
lazy from fracas.errors import FileError, FracasError, IllegalAction, InputError

__all__ = [
    "Encounter",
    "Event",
    "Fight",
    "FileError",
    "FracasError",
    "IllegalAction",
    "InputError",
    "Odds",
    "Question",
    "Summary",
    "advise",
    "carried",
    "choices",
    "compare",
    "example",
    "fight_odds",
    "import_stat_blocks",
    "load",
    "odds",
    "open_fight",
    "replay",
    "report",
    "simulate",
    "start",
    "sweep",
]
