"""Analysis of a fight: exact odds, advice, simulation, sweeps and reports."""
