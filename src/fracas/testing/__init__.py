"""The generic suite, which every ruleset must pass. See `docs/contributing/rulesets.md`.

With pytest, which this package does not need:

    @pytest.mark.parametrize("case", fracas.testing.cases("my-game"), ids=str)
    def test_generic(case):
        case.run()
"""

from dataclasses import dataclass

from fracas.testing import (
    ability_parity,
    choice_checks,
    declarations,
    export_checks,
    fog_parity,
    hash_seed_check,
    odds_checks,
    play_checks,
    secrecy_checks,
)
from fracas.testing.arenas import EncounterSource, list_encounters
from fracas.testing.session import SuiteCheck

__all__ = ["Case", "cases", "check", "uncited_rules"]

_CHECKS: dict[str, SuiteCheck] = {
    "declarations": declarations.check_declarations,
    "random-play": play_checks.check_random_play,
    "choices-accepted": choice_checks.check_choices_accepted,
    "choices-complete": choice_checks.check_choices_complete,
    "explanations": play_checks.check_explanations,
    "undo": play_checks.check_undo,
    "resuming": play_checks.check_resuming,
    "simulation": play_checks.check_simulation,
    "exports": export_checks.check_exports,
    "odds-sum": odds_checks.check_odds_sum,
    "odds-sampled": odds_checks.check_odds_sampled,
    "ability-parity": ability_parity.check_ability_parity,
    "fog-parity": fog_parity.check_fog_parity,
    "hidden": secrecy_checks.check_hidden_names,
    "hidden-unfelt": secrecy_checks.check_hidden_effects,
    "hash-seed": hash_seed_check.check_hash_seed,
}


@dataclass(frozen=True)
class Case:
    """One check of one ruleset. `run` raises `AssertionError` with steps to reproduce."""

    ruleset: str
    name: str
    encounters: tuple[EncounterSource, ...] = ()
    effort: int = 1

    def run(self) -> None:
        _CHECKS[self.name](list_encounters(self.ruleset, self.encounters), self.effort)

    def __str__(self) -> str:
        return f"{self.ruleset}-{self.name}"


def cases(ruleset: str, *encounters: EncounterSource, effort: int = 1) -> list[Case]:
    """Return every check, on the ruleset's example, all its stock creatures, and `encounters`.

    The checks are seeded. An `effort` of 10 plays ten times as many fights.
    """
    if effort < 1:
        raise ValueError(f"effort must be at least 1, not {effort}")
    return [Case(ruleset, name, encounters, effort) for name in _CHECKS]


def check(ruleset: str, *encounters: EncounterSource, effort: int = 1) -> None:
    """Run all `cases` until one fails, then print any `uncited_rules`."""
    for case in cases(ruleset, *encounters, effort=effort):
        case.run()
    if uncited := uncited_rules(ruleset, *encounters, effort=effort):
        print(f"Random play never cited {', '.join(uncited)}.")


def uncited_rules(ruleset: str, *encounters: EncounterSource, effort: int = 1) -> list[str]:
    """Return the ids of declared rules that random play never cited.

    This is not a failure: such a rule may be dead, or may need an encounter that triggers it.
    """
    return play_checks.list_uncited_rules(list_encounters(ruleset, encounters), effort)
