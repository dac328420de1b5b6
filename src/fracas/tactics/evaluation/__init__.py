"""Action values that the planner estimates by running the rules, cached between decisions."""
