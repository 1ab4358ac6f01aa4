"""Sokoban, in the fewest steps."""
