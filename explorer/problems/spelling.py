"""The domains whose states a packed trace keeps as the search's own words, to be spelled when they are read.

The layout of their words is thereby part of the store's format, and may never change. So a domain from outside is not
among them: its states are stored as text, which reads without its code.
"""


def is_kept_as_words(kind: str) -> bool:
    return kind in ("tiles", "grid", "graph", "tictactoe", "grundy")


def names_actions_by_state(kind: str) -> bool:
    """An action's text is that of the state that it leads to, taken forward, and so need not be stored."""
    return kind == "graph"
