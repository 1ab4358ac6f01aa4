"""The sentence with which a replay ends."""

from explorer.analysis.replay.frames import Frame, Step
from explorer.errors import shorten
from explorer.render.findings.runs import outcome
from explorer.store.records import RunRecord
from explorer.trace import Status


def _last_act(run: RunRecord, path: list[str], last: Frame | Step) -> str:
    """What follows the last expansion, as far as the trace shows it."""
    if isinstance(last, Step):
        return ""
    if not path:
        is_empty = run.status in (Status.UNSOLVABLE, Status.COMPLETE) and run.expanded and not last.open_size
        return "Open is empty. " if is_empty else ""
    goal = shorten(path[-1], 60)
    if run.is_imported:
        return f"The solver reports the goal {goal}. "
    if run.search_kind.two_sided:
        return "The searches from the start and from the goal have met. "
    if run.options.get("goal_test") == "generation":
        return f"The goal {goal} is taken as soon as it is generated. "
    if last.open[:1] == path[-1:] and run.status == Status.SOLVED:
        return f"The goal {goal} is first on Open, and is taken. "
    return f"The goal {goal} has been reached. "


def ending(run: RunRecord, path: list[str], last: Frame | Step | None) -> str:
    """`last` is the frame of the last step. A game has none."""
    return f"{_last_act(run, path, last) if last else ''}The search ends, {outcome(run).rstrip('.')}."
