"""Evaluates abilities: their modifiers, triggers, predicates and effects."""
