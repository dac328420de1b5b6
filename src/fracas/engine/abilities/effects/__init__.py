"""The kinds of effect, one to a module. `dispatch` holds their table."""
