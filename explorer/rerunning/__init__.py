"""Searches a stored run's problem again: to verify the run, to record its whole space, or for the best answer."""
