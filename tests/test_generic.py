"""Every installed ruleset passes the generic suite."""

import pytest

from fracas import testing
from fracas.engine.ruleset import list_ruleset_names

CASES = [case for name in list_ruleset_names() for case in testing.cases(name)]


@pytest.mark.parametrize("case", CASES, ids=str)
def test_generic(case):
    case.run()
