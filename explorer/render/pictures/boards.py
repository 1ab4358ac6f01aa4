"""States that are not best shown as their text: boards, and long states of which a move changes little."""

from collections.abc import Sequence

from explorer.analysis.replay.search_tree import Branch
from explorer.problems.domains import domain_of
from explorer.store.records import RunRecord


def board_of(run: RunRecord, state: str) -> list[list[str]] | None:
    """None if this kind of state is not a board. An empty cell is an empty string."""
    return domain_of(run.kind).board_of(run.recipe, state)


def changes_in(run: RunRecord, branches: Sequence[Branch]) -> dict[int, str]:
    """By key, what differs from a branch's parent. It is empty if the domain shows its states whole."""
    states, change = {branch.key: branch.state for branch in branches}, domain_of(run.kind).change
    found = ((one.key, change(states[one.parent], one.state)) for one in branches if one.parent in states)
    return {key: text for key, text in found if text is not None}
