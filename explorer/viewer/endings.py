"""The sentence with which a replay ends."""

import re

from explorer.analysis.replay.frames import Frame, Step
from explorer.errors import shorten
from explorer.render.advice import without_commands
from explorer.render.findings.runs import outcome
from explorer.store.records import RunRecord
from explorer.trace import Status

_FLAG = re.compile(r"(?<![\w-])--([a-z][a-z-]*)")


def plain_outcome(run: RunRecord) -> str:
    """A viewer has no command line. So a flag that is left in a stored message is spelled as words."""
    return _FLAG.sub(lambda flag: flag[1].replace("-", " "), without_commands(outcome(run)))


def _last_act(run: RunRecord, path: list[str], last: Frame | Step) -> str:
    """What follows the last expansion, as far as the trace shows it."""
    if not path:
        ran_out = run.status in (Status.UNSOLVABLE, Status.COMPLETE) and run.expanded
        is_empty = ran_out and isinstance(last, Frame) and not last.open_size
        return "Open is empty. " if is_empty else ""
    goal = shorten(path[-1], 60)
    if run.is_imported:
        return f"The solver reports the goal {goal}. "
    was_first = isinstance(last, Frame) and last.open[:1] == path[-1:] and run.status == Status.SOLVED
    return run.search_kind.last_act(goal, run.options.get("goal_test") == "generation", was_first) + " "


def ending(run: RunRecord, path: list[str], last: Frame | Step | None) -> str:
    """`last` is the frame of the last step. A game has none."""
    return f"{_last_act(run, path, last) if last else ''}The search ends, {plain_outcome(run).rstrip('.')}."
